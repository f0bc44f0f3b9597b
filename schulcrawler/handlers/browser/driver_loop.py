"""The event loop in which Playwright runs. Scrapy's own cannot start Playwright's driver on Windows."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

from schulcrawler.system.processes import subprocess_loop

T = TypeVar("T")


@cache
def _driver_loop() -> asyncio.AbstractEventLoop:
    loop = subprocess_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


async def in_loop(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine in another thread's loop. Cancelling reaches it there."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def in_driver_loop(work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine that uses Playwright."""
    return await in_loop(_driver_loop(), work)
