"""Some sites need a cookie to get past a redirect. Others use one to switch language, so few are kept."""

import re

from scrapy.http import Response

from schulcrawler.crawl.headers import all_headers

_PAIR = re.compile(r"\s*([!-:<>-~]+)\s*=([ -:<-~]{0,4096})(?:;|$)")
_MOST = 50


def with_cookies_of(response: Response, cookies: dict[str, str]) -> dict[str, str]:
    lines = (value for name, value in all_headers(response) if name == "Set-Cookie")
    added = {pair[1]: pair[2].strip() for line in lines if (pair := _PAIR.match(line))}
    return dict(list({**cookies, **added}.items())[-_MOST:])


def cookie_header(cookies: dict[str, str]) -> dict[str, str]:
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())} if cookies else {}
