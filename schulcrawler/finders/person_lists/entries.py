"""Cuts a text into lists: runs of lines that name people, each line with what is said above and beside it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest
from statistics import median_low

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
_PLACE = re.compile(
    r"\w*(?:[Ll]okal|[Hh]alle|stätte|Haltestelle)|Verein|Heim|Gast|Gericht|Menü.*"
)  # An inn or a dish may be called as a person is.
_ROLE_FIRST = re.compile(r"([\w-]+) ")
_ROLE_AFTER = re.compile(r" \([\w-]+\)")
_LABEL_CELL = re.compile(r"\A[^\d\t]+\t(?=[^\d\t]+\Z)|:\t(?!.*:\t)")  # "Kassier", and then a name
_FIELD = re.compile(r"([^\s,;:|(][^\t,;:|(]{1,30}:) ((?:[^\t,;|)]|,\d)+)")  # ", Fehltage: 3"
_LEADS_UP = re.compile(r":| (?!und )[a-z]")
_LONGEST_ROLE = 40  # characters, with what leads up to it
_INTRODUCTION = 4  # lines above an entry
_MAX_GAP = 7  # lines between two entries
_REACH = 14  # lines around a known name, in which headings and unknown names may stand
_FEWEST_IN_PARAGRAPH, _MOST_IN_ROW = 3, 60  # people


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
    return NAME_HEADING.search(columns) is not None and _names_other_adults(columns)


@lru_cache(maxsize=64)
def columns_headed(heading: re.Pattern[str], columns: str) -> set[int]:
    """Return the columns of a heading row that have such a heading."""
    return {at for at, text in enumerate(columns.split("\t")) if "\t" in columns and heading.fullmatch(text)}


def _names_other_adults(heading: str) -> bool:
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


def _with_roles(text: str, people: list[Person]) -> list[Person]:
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
        people = [] if is_nameless else _with_roles(line.text, people_in(line.text, is_prose=line.is_prose))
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
            yield _with_sure_names(entries)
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
    yield _with_sure_names(entries)


def _introduction(lines: list[Line], row: int) -> Iterator[str]:
    """Yield the lines above a row, up to a heading. What stands above that may be the menu."""
    for line in reversed(lines[max(0, row - _INTRODUCTION) : row]):
        yield line.text
        if line.level is not None:
            return


def _with_sure_names(entries: list[Entry]) -> list[Entry]:
    """Two unknown words are a name where the other entries have theirs. A row has as many names as most rows."""
    _vouch_by_column(entries)
    sure = [(entry, [one for one in entry.people if one.form != "guessed"]) for entry in entries]
    shapes = Counter(_shape(entry, people[0]) for entry, people in sure if people)
    if not shapes or sum(len(entry.people) for entry in entries) < FEWEST_PEOPLE:
        return []
    usual = shapes.most_common(1)[0][0]
    per_row = median_low(max(1, sum(one.form != "partial" for one in people)) for _, people in sure if people)
    has_cards = median_low(len(entry.further) for entry in entries) > 0 or shapes[usual] * 3 < len(entries)
    frames = {_frame(entry) for entry, people in sure if people} - {(None, "")}
    kept: list[Entry] = []
    for entry, people in sure:
        first, text = entry.people[0], entry.line.text
        if entry.columns or "\t" in text:
            is_name = first.form == "guessed" and _shape(entry, first) == usual and shapes[usual] > 1
            whole = [one for one in people if one.form != "partial"] or people
            if not entry.has_other_adults:  # One cell may name several.
                whole = [one for one in whole if "\t" not in text[whole[:per_row][-1].end : one.start]]
            elif _only_counts(entry):
                entry.group = Group.ADULTS
            else:
                whole = _in_name_column(entry, whole) or _in_name_column(entry, people)
            people = [_without_detail(entry, one) for one in ([first] if is_name else whole)]
        elif len(people) > 1:
            people = [one for one in entry.people if not _is_label(text, one)]  # an enumeration
        elif not people and _shape(entry, first) == usual and (not has_cards or _frame(entry) in frames):
            people = [first]
        if people:
            entry.people = people
            kept.append(entry)
        elif kept and "\t" not in text:
            kept[-1].further += [text, *entry.further]
    if kept[1:]:  # What follows the last entry may be anything.
        del kept[-1].further[max(len(entry.further) for entry in kept[:-1]) :]
    return kept


def _vouch_by_column(entries: list[Entry]) -> None:
    """Where a table has several columns of names, unknown words in those are names too."""
    in_table = (entry for entry in entries if "\t" in entry.line.text and len(entry.people) <= _MOST_IN_ROW)
    rows = [(entry, [entry.line.text.count("\t", 0, one.start) for one in entry.people]) for entry in in_table]
    known = Counter(
        at
        for entry, columns in rows
        for at in {at for at, one in zip(columns, entry.people, strict=True) if one.form == "full"}
    )
    of_names = {at for at, count in known.items() if count * 3 >= len(entries)}
    for entry, columns in rows if len(of_names) > 1 else ():
        entry.people = [
            one._replace(form="full") if one.form == "guessed" and at in of_names else one
            for at, one in zip(columns, entry.people, strict=True)
        ]


def _only_counts(entry: Entry) -> bool:
    """Whether "Kinder" or "Schüler" heads their number, so that the names are their teachers'."""
    pairs = zip(entry.columns.split("\t"), entry.line.text.split("\t"), strict=False)
    figures = {at: text.isdigit() for at, (heading, text) in enumerate(pairs) if NAME_HEADING.search(f"\t{heading}")}
    return all(figures.values()) and min(figures, default=0) > 0  # A figure in the first column numbers the row.


def _in_name_column(entry: Entry, people: list[Person]) -> list[Person]:
    """Leave out the parent or the teacher of a row. In print, only the order tells."""
    headings, text = entry.columns.split("\t"), entry.line.text
    if entry.line.is_printed or len(headings) != text.count("\t") + 1:
        return people[:1]
    return [one for one in people if not _names_other_adults(headings[text.count("\t", 0, one.start)])]


def _without_detail(entry: Entry, person: Person) -> Person:
    """Under "Allergie", the cell after a given name is no surname."""
    tab = entry.line.text.find("\t", person.start, person.end)
    if tab < 0 or entry.line.is_printed:
        return person
    heading = entry.columns.split("\t")[entry.line.text.count("\t", 0, tab + 1) :][:1]
    return person._replace(end=tab) if any(map(names_detail, heading)) else person


def _is_label(text: str, person: Person) -> bool:
    """Whether unknown words lead up to an enumeration, or a lone word is a remark in it: "Hintere Reihe:", "(Tor)"."""
    if person.form == "guessed":
        return person.start == 0 and _LEADS_UP.match(text, person.end) is not None
    return person.form == "partial" and text.endswith("(", 0, person.start) and text.startswith(")", person.end)


def _frame(entry: Entry) -> tuple[int | None, str]:
    """What a card has besides its name: the level of that as a heading, and the label of the next line."""
    labelled = LABEL.fullmatch(entry.further[0]) if entry.further else None
    return entry.line.level, labelled[1] if labelled else ""


def _shape(entry: Entry, person: Person) -> tuple[int, bool, bool, bool]:
    before, after = entry.line.text[: person.start], entry.line.text[person.end :]
    return (
        before.count("\t"),
        any(map(str.isalpha, before)) and "\t" not in before,
        bool(before),
        bool(after or entry.columns),
    )
