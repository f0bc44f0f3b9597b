"""Undoes what a wall has done to the store: the pages behind it count as not read, and its own text as nothing."""

from collections.abc import Collection

from schulcrawler.changes.walls.compare import has_changed, notice_of, shows_the_same
from schulcrawler.changes.walls.detect import Walls
from schulcrawler.config.scope import Site
from schulcrawler.crawl.frontier.frontier import Frontier
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.previous_pages import KnownPage

_MOST_TEXTS = 20


class WallRestorer:
    """The writes to the store that undo one audit's walls. The caller commits."""

    def __init__(self, store: Store, audit: Audit, site: Site, frontier: Frontier) -> None:
        self._queue = store.queue
        self._previous = audit.previous_pages
        self._pages = audit.pages
        self._unread = audit.unread_pages
        self._site = site
        self._frontier = frontier

    def restore(self) -> Skip | None:
        """Put back the pages behind walls. Returns the cause if the start page is one of them."""
        walls, start, home = Walls(self._previous, self._site), self._site.start.key, self._site.home.key
        _, at_start = walls.behind.get(walls.start.key if walls.start else "", (None, None))
        # A consent wall never becomes the site's new state, since one click takes a visitor past it.
        held = {
            key: (page, detail)
            for key, (page, detail) in walls.behind.items()
            if notice_of(page.after) == "consent" or not self._unread.has_lasted(start if at_start else key)
        }
        is_new_state = self._unread.has_lasted(start) and notice_of(self._previous.summary(home)) != "consent"
        if not held and not is_new_state and (keys := walls.sole_page()):
            return self._discard_sole_page(keys)
        for page in walls.affected:
            if page.leads_to and page.key not in held and (page.key in walls.behind or self._has_moved(page, walls)):
                self._pages.supersede(page.key)
        if held:
            self._discard_own_pages(held.values(), is_all_wall=bool(at_start) and walls.hides_most)
        for page, detail in held.values():
            self._pages.restore(page.key)
            self._mark(page.key, detail)
        at_start = at_start if held else None
        for key in self._previous.new_with_notice("crash"):  # A crash is recognised without an earlier reading.
            if not self._unread.has_lasted(key):
                self._pages.delete(key)
                self._mark(key, Message("wall_of_a_fault"))
                at_start = Message("wall_of_a_fault") if key == self._site.home.key else at_start
        if not at_start:
            return None
        self._mark(self._site.start.key, at_start)
        return Skip(Reason.SITE_REPLACED, at_start)

    def _discard_sole_page(self, keys: list[str]) -> Skip:
        detail = Message("wall_of_one_page")
        for key in {*keys, self._site.start.key}:
            if self._previous.is_new(key):
                self._pages.delete(key)
            self._pages.restore(key)
            self._mark(key, detail)
        return Skip(Reason.SITE_REPLACED, detail)

    def _has_moved(self, page: KnownPage, walls: Walls) -> bool:
        """Whether the page has moved for good. A 302 can mean that too."""
        if not page.after or page.reason:
            return False
        return walls.is_relaunch or not (has_changed(page) and self._previous.has_lost_contact(page))

    def _discard_own_pages(self, held: Collection[tuple[KnownPage, Message]], *, is_all_wall: bool) -> None:
        targets = {page.leads_to: detail for page, detail in held}
        by_digest = {page.after.text_digest: (page.after, detail) for page, detail in held if page.after}
        texts = list(by_digest.values())[:_MOST_TEXTS]
        for key, summary in list(self._previous.new()):
            detail = targets.get(key) or next((why for text, why in texts if shows_the_same(summary, text)), None)
            if detail or is_all_wall:
                self._pages.delete(key)
                self._mark(key, detail)

    def _mark(self, key: str, detail: Message | None) -> None:
        if entry := self._queue.entry(key):
            self._frontier.skip(entry.id, entry.url, Skip(Reason.SITE_REPLACED, detail, entry.status))
