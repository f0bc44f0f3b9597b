"""Cuts a line where the ruled lines of a table cross it. The network reads over them, and glues two cells together."""

from itertools import pairwise

import cv2
import numpy as np

from schulcrawler.readers.ocr.detection import Box
from schulcrawler.readers.ocr.pixels import Pixels
from schulcrawler.readers.ocr.recognition import cut_out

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
    return cv2.blur(cv2.resize(shades, size, interpolation=cv2.INTER_AREA), (1, 3))


def _rules_in(shades: Pixels) -> list[tuple[int, int]]:
    """The left and right edge of each that crosses the middle one of three lines."""
    if np.median(shades[_LETTERS]) < shades[_LETTERS].mean():
        return []  # Between light letters, the dark ground would pass for lines.
    paper = cv2.morphologyEx(shades, cv2.MORPH_CLOSE, _PAPER)
    ink = (shades < paper * _FAINT_INK).astype(np.uint8)
    level = cv2.erode(cv2.dilate(ink, _SLANT.T), _LONGER_THAN_A_DASH, borderValue=(0,))
    if not level.any():
        return []  # no table
    strokes = cv2.dilate(ink, _SLANT)
    upright = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, _LONGER_THAN_A_LETTER, borderValue=(0,))
    edges = np.flatnonzero(np.diff(upright[len(upright) // 2], prepend=0, append=0)).tolist()
    has_ink = (shades < paper * _FULL_INK)[_LETTERS].any(axis=0).tobytes()
    rules = ((left + 1, right - 1) for left, right in zip(edges[::2], edges[1::2], strict=True))
    return [(left, right) for left, right in rules if right - left <= _WIDEST_RULE and _is_padded(has_ink, left, right)]


def _is_padded(has_ink: bytes, left: int, right: int) -> bool:
    """A fold, or the streak that a dirty scanner leaves, runs right through a word."""
    before, after = has_ink[:left].rpartition(b"\1")[2], has_ink[right:].partition(b"\1")[0]
    return bool(before and after) and len(before) + len(after) >= _PADDING
