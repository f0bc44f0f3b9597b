"""Tells a wall from a real change, by comparing the crawl with the pages that the store knew.

A wall is whatever answers in place of the site or a part of it: a notice, an error, a login, a parked domain.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import ceil

from schulcrawler.changes.walls import compare
from schulcrawler.changes.walls.compare import has_changed, is_gone, is_html, is_unrecognisable, notice_of, text_of
from schulcrawler.config.scope import Site, parse_canonical
from schulcrawler.languages.wording import Message
from schulcrawler.store.previous_pages import KnownPage, PageSummary, PreviousPages

_INDEX = re.compile(r"/(?:index|home|start|default)(?:\.\w+)?$")
_FEWEST_LOST = 3  # for "most of the site"
_MOST_NEW_PAGES_NEEDED = 3  # for a relaunch; a wall may have a page or two of its own, such as an imprint
_LOST_PER_NEW_PAGE = 4


class Walls:
    """The walls that one audit has met. Nothing here writes."""

    def __init__(self, previous: PreviousPages, site: Site) -> None:
        self._previous = previous
        self._site = site
        self._keys: set[str] = set()
        self._unchanged_texts: set[int] = set()
        self._counts: Counter[str] = Counter()  # web pages that are unchanged, waiting or unanswered
        self.affected: list[KnownPage] = []  # changed, gone or redirected
        self.start: KnownPage | None = None
        self._sort_pages()
        self._is_start_replaced = self._has_lost_start_page()
        self._is_dead_end = self._is_start_replaced and not self._start_leads_to_known_pages()
        self._groups = compare.groups_of(self._may_share_a_wall())
        self._shared = {page.key for group in self._groups for page in group}
        self._lost = list(filter(self._is_lost, self.affected))
        self._intact = self._count_intact_pages()
        count = self._lost_if_most()
        self.is_relaunch = bool(count) and self._has_enough_new_pages(count)
        self.hides_most = bool(count) and not self.is_relaunch
        self.behind: dict[str, tuple[KnownPage, Message]] = {
            page.key: (page, detail) for page, detail in (*self._alone(), *self._in_groups(), *self._in_bulk(count))
        }
        self.behind |= self._with_a_walls_text()

    def _sort_pages(self) -> None:
        for page in self._previous.known():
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
        self._follow_start_url()

    def _follow_start_url(self) -> None:
        """If the start URL redirects to another page than before, compare the old start page with that one."""
        start, home = self.start, self._site.home.key
        was_redirect_target = start is not None and start.key != self._site.start.key
        if start and was_redirect_target and not start.after and (summary := self._previous.summary(home)):
            self.start = start._replace(leads_to=home, after=summary)
            self._counts["unanswered"] -= start not in self.affected
            self.affected = [self.start, *(page for page in self.affected if page is not start)]

    def _has_lost_start_page(self) -> bool:
        return self.start is not None and (is_unrecognisable(self.start) or compare.shows_a_fault(self.start))

    def _start_leads_to_known_pages(self) -> bool:
        home = self._site.home.key
        linked = {key for _, key in self._links(home)} - {home, self._site.start.key}
        return len(self._keys & linked) >= 2

    def _may_share_a_wall(self) -> Iterator[KnownPage]:
        """The changed pages. One that others now redirect to, such as an overview, counts only if it is another."""
        targets = {page.leads_to for page in self.affected}
        return (
            page for page in filter(has_changed, self.affected) if page.key not in targets or is_unrecognisable(page)
        )

    def _count_intact_pages(self) -> int:
        answered = sum(_is_web_page(page) for page in self.affected if page.after or is_gone(page))
        return self._counts["unchanged"] + answered - sum(map(_is_web_page, self._lost))

    def _is_lost(self, page: KnownPage) -> bool:
        if page is self.start:
            return self._is_start_replaced
        if is_gone(page) or page.key in self._shared or _stand_in(page):
            return True
        is_blank = notice_of(page.after) == "missing" or (self._is_dead_end and compare.is_bare(page.after))
        return is_blank and is_unrecognisable(page)

    def _lost_if_most(self) -> int:
        """How many pages are lost, or 0 unless that is most of the site."""
        # Files count only with the start page: they stay online when a CMS breaks, and deleting many is the usual fix.
        lost = sum(_is_web_page(page) or (self._is_start_replaced and page.is_page) for page in self._lost)
        kept = self._intact
        if self._is_dead_end:
            redirected_away = sum(_is_web_page(page) for page in self.affected if not (page.after or is_gone(page)))
            lost += self._counts["waiting"] + self._counts["unanswered"] + redirected_away
        else:
            # Pages that the limit has left over are no sign of life, but those that were read in their place are.
            shown = {page.after.text_digest for page in self._lost if page.after}
            others = {summary.text_digest for _, summary in self._previous.new()} - shown if lost > kept else ()
            kept += min(self._counts["waiting"], len(others))
        return lost if lost >= _FEWEST_LOST and lost > kept else 0

    def _links(self, source: str | None = None) -> Iterator[tuple[str, str]]:
        return ((key, page_url.key) for key, url in self._previous.links(source) if (page_url := parse_canonical(url)))

    def _has_enough_new_pages(self, lost: int) -> bool:
        start = self.start
        if start and compare.shows_a_fault(start):
            return False
        needed = ceil(lost / _LOST_PER_NEW_PAGE)
        if start and start.key in self._shared:
            # The old URLs of a relaunch may all lead to the new start page, or show it with its navigation.
            leads_home = not start.leads_to and any(page.leads_to == start.key for page in self._lost)
            if compare.is_gate(start.after) or (compare.is_bare(start.after) and not leads_home):
                return False
            needed += 2 if start.leads_to else 1
        walls = (max(self._groups, key=len)[0].after if self._groups else None, start and start.after)
        keys = {key for key in self._previous.unheard_of() if not compare.may_be_walls_own(key)}
        read = {key: summary for key, summary in self._previous.new() if key in keys}
        texts = {
            summary.text_digest
            for summary in read.values()
            if is_html(summary) and notice_of(summary) in (None, "missing")
            if not any(wall and compare.shows_the_same(summary, wall) for wall in walls)
        }
        return len(texts) + len(keys) - len(read) >= min(needed, _MOST_NEW_PAGES_NEEDED)

    def sole_page(self) -> list[str]:
        """Return the keys that all gave one page, if that is a wall even with no earlier audit to compare it with."""
        start, home = self._site.start.key, self._site.home.key
        page = self._previous.summary(home)
        if not page or not is_html(page) or (self.start and notice_of(page) != "consent"):
            return []
        is_notice = compare.is_gate(page) or notice_of(page) == "placeholder"
        keys, paths = [], set()
        for asked, key, summary in self._previous.answers():
            if text_of(summary) == text_of(page) or (is_notice and compare.shows_the_same(summary, page)):
                keys.append(key)
                paths.add(_INDEX.sub("", asked.partition("?")[0]).rstrip("/"))
            elif not compare.may_be_walls_own(key):
                return []
        others = paths - {key.partition("?")[0].rstrip("/") for key in (start, home)}
        is_diverted = home != start and (is_notice or compare.may_be_walls_own(home))
        is_wall = len(others) >= 2 or is_diverted or (is_notice and bool(others or compare.is_bare(page)))
        return list(dict.fromkeys(keys)) if is_wall else []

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
        is_start_edited = self.start and has_changed(self.start) and not self._is_start_replaced
        if self.start and is_start_edited and self._has_lost_contact(self.start):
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
        return is_enough and len(group) >= self._intact and not self.is_relaunch

    def _covers_section(self, group: list[KnownPage]) -> bool:
        """Whether the site still links to these pages, and they show neither a soft 404 nor another of its pages."""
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

    def _with_a_walls_text(self) -> dict[str, tuple[KnownPage, Message]]:
        """Files that all show one text have been replaced, unless that is the text of a wall."""
        details = {text_of(page.after): detail for page, detail in self.behind.values() if page.after}
        changed = ((page, text_of(page.after)) for page in self.affected if page.after and has_changed(page))
        return {page.key: (page, details[text]) for page, text in changed if text in details and not page.leads_to}

    def _alone(self) -> Iterator[tuple[KnownPage, Message]]:
        for page in self.affected:
            detail = _stand_in(page)
            if detail and compare.shows_a_fault(page):
                yield page, detail
            elif detail and page.after:
                is_soft_404 = notice_of(page.after) == "missing" or self._is_text_of_the_site(page.after)
                if not is_soft_404 and page.key in self._still_linked:
                    yield page, detail
            elif compare.breaks_off(page, closes_its_pages=self._closes_its_pages) and self._has_lost_contact(page):
                yield page, Message("breaks_off")

    def _is_text_of_the_site(self, summary: PageSummary) -> bool:
        home = self.start.after if self.start and not self._is_start_replaced else None
        return text_of(summary) in self._unchanged_texts or bool(home and text_of(home) == text_of(summary))

    def _has_lost_contact(self, page: KnownPage) -> bool:
        return self._previous.has_lost_contact(page)

    @cached_property
    def _closes_its_pages(self) -> bool:
        signatures = [summary.signature for *_, summary in islice(self._previous.answers(), 20) if is_html(summary)]
        return len(signatures) == 1 or any(signature and signature.is_closed for signature in signatures)

    @cached_property
    def _still_linked(self) -> set[str]:
        """All the affected pages but those whose links the site has taken away. A wall's own links do not count."""
        keys = {page.key for page in self.affected}
        lost = {page.leads_to or page.key for page in self._lost} - {self._site.home.key}
        linked = {key for source, key in self._links() if key in keys and source not in lost}
        withdrawn = {
            page_url.key
            for source, url in self._previous.superseded_links()
            if source not in lost and source not in self._shared and (page_url := parse_canonical(url))
        }
        return linked | (keys - withdrawn) if not self.is_relaunch else linked


def _is_web_page(page: KnownPage) -> bool:
    return page.is_page and is_html(page.before)


def _stand_in(page: KnownPage) -> Message | None:
    if compare.shows_a_fault(page):
        return Message("wall_of_a_fault")
    return Message("wall_in_a_file") if compare.has_become_html(page) else None
