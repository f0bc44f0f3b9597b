"""Tells a wall from a real change, by comparing the crawl with the pages that the store knew.

A wall is whatever answers in place of the site or a part of it: a notice, an error, a login, a parked domain.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import ceil

from schulcrawler.changes.walls import compare
from schulcrawler.changes.walls.compare import has_changed, is_gone, is_html, is_unrecognisable, notice_of, text_of
from schulcrawler.config.scope import Site, parse_canonical
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.languages.wording import Message
from schulcrawler.store.previous_pages import KnownPage, PageSummary, PreviousPages

_FEWEST_LOST = 3  # for "most of the site"
_MOST_NEW_PAGES_NEEDED = 3  # for a relaunch; a wall may have a page or two of its own, such as an imprint
_LOST_PER_NEW_PAGE = 4


class Walls:
    """The walls that one audit has met. Nothing here writes."""

    def __init__(self, earlier: PreviousPages, site: Site) -> None:
        self._earlier = earlier
        self._site = site
        self._keys: set[str] = set()
        self._unchanged_texts: set[int] = set()
        self._counts: Counter[str] = Counter()  # web pages that are unchanged, waiting or unanswered
        self.affected: list[KnownPage] = []  # changed, gone or redirected
        self.start: KnownPage | None = None
        self._sort_pages()
        self._is_start_replaced = bool(
            self.start and (is_unrecognisable(self.start) or compare.shows_a_fault(self.start))
        )
        self._is_dead_end = self._is_start_replaced and len(self._keys.intersection(self._keys_linked_from_start())) < 2
        # A page that others now lead to, such as an overview, is no wall while it is itself.
        targets = {page.leads_to for page in self.affected}
        self._groups = compare.groups_of(
            page for page in self.affected if has_changed(page) and (page.key not in targets or is_unrecognisable(page))
        )
        self._shared = {page.key for group in self._groups for page in group}
        self._lost = list(filter(self._is_lost, self.affected))
        answered = sum(_is_web_page(page) for page in self.affected if page.after or is_gone(page))
        self._standing = self._counts["unchanged"] + answered - sum(map(_is_web_page, self._lost))
        count = self._lost_if_most()
        self.is_relaunch = bool(count) and self._has_enough_new_pages(count)
        self.hides_most = bool(count) and not self.is_relaunch
        self.behind: dict[str, tuple[KnownPage, Message]] = {
            page.key: (page, detail) for page, detail in (*self._alone(), *self._in_groups(), *self._in_bulk(count))
        }

    def _sort_pages(self) -> None:
        for page in self._earlier.known():
            self._keys.add(page.key)
            if page.key == self._site.start.key or (page.is_start and page.is_page and not self.start):
                self.start = page
            if page.leads_to or has_changed(page) or is_gone(page):
                self.affected.append(page)
            elif page.after:
                self._unchanged_texts.add(text_of(page.after))
                self._counts["unchanged"] += _is_web_page(page)
            else:
                self._counts["waiting" if page.state in ("queued", "active") else "unanswered"] += _is_web_page(page)
        start, home = self.start, self._site.home.key
        if start and not start.after and start.key != self._site.start.key and (sight := self._earlier.sight(home)):
            # The start URL used to lead to it, and now leads elsewhere.
            self.start = start._replace(leads_to=home, after=sight)
            self._counts["unanswered"] -= start not in self.affected
            self.affected = [self.start, *(page for page in self.affected if page is not start)]

    def _is_lost(self, page: KnownPage) -> bool:
        if page is self.start:
            return self._is_start_replaced
        if is_gone(page) or page.key in self._shared or _stand_in(page):
            return True
        is_blank = notice_of(page.after) == "missing" or (self._is_dead_end and compare.is_bare(page.after))
        return is_blank and is_unrecognisable(page)

    def _lost_if_most(self) -> int:
        """How many pages are lost, or 0 unless that is most of the site."""
        # Files outlive a broken CMS, and deleting many is the usual fix, so they count only with the start page.
        lost = sum(_is_web_page(page) or (self._is_start_replaced and page.is_page) for page in self._lost)
        kept = self._standing
        if self._is_dead_end:
            led_astray = sum(_is_web_page(page) for page in self.affected if not (page.after or is_gone(page)))
            lost += self._counts["waiting"] + self._counts["unanswered"] + led_astray
        else:
            kept += self._counts["waiting"]
        return lost if lost >= _FEWEST_LOST and lost > kept else 0

    def _keys_linked_from_start(self) -> Iterator[str]:
        home = self._site.home.key
        return (key for source, key in self._links(home) if key not in (home, self._site.start.key))

    def _links(self, source: str | None = None) -> Iterator[tuple[str, str]]:
        return ((key, address.key) for key, url in self._earlier.links(source) if (address := parse_canonical(url)))

    def _has_enough_new_pages(self, lost: int) -> bool:
        start = self.start
        if start and compare.shows_a_fault(start):
            return False
        needed = ceil(lost / _LOST_PER_NEW_PAGE)
        if start and start.key in self._shared:
            needed += 2 if start.leads_to else 1
        most_shared = max(self._groups, key=len)[0].after if self._groups else None
        texts = {
            sight.text_digest
            for _, sight in self._earlier.new()
            if is_html(sight) and notice_of(sight) not in ("crash", "placeholder")
            if not any(other and compare.shows_the_same(sight, other) for other in (most_shared, start and start.after))
        }
        return len(texts) + self._earlier.count_new_waiting() >= min(needed, _MOST_NEW_PAGES_NEEDED)

    def _in_bulk(self, count: int) -> Iterator[tuple[KnownPage, Message]]:
        if not self.hides_most:
            return
        is_one_text = 2 * len(self._shared) > len(self._lost)
        detail = (
            Message("wall_of_one_text", count=len(self._shared))
            if is_one_text
            else Message("wall_of_nothing", count=count)
        )
        yield from ((page, _stand_in(page) or detail) for page in self._lost)
        if (
            self.start
            and has_changed(self.start)
            and not self._is_start_replaced
            and self._has_lost_contact(self.start)
        ):
            yield self.start, detail

    def _in_groups(self) -> Iterator[tuple[KnownPage, Message]]:
        for group in self._groups:
            has_start = any(page is self.start for page in group)
            if self._covers_start(group) if has_start else self._covers_section(group):
                yield from ((page, Message("wall_of_one_text", count=len(group))) for page in group)

    def _covers_start(self, group: list[KnownPage]) -> bool:
        """Some servers answer with the start page for a page that was deleted."""
        others = [page for page in group if page is not self.start and page.leads_to != self._site.start.key]
        is_enough = len(others) >= (1 if self._is_start_replaced else 2)
        return is_enough and len(group) >= self._standing and not self.is_relaunch

    def _covers_section(self, group: list[KnownPage]) -> bool:
        """The site still links to these pages, and what they show is neither a soft 404 nor a page of the site."""
        after = group[0].after
        assert after
        if notice_of(after) == "missing" or text_of(after) in self._unchanged_texts:
            return False
        if any(page.leads_to in self._keys and page.leads_to not in self._shared for page in group):
            return False
        # The months of a calendar come to differ only in figures as their events pass.
        is_one_text = all(page.after and text_of(page.after) == text_of(after) for page in group)
        if not (is_one_text or any(map(self._has_lost_contact, group))):
            return False
        return any(page.key in self._still_linked for page in group)

    def _alone(self) -> Iterator[tuple[KnownPage, Message]]:
        for page in self.affected:
            detail = _stand_in(page)
            if detail and compare.shows_a_fault(page):
                yield page, detail
            elif detail and page.after:
                is_soft_404 = notice_of(page.after) == "missing" or self._is_text_of_the_site(page.after)
                if not is_soft_404 and page.key in self._still_linked:
                    yield page, detail
            elif compare.breaks_off(page) and self._has_lost_contact(page):
                yield page, Message("breaks_off")

    def _is_text_of_the_site(self, sight: PageSummary) -> bool:
        home = self.start.after if self.start and not self._is_start_replaced else None
        return text_of(sight) in self._unchanged_texts or bool(home and text_of(home) == text_of(sight))

    def _has_lost_contact(self, page: KnownPage) -> bool:
        return self._earlier.has_lost_contact(page, personal_kinds())

    @cached_property
    def _still_linked(self) -> set[str]:
        """All the affected pages but those whose links the site has taken away. A wall's own links do not count."""
        keys = {page.key for page in self.affected}
        lost = {page.leads_to or page.key for page in self._lost} - {self._site.home.key}
        linked = {key for source, key in self._links() if key in keys and source not in lost}
        withdrawn = {
            address.key
            for source, url in self._earlier.earlier_links()
            if source not in lost and source not in self._shared and (address := parse_canonical(url))
        }
        return linked | (keys - withdrawn) if not self.is_relaunch else linked


def _is_web_page(page: KnownPage) -> bool:
    return page.is_page and is_html(page.before)


def _stand_in(page: KnownPage) -> Message | None:
    if compare.shows_a_fault(page):
        return Message("wall_of_a_fault")
    return Message("wall_in_a_file") if compare.has_become_html(page) else None
