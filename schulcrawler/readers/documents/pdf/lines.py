"""Puts together a line whose pieces the file draws at different times, as form fillers and PDF editors do."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from schulcrawler.readers.documents.pdf.glyphs import Glyphs

# In heights of the line
_SAME_BASELINE = 0.2
_NO_GAP = 0.1
_WORD_GAP = 0.35
_SPACED_WORD_GAP = 2
_LINE_PITCH = 2
_OVERLAP = 0.25  # more than kerning takes
_SPACES = re.compile(" +")


class _Piece(NamedTuple):
    """Characters that the file draws with no gap between them."""

    start: float
    end: float
    line: Glyphs
    span: slice


def with_pieces_joined(lines: list[Glyphs]) -> list[Glyphs]:
    """Each whole line stands where its first piece stood."""
    joined: dict[int, Glyphs | None] = dict(enumerate(lines))
    for numbers in _touching(lines):
        if whole := _in_reading_order([lines[number] for number in numbers]):
            joined |= dict.fromkeys(numbers)
            joined[min(numbers)] = whole
    return [line for line in joined.values() if line]


def _touching(lines: list[Glyphs]) -> list[list[int]]:
    """The numbers of the lines that share a baseline and leave no more than a space between them."""
    by_direction = defaultdict(list)
    for number, line in enumerate(lines):
        if line.text:
            by_direction[line.direction].append((line.box(0).middle, number))
    groups: list[list[int]] = []
    for placed in by_direction.values():
        rows: list[list[int]] = []
        baseline = float("-inf")
        for middle, number in sorted(placed):
            if middle - baseline > _SAME_BASELINE * lines[number].height or not rows:
                rows.append([])
                baseline = middle
            rows[-1].append(number)
        for row in rows:
            groups += _touching_in_row(lines, row) if len(row) > 1 else []
    return groups


def _touching_in_row(lines: list[Glyphs], row: list[int]) -> list[list[int]]:
    groups: list[list[int]] = []
    reach = float("-inf")
    for number in sorted(row, key=lambda number: lines[number].box(0).start):
        line = lines[number]
        if line.box(0).start > reach or not groups:
            groups.append([])
        groups[-1].append(number)
        gap = _NO_GAP if _goes_on_below(line, lines[number + 1 : number + 2]) else _WORD_GAP
        if len(line.text) == 1:  # PDFium may take widely spaced letters for vertical writing.
            gap = _SPACED_WORD_GAP
        reach = max(reach, line.box(len(line.text) - 1).end + gap * line.height)
    return [group for group in groups if len(group) > 1]


def _goes_on_below(line: Glyphs, following: list[Glyphs]) -> bool:
    """Then it fills a cell, and what stands beside it is the next cell."""
    return any(
        line.height / 2 < abs(below.box(0).middle - line.box(0).middle) < _LINE_PITCH * line.height
        and below.box(0).start < line.box(len(line.text) - 1).end
        and below.box(len(below.text) - 1).end > line.box(0).start
        for below in following
        if below.text
    )


def _in_reading_order(lines: list[Glyphs]) -> Glyphs | None:
    """None if the lines are printed over each other, like an entry on a form's dotted line."""
    pieces = sorted((piece for line in lines for piece in _pieces(line)), key=lambda piece: piece.start)
    if any(left.end - right.start > _OVERLAP * left.line.height for left, right in pairwise(pieces)):
        return None
    indices = [index for piece in pieces for index in (*piece.line.indices[piece.span], None)]
    return Glyphs(" ".join(piece.line.text[piece.span] for piece in pieces), indices[:-1], lines[0].characters)


def _pieces(line: Glyphs) -> list[_Piece]:
    gaps = [gap.span() for gap in _SPACES.finditer(line.text) if not line.is_written(gap.start())]
    starts, ends = [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(line.text)]
    spans = zip(starts, ends, strict=True)
    return [_Piece(line.box(start).start, line.box(end - 1).end, line, slice(start, end)) for start, end in spans]
