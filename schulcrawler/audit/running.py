"""The audit of one site while it runs. The spider and all its Scrapy components share one."""

import sqlite3
from collections.abc import Callable, Iterable

from msgspec import DecodeError

from schulcrawler.audit.finish import publish
from schulcrawler.audit.internal_errors import fault_of
from schulcrawler.audit.picture_texts import PictureReading
from schulcrawler.audit.stop import Stop
from schulcrawler.audit.verdict import judge
from schulcrawler.audit.watch_list import WatchList, watch_for
from schulcrawler.changes.copies import Originals
from schulcrawler.changes.walls.restore import WallUndoing
from schulcrawler.cms.links import link_to
from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import parse_stored, resolve
from schulcrawler.crawl.frontier import resuming
from schulcrawler.crawl.frontier.frontier import Frontier, log_skip
from schulcrawler.crawl.frontier.priority import FIRST
from schulcrawler.crawl.frontier.rechecks import Rechecks
from schulcrawler.crawl.pace import Pace
from schulcrawler.crawl.pages.discovery import Discovery
from schulcrawler.crawl.pages.region import region_of
from schulcrawler.crawl.recorder import GUESSED, NAMED, Recorder
from schulcrawler.crawl.robots import Robots
from schulcrawler.crawl.visit import Visit, VisitResult
from schulcrawler.finders.kinds import KINDS
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.model import Kind
from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import CUT_SHORT, Crawl, Reason, Skip
from schulcrawler.model.readings import Reading, SiteLink
from schulcrawler.model.urls import PageUrl
from schulcrawler.readers.ocr.extra import reads_pictures
from schulcrawler.readers.workers.pool import WORKER_COUNT
from schulcrawler.report.summary import Summary
from schulcrawler.store.checks import damaged, is_damage
from schulcrawler.store.database import STORE_NAME, Audit, Store
from schulcrawler.store.pages import Pages
from schulcrawler.system.clock import is_within
from schulcrawler.system.errors import AuditError

MAX_FAILURES = 10
MAX_CHALLENGES = 5
DAYS_TO_REVALIDATE = 28  # Some servers never change an ETag.
_DOCUMENTS_AHEAD = 16 * WORKER_COUNT  # With fewer, the workers run dry while the finders catch up.
_FATAL = (Reason.GAVE_UP, Reason.INTERRUPTED)


