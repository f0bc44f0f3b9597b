"""Reads the lines of a picture in the direction in which they run, cut at a table's rules and put into rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from schulcrawler.readers.ocr.detection import Box
from schulcrawler.readers.ocr.pixels import Pixels
from schulcrawler.readers.ocr.recognition import Recogniser, cut_out
from schulcrawler.readers.ocr.text import LINE_END, Character, Line, text_of

_SAME_DIRECTION = 30  # degrees
_VOTERS = 15
_PROBES = 3
_CLEARLY_LEGIBLE = 0.95


@dataclass(eq=False)
class Piece:
    """The text of one box, and where that lies on the upright page."""

    line: Line
    left: float
    right: float
    middle: float  # from the top
    height: float
    is_ruled_off: bool

    def overlaps(self, other: "Piece") -> bool:
        """Whether the two share a column. The margins of neighbours overlap by less."""
        return min(self.right, other.right) - max(self.left, other.left) > min(self.height, other.height)


def read_rows(pixels: Pixels, boxes: list[Box], recogniser: Recogniser) -> list[Line]:
    """Return the rows from top to bottom, with tabs between their cells. Text that runs another way follows."""
    rows: list[Line] = []
    while boxes:
        angle = _main_angle(boxes)
        along = [_aligned(box, angle) for box in boxes if _runs_along(box, angle)]
        boxes = [box for box in boxes if not _runs_along(box, angle)]
        if _is_upside_down(pixels, along, recogniser):
            along, angle = [box.turned(2) for box in along], angle + 180
        rows += rows_of([piece for box in along for piece in _read_box(pixels, box, angle, recogniser)])
    return rows


def _read_box(pixels: Pixels, box: Box, angle: float, recogniser: Recogniser) -> Iterator[Piece]:
    cells = cells_of(pixels, box)
    for part in cells or [box]:
        if line := recogniser.read(pixels, part):
            along, down = part.position(angle)
            yield Piece(line, along - part.length / 2, along + part.length / 2, down, part.height, bool(cells))


def _difference(angle: float, other: float) -> float:
    """Between two directions, of which either may be the wrong way round: from -90 to 90 degrees."""
    return (angle - other + 90) % 180 - 90


def _main_angle(boxes: list[Box]) -> float:
    longest = sorted((box for box in boxes if box.is_long), key=lambda box: box.length / box.height)[-_VOTERS:]
    if not longest:
        return 0

    def alike(box: Box) -> list[Box]:
        return [other for other in longest if abs(_difference(other.angle, box.angle)) < _SAME_DIRECTION / 3]

    leader = max(reversed(longest), key=lambda box: sum(other.length / other.height for other in alike(box)))
    return _difference(leader.angle + median(_difference(box.angle, leader.angle) for box in alike(leader)), 0)


def _runs_along(box: Box, angle: float) -> bool:
    return not box.is_long or abs(_difference(box.angle, angle)) < _SAME_DIRECTION


def _aligned(box: Box, angle: float) -> Box:
    return box.turned(round((angle - box.angle) / 90))


def _is_upside_down(pixels: Pixels, boxes: list[Box], recogniser: Recogniser) -> bool:
    probes, as_it_is = sorted(boxes, key=lambda box: box.height / box.length)[:_PROBES], 0.0
    for count, box in enumerate(probes, 1):
        as_it_is += recogniser.legibility(pixels, box)
        if as_it_is > _CLEARLY_LEGIBLE * count:
            return False
    return sum(recogniser.legibility(pixels, box.turned(2)) for box in probes) > as_it_is


_HEIGHT = 24  # to which a line is scaled; the sizes below are in these pixels
_BESIDE = 8  # how far beyond its ends a rule is looked for
_LETTERS = slice(_HEIGHT + 7, 2 * _HEIGHT - 6)  # the rows that every letter has ink in
_PAPER = np.ones((_HEIGHT // 2, _HEIGHT // 2), np.uint8)  # wider than any stroke
_SLANT = np.ones((1, 3), np.uint8)
_LONGER_THAN_A_DASH = np.ones((1, 2 * _HEIGHT + 1), np.uint8)
_LONGER_THAN_A_LETTER = np.ones((_HEIGHT * 3 // 2 + 1, 1), np.uint8)
_FAINT_INK, _FULL_INK = 0.85, 0.65  # of the paper's brightness
_WIDEST_RULE = 9
_NARROWEST_CELL = 9
_PADDING = 4  # on both sides together


def cells_of(pixels: Pixels, box: Box) -> list[Box]:
    """Return the parts of the box between ruled lines, or none if no such line touches it."""
    scale = box.height / _HEIGHT
    around = box.part(-_BESIDE * scale, box.length + _BESIDE * scale)._replace(height=3 * box.height)
    if not (box.is_long and (rules := _rules_in(_shades_of(pixels, around)))):
        return []
    last = box.length / scale
    edges = [(0, 0), *((left - _BESIDE, right - _BESIDE) for left, right in rules), (last, last)]
    spans = ((max(start, 0), min(end, last)) for (_, start), (end, _) in pairwise(edges))
    return [box.part(start * scale, end * scale) for start, end in spans if end - start >= _NARROWEST_CELL]


def _shades_of(pixels: Pixels, box: Box) -> Pixels:
    # Repeating the picture's edge would draw out every letter that touches it.
    shades = cv2.cvtColor(cut_out(pixels, box, cv2.BORDER_CONSTANT), cv2.COLOR_RGB2GRAY)
    size = round(box.length / box.height * 3 * _HEIGHT), 3 * _HEIGHT
    return cv2.resize(shades, size, interpolation=cv2.INTER_AREA)


def _rules_in(shades: Pixels) -> list[tuple[int, int]]:
    """The left and right edge of each that crosses the middle one of three lines."""
    if np.median(shades[_LETTERS]) < shades[_LETTERS].mean():
        return []  # Between light letters, the dark ground would pass for lines.
    paper = cv2.morphologyEx(shades, cv2.MORPH_CLOSE, _PAPER)

    def ink_along(direction: tuple[int, int]) -> Pixels:
        """Smoothing along a line joins its specks. Across it, a hairline would fade."""
        return (cv2.blur(shades, direction) < paper * _FAINT_INK).astype(np.uint8)

    level = cv2.erode(cv2.dilate(ink_along((3, 1)), _SLANT.T), _LONGER_THAN_A_DASH, borderValue=(0,))
    if not level.any():
        return []  # no table
    strokes = cv2.dilate(ink_along((1, 3)), _SLANT)
    upright = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, _LONGER_THAN_A_LETTER, borderValue=(0,))
    edges = np.flatnonzero(np.diff(upright[len(upright) // 2], prepend=0, append=0)).tolist()
    has_ink = (shades < paper * _FULL_INK)[_LETTERS].any(axis=0).tobytes()
    rules = ((left + 1, right - 1) for left, right in zip(edges[::2], edges[1::2], strict=True))
    return [(left, right) for left, right in rules if right - left <= _WIDEST_RULE and _is_padded(has_ink, left, right)]


def _is_padded(has_ink: bytes, left: int, right: int) -> bool:
    """A fold, or the streak that a dirty scanner leaves, runs right through a word."""
    before, after = has_ink[:left].rpartition(b"\1")[2], has_ink[right:].partition(b"\1")[0]
    return bool(before and after) and len(before) + len(after) >= _PADDING


# In line heights
_WORD_GAP = 0.5
_SAME_ROW = 0.5
_NEXT_LINE = 1.7


def rows_of(pieces: list[Piece]) -> list[Line]:
    """Return the rows from top to bottom, with tabs between the cells."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        last = rows[-1][-1] if rows else None
        if last and piece.middle - last.middle < min(piece.height, last.height) * _SAME_ROW:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    _pull_up_wraps(rows)
    return [_joined(row) for row in rows if row]


