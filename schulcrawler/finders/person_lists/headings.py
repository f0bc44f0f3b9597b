"""Whom the headings, labels and column headings above a line announce."""

import re

from schulcrawler.finders.birth_dates import BIRTH_HEADING
from schulcrawler.finders.holders.layout import with_subheadings
from schulcrawler.finders.person_lists.ages import (
    ADULT_TEAM,
    BORN_IN,
    Group,
    group_of,
    names_adults,
    names_age,
    young_in,
)
from schulcrawler.finders.person_lists.details import names_detail
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, Person, people_in
from schulcrawler.finders.person_lists.setting import MAX_HEADING_LENGTH, Setting
from schulcrawler.model import NEW_PART

NAME_HEADING = re.compile(
    r"\b(?:(?:vor|nach|familien|sur)?namen?|kind(?:es)?|schüler(?:in)?|sus|prüfling|spieler|teilnehmer|mitglied|pupil|child)\b"
    r"|(?<=\t)kinder(?![^\t])",
    re.IGNORECASE,
)
_CLASS_COLUMN = re.compile(r"\b(?:klasse|kl|class|schule)\b", re.IGNORECASE)
_AGE_COLUMN = re.compile(rf"{_CLASS_COLUMN.pattern}|\balter\b", re.IGNORECASE)
_OWN_ROLE = re.compile(
    r"\b(?:amt|funktion|aufgabe|ressort|kürzel|sprech(?:stunde|zeit)|fächer|fahrzeug|klassen\b|für (?:klasse|wen))",
    re.I,
)
# Whoever has a column of these beside their name is a child. A horse has a "Mutter" too, but she has no phone.
_GUARDIANS = re.compile(
    r"(?:[^\t]{0,4}\t)?(?:Vor|Nach|Familien)?[Nn]ame(?:, Vorname)?\t(?!.*(?:Kind|Schüler|Klasse)).*"
    r"(?:Erziehungsber|Sorgeber|Abholber|(?<=\t)(?:Eltern|Lehrkraft|Prüfer)\b"
    r"|(?:Tel|Handy|Mobil|Mail)[^\t]* (?:Eltern|Mutter|Vater|Mama|Papa)\b)"
)
_MEMBERS = re.compile(
    r":\s*\Z|\A(?:unsere? |der |die )?"
    r"(?:spieler|teilnehmer|mitglieder|kader|aufstellung|mannschaft|tor|abwehr|verteidig|sturm|tänzer|sänger)",
    re.IGNORECASE,
)
LABEL = re.compile(r"([^\d:\t]{2,30}):\s+(.+)")
_CATEGORY = re.compile(r"(?:Kategorie|Klasse|Wertung):|[^\W\d][^\t:]+\t\D*(?:\d{2,4} ?- ?\d{2,4}|20\d\d)\Z")
RANK = re.compile(r"\s*(?:Bahn )?(?:\d{1,4}[a-z.)]?|[\d:]+,\d+)\s")
_RANK_HEADING = re.compile(r"\A(?i:Platz|Pl|Rang|Rg|Rk|(?:St\.?-?)?Nr)\b(?=\.?\s+[A-Z]\S*\s+\S)")
_ONE_TEACHER = re.compile(r"Klassen(?:lehrerin|leitung|vorstand):?|Trainerin:?")  # a label for the next name only
_BEFORE_NAME = re.compile(r"\b[A-ZÄÖÜ]\w+ (?!Ihr|Eu[er]|Unser)(?=[A-ZÄÖÜ])")
_FIGURES_OR_ADDRESS = re.compile(r"[@/(]|\d[\d .-]{3,}\d")
MENU_LINES = 4  # More short lines in a row with no name are a menu, which announces nobody.
HEADING_WINDOW = 2000  # characters that are kept of a heading, which is read again for each entry below it


