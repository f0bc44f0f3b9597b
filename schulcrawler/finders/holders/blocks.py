"""What the entry around a contact and the headings above it say: its label, its topic, and whom it names."""

import re
from collections.abc import Iterator
from functools import cached_property

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.cues import CONTACTS, NAMES, OFFICES, ROLES, Cue, Line, read_line, tags_of
from schulcrawler.finders.holders.entry import LINES_BELOW, Entry
from schulcrawler.finders.holders.layout import ENTRY, LINE_WINDOW, TOPICS, Layout
from schulcrawler.finders.holders.lexicon import NO_TAG, Tag, is_common_noun, is_surname
from schulcrawler.finders.streets import is_household

_NAME_HEADINGS = Tag.NAME_COLUMN | Tag.TEACHER | Tag.VOLUNTEER | Tag.PUPILS
_BACKS_NAME = ROLES | Tag.CARE_OF | Tag.PRIVATE | Tag.WORK | Tag.NAME_COLUMN
COURSE_COLUMNS = frozenset(("Kurs", "Angebot", "Zeit", "Uhrzeit", "Klassen"))
_NEIGHBOURS = 2  # lines
_HOURS = re.compile(r"Öffnungszeit|\d Uhr\b")
_ADULT = re.compile(r"\b(?:Frau|Herr|Fr\.|Hr\.|Dr\.|Mrs?|Ms) ")


def _is_name_with_contact(line: Line) -> bool:
    return bool(line.tags & CONTACTS) and line.cues[0].tag is Tag.NAME


def block_at(layout: Layout, start: int, end: int, label: str = "") -> "Block":
    """Return the block around a span of the text."""
    row, column = layout.place(start)
    return Block(layout, row, column, column + end - start, label)


def blocks_of_repeated(words: str, layout: Layout, limit: int) -> Iterator["Block"]:
    """Yield nothing if `words` stand only once."""
    starts = layout.offsets_of(words, limit)
    for start in starts if len(starts) > 1 else ():
        # A layout of its own, so that the headings of the whole are still followed in order.
        offset, end = max(0, start - LINE_WINDOW), start + len(words)
        part = Layout(layout.text[offset:end])
        part.is_of_club = layout.is_of_club
        yield block_at(part, start - offset, end - offset)


