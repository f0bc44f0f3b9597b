"""Ending a crawl at once. Scrapy alone would wait for every download in flight."""

import asyncio
from collections.abc import Callable

from schulcrawler.model import Reason, Skip


class Stop:
    """The switch that ends a crawl early."""

    def __init__(self) -> None:
        self.cause: Skip | None = None
        self.listeners: list[Callable[[Skip], None]] = []
        self.deadlines: set[asyncio.Timeout] = set()

    def trigger(self, cause: Skip) -> None:
        """What is in flight is dropped, and counts as left over. The first cause stands."""
        if self.cause:
            return
        self.cause = cause
        for deadline in self.deadlines:
            deadline.reschedule(0)
        for listener in self.listeners:
            listener(cause)

    def guard(self) -> "_Guard":
        """A context in which any wait ends with `Skip` once the crawl is stopped."""
        return _Guard(self)


class _Guard:
    def __init__(self, stop: Stop) -> None:
        self._stop = stop
        self._deadline = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        if self._stop.cause:
            raise Skip(Reason.INTERRUPTED)
        self._stop.deadlines.add(await self._deadline.__aenter__())

    async def __aexit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        self._stop.deadlines.discard(self._deadline)
        try:
            await self._deadline.__aexit__(kind, error, None)
        except TimeoutError:
            raise Skip(Reason.INTERRUPTED) from None
