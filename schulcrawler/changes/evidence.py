"""When the hits of a page that was not read may leave, and where those stand that have perhaps moved.

A hit leaves only on evidence: its URL was read whole without it, is gone, or has been unpublished.
"""

from collections.abc import Collection
from functools import cache
from itertools import islice

from msgspec.structs import replace

from schulcrawler.changes.links import Links
from schulcrawler.changes.unchecked import reason_to_check
from schulcrawler.cms.generated_urls import is_login
from schulcrawler.config.scope import Site
from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.model import DENIALS, LEFT_OVER, Crawl, Kind, Reason, Skip
from schulcrawler.store.database import Audit
from schulcrawler.store.queue import Outcome, Queue
from schulcrawler.store.unread_pages import UnreadCause, UnreadPage

_LINKING_PAGES = 5
_BY_OPTIONS = (LEFT_OVER - {Reason.GAVE_UP}) | {Reason.EXCLUDED, Reason.IMAGE, Reason.ASSET_LIMIT}


def is_denied(skip: Skip | None, answered_at: str | None) -> bool:
    """Whether a URL refuses every visitor, or asks each to log in."""
    if skip and skip.reason is Reason.HTTP_ERROR:
        return skip.status in DENIALS
    if skip and skip.cause.code == "redirect_to":
        return is_login(skip.cause.fields["url"])
    return answered_at is not None and is_login(answered_at) and not (skip and skip.leaves_gap)


def _is_denied(page: UnreadPage) -> bool:
    return is_denied(page.skip, page.answered_at if page.is_redirected else None)


def _cause_of(page: UnreadPage) -> UnreadCause | None:
    """Why a page was not read, or None if the user's own options left it out."""
    skip = page.skip
    if _is_denied(page) or (skip is None and page.is_redirected):
        return "closed"
    if skip is None:
        return "outage"
    # Without a detail, the URL is on the site's host, and `within` has left it out.
    if skip.reason in _BY_OPTIONS or (skip.reason is Reason.OFF_SITE and not skip.detail):
        return None
    is_dead_end = skip.reason in (Reason.HTTP_ERROR, Reason.REDIRECT_LOOP) or skip.cause.code == "empty_response"
    return "closed" if skip.reason is Reason.SITE_REPLACED or (is_dead_end and not skip.leaves_gap) else "outage"


def _is_walled(page: UnreadPage) -> bool:
    return page.skip is not None and page.skip.reason is Reason.SITE_REPLACED


class Evidence:
    """What one audit has shown about the pages that it did not read."""

    def __init__(self, audit: Audit, queue: Queue, links: Links, site: Site) -> None:
        self._audit = audit
        self._unread = audit.unread_pages
        self._queue = queue
        self._links = links
        self._site = site

    def count_walls_only(self) -> None:
        """Record only the pages behind a wall. A failed audit says nothing about any other page."""
        walled = (page.key for page in self._unread.unread_pages() if _is_walled(page))
        self._unread.record(dict.fromkeys(walled, "closed"), is_complete_list=False)

    def supersede_unpublished(self, crawl: Crawl) -> None:
        """Mark as gone what has been closed for long enough, and what is closed and no longer linked."""
        pages = [page for page in self._unread.unread_pages() if not _is_walled(page)]
        denied = {page.key for page in pages if _is_denied(page)}
        # A guess that a contact has moved to another host ends with the link.
        guessed = {page.key for page in pages if page.was_never_read and not self._site.is_own(page.url)}
        linked = self._links.sources(denied | guessed, is_crawl_whole=crawl.status == "complete")
        if len(denied & linked.keys()) > crawl.pages_read:  # Then the cause is a firewall.
            denied = set()
        for page in pages:
            is_dropped = page.key in denied | guessed and page.key not in linked
            if is_dropped or (_cause_of(page) == "closed" and self._unread.has_lasted(page.key)):
                self._audit.pages.supersede(page.key)

    def hold_moved_contacts(self) -> None:
        """Let a contact that a page or its file has lost stand at each unread URL that the page has gained."""
        # A file that waits for its turn may turn out to be gone only when the link that replaced it is no longer new.
        linked_before = self._links.former_sources({page.key for page in self._unread.unread_pages()})
        dropped = {key for key, pages in linked_before.items() if not any(key in self._links.targets(p) for p in pages)}
        losses = list(self._audit.previous_pages.losses(dropped))
        gone = {loss.key for loss in losses if loss.key in dropped or self._audit.pages.reading(loss.key) is None}
        former, linking = self._links.former_sources({loss.key for loss in losses}), self._links.sources(gone)
        unread_of = cache(self._gained_and_unread)
        for loss in losses:
            sources = sorted(former.get(loss.key, ()))
            sources = [key for key in sources if loss.key in gone or loss.key not in self._links.targets(key)]
            keys = list(unread_of(loss.key))
            if loss.was_never_read:  # All its links are new to us, but those that other pages have too are its menu.
                keys = [key for key, pages in self._links.sources(keys).items() if len(pages) == 1]
            keys += (key for source in sources for key in unread_of(source))
            # Until a page that links to a deleted file is read again, it may link to a new copy.
            pages = linking.get(loss.key, {})
            if not sources and all(map(self._is_unread, pages)):
                keys += islice(pages, _LINKING_PAGES)
            hits = [replace(hit, moved_from=hit.moved_from or loss.url, copy=None) for hit in loss.hits]
            for key in keys:
                if entry := self._queue.entry(key):
                    self._audit.pages.hold_at(key, entry.url, entry.depth, hits, source=loss.page)

    def _is_unread(self, key: str) -> bool:
        outcome = self._queue.outcome(key)
        return outcome is None or outcome.state != "read"

    def _gained_and_unread(self, source: str) -> list[str]:
        answer = self._queue.outcome(source)
        gained = self._links.gained(source, answer.key) if answer else []
        return [key for key in gained if (outcome := self._queue.outcome(key)) and self._may_hide_contacts(outcome)]

    def _may_hide_contacts(self, outcome: Outcome) -> bool:
        if not (skip := outcome.skip) or outcome.role != "content":
            return False
        is_left_out = skip.reason is Reason.EXCLUDED or skip.cause.code == "foreign_document"
        return skip.leaves_gap or is_left_out or reason_to_check(outcome, self._queue, self._site) is not None

    def record_unread(self, acceptance: Acceptance, kinds: Collection[Kind]) -> bool:
        """Record the pages that were not read, and return whether an open contact stands on one of them."""
        causes = {page: cause for page in self._unread.unread_pages() if (cause := _cause_of(page))}
        self._unread.record({page.key: cause for page, cause in causes.items()}, is_complete_list=True)
        return any(
            kind in kinds and not covering(acceptance.rules_for(value), url)
            for page in causes
            for kind, value, url in self._unread.contacts_on(page)
        )
