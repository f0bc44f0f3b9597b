"""The pause between requests. It counts from the end of one response, so a slow server gets a rest too."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

_SLOW_RESPONSE = 0.5
_NEGLIGIBLE_PAUSE = 0.1
# Small enough that ten refused URLs in a row take less than a minute.
_BACK_OFF = (1.0, 4.0)


class Adaptation(NamedTuple):
    """Scrapy's AUTOTHROTTLE_* settings."""

    target_concurrency: float
    max_pause: float


class Pace:
    """Admits requests to one site. Use it as a context manager, or call `acquire` and `release`."""

    def __init__(
        self, floor: float, concurrency: int, adaptation: Adaptation | None, clock: Callable[[], float] = monotonic
    ) -> None:
        self._clock = clock
        self.concurrency = concurrency
        self.pause = self._floor = floor
        self._adaptation = adaptation
        self._line = asyncio.Lock()
        self._released = asyncio.Event()
        self._in_flight = 0
        self._last_release = self._held_until = float("-inf")

    async def acquire(self) -> None:
        """Wait until the site may get another request."""
        async with self._line:
            while True:
                if self._in_flight >= (1 if self.pause else self.concurrency):
                    self._released.clear()
                    await self._released.wait()
                elif (wait := max(self._last_release + self.pause, self._held_until) - self._clock()) > 0:
                    await asyncio.sleep(wait)
                else:
                    break
            self._in_flight += 1

    def release(self) -> None:
        """Record that a request has been answered."""
        self._in_flight -= 1
        self._last_release = self._clock()
        self._released.set()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *_: object) -> None:
        self.release()

    @property
    def wait(self) -> float:
        """The pause, or what is left of a longer one that the server asked for."""
        return max(self.pause, self._held_until - self._clock())

    @property
    def is_held(self) -> bool:
        return self._clock() < self._held_until

    def raise_floor(self, seconds: float) -> None:
        """Make the pause at least this long from now on."""
        self._floor = max(self._floor, seconds)
        self.pause = max(self.pause, seconds)

    def hold(self, seconds: float) -> None:
        """Admit no request for this long."""
        self._held_until = max(self._held_until, self._clock() + seconds)

    def back_off(self) -> None:
        """Double the pause after a refusal or a timeout, up to a cap."""
        least, most = _BACK_OFF
        self.pause = max(self.pause, min(max(2 * self.pause, least), max(most, 2 * self._floor)))

    def adapt(self, latency: float, *, is_error: bool) -> None:
        """Raise the pause to the latency at once, or lower it by halves, as Scrapy's AutoThrottle does."""
        if not self._adaptation or not (self.pause or latency > _SLOW_RESPONSE):
            return
        target = latency / self._adaptation.target_concurrency
        pause = max(min(max(target, (self.pause + target) / 2), self._adaptation.max_pause), self._floor)
        # Error pages come quickly, and are no sign that the server has recovered.
        self.pause = max(pause, self.pause) if is_error else pause
        if not self._floor and latency <= _SLOW_RESPONSE and self.pause < latency + _NEGLIGIBLE_PAUSE:
            self.pause = 0