class Block(Entry):
    """An entry, as the rules on holders ask about it."""

    @cached_property
    def label(self) -> Tag:
        """The signs that stand right at the contact, or over its column."""
        own: list[Cue] = []
        is_headed = len(self._head) < 2 and not (self._has_own_subject() or self.has_sentence_above)
        for cue in reversed(self.before if is_headed else self._head):
            if cue.tag in ENTRY | NAMES | Tag.FULL_STOP or len(own) > 3:
                break
            own.append(cue)
        heading = read_line(self._outer_label or self.column).tags
        return tags_of(own + self._remark) | heading

    @property
    def column(self) -> str:
        """The heading of its cell's column."""
        return self._heading_at(self._start)

    @property
    def columns(self) -> list[str]:
        """The headings of its table."""
        return self.layout.section(self._row)[1] if self.is_in_row else []

    def _heading_at(self, position: int) -> str:
        columns, column = self.columns, self._text.count("\t", 0, position)
        return columns[column] if column < len(columns) > 1 else ""

    @cached_property
    def topic(self) -> Tag:
        """The signs of the nearest heading that has any, and whether the page or any heading is a club's."""
        topic = self.layout.section(self._row)[0] | (Tag.CLUB if self.layout.is_of_club else NO_TAG)
        nearest = next((title.tags for title in self.titles if not title.tags & NAMES), NO_TAG)
        topic |= Tag.CLUB if nearest & Tag.FAMILY else NO_TAG  # Parents have no office either.
        for title in (*self.titles, self.layout.file_title):
            topic |= NO_TAG if topic & TOPICS else title.tags & TOPICS
            topic |= Tag.CLUB if title.tags & (Tag.CLUB | Tag.BOARD) else NO_TAG
            if Tag.CLASS | Tag.NAME_COLUMN in title.tags:
                topic |= Tag.CLASS | Tag.NAME_COLUMN  # "Telefonliste der Klasse 4c"
            elif topic & Tag.NAME_COLUMN and not topic & TOPICS and title.cues and title.cues[0].tag is Tag.PUPILS:
                topic |= Tag.PUPILS  # "Mitglieder" above a table of names
        is_class_list = Tag.CLASS | Tag.NAME_COLUMN in topic and not topic & (Tag.TEACHER | Tag.JOB | Tag.WORKPLACE)
        return topic | Tag.PUPILS if is_class_list and not _ADULT.search(self._text) else topic

    @cached_property
    def is_first_person(self) -> bool:
        """Whether the writer gives the contact as their own: "Rufen Sie mich an"."""
        return bool(self.name is None and self.tags & Tag.SELF)

    @cached_property
    def name(self) -> Cue | None:
        """The name of the person whom the entry is about. A doubtful one needs a role or a heading to back it."""
        cues = [cue for cue in (*self._remark, *reversed(self.before), *self.after) if not self._names_place(cue)]
        if name := next((cue for cue in cues if cue.tag is Tag.NAME), None):
            return name
        if name := self._name_in_cell_above() or self._name_above_contact() or self._only_name_further_on():
            return name
        maybe = next((cue for cue in cues if cue.tag is Tag.MAYBE_NAME), None)
        if maybe and (self.tags & _BACKS_NAME or self._is_vouched_for(maybe) or self._is_in_list_of_people()):
            return maybe
        asked = (cue for cue in self._head if self._enquiry and cue.start >= self._enquiry.end())
        if name := next((cue for cue in asked if cue.tag is Tag.MAYBE_NAME or is_surname(cue.text)), None):
            return name
        word = next((cue for cue in self._head if cue.tag is Tag.WORD and not is_common_noun(cue.text)), None)
        return word if word and not self.tags & OFFICES and self._is_row_of_people(word) else None

    @cached_property
    def mailboxes(self) -> list[str]:
        return [cue.text.lower() for cue in self.before + self.after if cue.tag is Tag.MAILBOX]

    @property
    def has_building_below(self) -> bool:
        """Whether an organisation stands where a street's town would: "Amselweg 25", then "Grundschule, Eingang B"."""
        if tags_of(self._remark) & Tag.ORGANISATION:
            return True
        below = self._row + 1
        is_street = self._end == len(self._text) and self.line_tags & Tag.STREET and "," not in self._text
        if not is_street or below >= len(self.layout.lines):
            return False
        cues = self.layout.line(below).cues
        return bool(cues) and cues[0].tag is Tag.ORGANISATION and below not in self.layout.headings

    @property
    def is_at_household(self) -> bool:
        """Whether words such as "bei mir" go with it."""
        return is_household(self._text, self._start, self._end)

    @property
    def is_bare(self) -> bool:
        """Whether it stands all alone below a heading, which says what the page is about and not whose it is."""
        is_alone = not (self._text[: self._start] + self._text[self._end :]).strip() and not self.after
        return is_alone and self.layout.headings.get(self._row - 1) == 1

    @property
    def is_written(self) -> bool:
        """Whether the text shows it, and not only a link."""
        return self._end > self._start

    @cached_property
    def has_hours(self) -> bool:
        return any(map(_HOURS.search, self.layout.lines[self._row : self._row + 1 + LINES_BELOW]))

    @property
    def is_in_plan(self) -> bool:
        """Whether its row is that of a course, whose street is where that meets."""
        if not self.is_in_row:
            return False
        return bool(self.line_tags & Tag.PASTIME) or self.has_hours or not COURSE_COLUMNS.isdisjoint(self.columns)

    @property
    def is_name_on_line(self) -> bool:
        return self.name in self._head + self._remark + self._tail

    def text_before(self, cue: Cue) -> str:
        """Return its line up to one of the cues in it."""
        return self._text[: cue.start]

    @property
    def before_name(self) -> str:
        """Its line up to the name, if that stands in it."""
        return self.text_before(self.name) if self.name and self.is_name_on_line else ""

    def _names_place(self, cue: Cue) -> bool:
        """Under "Spiellokal" or "Halle", what looks like a name is an inn's or a hall's."""
        is_in_cell = self.is_in_row and cue.tag in NAMES and cue in self._head
        return is_in_cell and read_line(self._heading_at(cue.start)).tags is Tag.ORGANISATION

    def _name_above_contact(self) -> Cue | None:
        """Somebody's own page or card has their name as its heading, and "Kontakt" as the next."""
        if len(self.titles) < 2 or tags_of(self.before) & OFFICES:
            return None
        own, above = (title.cues for title in self.titles[:2])
        is_card = [cue.text for cue in own] == ["kontakt"] and [cue.tag for cue in above] == [Tag.NAME]
        return above[0] if is_card and " " in above[0].text else None

    def _only_name_further_on(self) -> Cue | None:
        """A row or a line that names one person and no office is that person's, in whatever order it has its fields."""
        names = [cue for cue in self._tail if cue.tag in NAMES]
        has_other_subject = self.tags & OFFICES & ~Tag.CLUB or self.line_tags & (OFFICES | Tag.FULL_STOP)
        is_own = len(names) == 1 and not (self.is_prose or has_other_subject or self.is_in_plan)
        return names[0] if is_own and names[0].tag is Tag.NAME and " " in names[0].text else None

    def _name_in_cell_above(self) -> Cue | None:
        """A printed table sets an entry's lines below each other in one column."""
        above, column = self.layout.lines[self._row - 1].split("\t"), self._text.count("\t", 0, self._start)
        if not (self.layout.is_wrapped and self._row and 0 < column < len(above)):
            return None
        cues = read_line(above[column]).cues
        return cues[0] if len(cues) == 1 and cues[0].tag is Tag.NAME and " " in cues[0].text else None

    def _is_vouched_for(self, maybe: Cue) -> bool:
        """By a mailbox such as tilda.probe@…, or by an imprint that has it above a street and not in its title."""
        is_imprint = self.tags & Tag.REPRESENTS or self.is_in_imprint
        if is_imprint and self.before[-1:] == [maybe] and self.line_tags & Tag.STREET:
            return len(last := maybe.text.split()[-1]) > 2 and last not in unaccented(self.layout.lines[0])
        return any(address.startswith(maybe.text.replace(" ", ".")) for address in self.mailboxes)

    def _is_in_list_of_people(self) -> bool:
        if self.tags & OFFICES:
            return False
        rows = range(max(0, self._row - _NEIGHBOURS), min(len(self.layout.lines), self._row + _NEIGHBOURS + 1))
        is_among_names = self.line_tags & Tag.MAYBE_NAME and any(
            _is_name_with_contact(self.layout.line(row)) for row in rows
        )
        return bool(is_among_names or self.topic & (ROLES | Tag.NAME_COLUMN | Tag.PUPILS | Tag.ADVERT))

    def _is_row_of_people(self, word: Cue) -> bool:
        is_bare = self._head[0].tag is Tag.WORD and len(self._head) <= 2 and ":" not in self._text
        is_listed = self.topic & Tag.NAME_COLUMN or read_line(self._heading_at(word.start)).tags & _NAME_HEADINGS
        return bool(is_listed or (is_bare and self.topic & Tag.FAMILY))
