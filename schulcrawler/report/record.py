"""The dated record of tasks: what stood where, since when, and what became of it. It holds no contact and no name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from statistics import median_low
from typing import Literal

import msgspec
from msgspec import Struct

from schulcrawler.finders.passwords import MASK
from schulcrawler.findings.acceptance import Acceptance, PageGlobs
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.findings.discretion import Discretion
from schulcrawler.findings.lives import Lives, without_personal_data
from schulcrawler.languages.wording import DEFAULT_LANGUAGE, wording
from schulcrawler.model import Detail
from schulcrawler.report import gist
from schulcrawler.report.html_report import site_name, site_title
from schulcrawler.report.rows import linker
from schulcrawler.report.tasks import MANY_PAGES, SAMPLED_PAGES
from schulcrawler.report.templating import render
from schulcrawler.store.read_only import open_last_report
from schulcrawler.store.sightings import UNCHECKED, Accepted, Sighting
from schulcrawler.system import clock
from schulcrawler.system.errors import AuditError

State = Literal["open", "accepted", "removed", "lapsed"]
_STATES: tuple[State, ...] = ("open", "accepted", "lapsed", "removed")  # A task has the first that any part has.
_SEVERITIES = ("high", UNCHECKED, "medium", "low")
_NOBODYS = ("url", "photo_location", "person_list", UNCHECKED)  # Their number says nothing about that of people.


class RecordedTask(Struct, kw_only=True):
    """One task, from the first audit that saw it to its end."""

    pages: list[str]  # a sample
    page_count: int
    severity: str
    state: State
    findings: dict[str, int]  # by kind
    people: int | None
    is_people_counted: bool  # in a list; otherwise estimated from the most frequent kind
    are_children: bool
    holds: list[Detail]
    file_date: str | None
    online_since: str  # at the latest
    first_seen: str
    last_seen: str
    removed_at: str | None
    open_since: str | None
    due_on: date | None
    is_overdue: bool
    accepted: list[Accepted]
    by_state: dict[State, int]  # its findings
    by_name: dict[str, int]  # and by kind and severity

    @property
    def days_to_remove(self) -> int | None:
        return (clock.day_of(self.removed_at) - clock.day_of(self.first_seen)).days if self.removed_at else None


class RecordTotals(Struct, kw_only=True):
    """Tasks by state."""

    tasks: int
    urgent: int
    open: int
    overdue: int
    accepted: int
    removed: int
    lapsed: int
    median_days_to_remove: int | None


class SiteRecord(Struct, kw_only=True):
    """The tasks of one site, the gravest first."""

    site: str
    name: str
    audited_at: str
    status: str  # of that audit
    totals: RecordTotals
    tasks: list[RecordedTask]


class UnreadSite(Struct):
    """A site whose store could not be read."""

    folder: str
    error: str


class Record(Struct, kw_only=True):
    """What `record --format json` prints."""

    schema_version: int = 1
    written_at: str
    since: date | None
    page: list[str]
    language: str  # of the first site's reports
    totals: RecordTotals
    sites: list[SiteRecord]
    unread: list[UnreadSite]


def record_of(folders: Iterable[Path], *, pages: Sequence[str] = (), since: date | None = None) -> Record:
    """Return the tasks on the pages that match these globs, less those that had ended before `since`."""
    sites, unread, languages, shown_pages = [], [], [], list[str]()
    for folder in folders:
        try:
            with open_last_report(folder) as (report, results):
                options, anonymous = report.options, Discretion(results).anonymous
                acceptance = Acceptance(report.rules, report.crawl.region, clock.today(), load_decisions(folder))
                rows = Lives(results, acceptance, options.name, report.checked_at or report.started_at).all()
                lives = list(_lives(rows, pages, anonymous))
                site, shown_pages = anonymous(report.site), list(map(anonymous, shown_pages or pages))
        except AuditError as error:
            unread.append(UnreadSite(folder.name, error.message))
            continue
        if since:
            lives = [life for life in lives if not life[-1].ended_at or clock.day_of(life[-1].ended_at) >= since]
        tasks = [_task(group, options.due_days) for group in _grouped(lives)]
        tasks.sort(key=lambda task: (_SEVERITIES.index(task.severity), not task.is_people_counted, task.first_seen))
        audit = {"audited_at": report.started_at, "status": report.crawl.status}
        sites.append(SiteRecord(site=site, name=options.name, **audit, totals=_totals(tasks), tasks=tasks))
        languages.append(options.language)
    return Record(
        written_at=clock.now(),
        since=since,
        page=shown_pages,
        language=next(iter(languages), DEFAULT_LANGUAGE),
        totals=_totals([task for site in sites for task in site.tasks]),
        sites=sites,
        unread=unread,
    )


def record_page(record: Record, language: str, **frame: object) -> bytes:
    """Render the record. The review page gives its `frame`."""
    words = wording(language)
    return render(
        "record.html",
        language,
        record=record,
        called=lambda site: site_title(site.name, site.site, words),
        site_name=site_name,
        linker=lambda site: linker(site.site, words),
        counted=lambda task: gist.counted(task.by_name.items(), words),
        **frame,
    )


def record_json(record: Record) -> bytes:
    """Return the record as JSON."""
    return msgspec.json.format(msgspec.json.encode(record, enc_hook=str)) + b"\n"


Life = list[Sighting]  # one finding on one page, and then on each to which it has moved


def _lives(rows: Iterable[Sighting], pages: Sequence[str], anonymous: Callable[[str], str]) -> Iterator[Life]:
    # A row that has ended is stored masked, and so is found by the masked glob.
    globs, masked_globs = PageGlobs(pages), PageGlobs([anonymous(glob).replace(MASK, "?*") for glob in pages])
    lives: defaultdict[str, Life] = defaultdict(list)
    wanted = set()
    for row in rows:
        if row.url in globs or (MASK in row.url and row.url in masked_globs):
            wanted.add(row.life)
        lives[row.life].append(without_personal_data(row, anonymous))
    for name, life in lives.items():
        if name in wanted:
            yield sorted(life, key=lambda row: row.ending != "moved")


def _grouped(lives: list[Life]) -> Iterator[list[Life]]:
    """One task for what stood on a page at the same time, and one for what many pages shared."""
    pages: defaultdict[str, set[str]] = defaultdict(set)
    for *_, last in lives:
        pages[last.contact].add(last.page)
    began: dict[str, str] = {}
    for *_, last in sorted(lives, key=lambda life: life[-1].first_seen):
        began.setdefault(last.contact, last.first_seen)
    places: defaultdict[str, list[Life]] = defaultdict(list)
    for life in lives:
        last = life[-1]
        is_shared = len(pages[last.contact]) >= MANY_PAGES
        places[f"{began[last.contact]} {last.severity}" if is_shared else last.page].append(life)
    for together in places.values():
        yield from _episodes(together)


def _episodes(lives: list[Life]) -> list[list[Life]]:
    """Findings of one severity that overlap in time are one task. Lesser ones join it if they came and went with it."""
    episodes: list[list[Life]] = []
    for life in sorted(lives, key=lambda life: (_SEVERITIES.index(life[-1].severity), life[-1].first_seen)):
        row = life[-1]
        episode = next((episode for episode in episodes if any(_belong(row, other[-1]) for other in episode)), None)
        if episode is None:
            episodes.append([life])
        else:
            episode.append(life)
    return episodes


def _belong(row: Sighting, earlier: Sighting) -> bool:
    if row.severity != earlier.severity:
        return (row.first_seen, row.ended_at, _state(row)) == (earlier.first_seen, earlier.ended_at, _state(earlier))
    return not earlier.ended_at or row.first_seen < earlier.ended_at


def _state(row: Sighting) -> State:
    if row.ending:
        return "removed" if row.ending == "gone" else "lapsed"
    return "open" if row.open_since else "accepted"


def _task(lives: list[Life], due_days: int) -> RecordedTask:
    rows = [life[-1] for life in lives]
    contacts = {row.contact: row for row in sorted(rows, key=lambda row: -_STATES.index(_state(row)))}.values()
    states = Counter(map(_state, contacts))
    state, severity = next(state for state in _STATES if states[state]), rows[0].severity
    pages = {row.page: row.url for life in lives for row in reversed(life)}
    listed = max((row.people or 0 for row in rows), default=0)
    personal = Counter(row.kind for row in contacts if row.kind not in _NOBODYS and row.severity != "low")
    first_seen = min(row.first_seen for row in rows)
    file_date = min((row.file_date for row in rows if row.file_date), default=None)
    standing = (row for row in rows if row.severity == severity and not row.ending)
    open_since = min((row.open_since for row in standing if row.open_since), default=None)
    due_on = gist.due_on(severity, open_since, due_days) if open_since else None
    accepted = {msgspec.json.encode(row.accepted): row.accepted for row in rows if row.accepted}
    return RecordedTask(
        pages=list(pages.values())[:SAMPLED_PAGES],
        page_count=len(pages),
        severity=severity,
        state=state,
        findings=dict(Counter(row.kind for row in contacts)),
        people=listed or max(personal.values(), default=None),
        is_people_counted=bool(listed),
        are_children=any(row.are_children for row in rows),
        holds=list(dict.fromkeys(detail for row in rows for detail in row.holds)),
        file_date=file_date,
        online_since=min(first_seen, file_date or first_seen),
        first_seen=first_seen,
        last_seen=max(row.last_seen for row in rows),
        removed_at=max(row.ended_at or "" for row in rows) if state == "removed" else None,
        open_since=open_since,
        due_on=due_on,
        is_overdue=gist.is_overdue(due_on),
        accepted=list(accepted.values()),
        by_state=dict(states),
        by_name=dict(Counter(gist.count_name(row.kind, row.severity) for row in contacts)),
    )


def _totals(tasks: Sequence[RecordedTask]) -> RecordTotals:
    states = Counter(task.state for task in tasks)
    days = [task.days_to_remove for task in tasks if task.days_to_remove is not None]
    return RecordTotals(
        tasks=len(tasks),
        urgent=sum(task.severity == "high" for task in tasks),
        overdue=sum(task.is_overdue for task in tasks),
        **{state: states[state] for state in _STATES},
        median_days_to_remove=median_low(days) if days else None,
    )