class Headings:
    """Whom the lines so far have announced."""

    def __init__(self, setting: Setting) -> None:
        self._outline: list[tuple[int, Group | None, str]] = [(-1, setting.group, "")]
        self._label: Group | None = None
        self._before_role: Group | None = None  # the label before the last one
        self._idle = 0  # lines since the last entry or label
        self._is_table_of_adults = False
        self._tabs = 0  # in the last entry
        self._previous = ""  # line
        self._short_lines = 0  # in a row, with no name
        self.columns = ""
        self.follows_classes = False
        self.announcement = setting.announcement  # the last heading or label that said whom
        self.born: int | None = None  # by the last category

    @property
    def titles(self) -> list[str]:
        return [text for *_, text in self._outline]

    @property
    def is_under_adults(self) -> bool:
        return any(group is Group.ADULTS for _, group, _ in self._outline)

    @property
    def group(self) -> Group | None:
        if self.columns and self._is_table_of_adults:
            return Group.ADULTS  # whichever teams its cells name
        outer = next((group for _, group, _ in reversed(self._outline) if group), None)
        is_title = outer is Group.ADULTS and self._label is Group.YOUNG and not self.columns  # such as a book's
        return outer if is_title else self._label or outer

    def skip(self) -> None:
        self._label, self.columns, self.born = None, "", None

    def read(self, line: Line, people: list[Person]) -> None:
        text, kept = line.text, line.text[:HEADING_WINDOW]
        previous, self._previous = self._previous, kept
        if self._label is Group.ADULTS and not self._idle and _ONE_TEACHER.fullmatch(self.announcement):
            self._label = self._before_role
        # Unknown names in the midst of a table are no new heading row.
        goes_on = not self._idle and text.count("\t") == self._tabs > 0 and not NAME_HEADING.search(text)
        is_entry = any(person.form != "guessed" or goes_on or (self.columns and RANK.match(text)) for person in people)
        if (self.born or "J" in text) and not (is_entry or RANK.match(text) or _names_columns(text)):
            self.born = int(born[1]) if (born := BORN_IN.search(text)) and "älter" not in text else None
        is_paragraph = _is_paragraph(line, people) or (line.is_prose and self._idle > MENU_LINES)
        # A line in bold is as good as a heading, and a paragraph may come between it and its list.
        is_below_title = 0 < self._short_lines < MENU_LINES and previous == self.announcement
        self._short_lines = 0 if line.level is not None or is_paragraph or is_entry else self._short_lines + 1
        is_name_alone = is_entry and people[0].end - people[0].start == len(text)
        if is_name_alone and line.level is not None and line.level > 2:  # A person's card ends no label.
            self._end_sections(line.level)
            self._idle = 0
        elif line.level is not None:
            self._begin_section(line.level, kept, has_people=bool(people))
            # A part may begin with a table or a label, and a heading with no text marks the line below it.
            if not (is_entry or is_paragraph) and (line.level == NEW_PART or "\t" in text):
                self._read_label(kept, may_be_row=False)
        elif is_paragraph:
            self._read_paragraph(text, may_keep_label=is_below_title and not people)
        elif is_entry:
            if (
                "\t" in self.columns
                and "\t" not in text
                and len(people) >= FEWEST_PEOPLE
                and self._label is Group.ADULTS
            ):
                self._label, self.columns = None, ""  # An enumeration is no row of the table above it.
            self._idle, self._tabs = 0, text.count("\t")
        elif "\t" in previous and previous == self.columns and (joined := with_subheadings(self.columns, text)):
            self._read_label(joined, may_be_row=False)
        else:
            is_narrower = text.count("\t") < self.columns.count("\t")
            self._read_label(kept, may_be_row=bool(self.columns) and (bool(people) or is_narrower or goes_on))

    def _end_sections(self, level: int) -> None:
        self._outline = [above for above in self._outline if above[0] < level]

    def _begin_section(self, level: int, text: str, *, has_people: bool) -> None:
        self._end_sections(level)
        self._label, self.columns = None, ""
        is_sentence = level != NEW_PART and text.endswith(".")  # which an editor has set as a heading
        self.follows_classes = is_sentence and (self.follows_classes or names_age(text))
        if level != NEW_PART:
            # In "Klasse 4a, Lehrerin: Frau Probe", the role is that one person's.
            self._outline.append((level, young_in(text) if has_people else group_of(text), text))
            self.announcement = text if self._outline[-1][1] else self.announcement

    def _read_paragraph(self, text: str, *, may_keep_label: bool) -> None:
        if text.rstrip().endswith(":") and (announced := group_of(text.rpartition(". ")[2])):
            self._label = announced
        elif not may_keep_label or self._is_contradicted(text):
            self._label = None
        self._idle, self.columns = 0, ""
        self.follows_classes = self.follows_classes or names_age(text)

    def _is_contradicted(self, paragraph: str) -> bool:
        if self._label is Group.ADULTS:
            return young_in(paragraph) is not None
        return names_adults(paragraph) or (self._label is Group.YOUNG and paragraph.endswith(":"))

    def _read_label(self, text: str, *, may_be_row: bool) -> None:
        self._idle += 1
        may_be_row = may_be_row and not any(one.search(text) for one in (NAME_HEADING, BIRTH_HEADING, _RANK_HEADING))
        if _names_columns(text) and not may_be_row:
            self.columns, self._idle = text, 0
            # A column of teachers beside one of names is a detail. One of subjects or offices makes a staff list.
            name = NAME_HEADING.search(text)
            own = group_of(text[: name.end()] if name and _AGE_COLUMN.search(text) else text)
            are_office_hours = self.titles[-1].startswith("Sprechstunden") and not young_in(self.titles[-1])
            if (are_office_hours or _OWN_ROLE.search(text)) and not (name and group_of(name[0])):
                own = Group.ADULTS
            elif _GUARDIANS.match(text):
                own = Group.PUPILS
            elif own is Group.ADULTS and name and (group_of(name[0]) or self.group in (Group.PUPILS, Group.YOUNG)):
                own = group_of(name[0])
            self._is_table_of_adults = own is Group.ADULTS and not name
            self._label = own or self._label
            self.announcement = name[0] if name and young_in(name[0]) and "\t" in text else self.announcement
        elif ("\t" in text.strip() or LABEL.fullmatch(text)) and not _CATEGORY.match(text):
            # In a row of results, "Jugend" may be a part of a team's name.
            self._label = self._label or (Group.PUPILS if names_age(text) else None)
        elif not text.startswith("(") and (group := _announced_by(text)):
            self.announcement, self._before_role = text, self._label
            self._label, self._idle = group, min(self._idle, MENU_LINES)
        elif (
            ADULT_TEAM.match(text)
            or self._idle > MENU_LINES + 2
            or (self._label is Group.ADULTS and _MEMBERS.search(text) and not self.announcement.startswith("Sitzung"))
        ):
            self._label = None


