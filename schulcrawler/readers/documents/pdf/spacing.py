"""Tells what each gap in a PDF's line is: a space, the border of a cell, or nothing at all.

Width alone does not tell. Justified text stretches its spaces past a table's gaps, but all alike and never in columns.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from schulcrawler.readers.documents.pdf.glyphs import Glyphs
from schulcrawler.readers.documents.pdf.rulings import Rulings
from schulcrawler.readers.documents.pdf.tables import OpenTable, with_columns

# In heights of the line, of which a space takes about a quarter
_NO_GAP = 0.1
_NARROWEST_SPACE = 0.15
_USUAL_SPACE = 0.22
_CELL_GAP = 0.7
_WIDEST_RAGGED_SPACE = 1.1
_ALIKE = 0.12
_WIDER = 0.07
_ALIGNED = 0.02
_STEP_BACK = 0.25  # more than an accent or kerning takes
_EVEN = 0.2  # of the step from one box to the next
_OVERRUN = 0.35  # more than slanted letters overlap

_MAY_HOLD_CONTACT = re.compile(r"[\d@]|\w\.\w|(?<!\S)\S \S ")
# Measuring is slow, and prose needs none. A row of names or of headings has hardly any small words.
_NOUNS = re.compile(r"(?!.* [a-zäöü]+ [a-zäöü])\W*[A-ZÀ-Þ]\S* .*[A-ZÀ-Þ]")
_GAP = re.compile(r"(?<=[^ ]) +(?=[^ ])")
_WORD_WITH_CONTACT = re.compile(r"(?<!\S)\S*?(?:@\S|\d[A-Za-z]|[a-z.:]\d\d)\S*")
_SINGLE = re.compile(r"(?<!\S)\S(?!\S)")
_BOXED_AT = re.compile(r"(?<!\S)\S (@) \S(?!\S)")
_POSITIONS_AROUND = 16
_NUMBER_START = re.compile(r"(?<= )[0+]\d\d")
_FEW_PIECES = 3  # More are the letters of a text that is drawn one by one.
_FEWEST_PAIRS = 5
_LINES_AROUND = 3


class _Gap(NamedTuple):
    """The room between two characters that PDFium parts by a space."""

    span: slice
    width: float  # in heights of the line, less the room between any two letters
    is_written: bool  # the file holds a space here


class PageLines:
    """The lines of a page, and where they end."""

    def __init__(self, lines: list[Glyphs], rulings: Rulings) -> None:
        self._lines = [_Line(glyphs, self, number, rulings) for number, glyphs in enumerate(lines)]

    def text(self, earlier: OpenTable | None, *, may_repeat: bool) -> tuple[str, OpenTable | None]:
        """With tabs between cells. PDFium's single space would join neighbouring columns."""
        has_address = [False, *("@" in line.glyphs.text for line in self._lines), False]
        is_measured = (line.may_be_row or any(has_address[at : at + 3]) for at, line in enumerate(self._lines))
        pairs = zip(self._lines, is_measured, strict=True)
        lines = [(line.glyphs, line.spaced() if is_so else line.glyphs.letters()) for line, is_so in pairs]
        return with_columns(lines, earlier, may_repeat=may_repeat)

    @property
    def is_overprinted(self) -> bool:
        return any(line.steps_back for line in self._lines if line.may_hold_contact)

    def around(self, number: int) -> Iterator["_Line"]:
        """The lines near this one."""
        lines = self._lines[max(number - _LINES_AROUND, 0) : number + _LINES_AROUND + 1]
        return (line for line in lines if line is not self._lines[number])

    @cached_property
    def line_ends(self) -> list[float]:
        return sorted(line.glyphs.box(len(line.glyphs.text) - 1).end for line in self._lines if line.glyphs.text)


