"""Cuts a text into lists: runs of lines that name people, each line with what is said above and beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest

from schulcrawler.finders.holders.cues import read_line
from schulcrawler.finders.holders.lexicon import Tag
from schulcrawler.finders.person_lists.ages import Group, names_adults, team_in
from schulcrawler.finders.person_lists.cues import ROLE_BEFORE
from schulcrawler.finders.person_lists.details import Cell, names_birth, names_detail
from schulcrawler.finders.person_lists.headings import LABEL, MENU_LINES, NAME_HEADING, RANK, Headings
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.people import FEWEST_NAMES, FEWEST_PEOPLE, Person, count_names, people_in
from schulcrawler.finders.person_lists.setting import Setting
from schulcrawler.model import NEW_PART

_PARENTS = re.compile(
    r"eltern|mutter|vater|\b(?:mam|pap)[ai]\b|erziehungs|sorgeber|parent|kontoinh|abgeholt", re.IGNORECASE
)
# An inn or a dish may be called as a person is.
_PLACE = re.compile(r"\w*(?:[Ll]okal|[Hh]alle|stätte|Haltestelle)|Verein|Heim|Gast|Gericht|Menü.*|(?:Wohno|O)rt")
_ROLE_FIRST = re.compile(r"([\w-]+) ")
_ROLE_AFTER = re.compile(r" \([\w-]+\)")
_LABEL_CELL = re.compile(r"\A[^\d\t]+\t(?=[^\d\t]+\Z)|:\t(?!.*:\t)")  # "Kassier", and then a name
_FIELD = re.compile(r"([^\s,;:|(][^\t,;:|(]{1,30}:) ((?:[^\t,;|)]|,\d)+)")  # ", Fehltage: 3"
_NUMBERING = re.compile(r"\s*\d{0,3}[\s.,)]*")
_LONGEST_ROLE = 40  # characters, with what leads up to it
_INTRODUCTION = 4  # lines above an entry
_MAX_GAP = 7  # lines between two entries
_REACH = 14  # lines around a known name, in which headings and unknown names may stand
_FEWEST_IN_PARAGRAPH = 3  # people


@dataclass(eq=False)
class Entry:
    """A line that names people."""

    line: Line
    people: list[Person]
    group: Group | None  # by the headings above it
    columns: str  # the heading row of its table
    follows_classes: bool = False  # the last paragraph above it has spoken of classes
    team: str = ""  # the age group or class that its line or the last one above it names
    is_under_adults: bool = False  # some heading above it announces them, whatever the nearer ones say
    announcement: str = ""  # the heading or label that gave its group
    introduction: list[str] = field(default_factory=list)  # the lines above it, if it has a team
    further: list[str] = field(default_factory=list)  # the lines below it, as on a card
    born: int | None = None  # by its category, such as "Jahrgang 2009"
    titles: Sequence[str] = ()  # the headings above it, the outermost first

    @property
    def heading(self) -> str:
        return self.titles[-1] if self.titles else ""

    @property
    def topic(self) -> str:
        """The nearest heading that is not just that of its team."""
        return next((title for title in reversed(self.titles) if not team_in(title)), "")

    @property
    def is_ranked(self) -> bool:
        """Whether it is a row of results: it begins with a place or a performance, or its table has clubs."""
        return RANK.match(self.line.text) is not None or "Verein" in self.columns.split()

    @property
    def after_name(self) -> str:
        """Its line from the end of the first name on."""
        return self.line.text[self.people[0].end :]

    @property
    def is_only_numbered(self) -> bool:
        """Whether nothing stands beside its names but, perhaps, a running number."""
        return _NUMBERING.fullmatch(self.beside) is not None

    @cached_property
    def beside(self) -> str:
        """Its line without the names. Ask only once `people` is settled."""
        text, pieces, position = self.line.text, list[str](), 0
        for person in self.people:
            pieces += text[position : person.start], "\t" * text.count("\t", person.start, person.end)
            position = person.end
        return "".join(pieces) + text[position:]

    @cached_property
    def is_adult(self) -> bool:
        """Whether a heading or a role beside the names says so."""
        is_enumeration = len(self.people) >= FEWEST_PEOPLE and "\t" not in self.line.text
        beside = self.line.text[: self.people[0].start] if is_enumeration else self.beside
        return self.group is Group.ADULTS or (names_adults(beside) and not self.has_other_adults)

    @property
    def cells(self) -> list[Cell]:
        beside = self.beside
        is_aligned = not self.line.is_printed or beside.count("\t") == self.columns.count("\t")
        if "\t" in beside and "\t" in self.columns and is_aligned:
            pairs = zip_longest(self.columns.split("\t"), beside.split("\t"), fillvalue="")
            cells = [Cell(heading, text) for heading, text in pairs if text]
        else:  # What precedes the name is a rank, a year or the person's firm.
            start = self.people[0].start
            is_firm = beside[:start].istitle() and read_line(beside[:start]).tags & (Tag.ORGANISATION | Tag.DESK)
            cells = [Cell("Firma", "")] * bool(is_firm) + [Cell(self.columns, beside[start:])]
            cells += (Cell(*labelled) for labelled in _FIELD.findall(beside, start))
        for text in self.further:
            labelled = LABEL.fullmatch(text)
            cells.append(Cell(labelled[1], labelled[2]) if labelled else Cell("", text))
        return cells

    @property
    def has_other_adults(self) -> bool:
        """Whether its table has a column for a parent or a teacher, besides that for its own people."""
        return _has_other_adults(self.columns)


@lru_cache(maxsize=64)
def _has_other_adults(columns: str) -> bool:
    return NAME_HEADING.search(columns) is not None and names_other_adults(columns)


@lru_cache(maxsize=64)
def columns_headed(heading: re.Pattern[str], columns: str) -> set[int]:
    """Return the columns of a heading row that have such a heading."""
    return {at for at, text in enumerate(columns.split("\t")) if "\t" in columns and heading.fullmatch(text)}


def names_other_adults(heading: str) -> bool:
    """Whether a column is for a parent or a teacher."""
    return _PARENTS.search(heading) is not None or names_adults(heading)


def _is_aside(line: Line) -> bool:
    """Whether a paragraph names too few people to be read as a list."""
    return line.is_prose and count_names(line.text) < _FEWEST_IN_PARAGRAPH


def _near_names(lines: list[Line]) -> list[bool]:
    """Say of each line, up to the last such one, whether it is near enough known names to be read."""
    runs: list[list[int]] = []  # the row of each name
    for row, line in enumerate(lines):
        if (count := count_names(line.text)) and not _is_aside(line):
            if not runs or row - runs[-1][-1] > _REACH:
                runs.append([])
            runs[-1] += [row] * count
    near: list[bool] = []
    for run in runs:
        if len(run) >= FEWEST_NAMES:
            near += [False] * (run[0] - _REACH - len(near))
            near += [True] * (run[-1] + _REACH - len(near))
    return near


def with_roles(text: str, people: list[Person]) -> list[Person]:
    """In a caption, a role is that of one person: "Ole Dorn, Trainerin Tilda Probe, …" is no list of coaches."""
    if len(people) < _FEWEST_IN_PARAGRAPH or "\t" in text:
        return people
    marked: list[Person] = []
    for person in people:
        role = ROLE_BEFORE.search(text, max(0, person.start - _LONGEST_ROLE), person.start)
        # "Lehrerin Tilda Probe mit …"
        if not (role or marked) and text.startswith((" mit ", " überreich"), person.end):
            role = _ROLE_FIRST.fullmatch(text, 0, person.start)
        remark = _ROLE_AFTER.match(text, person.end)
        if role and names_adults(role[1]):
            marked.append(Person(person.name, "addressed", role.start(1), person.end))
        elif remark and names_adults(remark[0]):
            marked.append(Person(person.name, "addressed", person.start, remark.end()))
        else:
            marked.append(person)
    return marked


def lists_in(lines: list[Line], setting: Setting) -> Iterator[list[Entry]]:
    """Yield the entries that follow one another."""
    headings, entries, gap, table_start = Headings(setting), list[Entry](), 0, 0
    team = ""
    for row, (line, is_needed) in enumerate(zip(lines, _near_names(lines), strict=False)):
        if not is_needed and line.level is None:
            gap += 1
            headings.skip()
            continue
        is_nameless = _is_aside(line) or (line.text.startswith("Name\t") and names_detail(line.text.split("\t")[1]))
        people = [] if is_nameless else with_roles(line.text, people_in(line.text, is_prose=line.is_prose))
        columns, team = headings.columns, team_in(line.text) or team
        headings.read(line, people)
        if places := () if line.is_printed else columns_headed(_PLACE, columns):
            people = [one for one in people if line.text.count("\t", 0, one.start) not in places]
        is_new_table = headings.columns not in ("", columns)
        # Small tables that are alike, such as the winners of each age group, are one list.
        is_sequel = is_new_table and 0 < len(table := entries[table_start:]) < FEWEST_PEOPLE
        is_sequel = is_sequel and table[-1].columns.split() == headings.columns.split()
        if is_new_table and entries and names_birth(entries[-1].columns) and entries[-1].is_ranked:
            is_sequel = entries[-1].columns.split()[:3] == headings.columns.split()[:3]  # Children start among adults.
        if line.level == NEW_PART or gap > _MAX_GAP or (is_new_table and not is_sequel):
            yield entries
            entries, table_start = [], 0
        elif is_new_table:
            table_start = len(entries)
        if line.is_prose or (len(people) >= _FEWEST_IN_PARAGRAPH and "\t" not in line.text):
            gap += MENU_LINES
            if not line.is_prose:
                entries.append(Entry(line, people, headings.group, "", False, team, headings.is_under_adults))
                gap = 0
        elif people and line.text != headings.columns:
            above = headings.group, headings.columns, headings.follows_classes, team, headings.is_under_adults
            before = list(_introduction(lines, row)) if team else []
            entries.append(
                Entry(line, people, *above, headings.announcement, before, [], headings.born, headings.titles)
            )
            gap = 0
        else:
            gap += 1
            is_card = entries and "\t" not in _LABEL_CELL.sub("", entries[-1].line.text)
            if is_card and line.level is None and len(entries[-1].further) + 1 == gap:
                entries[-1].further.append(line.text)
    yield entries


def _introduction(lines: list[Line], row: int) -> Iterator[str]:
    """Yield the lines above a row, up to a heading. What stands above that may be the menu."""
    for line in reversed(lines[max(0, row - _INTRODUCTION) : row]):
        yield line.text
        if line.level is not None:
            return
