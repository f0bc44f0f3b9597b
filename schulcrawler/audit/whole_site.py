"""The visits of an ordinary audit, which reads the whole site."""

from collections.abc import Iterable, Iterator

from schulcrawler.audit.session import AuditSession
from schulcrawler.cms.definition import link_to
from schulcrawler.config.scope import parse_stored, resolve
from schulcrawler.crawl.frontier.priority import FIRST
from schulcrawler.crawl.frontier.requeueing import Rechecks
from schulcrawler.crawl.visit import Visit
from schulcrawler.model import CUT_SHORT, PageUrl, Reason, SiteLink, Skip
from schulcrawler.store.queue import QueueEntry


class WholeSite:
    """A `VisitSource` that serves the frontier, and the pages that held findings."""

    is_sequential = False

    def __init__(self, session: AuditSession) -> None:
        self._session = session
        self._frontier = session.frontier
        self._rechecks = Rechecks(
            session.store.queue, session.audit.pages, session.frontier, session.plan.options.max_pages
        )
        self._is_turn_due = session.is_turn

    def seed(self, files: Iterable[str] | None) -> None:
        site = self._session.site
        if files is None:
            self._frontier.add(SiteLink(site.start.url, "page"), 0, priority=FIRST)
        for url in files or ():
            if link := link_to(resolve(url) or url):
                is_start = site.preferred(parse_stored(link.url)) == site.start
                self._frontier.add(link, 0 if is_start else url.count("/") - 2, priority=FIRST if is_start else None)

    def next(self, *, is_idle: bool) -> Visit | None:
        if self._is_turn_due and self._session.start_page.is_read:  # That page names the origin and the platform.
            self._is_turn_due = False
            self._rechecks.begin_turn(self._session.audit.turns)
        self._rechecks.queue_if_due()
        if visit := self._frontier.next():
            return visit
        has_more = is_idle and self._rechecks.queue() | self._rechecks.queue_of_api()
        return self._frontier.next() if has_more else None

    def progress(self) -> tuple[int, int]:
        return self._frontier.progress()

    def close(self) -> None:
        cause = self._session.stop.cause
        ended_by = None if cause is None else cause.reason if cause.reason in CUT_SHORT else Reason.GAVE_UP
        for entry, skip in left_over(self._session, ended_by):
            self._frontier.skip(entry.id, entry.url, skip)


def left_over(session: AuditSession, ended_by: Reason | None = None) -> Iterator[tuple[QueueEntry, Skip]]:
    """Yield the URLs that are still queued, each with why it stays unread if the crawl ends now."""

    def known_refusal(url: PageUrl) -> Skip | None:
        reason = session.site.refusal(url)
        return Skip(Reason(reason)) if reason else session.robots.of(url).refusal(url.url)

    return session.frontier.left_over(ended_by, known_refusal)
