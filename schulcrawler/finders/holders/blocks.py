"""Cuts out the block around a contact: the lines of one entry, such as a role, a name, a street and two numbers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from schulcrawler.finders.holders.cues import CONTACTS, ORGANISATIONS, Cue, Line, read_line, signs_of
from schulcrawler.finders.holders.lexicon import NO_SIGN, Sign

NAMES = Sign.NAME | Sign.MAYBE_NAME
OFFICES = Sign.DESK | Sign.UNIT | ORGANISATIONS
ROLES = Sign.JOB | Sign.TEACHER | Sign.VOLUNTEER | Sign.PASTIME | Sign.BOARD | Sign.FAMILY
SUBJECTS = NAMES | OFFICES | ROLES

_DETAILS = CONTACTS | Sign.STREET | Sign.LABEL | Sign.PRIVATE | Sign.WORK  # what stands between an entry's contacts
_TOPICS = ROLES | Sign.ADVERT | Sign.DESK | Sign.UNIT
_LETTERHEAD = ORGANISATIONS | Sign.DESK | Sign.REPRESENTS | Sign.STREET
_ENTRY = CONTACTS | Sign.STREET | Sign.NAME
_REACH = 300  # characters on either side, in a long line
_ENDS = 10_000  # characters
_LINES_ABOVE = 9
_LINES_ABOVE_NAME = 3
_LINES_BELOW = 5
_IDLE_LINES = 3  # that say nothing, such as subjects and office hours
_TOPIC_REACH = 40  # lines
_MENU_LINES = 4
_LONGEST_HEADING = 90
_CONTACT_HEADINGS = ("kontakt", "contact", "contact us", "so erreichen sie uns")  # What follows stands by itself.
_REMARK = re.compile(r"[ \xa0]?\([^()\t]{1,40}\)(?!:)|[ \xa0](?:privat|dienstlich|abends)\b(?!:| ?[+(\d])")


class Layout:
    """A text as lines, with the headings that hold for each."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._sections = _Sections(self)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def block(self, start: int, end: int, label: str = "") -> "Block":
        row = bisect_right(self._starts, start) - 1
        return Block(self, row, start - self._starts[row], end - self._starts[row], label)

    def mentions(self, words: str, most: int) -> list["Block"]:
        """Return the blocks of the first and last places where `words` stand. The middle of a long text is left out."""
        text = self.text
        spans = [(0, len(text))] if len(text) < 2 * _ENDS else [(0, _ENDS), (len(text) - _ENDS, len(text))]
        starts: list[int] = []
        for position, end in spans:
            while len(starts) < most and (position := text.find(words, position, end)) >= 0:
                starts.append(position)
                position += len(words)
        # A layout of their own, so that this one's headings are still followed in order.
        return [_excerpt(text, start, start + len(words)) for start in starts] if len(starts) > 1 else []

    def line(self, row: int) -> Line:
        return read_line(self.lines[row][:_REACH])

    def section(self, row: int) -> tuple[Sign, list[str]]:
        """Return the signs of the headings above a line, and the cells of its table's heading row."""
        return self._sections.at(row)


def _excerpt(text: str, start: int, end: int) -> "Block":
    offset = max(0, start - _REACH)
    return Layout(text[offset:end]).block(start - offset, end - offset)


