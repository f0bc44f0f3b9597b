"""A text as lines, with the headings that hold for each."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from schulcrawler.finders.holders.cues import CONTACTS, Line, is_prose, read_line
from schulcrawler.finders.holders.lexicon import Sign
from schulcrawler.finders.holders.sections import Sections
from schulcrawler.model.content import NEW_PART

REACH = 300  # characters on either side, in a long line
_ENDS = 10_000  # characters
_MAILBOX = re.compile(r"(?<![\w.+-])([\w.+-]{1,64}+)@([\w.-]{1,100}\w)")


class Layout:
    def __init__(self, text: str, headings: dict[int, int] | None = None, file_title: str = "") -> None:
        self.text = text
        self.file_title = read_line(file_title)
        self.headings = headings or {}  # by line, the level of those that the markup names
        self.is_wrapped = headings is None  # A web page's paragraph is one line.
        self._sections = Sections(self)

    @cached_property
    def mailboxes_by_host(self) -> dict[str, list[str]]:
        """The local parts that each host has. The middle of a long text is left out."""
        found: dict[str, list[str]] = {}
        for local, host in _MAILBOX.findall(f"{self.text[:_ENDS]} {self.text[-_ENDS:]}".lower()):
            found.setdefault(host, []).append(local)
        return found

    @cached_property
    def _enclosing(self) -> tuple[list[int], list[tuple[int, ...]]]:
        """The lines of the headings, and for each the lines of all that hold from there on."""
        rows, chains = [0], [tuple[int, ...]()]
        for row, level in sorted(self.headings.items()):
            outer = tuple(above for above in chains[-1] if self.headings[above] < level)
            rows.append(row)
            chains.append(outer if level == NEW_PART else (row, *outer))
        return rows, chains

    def titles(self, row: int) -> list[Line]:
        """Return the headings that hold for a line, the nearest first, and then the page's title."""
        rows, chains = self._enclosing
        lines = [self.line(above) for above in (*chains[bisect_right(rows, row) - 1], 0)]
        return [line for line in lines if not (line.is_prose or line.signs & CONTACTS)]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def place(self, offset: int) -> tuple[int, int]:
        """Return the line and the column."""
        row = bisect_right(self._starts, offset) - 1
        return row, offset - self._starts[row]

    def mentions(self, words: str, most: int) -> list[int]:
        """Return the first and last offsets at which `words` stand. The middle of a long text is left out."""
        text = self.text
        spans = [(0, len(text))] if len(text) < 2 * _ENDS else [(0, _ENDS), (len(text) - _ENDS, len(text))]
        starts: list[int] = []
        for position, end in spans:
            while len(starts) < most and (position := text.find(words, position, end)) >= 0:
                starts.append(position)
                position += len(words)
        return starts

    def line(self, row: int) -> Line:
        return read_line(self.lines[row][:REACH])

    def is_prose(self, row: int) -> bool:
        """As `line` would say, at a fraction of the cost."""
        return is_prose(self.lines[row][:REACH])

    def section(self, row: int) -> tuple[Sign, list[str]]:
        """Return the signs of the headings above a line, and the cells of its table's heading row."""
        return self._sections.at(row)

    def skip_to(self, row: int) -> None:
        """Keep the headings for a line that follows an entry of the same table, with no need to read that."""
        self._sections.next_row = row
