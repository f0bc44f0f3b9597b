"""Opens an audit before the first request, ends it early if need be, and writes its report and Scrapy's stats."""

import asyncio
from typing import cast

from msgspec import to_builtins
from scrapy import Spider, signals
from scrapy.exceptions import CloseSpider

from schulcrawler.audit.progress import clear_progress, is_asked_to_stop, write_progress
from schulcrawler.audit.verdict import judge
from schulcrawler.audit.whole_site import left_over
from schulcrawler.components import AuditComponent
from schulcrawler.handlers.connections import trust
from schulcrawler.model import Reason, Skip
from schulcrawler.report.json_report import published
from schulcrawler.spider import SiteSpider

audit_began = object()  # a Scrapy signal, sent with `audit`
_PROGRESS_SECONDS = 1


class AuditLifecycle(AuditComponent):
    """Ties the running audit to Scrapy's signals, and gives Scrapy the reason for finishing."""

    def set_up(self) -> None:
        self._time_limit: asyncio.TimerHandle | None = None
        self._reason_at_idle: str | None = None
        self._closing: asyncio.Task[None] | None = None
        self._telling: asyncio.Task[None] | None = None
        self.crawler.signals.connect(self._open, signals.spider_opened)
        self.crawler.signals.connect(self._on_idle, signals.spider_idle)
        self.crawler.signals.connect(self._close, signals.spider_closed)

    async def _open(self, spider: Spider) -> None:
        audit, options = self.audit, self.audit.options
        try:
            if options.ca_file:
                trust(options.ca_file)
            if options.render != "never":
                from schulcrawler.handlers.browser import Browser

                browser = cast(SiteSpider, spider).browser = Browser(self.crawler, audit)
                await browser.launch()
            pipelines = self.crawler.settings.get_component_priority_dict_with_base("ITEM_PIPELINES")
            audit.open(list(map(str, pipelines)), self._wake_engine)
        except Exception as error:
            audit.fail(error)
            raise CloseSpider("not_started") from None
        audit.stop.listeners.append(self._on_stop)
        if options.max_minutes:
            loop = asyncio.get_running_loop()
            self._time_limit = loop.call_later(options.max_minutes * 60, audit.stop.trigger, Skip(Reason.TIME_LIMIT))
        if not audit.plan.only_pages:
            self._telling = asyncio.create_task(self._tell_progress())
        self.crawler.signals.send_catch_log(audit_began, audit=audit)

    async def _tell_progress(self) -> None:
        """The review page shows and stops every audit by these files, whoever has started it."""
        folder = self.audit.plan.folder
        while not is_asked_to_stop(folder):
            write_progress(folder, self.audit.progress())
            await asyncio.sleep(_PROGRESS_SECONDS)
        self.audit.stop.trigger(Skip(Reason.INTERRUPTED))

    def _wake_engine(self) -> None:
        """Without this, the engine would ask the scheduler again only after five seconds."""
        if slot := self.crawler.engine._slot:
            slot.nextcall.schedule()

    def _on_stop(self, cause: Skip) -> None:
        async def close() -> None:
            # Until the engine runs, and once it has closed, there is nothing to do: `_on_idle` gives the reason.
            if self.crawler.engine.running and self.audit.is_open:
                await self.crawler.engine.close_spider_async(reason=cause.reason.value)

        self._closing = asyncio.create_task(close())

    def _on_idle(self) -> None:
        self._reason_at_idle = self._reason_to_finish()
        if self._reason_at_idle != "finished":
            raise CloseSpider(self._reason_at_idle)

    def _reason_to_finish(self) -> str:
        if cause := self.audit.stop.cause:
            return cause.reason.value
        verdict = judge(self.audit.session, stopped_by=None)
        if verdict.status == "failed":
            return str(verdict.reason)
        is_at_limit = any(skip.reason is Reason.PAGE_LIMIT for _, skip in left_over(self.audit.session))
        return Reason.PAGE_LIMIT.value if is_at_limit else "finished"

    async def _close(self, spider: Spider, reason: str) -> None:
        if self._time_limit:
            self._time_limit.cancel()
        self.audit.stop.listeners.clear()
        if reason != self._reason_at_idle:  # Scrapy or one of the user's components has ended the crawl.
            self.audit.stop.trigger(Skip(Reason.INTERRUPTED))
        if self.audit.is_open:
            self.audit.close()
        if self._telling:
            self._telling.cancel()
            clear_progress(self.audit.plan.folder)
        if browser := cast(SiteSpider, spider).browser:
            await browser.close()


class AuditStats(AuditComponent):
    """Copies the summary's figures once the report is written."""

    def set_up(self) -> None:
        self.crawler.signals.connect(self._on_closed, signals.spider_closed)

    def _on_closed(self) -> None:
        figures: dict[str, object] = {"status": "failed"}
        if summary := self.audit.summary:
            crawl = to_builtins(summary.crawl)
            names = ("status", "reason", "pages_read", "assets_read", "pages_not_read", "urls_left")
            figures = {name: crawl[name] for name in names}
            figures |= {f"skipped/{reason}": count for reason, count in summary.skipped.items()}
            figures |= {f"findings/{name}": count for name, count in to_builtins(published(summary.counts)).items()}
        for name, value in figures.items():
            if isinstance(value, int | str):
                self.crawler.stats.set_value(f"audit/{name}", value)
