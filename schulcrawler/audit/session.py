"""What is open while an audit runs."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import msgspec
import phonenumbers

from schulcrawler.audit.picture_texts import PictureReading
from schulcrawler.audit.start_page import StartPage
from schulcrawler.audit.stop import Stop
from schulcrawler.audit.watch_list import WatchList, watch_list_for
from schulcrawler.config.options import result_shaping
from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import Site
from schulcrawler.crawl.frontier.frontier import Frontier
from schulcrawler.crawl.frontier.requeueing import is_cut_off, requeue_unfinished
from schulcrawler.crawl.pace import Pace
from schulcrawler.crawl.recorder import Recorder
from schulcrawler.crawl.robots import RobotsByOrigin
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.model import Kind, PageUrl, Reading
from schulcrawler.readers.ocr.extra import reads_pictures
from schulcrawler.store.database import Audit, Store
from schulcrawler.system.clock import is_within
from schulcrawler.system.version import VERSION

DAYS_TO_REVALIDATE = 28  # Some servers never change an ETag.


@dataclass(frozen=True, kw_only=True)
class AuditSession:
    """The parts of an audit that are fixed once its store is open."""

    plan: Plan
    site: Site
    pace: Pace
    stop: Stop
    kinds: frozenset[Kind]  # those that a pipeline looks for
    watch_list: WatchList
    store: Store
    audit: Audit
    is_turn: bool  # earlier audits have left pages beyond the limit
    robots: RobotsByOrigin
    frontier: Frontier
    recorder: Recorder
    start_page: StartPage
    pictures: PictureReading | None  # None without OCR

    def reusable_reading(self, url: PageUrl) -> Reading | None:
        """Return the last reading of a page, if a 304 would make it valid for this audit."""
        last = self.audit.pages.reading(url.key)
        if not last or last.fingerprint != self.audit.fingerprint:
            return None
        has_same_region = self.start_page.region in ("", last.region)
        return last if has_same_region and is_within(DAYS_TO_REVALIDATE, last.downloaded_at) else None


@contextmanager
def open_session(
    plan: Plan, site: Site, pace: Pace, stop: Stop, *, kinds: Collection[Kind], pipelines: Collection[str]
) -> Iterator[AuditSession]:
    """Lock the site's store, and begin an audit or go on with the last one."""
    options = plan.options
    load_decisions(plan.folder)  # An invalid file should stop the audit before the crawl.
    with closing(watch_list_for(plan)) as watch_list, closing(Store(plan.folder, site.label)) as store:
        audit = _begin(store, plan, watch_list, _fingerprint(plan, watch_list, pipelines))
        is_turn = bool(options.max_pages) and audit.turns.are_taken()
        frontier = Frontier(store.queue, store.notes, site, options, audit.turns.last_asked() if is_turn else {})
        yield AuditSession(
            plan=plan,
            site=site,
            pace=pace,
            stop=stop,
            kinds=frozenset(kinds),
            watch_list=watch_list,
            store=store,
            audit=audit,
            is_turn=is_turn,
            robots=RobotsByOrigin(),
            frontier=frontier,
            recorder=Recorder(store, audit, frontier, site),
            start_page=StartPage(audit.row, site, options.region),
            pictures=PictureReading(audit.picture_texts) if reads_pictures(options.ocr) else None,
        )


def _begin(store: Store, plan: Plan, watch_list: WatchList, fingerprint: str) -> Audit:
    if plan.only_pages:
        return store.amend(fingerprint)
    audit = store.begin(fingerprint, resume=plan.options.resume and is_cut_off(store, plan.options.max_pages))
    store.save_watch_list(audit, watch_list.names)
    if audit.is_resumed:
        requeue_unfinished(store.queue)
    return audit


def _fingerprint(plan: Plan, watch_list: WatchList, pipelines: Collection[str]) -> str:
    """Stored results are reused only while this stays the same."""
    parts: list[object] = [
        VERSION,
        phonenumbers.__version__,
        result_shaping(plan.options),
        sorted(pipelines),
        watch_list.digest,
        reads_pictures(plan.options.ocr),  # The extra may have been installed or removed.
    ]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
