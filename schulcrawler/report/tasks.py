"""Groups open findings into tasks: one for each page or file to change, and one for what many pages share."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from datetime import date

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from schulcrawler.finders.kinds import KINDS
from schulcrawler.findings.records import SEVERITY_ORDER, Finding, Occurrence, is_shown, may_be_seen
from schulcrawler.model import Concern, Kind, Severity
from schulcrawler.report.gist import due_on
from schulcrawler.store.results import Results
from schulcrawler.store.sightings import Sighting
from schulcrawler.store.spool import Spool
from schulcrawler.system import clock

MANY_PAGES = 5  # From here on, one task stands for all of them.
SAMPLED_PAGES = 20  # of such a task
MAX_TASKS = 200
MAX_ENTRIES = 1500  # over all tasks; beyond that, each keeps its worst few
_FEW_ENTRIES, _MOST_ENTRIES = 3, 250  # of one task
_OCCURRENCES = 3  # of one finding on one page
_VISIBLE = "visible"  # on pages and in documents
LIST_LENGTH = 8  # So many urgent findings on one page are a list of people, and outrank news and a password.
_WEIGHTS = {"high": 10**8, "medium": 10**4, "low": 1}
_PASSWORD_WEIGHT = 3
_FORMAT_IN_PATH = re.compile(
    r"(?i)(?:[/_-]|%20)(?:pdf|docx?|odt|rtf|word\d*|(?:open|libre)office|druck(?:version)?)(?![^/_%-])"
)


class TaskEntry(Struct, gc=False):
    """A finding in one task. It holds only a few occurrences, all from the task's first page."""

    finding: Finding
    pages: list[str]
    page_count: int
    is_shared: bool = False  # it comes from a template, or stands on too many pages to name


@dataclass
class Task:
    """One thing to change on the site."""

    id: str  # stays the same while its pages do
    pages: list[str]  # one, or a sample
    page_count: int
    severity: Severity
    entries: list[TaskEntry] = field(default_factory=list)  # the worst first; see `size` for how many there are
    tally: Counter[tuple[Kind, Severity, bool]] = field(default_factory=Counter)  # the flag is "a mobile number"
    new: int = 0
    reopened: int = 0
    is_shown: bool = False  # some of it is in plain view
    is_unlinked: bool = False
    person_list: Finding | None = None  # the list beneath which its other findings fold
    is_shared: bool = False
    # These are of its gravest findings, so that an old address does not date a new list.
    first_seen: str = ""
    open_since: str = ""
    due_on: date | None = None

    @property
    def size(self) -> int:
        return self.tally.total()

    @property
    def lesser(self) -> int:
        """How many of its findings are less grave than the task."""
        return sum(count for (_, severity, _), count in self.tally.items() if severity != self.severity)

    @property
    def worst(self) -> Finding:
        return self.entries[0].finding


@dataclass
class TaskList:
    """The gravest tasks, and how many there are in all."""

    listed: list[Task] = field(default_factory=list)
    counts: Counter[Severity] = field(default_factory=Counter)
    due_days: list[date] = field(default_factory=list)  # of all urgent tasks


class _Spread:
    """The pages that hold one finding in one kind of place."""

    def __init__(self, sampled: float) -> None:
        self._sampled = sampled
        self.sample: dict[str, list[Occurrence]] = {}
        self.page_count = 0
        self.fingerprint = hashlib.sha256()
        self._last_page = ""

    def add(self, page: str, occurrence: Occurrence) -> None:
        if page != self._last_page and page not in self.sample:
            self.page_count, self._last_page = self.page_count + 1, page
            self.fingerprint.update(page.encode())
            if len(self.sample) < self._sampled:
                self.sample[page] = []
        if page in self.sample and len(self.sample[page]) < _OCCURRENCES:
            self.sample[page].append(occurrence)


def _pages_of_same_list(results: Results) -> dict[str, str]:
    """Map each page with a list of people to the first with the same people and details, as an archive does."""
    first: dict[Hashable, str] = {}
    pages: dict[str, str] = {}
    for _, url, _, hit, *_ in results.hits("person_list"):
        if hit.listed and not hit.doubt:
            page = hit.copy_of or url
            pages.setdefault(page, first.setdefault((hit.listed.people, hit.listed.holds), pages.get(page, page)))
    return pages