class RunningAudit:
    """The state of a crawl: its store, its queue, the visits under way, and whether it has been stopped."""

    def __init__(self, plan: Plan, pace: Pace) -> None:
        self.plan = plan
        self.options = plan.options
        self.site = plan.site
        self.pace = pace
        self.stop = Stop()
        self.watch = WatchList()
        self.reads_pictures = reads_pictures(plan.options.ocr)
        self.wake: Callable[[], None] = lambda: None  # has the engine ask for the next visit
        self.region = plan.options.region
        self.scanned_kinds: set[Kind] = set()  # each finder pipeline that takes part adds its own
        self.robots: dict[str, Robots] = {}  # by origin
        self.visits: dict[int, Visit] = {}
        self.failures_in_a_row = 0
        self._challenges_in_a_row = 0
        self._wall: Skip | None = None  # in place of the start page
        self.has_read_start_page = False  # a first page has been read, which settles the twin to ask and the region
        self.is_open = False
        self.summary: Summary | None = None
        self.error: AuditError | None = None  # why there is no report

    def load_watch_list(self) -> None:
        self.watch = watch_for(self.options.watch)

    def open(self, fingerprint: str) -> None:
        """Lock the store, and begin an audit or go on with the last one."""
        load_decisions(self.plan.folder)  # A fault in that file should not show only after the crawl.
        self._store = store = Store(self.plan.folder, self.site.label)
        try:
            self._begin(store, fingerprint)
        except BaseException:
            store.close()
            raise
        self.is_open = True

    def _stored_audit(self, store: Store, fingerprint: str) -> Audit:
        resume = self.options.resume and resuming.is_cut_off(store, self.options.max_pages)
        stored = store.begin(fingerprint, resume=resume)
        store.save_watch_list(self.watch.names)
        return stored

    def _begin(self, store: Store, fingerprint: str) -> None:
        self.stored = self._stored_audit(store, fingerprint)
        self._queue, self.notes, self.pages = store.queue, store.notes, Pages(store, self.stored.id)
        if self.stored.is_resumed:
            resuming.requeue(self._queue)
        self.region = self.region or store.regions.kept()
        if homes := self.notes.all("home"):
            self.site.settle(parse_stored(homes[0]))
            self.region, self.has_read_start_page = self.notes.all("region")[0], True
        self.frontier = Frontier(self._queue, self.notes, self.site, self.options)
        self.pictures = PictureReading(store.picture_texts(self.stored))
        self.recorder = Recorder(self._queue, self.notes, self.pages, self.frontier, self.site)
        self.discovery = Discovery(self.site, self.frontier.sampler)
        self._rechecks = Rechecks(self._queue, self.frontier, self.options.max_pages)

    def standing(self) -> tuple[int, int]:
        """The URLs requested so far, and those still to come."""
        return self.frontier.standing()

    def seed(self, files: Iterable[str] | None) -> None:
        """Queue the start page or, for a folder, the URLs of all its files."""
        if files is None:
            self.frontier.add(SiteLink(self.site.start.url, "page"), 0, priority=FIRST)
        for url in files or ():
            if link := link_to(resolve(url) or url):
                is_start = self.site.preferred(parse_stored(link.url)) == self.site.start
                self.frontier.add(link, 0 if is_start else url.count("/") - 2, priority=FIRST if is_start else None)

    def next_visit(self) -> Visit | None:
        """None if nothing is left, or if enough is under way."""
        # During a pause one page can be read while the next request waits, and more would only queue up.
        width = min(self.pace.concurrency, 2) if self.pace.pause else self.pace.concurrency
        awaited = [visit.awaits for visit in self.visits.values()]
        busy = awaited.count(None)
        if busy >= (width if self.has_read_start_page else 1) or awaited.count("document") >= _DOCUMENTS_AHEAD:
            return None
        self._rechecks.queue_if_due()
        visit = self.frontier.next()
        if visit is None and not busy and self._rechecks.queue():
            visit = self.frontier.next()
        if visit:
            self.visits[visit.id] = visit
        return visit

    def adopt(self, address: PageUrl, depth: int) -> Visit:
        """A visit for a response that did not come by way of the queue."""
        visit = Visit(self._queue.id_of(address.key, address.url, "page", depth), address, "page", depth)
        return self.visits.setdefault(visit.id, visit)

    def reusable_reading(self, address: PageUrl) -> Reading | None:
        """The last reading of a page, if it would stand in for it after a 304."""
        last = self.pages.reading(address.key)
        if not (last and last.fingerprint == self.stored.fingerprint and self.region in ("", last.region)):
            return None
        return last if is_within(DAYS_TO_REVALIDATE, last.downloaded_at) else None

    def is_under_way(self, visit: Visit) -> bool:
        return self.visits.get(visit.id) is visit

    def is_duplicate(self, visit: Visit) -> bool:
        """Its redirects have led it to a page that has a visit of its own."""
        if visit.budget == "sitemap":
            return False
        if self.frontier.sampler.is_read_once(visit.address, visit.requested):
            return True
        others = (other for other in self.visits.values() if other is not visit and other.budget != "sitemap")
        return any(other.address.key == visit.address.key for other in others) or self.frontier.is_answered(
            visit.address
        )

    def drop_duplicate(self, visit: Visit) -> None:
        del self.visits[visit.id]
        self.recorder.record_hops(visit)
        self.frontier.sampler.observe(visit, has_news=False)
        self._store.commit()

    def finish(self, visit: Visit, error: BaseException | None = None) -> None:
        """Record a visit's outcome. It is committed together with the page's hits and links."""
        self.visits.pop(visit.id, None)
        if isinstance(error, sqlite3.Error):
            self.fail(error)
        skip = _skip_for(error) if error else visit.page.skip if visit.page else None
        if skip and skip.reason is Reason.INTERRUPTED:
            self.stop.trigger(skip)
        if self.stop.cause:
            return
        try:
            if visit.page and not self.has_read_start_page:
                self._on_start_page(visit, visit.page)
            skip = self.recorder.record(visit, skip)
            self._store.commit()
        except Exception as fault:
            self.fail(fault)
        else:
            self._count_failure(skip)

    def note_failure(self, url: str, error: BaseException) -> None:
        """For a user's request with a callback of its own, which is no page of the audit."""
        skip = _skip_for(error)
        log_skip(url, skip)
        if skip.reason in (*_FATAL, Reason.INTERNAL_ERROR):
            self.stop.trigger(skip)

    def _on_start_page(self, visit: Visit, page: VisitResult) -> None:
        self.has_read_start_page = True
        self.site.settle(visit.address)
        home = self.site.home
        self.notes.add("home", home.url)
        self.notes.add("region", self.region)
        self._store.regions.note(self.stored.id, self.region)
        if page.forwards_to:
            self.notes.add("forward", page.forwards_to)
        if self.site.folder:
            return
        self.recorder.add_extra_urls()
        named = [url for line in self._robots_of(visit.address).sitemaps if (url := resolve(line, home.url))]
        self.recorder.add_sitemaps(named, NAMED)
        if not any(map(self.site.is_own, named)):
            paths = dict.fromkeys((self.site.prefix, ""))
            self.recorder.add_sitemaps([f"{home.origin}{path}/sitemap.xml" for path in paths], GUESSED)

    def _count_failure(self, skip: Skip | None) -> None:
        """Stop if this outcome shows that going on is of no use."""
        self._challenges_in_a_row = self._challenges_in_a_row + 1 if skip and skip.reason is Reason.CHALLENGE else 0
        is_shut_out = self._challenges_in_a_row >= MAX_CHALLENGES and not self.site.folder
        if skip and (skip.reason in _FATAL or is_shut_out or not (self.has_read_start_page or self.site.folder)):
            self.stop.trigger(skip)
        elif skip and skip.is_outage and not self.site.folder:
            self.failures_in_a_row += 1
            if self.failures_in_a_row >= MAX_FAILURES:
                self.stop.trigger(Skip(Reason.GAVE_UP, Cause.FAILURES_IN_A_ROW(count=MAX_FAILURES, cause=skip.cause)))
        elif not skip or skip.status:
            self.failures_in_a_row = 0

    def fail(self, error: Exception) -> None:
        """Stop for an error that is not one page's alone."""
        if isinstance(error, AuditError):
            self.error = error
        elif is_damage(error):
            self.error = damaged(self.plan.folder / STORE_NAME)
        elif isinstance(error, sqlite3.OperationalError) or (self.is_open and isinstance(error, OSError)):
            self.error = AuditError(
                f"cannot write to {self.plan.folder}: {getattr(error, 'strerror', None) or error}. "
                "The last report is intact; once that is mended, go on with the option resume"
            )
        elif not self.is_open:
            self.error = self.error or AuditError(fault_of(error).detail)
        self.stop.trigger(fault_of(error))

    def _robots_of(self, address: PageUrl) -> Robots:
        return self.robots.get(address.origin) or Robots()

    def _known_refusal(self, address: PageUrl) -> Skip | None:
        """Why the address will not be requested, as far as that is clear without a request."""
        reason = self.site.refusal(address)
        return Skip(Reason(reason)) if reason else self._robots_of(address).refusal(address.url)

    def verdict(self) -> Crawl:
        robots = self._robots_of(self.site.home)
        crawl = judge(
            self._queue, self.notes, self._wall or self.stop.cause, robots, has_login=bool(self.options.login)
        )
        crawl.region = self.region or region_of(self.site.start.host, None)
        crawl.ocr = "on" if self.reads_pictures else "off" if self.options.ocr == "never" else "not_installed"
        crawl.kinds = tuple(kind for kind in KINDS if kind in self.scanned_kinds)
        return crawl

    def has_pages_past_limit(self) -> bool:
        return any(skip.reason is Reason.PAGE_LIMIT for _, skip in self.frontier.left_over(None, self._known_refusal))

    def close(self) -> None:
        """Write the report, unless an error rules that out, and unlock the store."""
        try:
            if not self.error:
                self._report()
        except DecodeError:  # Only what was stored is decoded here.
            self.error = damaged(self.plan.folder / STORE_NAME)
        except Exception as error:
            self.fail(error)
            self.error = self.error or AuditError(fault_of(error).detail)
        finally:
            self._store.close()
            self.is_open = False

    def _report(self) -> None:
        cause = self.stop.cause
        cut = None if cause is None else cause.reason if cause.reason in CUT_SHORT else Reason.GAVE_UP
        self.pages.forget_moved()
        if self.has_read_start_page and not self.site.folder:
            self._wall = WallUndoing(self._store, self.stored, self.site, self.frontier).run()
        for entry, skip in self.frontier.left_over(cut, self._known_refusal):
            self.frontier.skip(entry.id, entry.url, skip)
        self._publish()

    def _publish(self) -> None:
        Originals(self._store.copies(self.stored)).settle()
        crawl = self.verdict()
        if crawl.status != "failed" and not self.options.region:
            self._store.regions.keep(self.region)
        self.summary = publish(self._store, self.stored, self.site, self.options, self.plan.rules, crawl)


def _skip_for(error: BaseException) -> Skip:
    return error if isinstance(error, Skip) else fault_of(error)
