"""The crawl's main loop: keeps requests in flight, hands each page on, and decides when to stop."""

import asyncio
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Site, resolve
from schulcrawler.crawl import resuming
from schulcrawler.crawl.fetcher import Fetcher
from schulcrawler.crawl.frontier import FIRST, Frontier, stored_address
from schulcrawler.crawl.leads import lead_to
from schulcrawler.crawl.logbook import GUESSED, NAMED, Logbook
from schulcrawler.crawl.rechecks import Rechecks
from schulcrawler.crawl.visit import Visit
from schulcrawler.crawl.visitor import Visitor
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.pages import Lead, Pages

if TYPE_CHECKING:
    from schulcrawler.handlers.browser import Browser

MAX_FAILURES = 10
_RETRY_WHILE_FAILURES_BELOW = 2
_FATAL = (Reason.CHALLENGE, Reason.GAVE_UP, Reason.INTERRUPTED)


class Walk:
    def __init__(
        self,
        store: Store,
        audit: Audit,
        site: Site,
        options: Options,
        fetcher: Fetcher,
        browser: "Browser | None",
    ) -> None:
        if audit.is_resumed:
            resuming.requeue(store)
        self._store = store
        self._site = site
        self._options = options
        self._fetcher = fetcher
        self.pages = Pages(store, audit.id)
        self.frontier = Frontier(store, site, options)
        self._visitor = Visitor(site, options, fetcher, self.frontier, self.pages, browser, audit.fingerprint)
        self._logbook = Logbook(store, site, self.frontier, self.pages)
        self._rechecks = Rechecks(store, self.frontier, options.max_pages)
        self._tasks: set[asyncio.Task[Visit]] = set()
        self._finished: asyncio.Queue[asyncio.Task[Visit] | None] = asyncio.Queue()
        self._failures = 0
        self._has_landed = False
        self.stopped_by: Skip | None = None

    @property
    def region(self) -> str:
        return self._visitor.region

    @property
    def pause(self) -> float:
        return self._fetcher.throttle.wait

    def stop(self, cause: Skip) -> None:
        """End at once. What is in flight is dropped, and counts as left over."""
        self.stopped_by = self.stopped_by or cause
        for task in self._tasks:
            task.cancel()
        self._finished.put_nowait(None)

    async def wind_down(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def visits(self) -> AsyncGenerator[Visit]:
        """Each visit that read something. The caller has stored its page when it asks for the next."""
        self._seed()
        while not self.stopped_by and self._dispatch():
            task = await self._finished.get()
            if self._fetcher.is_closing:
                self.stop(Skip(Reason.INTERRUPTED))
            if task is None or self.stopped_by:
                break
            self._tasks.remove(task)
            visit = task.result()
            if visit.skip and visit.skip.reason is Reason.INTERRUPTED:
                self.stop(visit.skip)
                break
            if visit.has_page:
                yield visit
            self._settle(visit)
        if not self.stopped_by:
            try:
                await self._visitor.require_welcome()
            except Skip as skip:
                self.stop(skip)

    def _seed(self) -> None:
        if homes := self._store.notes("home"):
            self._site.settle(stored_address(homes[0]))
            self._visitor.region = self._store.notes("region")[0]
            self._has_landed = True
        if folder := self._fetcher.folder:
            for url in folder.urls():
                if lead := lead_to(resolve(url) or url):
                    is_start = self._site.preferred(stored_address(lead.url)) == self._site.start
                    self.frontier.add(lead, 0 if is_start else url.count("/") - 2, turn=FIRST if is_start else None)
        else:
            self.frontier.add(Lead(self._site.start.url, "page"), 0, turn=FIRST)

    def _dispatch(self) -> bool:
        """Fill the free slots. False when nothing is left to wait for."""
        # The first page goes alone: it settles the twin to ask and the region.
        while len(self._tasks) < (self._options.concurrency if self._has_landed else 1):
            self._rechecks.queue_if_due()
            if job := self.frontier.next():
                may_retry = self._failures < _RETRY_WHILE_FAILURES_BELOW
                task = asyncio.create_task(self._visitor.visit(job, may_retry=may_retry))
                task.add_done_callback(self._finished.put_nowait)
                self._tasks.add(task)
            elif self._tasks or not self._rechecks.queue():
                break
        return bool(self._tasks)

    def _settle(self, visit: Visit) -> None:
        if not self._has_landed and visit.has_page:
            self._land(visit)
        self._logbook.enter(visit)
        self._visitor.under_way.discard(visit)
        skip = visit.skip
        if skip and (skip.reason in _FATAL or not (self._has_landed or self._site.folder)):
            self.stop(skip)
        elif not skip or skip.status or skip.is_outage:
            self._failures = self._failures + 1 if skip and skip.is_outage and not self._site.folder else 0
            if skip and self._failures >= MAX_FAILURES:
                self.stop(Skip(Reason.GAVE_UP, f"{MAX_FAILURES} URLs in a row failed, the last with: {skip.cause}"))

    def _land(self, visit: Visit) -> None:
        self._has_landed = True
        self._site.settle(visit.address)
        self._store.note("home", self._site.home.url)
        self._store.note("region", self.region)
        if visit.forwards_to:
            self._store.note("forward", visit.forwards_to)
        if self._site.folder:
            return
        home = self._site.home
        named = [url for line in self._fetcher.known_robots(visit.address).sitemaps if (url := resolve(line, home.url))]
        self._logbook.add_sitemaps(named, NAMED)
        if not any(map(self._site.is_own, named)):
            paths = dict.fromkeys((self._site.prefix, ""))
            self._logbook.add_sitemaps([f"{home.origin}{path}/sitemap.xml" for path in paths], GUESSED)
