"""Holds every request to the pace. Scrapy counts its delay from start to start, and ignores Retry-After."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import IN_RENDERING, AuditComponent, require_http
from schulcrawler.handlers.responses import header
from schulcrawler.languages.wording import Message
from schulcrawler.model.outcomes import MAX_WAIT, REFUSALS, Reason, Skip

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
        if latency is None or not self.audit.site.serves(require_http(request.url)):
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
    """The seconds that the server asks for, as a number or as a date by its own clock."""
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
