"""Follows the headings and the tables' first rows down a text."""

from typing import TYPE_CHECKING

from schulcrawler.finders.holders.cues import CONTACTS, NAMES, ROLES, Line
from schulcrawler.finders.holders.lexicon import NO_SIGN, Sign
from schulcrawler.model.content import NEW_PART

if TYPE_CHECKING:
    from schulcrawler.finders.holders.layout import Layout

TOPICS = ROLES | Sign.ADVERT | Sign.DESK | Sign.UNIT | Sign.SERVICE
_OF_COLUMNS = Sign.NAME_COLUMN | Sign.WORKPLACE | Sign.WORK | Sign.CLASS
ENTRY = CONTACTS | Sign.STREET | Sign.NAME
IDLE_LINES = 3  # that say nothing, such as subjects and office hours
_TOPIC_REACH = 40  # lines
_MENU_LINES = 4
LONGEST_HEADING = 90


class Sections:
    """What holds for each line. Contacts are asked about in order, so each line is read once."""

    def __init__(self, layout: "Layout") -> None:
        self._layout = layout
        self._restart(0)

    def _restart(self, row: int) -> None:
        self.next_row, self._idle, self._short_lines = row, 0, 0
        self._topic, self._columns = NO_SIGN, list[str]()

    def at(self, row: int) -> tuple[Sign, list[str]]:
        if not row - _TOPIC_REACH <= self.next_row <= row:
            self._restart(max(0, row - _TOPIC_REACH))
        if row - self.next_row > _MENU_LINES and (start := self._fresh_start(row)) > self.next_row:
            self._restart(start)
        for above in range(self.next_row, row):
            self._pass(above)
            if above + 1 in self._layout.headings and not self._heads_entry(above + 1):
                self._restart(above + 1)
        self.next_row = row
        return self._topic, self._columns

    def _fresh_start(self, row: int) -> int:
        """The line from which to read. What stands above a heading or a run of idle lines holds no more."""
        idle = 0
        for above in range(row - 1, self.next_row - 1, -1):
            text, line = self._layout.lines[above], self._layout.line(above)
            if line.signs & ENTRY or _may_be_first_row(text) or _names_columns(text, line):
                idle = 0
            elif _is_short(text, line) and line.signs & TOPICS:
                return above - _MENU_LINES  # These tell whether it is an item of a menu.
            elif (idle := idle + 1) > IDLE_LINES:
                return above
        return self.next_row

    def _heads_entry(self, row: int) -> bool:
        return self._layout.headings[row] != NEW_PART and bool(self._layout.line(row).signs & NAMES)

    def _pass(self, row: int) -> None:
        text = self._layout.lines[row]
        if not (self._topic or self._columns or "\t" in text) and self._layout.is_prose(row):
            self._short_lines = 0  # It heads nothing, and there is nothing for it to end, so it need not be read.
            return
        line = self._layout.line(row)
        if line.signs & ENTRY:
            self._idle = self._short_lines = 0
            return
        is_short = _is_short(text, line)
        self._short_lines = self._short_lines + 1 if is_short else 0
        if (not self._columns and _may_be_first_row(text)) or _names_columns(text, line):
            own = line.signs & (TOPICS | Sign.PUPILS)
            self._topic = (own or self._topic) | (line.signs & _OF_COLUMNS)
            self._columns, self._idle = text.split("\t"), 0
        elif is_short and line.signs & TOPICS:
            self._topic, self._columns, self._idle = line.signs & TOPICS, [], 0
        else:
            self._idle += 1
            # The items of a menu head nothing.
            if self._idle > IDLE_LINES or self._short_lines > _MENU_LINES:
                self._topic, self._columns = NO_SIGN, []


def _is_short(text: str, line: Line) -> bool:
    return len(text) <= LONGEST_HEADING and not line.is_prose


def _may_be_first_row(text: str) -> bool:
    return text.count("\t") > 1 and not any(map(str.isdigit, text))


def _names_columns(text: str, line: Line) -> bool:
    if line.is_prose or not line.signs & Sign.LABEL:
        return False
    return sum(cue.sign in Sign.LABEL | Sign.NAME_COLUMN | Sign.PUPILS for cue in line.cues) > ("\t" not in text)