def headings_above(lines: list[Line]) -> dict[int, str]:
    """Return for the id of each line the nearest heading that tells where it stands, and no name or contact."""
    above, heading = {}, ""
    for line in lines:
        above[id(line)] = heading
        if line.level == NEW_PART:
            heading = ""
        elif line.level and len(line.text) <= MAX_HEADING_LENGTH and not _FIGURES_OR_ADDRESS.search(line.text):
            heading = heading if people_in(line.text, is_prose=False) else line.text
    return above


def _announced_by(label: str) -> Group | None:
    """In a sentence, a role before a name is that one person's: "Schulleiterin Probe ehrte die Sieger." """
    group = group_of(label)
    is_own = group is Group.ADULTS and label.endswith((".", "!")) and not names_adults(_BEFORE_NAME.sub("", label))
    return None if is_own else group


def _is_paragraph(line: Line, people: list[Person]) -> bool:
    """A long line that is mostly names is none, and stays under the label above it."""
    is_long = len(line.text) > MAX_HEADING_LENGTH * (2 if "\t" in line.text else 1)
    return (line.is_prose or is_long) and sum(one.end - one.start for one in people) * 2 < len(line.text)


def _names_columns(text: str) -> bool:
    if LABEL.fullmatch(text) or len(text.split()) < 2:
        return False
    name = NAME_HEADING.search(text) or _RANK_HEADING.match(text)
    if "\t" in text.strip():
        cells = text.split("\t")
        is_in_result = cells[0].isdigit() and not any(map(NAME_HEADING.match, cells))  # of "Team ohne Name"
        return (
            (bool(name) and not is_in_result)
            or not any(map(str.isdigit, text))
            or (not cells[0] and names_detail(cells[-1]))
        )
    is_category = name and young_in(name[0]) and not _CLASS_COLUMN.search(text)  # "800 m Schüler B"
    return bool(name) and ((len(text.split()) > 2 and not is_category) or names_detail(text))
