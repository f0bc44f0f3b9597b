"""The lines that a PDF page draws between the cells of its tables."""

from collections import defaultdict
from math import ceil

from schulcrawler.model import Area
from schulcrawler.readers.documents.pdf.drawing import PATH, Drawn, within
from schulcrawler.readers.documents.pdf.glyphs import Glyphs

_THICKEST = 3  # points
_BANDS = 200  # a page, so that each is less than half a line of text


class Rulings:
    """Their positions, by their axis and by each band of the page that they cross."""

    def __init__(self, page_box: Area, drawn: list[Drawn]) -> None:
        self._band = max(_THICKEST, (page_box[2] - page_box[0]) / _BANDS, (page_box[3] - page_box[1]) / _BANDS)
        self._positions: defaultdict[tuple[bool, int], set[float]] = defaultdict(set)
        for left, bottom, right, top in {within(one.area, page_box) for one in drawn if one.kind == PATH}:
            is_upright = right - left < top - bottom
            low, high, start, end = (left, right, bottom, top) if is_upright else (bottom, top, left, right)
            if 0 <= high - low < _THICKEST:
                for band in range(ceil(start / self._band), int(end // self._band)):
                    self._positions[is_upright, band].add((low + high) / 2)

    def across(self, line: Glyphs, start: float, end: float) -> list[float]:
        """Return where they cross a line of text from `start` to `end`, which are measured along it."""
        right, up = line.direction
        positions = self._positions.get((not up, int(line.box(0).middle // self._band)), ())
        return [along for one in positions if start < (along := (right + up) * one) < end]
