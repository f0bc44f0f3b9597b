"""Makes a request conditional, if the page's stored reading can be reused."""

import re

from scrapy import Request
from scrapy.exceptions import NotConfigured

from schulcrawler.components import VISIT, AuditComponent, purpose_of, require_http

_CODING = re.compile(r'-(?:gzip|br|zstd)(?="$)')


def _tags(etag: str | None) -> str | None:
    """Apache adds the coding to the tag that it sends, and matches only the tag without it."""
    return etag and ", ".join(dict.fromkeys((etag, _CODING.sub("", etag))))


class RevalidationMiddleware(AuditComponent):
    """Sends the validators of a page's last reading."""

    def set_up(self) -> None:
        # The cache would keep a 304 in place of the page, and a user's `parse` would get no body to look at.
        has_own_parse = getattr(self.crawler.spider, "has_own_parse", False)
        if has_own_parse or self.crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        if VISIT not in request.meta or purpose_of(request):
            return
        last = self.audit.session.reusable_reading(require_http(request.url))
        validators = {"If-None-Match": last and _tags(last.etag), "If-Modified-Since": last and last.last_modified}
        for name, value in validators.items():
            # After a redirect, the header holds another page's value.
            request.headers.pop(name, None)
            if value and value.isprintable():  # A client refuses to send the rest.
                request.headers[name] = value
