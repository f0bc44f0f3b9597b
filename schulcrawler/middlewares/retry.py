"""Tries again after an outage, at the pace of any other request."""

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import AuditComponent
from schulcrawler.model.outcomes import REFUSALS, Skip

_TRIES_AGAIN = {**dict.fromkeys((408, 500, 502, 504), 1), **dict.fromkeys(REFUSALS, 2)}
_NO_RETRIES_AFTER_FAILURES = 2  # The site is down by then, and retries would only add to its load.


class RetryMiddleware(AuditComponent):
    """Gives a refusal two more tries, and another outage one."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return self._again(request, _TRIES_AGAIN.get(response.status, 0)) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        return self._again(request, 1) if isinstance(exception, Skip) and exception.is_outage else None

    def _again(self, request: Request, most: int) -> Request | None:
        tries = request.meta.get("retry_times", 0)
        if tries >= most or request.meta.get("dont_retry") or not self.audit.site.is_paced:
            return None
        if self.audit.visits.failures.outages_in_a_row >= _NO_RETRIES_AFTER_FAILURES:
            return None
        self.crawler.stats.inc_value("retry/count")
        return request.replace(meta={**request.meta, "retry_times": tries + 1}, dont_filter=True)
