"""Holds every request to the pace, and tries again after an outage.

Scrapy counts its delay from start to start, and ignores Retry-After.
"""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import IN_RENDERING, AuditComponent, require_http
from schulcrawler.handlers.responses import header
from schulcrawler.languages.wording import Message
from schulcrawler.model import MAX_WAIT, REFUSALS, Reason, Skip

DOWNLOAD_SLOT = "audit"  # has no delay or limit of its own; see DOWNLOAD_SLOTS in the settings


class ThrottleMiddleware(AuditComponent):
    """Waits before each request, and tells the pace how the server took it."""

    def set_up(self) -> None:
        self._admitted: set[Request] = set()

    async def process_request(self, request: Request) -> None:
        request.meta["download_slot"] = DOWNLOAD_SLOT
        request.meta.pop("download_latency", None)
        if not request.meta.get(IN_RENDERING):
            async with self.audit.stop.guard():
                await self.audit.pace.acquire()
                self._admitted.add(request)

    def process_response(self, request: Request, response: Response) -> Response:
        self._release(request)
        # An answer from the cache or from a middleware has no latency, and says nothing about the server.
        latency = None if "cached" in response.flags else request.meta.get("download_latency")
        page_url, site = require_http(request.url), self.audit.site
        if latency is None or not (site.serves(page_url) or site.is_file_host(page_url)):
            return response
        if response.status in REFUSALS:
            self._back_off(response)
        else:
            self.audit.pace.adapt(latency, is_error=response.status >= 500)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)
        if isinstance(exception, Skip) and exception.reason is Reason.TIMEOUT:
            self.audit.pace.back_off()

    def _release(self, request: Request) -> None:
        if request in self._admitted:
            self._admitted.remove(request)
            self.audit.pace.release()

    def _back_off(self, response: Response) -> None:
        seconds = retry_after(response)
        self.audit.pace.back_off()
        self.audit.pace.hold(seconds)
        if seconds > MAX_WAIT:
            detail = Message("long_retry_after", seconds=f"{seconds:.0f}", most=MAX_WAIT)
            raise Skip(Reason.GAVE_UP, detail, response.status)


def retry_after(response: Response) -> float:
    """Return the seconds that the server asks for, as a number or as a date by its own clock."""
    value = header(response, "Retry-After").strip()
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), 10.0**9)
    if not (until := _moment(value)):
        return 0
    return (until - (_moment(header(response, "Date")) or datetime.now(UTC))).total_seconds()


def _moment(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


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
