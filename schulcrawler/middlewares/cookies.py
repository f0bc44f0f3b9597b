"""Some sites need a cookie to get past a redirect. Others use one to switch language, so few are kept."""

import re

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import COOKIES, VISIT, AuditComponent, address_at
from schulcrawler.handlers.responses import all_headers

_PAIR = re.compile(r"\s*([!-:<>-~]+)\s*=([ -:<-~]{0,4096})(?:;|$)")
_MOST = 50


class CookiesMiddleware(AuditComponent):
    """Keeps the start page's cookies for the audit, and any other page's for its own redirects."""

    def set_up(self) -> None:
        self._of_start_page: dict[str, str] = {}

    def process_request(self, request: Request) -> None:
        if COOKIES not in request.meta:
            request.meta[COOKIES] = {**self._of_start_page, **_given(request)}
        request.headers.pop("Cookie", None)
        if (cookies := request.meta[COOKIES]) and self.audit.site.serves(address_at(request.url)):
            request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers and self.audit.site.serves(address_at(request.url)):
            lines = (value for name, value in all_headers(response) if name == "Set-Cookie")
            added = {pair[1]: pair[2].strip() for line in lines if (pair := _PAIR.match(line))}
            request.meta[COOKIES] = dict(list({**request.meta.get(COOKIES, {}), **added}.items())[-_MOST:])
            if (visit := request.meta.get(VISIT)) and visit.depth == 0 and visit.budget != "sitemap":
                self._of_start_page = request.meta[COOKIES]
        return response


def _given(request: Request) -> dict[str, str]:
    """The cookies that a user's request or DEFAULT_REQUEST_HEADERS names."""
    named = request.cookies
    pairs = named.items() if isinstance(named, dict) else ((cookie["name"], cookie["value"]) for cookie in named)
    in_header = _PAIR.findall((request.headers.get("Cookie") or b"").decode("latin-1"))
    return {str(name): str(value) for name, value in (*in_header, *pairs)}
