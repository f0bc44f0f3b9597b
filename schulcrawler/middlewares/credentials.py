"""What identifies a request to the site, and goes to no other host: the login, and the few cookies that are kept."""

import re
import urllib.request
from base64 import b64encode
from email.message import Message
from http.client import HTTPResponse
from http.cookiejar import CookieJar, DefaultCookiePolicy
from types import SimpleNamespace
from typing import NamedTuple, cast

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import COOKIES, VISIT, AuditComponent, require_http

_MOST = 50
_EMPTY_DOMAIN = re.compile(r";\s*domain\s*=?\s*(?=;|$)", re.IGNORECASE)  # RFC 6265, 5.2.3 ignores it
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
        lines = [_EMPTY_DOMAIN.sub("", line) for line in lines]
        # A real `Message` would mangle what is not ASCII.
        headers = cast(Message, SimpleNamespace(get_all=lambda name, none: lines if name == "Set-Cookie" else none))
        jar.extract_cookies(
            cast(HTTPResponse, SimpleNamespace(info=lambda: headers)), urllib.request.Request(response.url)
        )
        replaced = {line.partition("=")[0].strip() for line in lines}
        return Cookies({name: value for name, value in self.given.items() if name not in replaced}, jar)


class CookiesMiddleware(AuditComponent):
    """Keeps the start page's cookies for the audit. Another page's may switch the language, so they end with it."""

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


class LoginMiddleware(AuditComponent):
    """Sends the option `login`, and keeps any Authorization header from other hosts.

    The header is taken off again after the download, so that no redirect, cache or callback gets hold of it.
    """

    def set_up(self) -> None:
        login = self.audit.options.login
        self._credentials = b"Basic " + b64encode(login.encode(errors="surrogateescape")) if login else None
        self._is_wanted = not self.audit.plan.shares_login
        self._withheld: set[Request] = set()  # under way without the login, which the site had not yet asked for

    def process_request(self, request: Request) -> None:
        if self._credentials and self._may_have_login(request):
            if self._is_wanted:
                request.headers["Authorization"] = self._credentials
            else:
                self._withheld.add(request)
        elif "Authorization" in request.headers and not self.audit.site.serves(require_http(request.url)):
            del request.headers["Authorization"]

    def process_response(self, request: Request, response: Response) -> Request | Response:
        was_withheld = request in self._withheld
        self._take_off(request)
        if response.status == 401 and was_withheld:
            self._is_wanted = True
            return request.replace(dont_filter=True)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._take_off(request)

    def _take_off(self, request: Request) -> None:
        self._withheld.discard(request)
        if self._credentials and request.headers.get("Authorization") == self._credentials:
            del request.headers["Authorization"]

    def _may_have_login(self, request: Request) -> bool:
        """Subdomains are other hosts, and a login for https is never sent over http."""
        page_url, start = require_http(request.url), self.audit.site.start
        return page_url.server == start.server and page_url.scheme in ("https", start.scheme)
