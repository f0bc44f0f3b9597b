"""The order in which URLs are requested. The lowest priority goes first."""

from collections.abc import Mapping

from schulcrawler.cms.definition import GeneratedUrl
from schulcrawler.crawl.frontier.traps import patterns_of
from schulcrawler.crawl.pages.links import promises_contacts
from schulcrawler.model import GENERATED, PageUrl, Role, SiteLink
from schulcrawler.store.notes import Notes, Topic
from schulcrawler.store.queue import QueueEntry

FIRST = -(10**12)
RECHECKS = FIRST + 2  # the last place of a URL that held findings
LAST = 10**10
SPARE = LAST // 2  # of an archive whose family has shown nothing new
_READ_BEFORE = 10**9
_DEPTH_STEP = 10**7
_AFTER_CONTENT: dict[Role, int] = {"content": 0, "probe": 4 * 10**6, GENERATED: 5 * 10**6}


class Priorities:
    """Lets URL patterns take turns, so that a calendar cannot use up the limit before deeper pages are read."""

    def __init__(self, notes: Notes, last_asked: Mapping[str, int], *, has_depth_limit: bool) -> None:
        self._notes = notes
        self._last_asked = last_asked
        self._has_depth_limit = has_depth_limit

    def of(
        self,
        page_url: PageUrl,
        link: SiteLink,
        depth: int,
        is_suspect: bool,
        role: Role,
        known: QueueEntry | None,
        view: GeneratedUrl | None,
    ) -> int:
        """Return the priority of a URL that this link leads to. `view` is given for a calendar's."""
        if known and known.state == "queued" and known.priority <= RECHECKS:
            return known.priority
        # On a site that is read in turns, content that was never read comes first, and then what was unread longest.
        if (audit := self._last_asked.get(page_url.key)) is not None:
            return _READ_BEFORE + audit
        if known and known.role == role and self._keeps_place(known, link, depth, is_suspect):
            may_rise = link.is_promising and role == "content" and not is_suspect and 0 <= known.priority < _DEPTH_STEP
            return _promoted(known.priority) if may_rise else known.priority
        priority = self._by_pattern(page_url)
        if view:
            priority = view.rarity * self._notes.add(Topic.URLS_OF, f"{view.family} {view.rarity}")
        elif is_suspect:
            priority = 3 * priority + 10
        elif link.is_promising or promises_contacts(page_url.path + page_url.query):
            priority = _promoted(priority)
        priority += 2 * _READ_BEFORE if self._last_asked and role == GENERATED else _AFTER_CONTENT[role]
        # Under a depth limit, a page must be reached by its shortest way.
        return priority + (depth * _DEPTH_STEP if self._has_depth_limit else 0)

    def _keeps_place(self, known: QueueEntry, link: SiteLink, depth: int, is_suspect: bool) -> bool:
        is_alike = (known.state, known.budget, known.is_suspect) == ("queued", link.budget, is_suspect)
        return is_alike and (depth == known.depth or not self._has_depth_limit)

    def _by_pattern(self, page_url: PageUrl) -> int:
        patterns = patterns_of(page_url)
        if "*" in patterns.narrow and (earlier := self._notes.add(Topic.URLS_OF, patterns.narrow)):
            return earlier + self._notes.count(Topic.PATTERNS_OF, patterns.wide)
        priority = self._notes.add(Topic.PATTERNS_OF, patterns.wide)
        if page_url.query:
            # The same parameter on many paths, such as ?print=1, mostly makes copies.
            priority += 8 * self._notes.add(Topic.PATHS_WITH, patterns.narrow.partition("?")[2])
        return priority


def _promoted(priority: int) -> int:
    """About eighty likely contact pages of one pattern go ahead of everything else."""
    return priority // 4 - 20
