"""A Scrapy process that audits sites, several at once if asked to."""

import asyncio
import gc
import os
import signal
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from schulcrawler.audit.failures import skip_for
from schulcrawler.audit.running import RunningAudit
from schulcrawler.config.plans import Plan
from schulcrawler.extensions.lifecycle import audit_began
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.readers.ocr.client import ocr_worker
from schulcrawler.readers.read import document_workers
from schulcrawler.report.overview import SiteResult
from schulcrawler.runner.progress import exit_at_once
from schulcrawler.runner.results import failure, success
from schulcrawler.spider import SiteSpider
from schulcrawler.system.errors import AuditError
from schulcrawler.system.signals import stop_handlers

T = TypeVar("T")


def scrapy_process(log_level: str | None = None) -> AsyncCrawlerProcess:
    settings = Settings()
    settings.setmodule("schulcrawler.settings", priority="project")
    if log_level:
        settings.set("LOG_LEVEL", log_level, priority="cmdline")
    return AsyncCrawlerProcess(settings)


class Auditor:
    """Runs audits in this process, and passes signals on to them."""

    def __init__(self, process: AsyncCrawlerProcess) -> None:
        self._process = process
        self._running: set[RunningAudit] = set()
        self._is_interrupted = False
        self.signal: int | None = None

    def run(self, main: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Run the event loop until `main` is done."""
        from twisted.internet import reactor

        os.umask(0o077)  # Scrapy's feeds and log file hold what reports hold.
        # Modules live for ever and pages die by reference count, so frequent collections find nothing.
        gc.freeze()
        gc.set_threshold(20_000)
        loop = asyncio.get_event_loop()
        task = loop.create_task(main())
        task.add_done_callback(lambda _: reactor.stop())  # type: ignore[misc]

        def on_signal(number: int) -> None:
            if self.signal:
                exit_at_once(number)
            self.signal = number
            loop.call_soon_threadsafe(self.interrupt)

        handlers = stop_handlers(on_signal, lambda: bool(self.signal))
        for number in handlers:
            signal.signal(number, lambda number, _frame: handlers[number]())
        try:
            self._process.start(stop_after_crawl=False, install_signal_handlers=False)
        finally:
            document_workers().close()
            ocr_worker().close()
            gc.freeze()
        return task.result()

    def interrupt(self) -> None:
        self._is_interrupted = True
        for audit in self._running:
            audit.stop.trigger(Skip(Reason.INTERRUPTED))

    def _on_began(self, audit: RunningAudit) -> None:
        self._running.add(audit)
        if self._is_interrupted:
            self.interrupt()

    def crawler(self, spider: type[SiteSpider] = SiteSpider) -> Crawler:
        return self._process.create_crawler(spider)

    async def audit(self, plan: Plan, crawler: Crawler) -> SiteResult:
        crawler.signals.connect(self._on_began, audit_began)
        try:
            await self._process.crawl(crawler, plan=plan)
        except Exception as error:
            cause = str(error) or skip_for(error).detail
            return failure(plan, AuditError(f"Scrapy could not start the crawl: {cause}"))
        assert isinstance(crawler.spider, SiteSpider)
        audit = crawler.spider.audit
        self._running.discard(audit)
        if audit.summary:
            return success(plan, audit.summary, audit.pace.wait)
        return failure(plan, audit.error or AuditError("the crawl was stopped before it began"))