class Tasks:
    """Takes findings as reports do, with `add` and `extend`. Memory does not grow with their number."""

    def __init__(
        self, results: Results, shown: Callable[[str], str] = str, *, due_days: int, sampled: float = SAMPLED_PAGES
    ) -> None:
        """`shown` masks a URL as the findings' are. An entry lists up to `sampled` of its pages."""
        self._sampled, self._due_days, self._now = sampled, due_days, clock.now()
        self._web_pages = results.web_page_count()
        self._list_pages = {shown(page): first for page, first in _pages_of_same_list(results).items()}
        self._results = results
        self._shown = shown
        self._spool = Spool()
        self._holding = ""  # the last page on which the finding itself stood
        self._finding: Finding | None = None
        self._spreads: dict[str, _Spread] = {}

    def add(self, finding: Finding) -> None:
        self._file_finding()
        if finding.is_open:
            self._finding, self._holding = finding, ""
            self.extend(finding.occurrences)

    def extend(self, occurrences: list[Occurrence]) -> None:
        if self._finding is None:
            return
        for occurrence in occurrences:
            # A page comes before its copies, which change with it.
            if occurrence.accepted or occurrence.copy_of == self._holding:
                continue
            self._holding = self._holding if occurrence.copy_of else occurrence.url
            # The comment on page 900 is not removed with the footer, so each kind of place is judged by itself.
            is_file = occurrence.source in ("document", "asset")
            where: str = occurrence.source if is_file else "shown" if is_shown(occurrence) else occurrence.place
            where = "copy" if occurrence.copy_of else where
            is_visible = where == "shown" or (where == "document" and is_shown(occurrence))
            for name in (where, _VISIBLE) if is_visible else (where,):
                if name not in self._spreads:
                    self._spreads[name] = _Spread(self._sampled)
                self._spreads[name].add(occurrence.page, occurrence)

    def worst(self, skip: int = 0, *, whole: str = "") -> TaskList:
        """Beyond `MAX_TASKS`, news are still listed if known tasks have pushed them there.

        The task with the id `whole` has all its entries.
        """
        self._file_finding()
        found, room, follows_known = TaskList(), MAX_ENTRIES, False
        for rank, (name, level, is_new) in enumerate(self._names()):
            found.counts[SEVERITY_ORDER[level]] += 1
            follows_known |= not is_new
            if skip <= rank and len(found.listed) < (2 * MAX_TASKS if is_new and follows_known else MAX_TASKS):
                task = self._task(name, math.inf if name == whole else min(max(room, _FEW_ENTRIES), _MOST_ENTRIES))
                found.listed.append(task)
                room -= len(task.entries)
            elif level == 0 and self._due_days:
                task = self._task(name, 1)
            else:
                continue
            found.due_days += [task.due_on] if task.due_on else []
        single = {task.pages[0]: task for task in found.listed if task.page_count == 1}
        for url in map(self._shown, self._results.unlinked()) if single else ():
            if url in single:
                single[url].is_unlinked = True
        return found

    def all(self) -> Iterator[Task]:
        """Every task with all its entries, the gravest first."""
        self._file_finding()
        return (self._task(name, math.inf) for name, *_ in self._names())

    def _names(self) -> Iterator[tuple[str, int, bool]]:
        return self._spool.names(heavy=LIST_LENGTH * _WEIGHTS["high"])

    def sightings_of(self, entry: TaskEntry) -> list[Sighting]:
        """The entry's finding on its pages, as far as the last audit left it open."""
        rows = (row for row in self._results.sightings.standing(entry.finding.id) if row.open_since)
        return [row for row in rows if entry.is_shared or self._shown(row.url) in entry.pages]

    def entries(self, task_id: str) -> Iterator[TaskEntry]:
        """All entries of a task, or none if there is no such task."""
        self._file_finding()
        return map(_decode, self._spool.records(task_id))

    def close(self) -> None:
        self._spool.close()

    def _file_finding(self) -> None:
        finding, spreads = self._finding, self._spreads
        self._finding, self._spreads = None, {}
        if finding is None:
            return
        single: dict[str, list[Occurrence]] = {}
        shared: dict[str, _Spread] = {}
        # What stands on many pages and in documents too is one task, unless it comes from the footer.
        visible, on_pages = spreads.pop(_VISIBLE, None), spreads.get("shown")
        if visible and on_pages and visible.page_count >= MANY_PAGES and not self._is_everywhere(on_pages):
            spreads[_VISIBLE] = visible
            del spreads["shown"]
            if "document" in spreads and spreads["document"].sample.keys() <= visible.sample.keys():
                del spreads["document"]
        for where, spread in spreads.items():
            if len(spreads) == 1 and not KINDS[finding.kind].is_personal:
                spread.page_count = finding.page_count  # A URL with a password lists only its first few pages.
            # A footer's address and number belong together, though one of them also stands on a further page.
            if where not in ("document", "asset", "copy", _VISIBLE) and self._is_everywhere(spread):
                shared.setdefault(f"everywhere {where}", spread)
            elif spread.page_count >= MANY_PAGES and not self._are_versions(finding, spread):
                shared.setdefault(spread.fingerprint.hexdigest(), spread)
            else:
                for page, occurrences in spread.sample.items():
                    single.setdefault(page, []).extend(occurrences)
        for name, spread in shared.items():
            first = replace(finding, occurrences=next(iter(spread.sample.values())))
            self._file(name, TaskEntry(first, list(spread.sample), spread.page_count, is_shared=True))
        together: dict[str, list[str]] = {}
        for page, occurrences in single.items():
            together.setdefault(self._task_name(finding, page, occurrences[0]), []).append(page)
        for name, pages in together.items():
            self._file(name, TaskEntry(replace(finding, occurrences=single[pages[0]]), pages, len(pages)))

    def _is_everywhere(self, spread: _Spread) -> bool:
        return spread.page_count >= max(3, self._web_pages / 2)

    def _are_versions(self, finding: Finding, spread: _Spread) -> bool:
        names = {self._task_name(finding, page, occurrences[0]) for page, occurrences in spread.sample.items()}
        return len(names) == 1 and len(spread.sample) == spread.page_count

    def _task_name(self, finding: Finding, page: str, occurrence: Occurrence) -> str:
        """The same for the pages that show one list, for one document in several formats, and for a folder's photos."""
        page = self._list_pages.get(page, page)
        if finding.kind == "photo_location" and occurrence.source == "asset":
            return f"photos in {page.rpartition('/')[0]}"
        is_document = occurrence.source == "document" and "?" not in page and "." in page.rpartition("/")[2]
        return f"formats of {_FORMAT_IN_PATH.sub('', page.rpartition('.')[0])}" if is_document else page

    def _file(self, name: str, entry: TaskEntry) -> None:
        finding = entry.finding
        weight = _WEIGHTS[finding.severity] * (_PASSWORD_WEIGHT if finding.severity_code == Concern.PASSWORD else 1)
        if finding.people and finding.severity == "high":
            weight *= 10**5 * (1 + len(finding.holds or ())) + min(finding.people, 10**4)
        self._spool.add(
            hashlib.sha256(name.encode()).hexdigest()[:16],
            msgspec.json.encode(entry),
            level=SEVERITY_ORDER.index(finding.severity),
            is_new=finding.change == "new" or finding.reopened is not None,
            weight=weight * (2 if finding.out_of_sight else 1),
            label=entry.pages[0],
        )

    def _task(self, task_id: str, room: float) -> Task:
        task, pages = None, set[str]()
        for entry in self.entries(task_id):
            finding = entry.finding
            task = task or Task(task_id, list(entry.pages), entry.page_count, finding.severity)
            if not entry.is_shared:
                pages.update(entry.pages)
                further = [page for page in entry.pages if page not in task.pages]
                task.pages += further[: SAMPLED_PAGES - len(task.pages)]
            task.page_count = max(task.page_count, entry.page_count, len(pages))
            longest = (task.person_list and task.person_list.people) or 0
            if finding.severity == task.severity and (finding.people or 0) > longest:
                task.person_list = finding
            task.tally[finding.kind, finding.severity, finding.phone_type == "mobile"] += 1
            task.is_shared |= entry.is_shared
            if finding.severity == task.severity:
                self._date(task, entry)
            task.new += finding.change == "new"
            task.reopened += finding.reopened is not None
            task.is_shown |= not finding.out_of_sight and any(map(may_be_seen, finding.occurrences))
            if len(task.entries) < room:
                task.entries.append(entry)
        assert task
        task.due_on = due_on(task.severity, task.open_since, self._due_days)
        return task

    def _date(self, task: Task, entry: TaskEntry) -> None:
        rows, now = self.sightings_of(entry), self._now
        # With no row, a decision has ended or was taken back since the last audit.
        first_seen = min((row.first_seen for row in rows), default=entry.finding.first_seen or now)
        open_since = min((row.open_since or now for row in rows), default=now)
        task.first_seen = min(first_seen, task.first_seen or first_seen)
        task.open_since = min(open_since, task.open_since or open_since)


_decode = msgspec.json.Decoder(TaskEntry).decode