class _Sections:
    """Follows the headings down a text. Contacts are asked about in order, so each line is read once."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._restart(0)

    def _restart(self, row: int) -> None:
        self._next_row, self._idle, self._short_lines = row, 0, 0
        self._topic, self._columns = NO_SIGN, list[str]()

    def at(self, row: int) -> tuple[Sign, list[str]]:
        if not row - _TOPIC_REACH <= self._next_row <= row:
            self._restart(max(0, row - _TOPIC_REACH))
        for above in range(self._next_row, row):
            self._pass(self._layout.lines[above], self._layout.line(above))
        self._next_row = row
        return self._topic, self._columns

    def _pass(self, text: str, line: Line) -> None:
        if line.signs & _ENTRY:
            self._idle = self._short_lines = 0
            return
        labels = sum(cue.sign in Sign.LABEL | Sign.NAME_COLUMN | Sign.PUPILS for cue in line.cues)
        is_short = len(text) <= _LONGEST_HEADING and not line.is_prose
        self._short_lines = self._short_lines + 1 if is_short else 0
        is_first_row = text.count("\t") > 1 and not self._columns and not any(map(str.isdigit, text))
        if is_first_row or (labels > ("\t" not in text) and line.signs & Sign.LABEL and not line.is_prose):
            own = line.signs & (_TOPICS | Sign.PUPILS)
            self._topic = (own or self._topic) | (line.signs & Sign.NAME_COLUMN)
            self._columns, self._idle = text.split("\t"), 0
        elif is_short and line.signs & _TOPICS:
            self._topic, self._columns, self._idle = line.signs & _TOPICS, [], 0
        else:
            self._idle += 1
            # The items of a menu head nothing.
            if self._idle > _IDLE_LINES or self._short_lines > _MENU_LINES:
                self._topic, self._columns = NO_SIGN, []


class Block:
    """The cues of the entry that a contact belongs to. `before` and `after` are in reading order."""

    def __init__(self, layout: Layout, row: int, start: int, end: int, label: str) -> None:
        self.layout, self._row, self._outer_label = layout, row, label
        text = layout.lines[row]
        offset = max(0, start - _REACH) if len(text) > 2 * _REACH else 0
        self._text = text[offset : end + _REACH] if len(text) > 2 * _REACH else text
        self._start, self._end = start - offset, end - offset
        line = read_line(self._text)
        self.is_in_row = "\t" in self._text
        self.is_prose = line.is_prose and not self.is_in_row
        self.line_signs = line.signs
        self._head = self._without_remarks([cue for cue in line.cues if cue.end <= self._start])
        tail = [cue for cue in line.cues if cue.start >= self._end]
        remark = _REMARK.match(self._text, self._end)
        self._remark = [cue for cue in tail if remark and cue.end <= remark.end()]
        self._tail = tail[len(self._remark) :]
        self.before = self._entry_before()
        self.after = self._remark + list(self._entry_after())
        self.signs = signs_of(self.before + self.after)

    @cached_property
    def label(self) -> Sign:
        """The signs that stand right at the contact, or over its column."""
        own: list[Cue] = []
        for cue in reversed(self.before if len(self._head) < 2 and not self._has_own_subject() else self._head):
            if cue.sign in _ENTRY | NAMES | Sign.FULL_STOP or len(own) > 3:
                break
            own.append(cue)
        heading = self._outer_label
        if not heading and self.is_in_row:
            columns = self.layout.section(self._row)[1]
            column = self._text.count("\t", 0, self._start)
            heading = columns[column] if column < len(columns) > 1 else ""
        return signs_of(own + self._remark) | read_line(heading).signs

    @cached_property
    def topic(self) -> Sign:
        """The signs of the headings above, or else of the page's title."""
        title = self.layout.line(0)
        title_signs = NO_SIGN if title.is_prose or title.signs & CONTACTS else title.signs
        topic = self.layout.section(self._row)[0]
        return topic | (title_signs & (Sign.CLUB if topic & _TOPICS else _TOPICS | Sign.CLUB))

    @cached_property
    def name(self) -> Cue | None:
        """The name of the person whom the entry is about. A doubtful one needs a role or a heading to back it."""
        cues = [*self._remark, *reversed(self.before), *self.after]
        if name := next((cue for cue in cues if cue.sign is Sign.NAME), None):
            return name
        maybe = next((cue for cue in cues if cue.sign is Sign.MAYBE_NAME), None)
        if maybe and (
            self.signs & (ROLES | Sign.CARE_OF | Sign.PRIVATE | Sign.WORK | Sign.NAME_COLUMN)
            or self._is_in_list_of_people()
        ):
            return maybe
        word = next((cue for cue in self._head if cue.sign is Sign.WORD), None)
        return word if word and not self.signs & OFFICES and self._is_row_of_people() else None

    @cached_property
    def mailboxes(self) -> list[str]:
        return [cue.text.lower() for cue in self.before + self.after if cue.sign is Sign.MAILBOX]

    @property
    def is_name_on_line(self) -> bool:
        return self.name in self._head + self._remark + self._tail

    def _is_in_list_of_people(self) -> bool:
        return not self.signs & OFFICES and bool(self.topic & (ROLES | Sign.NAME_COLUMN | Sign.PUPILS | Sign.ADVERT))

    def _is_row_of_people(self) -> bool:
        is_bare = self._head[0].sign is Sign.WORD and len(self._head) <= 2 and ":" not in self._text
        return bool(self.topic & Sign.NAME_COLUMN or (is_bare and self.topic & Sign.FAMILY))

    def _has_own_subject(self) -> bool:
        return any(cue.sign in SUBJECTS for cue in self._head)

    def _without_remarks(self, cues: list[Cue]) -> list[Cue]:
        """Drop what stands in brackets after another contact, and so speaks of that one."""
        kept, remark_end = [], 0
        for cue in cues:
            if cue.end > remark_end:
                kept.append(cue)
            if cue.sign in CONTACTS and (remark := _REMARK.match(self._text, cue.end)):
                remark_end = remark.end()
        return kept

    def _entry_before(self) -> list[Cue]:
        entry: list[Cue] = []
        seen, idle, above_name = NO_SIGN, 0, 0
        # A sentence with a noun of its own is no longer about whoever the one before named, unless that is a helper.
        new_sentence = SUBJECTS if self.line_signs & (Sign.VOLUNTEER | Sign.FAMILY) else SUBJECTS | Sign.WORD
        for cues in self._lines_upwards():
            above_name += bool(seen & Sign.NAME)
            idle = 0 if signs_of(cues) & (SUBJECTS | _DETAILS) else idle + 1
            is_other_entry = seen & Sign.NAME and signs_of(cues) & _ENTRY
            is_next_entry = seen & ~_DETAILS and signs_of(cues) & CONTACTS
            if is_other_entry or is_next_entry or idle > _IDLE_LINES or above_name > _LINES_ABOVE_NAME:
                break
            # Above a name and its role, only the organisation still belongs to the entry. The rest may be a menu.
            if above_name > 1 and seen & (ROLES | Sign.UNIT) and not signs_of(cues) & _LETTERHEAD:
                break
            for cue in reversed(cues):
                if (cue.sign in CONTACTS and seen & ~_DETAILS) or (cue.sign is Sign.FULL_STOP and seen & new_sentence):
                    return entry[::-1]
                entry.append(cue)
                seen |= cue.sign
        return entry[::-1]

    def _lines_upwards(self) -> Iterator[list[Cue]]:
        yield self._head
        is_whole = self._has_own_subject() and self.is_in_row
        if is_whole or self.is_prose or self._is_named_afterwards():
            return
        for row in range(self._row - 1, max(-1, self._row - 1 - _LINES_ABOVE), -1):
            line, text = self.layout.line(row), self.layout.lines[row]
            if text.lower() in _CONTACT_HEADINGS:
                return
            # A sentence belongs to the entry only if it leads up to it.
            if line.is_prose and not (len(text) <= _REACH and text.endswith(":")) and len(text) > _LONGEST_HEADING:
                return
            yield list(line.cues)
            if line.is_prose and not line.signs & ROLES:
                return

    def _is_named_afterwards(self) -> bool:
        """As in "030 23125100 Frau Probe". A name that a further contact follows belongs to that one."""
        signs = signs_of(self._tail)
        is_open = not self.is_in_row or self._start == 0
        is_sentence_over = signs & (Sign.NUMBER | Sign.FULL_STOP)
        return bool(signs & SUBJECTS) and is_open and not is_sentence_over and not self._has_own_subject()

    def _entry_after(self) -> Iterator[Cue]:
        if self._is_named_afterwards():
            yield from self._tail
            return
        for cue in self._tail:
            if cue.sign in SUBJECTS | Sign.FULL_STOP:
                return
            yield cue
        if self.is_in_row and self._has_own_subject():
            return
        for row in range(self._row + 1, min(len(self.layout.lines), self._row + 1 + _LINES_BELOW)):
            line = self.layout.line(row)
            if line.signs & ~_DETAILS:
                return
            yield from line.cues
