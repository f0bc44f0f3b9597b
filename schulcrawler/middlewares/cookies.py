"""Some sites need a cookie to get past a redirect. Others use one to switch language, so few are kept."""

import re
import urllib.request
from email.message import Message
from http.client import HTTPResponse
from http.cookiejar import CookieJar, DefaultCookiePolicy
from types import SimpleNamespace
from typing import NamedTuple, cast

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import COOKIES, VISIT, AuditComponent, require_http

_MOST = 50
_USABLE = re.compile(rb"[^\x00-\x08\x0a-\x1f\x7f;]{1,4097}(?:;|\Z)")  # as in a browser
# As RFC 6265 has it, a cookie that names no domain is for its host alone.
_POLICY = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)


class Cookies(NamedTuple):
    """The cookies of one chain of redirects. They never change, so chains can share them."""

    given: dict[str, str]  # by the user, for the whole site
    jar: CookieJar | None = None  # set by the site

    def header_for(self, url: str) -> bytes:
        pairs = [f"{name}={value}" for name, value in self.given.items()]
        if self.jar is not None:
            self.jar.add_cookie_header(request := urllib.request.Request(url))
            stored = request.get_header("Cookie", "").split("; ")
            pairs[:0] = (pair for pair in stored if pair and pair.partition("=")[0] not in self.given)
        return "; ".join(pairs).encode(errors="surrogateescape")

    def after(self, response: Response) -> "Cookies":
        jar = CookieJar(_POLICY)
        for cookie in list(self.jar or ())[-_MOST:]:
            jar.set_cookie(cookie)
        lines = [_text(line) for line in response.headers.getlist("Set-Cookie") if _USABLE.match(line)][-_MOST:]
        # A real `Message` would mangle what is not ASCII.
        headers = cast(Message, SimpleNamespace(get_all=lambda name, none: lines if name == "Set-Cookie" else none))
        jar.extract_cookies(
            cast(HTTPResponse, SimpleNamespace(info=lambda: headers)), urllib.request.Request(response.url)
        )
        replaced = {line.partition("=")[0].strip() for line in lines}
        return Cookies({name: value for name, value in self.given.items() if name not in replaced}, jar)


class CookiesMiddleware(AuditComponent):
    """Keeps the start page's cookies for the audit, and any other page's for its own redirects."""

    def set_up(self) -> None:
        self._of_start_page = Cookies({})

    def process_request(self, request: Request) -> None:
        if COOKIES not in request.meta:
            request.meta[COOKIES] = Cookies(self._of_start_page.given | _given(request), self._of_start_page.jar)
        request.headers.pop("Cookie", None)
        if (header := request.meta[COOKIES].header_for(request.url)) and self._is_own(request):
            request.headers["Cookie"] = header

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers and self._is_own(request):
            request.meta[COOKIES] = request.meta.get(COOKIES, self._of_start_page).after(response)
            if (visit := request.meta.get(VISIT)) and visit.depth == 0 and visit.budget != "sitemap":
                self._of_start_page = request.meta[COOKIES]
        return response

    def _is_own(self, request: Request) -> bool:
        return self.audit.site.serves(require_http(request.url))


def _given(request: Request) -> dict[str, str]:
    """The cookies that a user's request or DEFAULT_REQUEST_HEADERS names."""
    named = request.cookies
    pairs = named.items() if isinstance(named, dict) else ((cookie["name"], cookie["value"]) for cookie in named)
    in_header = (
        pair.strip().split(b"=", 1) for pair in (request.headers.get("Cookie") or b"").split(b";") if b"=" in pair
    )
    return {_text(name): _text(value) for name, value in (*in_header, *pairs)}


def _text(value: object) -> str:
    """A cookie goes back in the bytes that it came in, whatever their encoding."""
    return value.decode("ascii", "surrogateescape") if isinstance(value, bytes) else str(value)
