"""The `site` spider."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from schulcrawler.config.plans import Plan, plan_for
from schulcrawler.config.scope import Site
from schulcrawler.crawl import scrapy_settings
from schulcrawler.crawl.session import Session
from schulcrawler.crawl.visit import our_fault
from schulcrawler.crawl.walk import Walk
from schulcrawler.handlers.http import trust
from schulcrawler.items import PageItem
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.report.summary import Summary
from schulcrawler.system.errors import AuditError

if TYPE_CHECKING:
    from schulcrawler.handlers.browser import Browser

_CLOSING_POLL_SECONDS = 0.05

walk_began = object()  # a Scrapy signal, sent with `spider` and `is_resumed`


class SiteSpider(Spider):
    """Audits one site. Its arguments are the options."""

    name = "site"

    def __init__(self, plan: Plan | None = None, **options: object) -> None:
        # None of them goes on to Scrapy, where `start` would overwrite the method of that name.
        super().__init__()
        self.plan = plan or plan_for(options)
        self.site = Site(self.plan.options)
        self.session: Session | None = None
        self.summary: Summary | None = None
        self.error: AuditError | None = None
        self.walk: Walk | None = None
        self._browser: Browser | None = None
        self._stored: asyncio.Future[BaseException | None] | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings.setdict(scrapy_settings.AUDIT, priority="spider")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        # Scrapy filters only in its handler, by when each URL has been masked for nothing.
        logging.getLogger("schulcrawler").setLevel(crawler.settings["LOG_LEVEL"])
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(spider._after_pipelines, signal)
        return spider

    @property
    def has_feeds(self) -> bool:
        return bool(self.settings["FEEDS"])

    async def start(self) -> AsyncIterator[PageItem]:
        try:
            walk = await self._prepare()
            async for visit in walk.visits():
                self._stored = asyncio.get_running_loop().create_future()
                yield PageItem(visit)
                # The page's links and its place in the queue are committed together with its hits.
                if isinstance(error := await self._stored, sqlite3.Error):
                    raise error
                if error:
                    visit.blame(error)
                elif not visit.is_stored:
                    visit.skip = Skip(Reason.INTERNAL_ERROR, "The page did not reach the store; check ITEM_PIPELINES")
        except Exception as error:
            self._fail(error)

    async def _prepare(self) -> Walk:
        options = self.plan.options
        if options.ca_file:
            trust(options.ca_file)
        if options.render != "never":
            from schulcrawler.handlers.browser import Browser

            self._browser = Browser(self.crawler, self.site, options)
            await self._browser.launch()
        self.session = Session(self.crawler, self.plan, self.site)
        self.walk = self.session.begin(self._browser)
        if options.max_minutes:
            asyncio.get_running_loop().call_later(options.max_minutes * 60, self.walk.stop, Skip(Reason.TIME_LIMIT))
        self.crawler.signals.send_catch_log(walk_began, spider=self, is_resumed=self.session.audit.is_resumed)
        return self.walk

    def _after_pipelines(self, failure: Failure | None = None) -> None:
        if self._stored and not self._stored.done():
            self._stored.set_result(failure.value if failure else None)
        asyncio.get_running_loop().call_later(_CLOSING_POLL_SECONDS, self._release_scraper)

    def _release_scraper(self) -> None:
        """If Scrapy begins to close while an item from `start` is in the pipelines, it misses that item's end."""
        slot = self.crawler.engine.scraper.slot
        if slot and slot.closing and not slot.closing.called:
            if slot.is_idle():
                slot.closing.callback(self)
            else:
                asyncio.get_running_loop().call_later(_CLOSING_POLL_SECONDS, self._release_scraper)

    def interrupt(self) -> None:
        """Stop now, and write a partial report."""
        if self.walk:
            self.walk.stop(Skip(Reason.INTERRUPTED))

    def _fail(self, error: Exception) -> None:
        fault = our_fault(error)
        if isinstance(error, AuditError):
            self.error = error
        elif self.session and isinstance(error, OSError | sqlite3.OperationalError):
            self.error = self.session.cannot_write(error)
        elif not self.walk or self.walk.stopped_by:
            self.error = AuditError(fault.detail)
        if self.walk:
            self.walk.stop(fault)

    async def closed(self, reason: str) -> None:
        """Runs for whatever reason the crawl ends, once that reason is known."""
        if reason != "finished":
            self.interrupt()
        if self.session:
            self._report(self.session)
        if self.walk:
            await self.walk.wind_down()
        if self._browser:
            await self._browser.close()

    def _report(self, session: Session) -> None:
        try:
            if self.walk and not self.error:
                self.summary = session.finish(self.walk)
        except (OSError, sqlite3.OperationalError) as error:
            self.error = session.cannot_write(error)
        except Exception as error:
            self.error = AuditError(our_fault(error).detail)
        finally:
            session.close()