class _Line:
    """One line of a page."""

    def __init__(self, glyphs: Glyphs, page: PageLines, number: int, rulings: Rulings) -> None:
        self.glyphs = glyphs
        last = len(glyphs.text) - 1
        self._rulings = rulings.across(glyphs, glyphs.box(0).end, glyphs.box(last).start) if last > 1 else []
        self.may_hold_contact = _MAY_HOLD_CONTACT.search(glyphs.text) is not None
        is_sparse = last > 1 and glyphs.box(last).start - glyphs.box(0).start > last * _CELL_GAP * glyphs.height
        has_gaps = is_sparse or None in glyphs.indices or bool(self._rulings)
        self.may_be_row = self.may_hold_contact or has_gaps or _NOUNS.match(glyphs.text) is not None
        self._page = page
        self._number = number

    def spaced(self) -> list[str]:
        """What each position stands for."""
        letters = self.glyphs.letters()
        for found in _GAP.finditer(self.glyphs.text):
            letters[slice(*found.span())] = [""] * len(found[0])
        for gap in self._gaps:
            letters[gap.span.start] = "\t" if self._is_border(gap) else " "
        for word in _WORD_WITH_CONTACT.finditer(self.glyphs.text):
            self._part_word(range(*word.span()), letters)
        for sign in _BOXED_AT.finditer(self.glyphs.text) if " @ " in self.glyphs.text else ():
            for position in self._gaps_between_boxes(sign.start(1)):
                letters[position] = ""
        return letters

    def _gaps_between_boxes(self, at: int) -> Iterator[int]:
        """In a form with one box a letter, the letters stand at even steps whatever their width."""
        text, box = self.glyphs.text, self.glyphs.box
        step = (box(at + 2).start + box(at + 2).end - box(at - 2).start - box(at - 2).end) / 4
        singles = {found.start() for found in _SINGLE.finditer(text)}
        for direction in (-2, 2):
            position = at
            while (beside := position + direction) in singles:
                starts, ends = box(beside).start - box(position).start, box(beside).end - box(position).end
                if min(abs(abs(one) - step) for one in (starts, (starts + ends) / 2)) > _EVEN * step:
                    break
                yield position + direction // 2
                position = beside

    def _part_word(self, word: range, letters: list[str]) -> None:
        """Add the spaces that PDFium overlooks in condensed type, and the border that a long entry runs past."""
        widths = [self._width(*pair) for pair in pairwise(word)]
        least = max(median_low(widths) + _NARROWEST_SPACE, _NO_GAP)
        pieces = self._pieces_of(word)
        is_clipped = any(map(self.glyphs.is_clipped, (word[0], *pieces)))
        for position, width in zip(word[1:], widths, strict=True):
            if self._starts_cell(word, position, width, pieces, is_clipped=is_clipped):
                letters[position] = "\t" + letters[position]
            elif width > least:
                letters[position] = " " + letters[position]

    def _pieces_of(self, word: range) -> list[int]:
        """The positions inside a word at which the file begins to draw anew."""
        if self.glyphs.is_drawn_at_once(word[0], word[-1]):
            return []
        if len(word) == 2:
            return [word[1]]
        return self._pieces_of(word[: len(word) // 2 + 1]) + self._pieces_of(word[len(word) // 2 :])

    def _starts_cell(self, word: range, position: int, width: float, pieces: list[int], *, is_clipped: bool) -> bool:
        """Whether the text before it has run up to it or over it, from the cell beside."""
        glyphs = self.glyphs
        if position in pieces:
            if is_clipped and glyphs.are_clipped_apart(position - 1, position):
                return True
            if len(pieces) <= _FEW_PIECES and self._is_start_of_column(position):
                return True
            if width < -_OVERRUN and glyphs.text[position - 1 : position + 1].isalnum():
                return glyphs.origin(position) != glyphs.origin(position - 1)  # A ligature's letters share theirs.
        if width >= -_STEP_BACK or "@" not in glyphs.text[word.start : position]:
            return False
        return glyphs.box(position - 1).start - glyphs.box(position).start > _STEP_BACK * glyphs.height

    def _is_start_of_column(self, position: int) -> bool:
        """Kerning also starts a new piece, but at the same place in two lines only after the same letter."""
        origin, before = self.glyphs.origin(position), self.glyphs.text[position - 1]
        starts = (start for line in self._page.around(self._number) for start in line.contact_starts)
        return sum(abs(other - origin) < _ALIGNED * self.glyphs.height and sign != before for other, sign in starts) > 1

    @cached_property
    def contact_starts(self) -> list[tuple[float, str]]:
        """Where a contact may begin in this line, each with the character before it."""
        text, starts = self.glyphs.text, []
        for word in _WORD_WITH_CONTACT.finditer(text):
            pieces = self._pieces_of(range(*word.span()))
            starts += [word.start(), *(pieces if len(pieces) <= _FEW_PIECES else ())]
        starts += (number.start() for number in _NUMBER_START.finditer(text))
        return [(self.glyphs.origin(start), text[start - 1 : start]) for start in set(starts)]

    @property
    def steps_back(self) -> bool:
        return any(gap.width < -_CELL_GAP for gap in self._gaps)

    @cached_property
    def cell_starts(self) -> list[float]:
        """Where words follow a gap that may be a border."""
        gaps = (gap for gap in self._gaps if gap.width > _CELL_GAP or self._stands_out(gap))
        return [self.glyphs.box(gap.span.stop).start for gap in gaps]

    @cached_property
    def _gaps(self) -> list[_Gap]:
        """Without the spaces that part nothing."""
        spans = (slice(*found.span()) for found in _GAP.finditer(self.glyphs.text))
        gaps = (self._measure(span) for span in spans)
        return [gap for gap in gaps if gap.width >= _NO_GAP or self._parts_words(gap)]

    def _measure(self, span: slice) -> _Gap:
        width, is_written = self._width(span.start - 1, span.stop), self.glyphs.is_written(span.start)
        is_plain_space = is_written and width <= _CELL_GAP
        return _Gap(span, width if is_plain_space else width - self._letter_spacing(span), is_written)

    def _width(self, left: int, right: int) -> float:
        height = self.glyphs.height
        return (self.glyphs.box(right).start - self.glyphs.box(left).end) / height if height else _STEP_BACK

    def _letter_spacing(self, gap: slice) -> float:
        """The room that the letters around a gap leave between each other. Slanted boxes overlap."""
        text = self.glyphs.text
        if gap.start > 1 and text[gap.start - 2] != " " and abs(self._width(gap.start - 2, gap.start - 1)) < _ALIGNED:
            return 0
        around = range(max(gap.start - _POSITIONS_AROUND, 0), min(gap.stop + _POSITIONS_AROUND, len(text)))
        pairs = pairwise(position for position in around if text[position] != " ")
        widths = sorted(self._width(left, right) for left, right in pairs if (text[left] + text[right]).isalnum())
        usual = widths[len(widths) // 4] if len(widths) >= _FEWEST_PAIRS else 0
        return usual if abs(usual) < _CELL_GAP else 0

    def _parts_words(self, narrow: _Gap) -> bool:
        space, following = narrow.span.start, narrow.span.stop
        if narrow.is_written:  # Some programs draw a space after a ligature, and then step back over it.
            return abs(self.glyphs.origin(following) - self.glyphs.origin(space)) > _NO_GAP / 2 * self.glyphs.height
        rise = abs(self.glyphs.box(space - 1).middle - self.glyphs.box(following).middle)  # as of a footnote's mark
        return narrow.width < -_STEP_BACK or rise > _STEP_BACK * self.glyphs.height

    def _stands_out(self, gap: _Gap) -> bool:
        """Whether the line has narrower spaces in the same font and size, or spaces that the file spells out."""
        if gap.is_written and not self._has_wide_gap:
            return False
        narrowest = max(self._narrowest_gaps[self._type_before(gap)], _USUAL_SPACE)
        return gap.width > narrowest + _WIDER or (self._writes_spaces and not gap.is_written)

    @cached_property
    def _has_wide_gap(self) -> bool:
        return any(gap.width > _CELL_GAP for gap in self._gaps)

    @cached_property
    def _writes_spaces(self) -> bool:
        return any(gap.is_written for gap in self._gaps)

    @cached_property
    def _narrowest_gaps(self) -> dict[tuple[int, int], float]:
        widest_first = sorted(self._gaps, key=lambda gap: -gap.width)
        return {self._type_before(gap): gap.width for gap in widest_first}

    def _type_before(self, gap: _Gap) -> tuple[int, int]:
        return self.glyphs.font(gap.span.start - 1), round(self.glyphs.box(gap.span.start - 1).height)

    def _is_border(self, gap: _Gap) -> bool:
        if self._rulings and self._is_ruled(gap.span.start - 1, gap.span.stop):
            return True
        if gap.width > _CELL_GAP:
            return self._stretched_space is None or gap.width > self._stretched_space + _CELL_GAP
        return self._stands_out(gap) and self._stretched_space is None and self._is_in_column(gap)

    def _is_ruled(self, left: int, right: int) -> bool:
        """What is typed across a form's boxes is drawn at once."""
        start, end = self.glyphs.box(left).end, self.glyphs.box(right).start
        return any(start < one < end for one in self._rulings) and not self.glyphs.is_drawn_at_once(left, right)

    @cached_property
    def _stretched_space(self) -> float | None:
        """How wide the line's spaces are, if it is running text and not a row of cells."""
        widths = [gap.width for gap in self._gaps]
        usual = median_low(widths)
        alike = [gap for gap in self._gaps if abs(gap.width - usual) < _ALIKE]
        # Word keeps a space that may not break narrow, in a line that it otherwise stretches.
        is_even = usual < min(widths) + _ALIKE or (self._is_flush and len(alike) > 2 * len(widths) / 3)
        if not is_even or len(alike) <= len(widths) / 2 or usual < _CELL_GAP - _ALIKE:
            return None
        if len(alike) == len(widths) and all(gap.is_written for gap in alike) and self._is_one_run():
            return usual
        if sum(map(self._is_in_column, alike)) > len(alike) / 2:
            return None
        return usual if self._is_flush or (usual < _WIDEST_RAGGED_SPACE and len(alike) > 1) else None

    def _is_one_run(self) -> bool:
        """Cells are drawn one by one, and those of many lengths do not leave even gaps."""
        has_many_lengths = len(set(map(len, self.glyphs.text.split()))) > 2
        return has_many_lengths or (self._is_flush and self.glyphs.is_drawn_at_once())

    @cached_property
    def _is_flush(self) -> bool:
        """Whether another line ends where this one does."""
        end, tolerance = self.glyphs.box(len(self.glyphs.text) - 1).end, _ALIKE * self.glyphs.height
        ends = self._page.line_ends
        return bisect_right(ends, end + tolerance) - bisect_left(ends, end - tolerance) > 1

    def _is_in_column(self, gap: _Gap) -> bool:
        start, tolerance = self.glyphs.box(gap.span.stop).start, _ALIGNED * self.glyphs.height
        starts = (other for line in self._page.around(self._number) for other in line.cell_starts)
        return any(abs(other - start) < tolerance for other in starts)
