"""Follows the headings and the tables' first rows down a text."""

from typing import TYPE_CHECKING

from schulcrawler.finders.holders.cues import CONTACTS, NAMES, ROLES, Line
from schulcrawler.finders.holders.lexicon import NO_SIGN, Sign
from schulcrawler.model.content import NEW_PART

if TYPE_CHECKING:
    from schulcrawler.finders.holders.blocks import Layout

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
        for above in range(self.next_row, row):
            self._pass(self._layout.lines[above], self._layout.line(above))
            if above + 1 in self._layout.headings and not self._heads_entry(above + 1):
                self._restart(above + 1)
        self.next_row = row
        return self._topic, self._columns

    def _heads_entry(self, row: int) -> bool:
        return self._layout.headings[row] != NEW_PART and bool(self._layout.line(row).signs & NAMES)

    def _pass(self, text: str, line: Line) -> None:
        if line.signs & ENTRY:
            self._idle = self._short_lines = 0
            return
        labels = sum(cue.sign in Sign.LABEL | Sign.NAME_COLUMN | Sign.PUPILS for cue in line.cues)
        is_short = len(text) <= LONGEST_HEADING and not line.is_prose
        self._short_lines = self._short_lines + 1 if is_short else 0
        is_first_row = text.count("\t") > 1 and not self._columns and not any(map(str.isdigit, text))
        if is_first_row or (labels > ("\t" not in text) and line.signs & Sign.LABEL and not line.is_prose):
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
