"""Lets in only the browser that has the link, and no other site's page in that browser."""

import re
import secrets

from aiohttp import web
from aiohttp.typedefs import Handler

from schulcrawler.languages.wording import LANGUAGES, wording
from schulcrawler.review.context import ASSETS

# Any other name may be a stranger's that points at this machine. The port is free, so that an SSH tunnel works.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": f"{ASSETS['policy']}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class AccessGuard:
    """Checks each request for the secret. That is in the path, as a browser would send a cookie to every port."""

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(24)
        self._ticket: str | None = None

    def ticket(self) -> str:
        """Return a path that leads to the link once. Other users can read the command line of the browser."""
        self._ticket = f"/{secrets.token_urlsafe(24)}"
        return self._ticket

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        own_origin = f"http://{host}"
        # Browsers name the origin of every POST.
        origin = request.headers.get("Origin", own_origin if request.method in ("GET", "HEAD") else None)
        if _OWN_HOST.fullmatch(host) and origin == own_origin:
            if self._ticket and _is_same(request.path, self._ticket):
                self._ticket = None
                raise web.HTTPSeeOther(f"/{self.secret}/")
            if _is_same(request.path[1:].partition("/")[0], self.secret):
                return await handler(request)
        raise web.HTTPForbidden(text="\n".join(wording(language)("review.forbidden") for language in LANGUAGES))

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
