"""HTTP basic authentication, for the site alone."""

from base64 import b64encode

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import AuditComponent, require_http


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
