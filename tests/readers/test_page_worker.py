import asyncio
import signal

import pytest

from schulcrawler.readers.formats import File
from schulcrawler.readers.page_worker import PAGES_BEFORE_START, PageWorker
from schulcrawler.readers.read import read
from schulcrawler.system import children
from tests.support.product import ROOT

PAGES = [File(path.read_bytes(), f"https://example.org/{path.name}") for path in sorted(ROOT.glob("site/*.html"))]


@pytest.fixture
def with_worker(monkeypatch):
    monkeypatch.setattr(children, "cores", lambda: 2)

    async def run(use):
        worker = PageWorker()
        for _ in range(PAGES_BEFORE_START):
            assert worker.process is None
            assert await worker.read(PAGES[0]) is None
        with worker.process as process:
            try:
                async with asyncio.timeout(60):
                    while not await worker.read(PAGES[0]):
                        await asyncio.sleep(0.02)
                    return await use(worker)
            finally:
                process.kill()

    return lambda use: asyncio.run(run(use))


def test_it_gives_each_page_what_the_caller_would_read(with_worker):
    assert len(PAGES) > 5
    assert with_worker(lambda worker: asyncio.gather(*map(worker.read, PAGES))) == list(map(read, PAGES))


def test_a_cancelled_read_does_not_shift_the_answers(with_worker):
    async def use(worker):
        cancelled = asyncio.create_task(worker.read(PAGES[0]))
        await asyncio.sleep(0)
        cancelled.cancel()
        return await worker.read(PAGES[1])

    assert with_worker(use) == read(PAGES[1])


def test_once_it_has_died_every_page_is_left_to_the_caller(with_worker):
    async def use(worker):
        worker.process.send_signal(signal.SIGSTOP)
        waiting = asyncio.create_task(worker.read(PAGES[0]))
        await asyncio.sleep(0)
        worker.process.kill()
        return await waiting, await worker.read(PAGES[1])

    assert with_worker(use) == (None, None)
