"""Follows redirects as a browser resolves them. Each one is a new request, and passes every check again."""

from urllib.parse import quote

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import ROBOTS_URL, VISIT, AuditComponent, purpose_of, require_http
from schulcrawler.config.scope import parse_canonical, resolve
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip

MAX_REDIRECTS = 5
_ASCII = bytes(range(128))
_REDIRECTS = (301, 302, 303, 307, 308)


class RedirectMiddleware(AuditComponent):
    """Leaves a redirect to anything but http and https, such as mailto, for the spider to read."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in _REDIRECTS or request.meta.get("dont_redirect"):
            return response
        # A browser sends the bytes back as they came, be they UTF-8 or Latin-1.
        location = quote(response.headers.get("Location") or b"", safe=_ASCII)
        url = (location and resolve(location, request.url)) or ""
        if not (target := parse_canonical(url)):
            return response
        if visit := request.meta.get(VISIT):
            visit.move_to(require_http(request.url))
            visit.move_to(target, is_permanent=response.status in (301, 308))
        earlier = request.meta.get("redirect_urls", [])
        if len(earlier) == MAX_REDIRECTS:
            raise Skip(Reason.REDIRECT_LOOP, Message("too_many_redirects", count=MAX_REDIRECTS))
        # A session id in the target stays in this one request, or the site would redirect for ever.
        url = f"{target.origin}/{url.partition('#')[0].split('/', 3)[3]}"
        meta = {**request.meta, "redirect_urls": [*earlier, request.url], "retry_times": 0, "verbatim_url": True}
        if purpose_of(request) == "robots":
            meta[ROBOTS_URL] = url
        redirected = request.replace(url=url, meta=meta, dont_filter=True)
        if response.status in (307, 308) or request.method in ("GET", "HEAD"):
            return redirected
        redirected.headers.pop("Content-Type", None)
        return redirected.replace(method="GET", body=b"")