def _pull_up_wraps(rows: list[list[Piece]]) -> None:
    """Put the rest of a contact right behind its start, as the text of a PDF has it."""
    widths = [len(row) for row in rows]
    for index in reversed(range(len(rows))):
        # Beside a cell of two lines, one of a single line may stand halfway and make a row of its own.
        near = range(index, min(index + 3, len(rows)))
        for upper in reversed(rows[index].copy()):
            below = ((piece, row) for row in near for piece in rows[row] if _is_under(piece, upper))
            lower, row = max(below, key=lambda found: found[0].left, default=(None, index))
            is_in_step = row == index + 1 and widths[row] == widths[index] > 1
            follows_cell = any(other.right < upper.right for other in rows[index])
            if lower and _wraps(text_of(upper.line), text_of(lower.line), is_in_step, follows_cell):
                upper.line = [*upper.line, LINE_END, *lower.line]
                rows[row].remove(lower)
                if row == index + 2:
                    rows[index].remove(upper)
                    rows[index + 1].append(upper)


def _is_under(lower: Piece, upper: Piece) -> bool:
    return _SAME_ROW < (lower.middle - upper.middle) / upper.height < _NEXT_LINE and lower.overlaps(upper)


def _wraps(upper: str, lower: str, is_in_step: bool, follows_cell: bool) -> bool:
    if is_in_step and " " not in upper + lower and not upper.endswith(("-", "@")):
        return False  # two rows of a table, perhaps with postcodes
    lines = "\t" * follows_cell + upper + "\n" + lower.partition("\n")[0]
    return "\n" not in mend_wraps(lines, []).text


def _joined(row: list[Piece]) -> Line:
    columns: list[list[Piece]] = []
    for piece in sorted(row, key=lambda piece: piece.left):
        if columns and piece.overlaps(columns[-1][0]):
            columns[-1].append(piece)
        else:
            columns.append([piece])
    pieces = [piece for column in columns for piece in sorted(column, key=lambda piece: piece.middle)]
    line = pieces[0].line.copy()
    for before, after in pairwise(pieces):
        is_apart = before.is_ruled_off or after.is_ruled_off or after.left - before.right > after.height * _WORD_GAP
        line += [Character("\t" if is_apart and not after.overlaps(before) else " ", 1, 0), *after.line]
    return line
