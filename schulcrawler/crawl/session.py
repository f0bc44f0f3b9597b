"""One audit from end to end: checks before the first request, the walk, and the report."""

import hashlib
import sqlite3
from typing import TYPE_CHECKING

import msgspec
import phonenumbers
from scrapy.crawler import Crawler

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import Site
from schulcrawler.crawl import resuming
from schulcrawler.crawl.fetcher import Fetcher
from schulcrawler.crawl.region import region_of
from schulcrawler.crawl.verdict import CUT_SHORT, judge
from schulcrawler.crawl.walk import Walk
from schulcrawler.model.outcomes import Reason
from schulcrawler.report.publish import publish
from schulcrawler.report.summary import Summary
from schulcrawler.store.database import Store
from schulcrawler.system.errors import AuditError
from schulcrawler.system.version import VERSION

if TYPE_CHECKING:
    from schulcrawler.handlers.browser import Browser

_SHAPE_RESULTS = (
    "region", "render", "render_hosts", "images", "subdomains", "exclude", "max_depth",
    "max_page_mb", "max_document_mb",
)  # fmt: skip


def fingerprint(options: Options) -> str:
    """Stored results are reused only while this stays the same."""
    parts = [VERSION, phonenumbers.__version__, *(getattr(options, name) for name in _SHAPE_RESULTS)]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


class Session:
    def __init__(self, crawler: Crawler, plan: Plan, site: Site) -> None:
        self._plan = plan
        self._site = site
        self.fetcher = Fetcher(crawler, site, plan.options)
        self._store = Store(plan.folder, site.label)

    def begin(self, browser: "Browser | None") -> Walk:
        options = self._plan.options
        resume = options.resume and resuming.is_cut_off(self._store, options.max_pages)
        self.audit = self._store.begin(fingerprint(options), resume=resume)
        if browser:
            browser.attach(self.fetcher, self._store)
        return Walk(self._store, self.audit, self._site, options, self.fetcher, browser)

    def finish(self, walk: Walk) -> Summary:
        options, stop = self._plan.options, walk.stopped_by
        cut = None if stop is None else stop.reason if stop.reason in CUT_SHORT else Reason.GAVE_UP
        walk.frontier.abandon(cut, self.fetcher.known_refusal)
        walk.pages.forget_moved()
        self._store.db.commit()
        region = walk.region or region_of(self._site.start.host, None)
        crawl = judge(self._store, stop, region, self.fetcher.known_robots(self._site.home))
        return publish(self._store, self.audit, self._site, options, self._plan.rules, crawl)

    def cannot_write(self, error: OSError | sqlite3.Error) -> AuditError:
        cause = getattr(error, "strerror", None) or error
        return AuditError(
            f"cannot write to {self._store.folder}: {cause}. The last report is intact; "
            "once that is mended, go on with the option resume"
        )

    def close(self) -> None:
        self._store.close()
