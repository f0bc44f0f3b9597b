"""The pace: AutoThrottle above a floor, counted from the end of one answer to the next request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

from scrapy.core.downloader import Slot
from scrapy.extensions.throttle import AutoThrottle
from scrapy.http import Response
from scrapy.settings import Settings

from schulcrawler.crawl.headers import header
from schulcrawler.model.outcomes import MAX_WAIT, Reason, Skip

REFUSALS = (429, 503)
_SLOW_ANSWER = 0.5
_NEGLIGIBLE_PAUSE = 0.1
# Small enough that ten refused URLs in a row take less than a minute.
_BACK_OFF = (1.0, 4.0)


class Throttle(AutoThrottle):
    """Stock AutoThrottle hands its delay to the downloader, which counts it from start to start and has no floor."""

    def __init__(self, settings: Settings, floor: float, concurrency: int) -> None:
        self._adapts = settings.getbool("AUTOTHROTTLE_ENABLED")
        self.target_concurrency = max(settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY"), 0.01)
        self.mindelay, self.maxdelay = 0.0, settings.getfloat("AUTOTHROTTLE_MAX_DELAY")
        self._slot = Slot(concurrency, 0, 0)
        self._line = asyncio.Lock()
        self._answered = asyncio.Event()
        self._in_flight = 0
        self._last_answer = self._held_until = float("-inf")
        self.raise_floor(max(floor, settings.getfloat("DOWNLOAD_DELAY")))

    @property
    def pause(self) -> float:
        return self._slot.delay

    def raise_floor(self, seconds: float) -> None:
        self.mindelay = max(self.mindelay, seconds)
        self.maxdelay = max(self.maxdelay, seconds)
        self._slot.delay = max(self._slot.delay, seconds)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until the host may be asked again."""
        async with self._line:
            while True:
                if self._in_flight >= (1 if self.pause else self._slot.concurrency):
                    self._answered.clear()
                    await self._answered.wait()
                elif (wait := max(self._last_answer + self.pause, self._held_until) - monotonic()) > 0:
                    await asyncio.sleep(wait)
                else:
                    break
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._last_answer = monotonic()
            self._answered.set()

    @property
    def wait(self) -> float:
        """The pause, or what is left of a longer one that the server asked for."""
        return max(self.pause, self._held_until - monotonic())

    @property
    def is_held(self) -> bool:
        return monotonic() < self._held_until

    def observe(self, response: Response, latency: float) -> None:
        if response.status in REFUSALS:
            self.back_off()
            self._hold(response)
        elif self._adapts and (self.pause or latency > _SLOW_ANSWER):
            # To AutoThrottle anything but 200 is trouble, so a run of 304s would never speed up again.
            judged = Response(response.url) if response.status < 500 else response
            self._adjust_delay(self._slot, latency, judged)
            if not self.mindelay and latency <= _SLOW_ANSWER and self.pause < latency + _NEGLIGIBLE_PAUSE:
                self._slot.delay = 0

    def back_off(self) -> None:
        least, most = _BACK_OFF
        self._slot.delay = max(self.pause, min(max(2 * self.pause, least), max(most, 2 * self.mindelay)))

    def _hold(self, response: Response) -> None:
        seconds = retry_after(response)
        self._held_until = max(self._held_until, monotonic() + seconds)
        if seconds > MAX_WAIT:
            detail = f"The server asks for a pause of {seconds:.0f} s, and we wait {MAX_WAIT} s at most"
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
