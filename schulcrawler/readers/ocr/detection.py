"""Finds the lines of text in a picture."""

from collections.abc import Iterator
from math import cos, radians, sin, sqrt
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from schulcrawler.readers.ocr.models import Model
from schulcrawler.readers.ocr.pixels import Pixels

# Time and memory grow with the pixels that the network is shown.
_GLANCE_PIXELS = 400_000
_PAGE_PIXELS = 1_100_000
_MOST_PIXELS = 5_000_000
_BAND_PIXELS = 1_300_000  # in one run, which takes a page with its margins
_BAND_OVERLAP = 64
_SMALL_PIXELS = 200_000  # A smaller picture is enlarged.
_GRID = 32  # The network takes sides that are multiples of this.
_MARGIN = 16
_SMALLEST_LINE = 11  # pixels as shown to the network; lower lines run together
_GOOD_LINE = 16
_IS_TEXT, _LEAST_SCORE = 0.25, 0.45
_LONG = 2.5
_FEWEST_SHORT = 5  # boxes that may be the letters of a form, or the names of a list
_NOTICEABLY = 1.2  # times as large
_GROWTH = 1.5  # The network marks only the core of a line.
_PLAIN_SHARE = 0.5
_INK, _LEAST_INK = 0.8, 0.02  # of the paper's brightness; of the page


class Box(NamedTuple):
    """The rectangle around one line, or one cell of a table."""

    x: float  # of its centre
    y: float
    length: float
    height: float
    angle: float  # the direction in which it is read, in degrees clockwise from left-to-right

    @property
    def is_long(self) -> bool:
        """A shorter box may be one letter, or no text at all, and its shape does not tell its direction."""
        return self.length >= self.height * _LONG

    def turned(self, quarters: int) -> "Box":
        """The same rectangle, read in another direction."""
        length, height = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        return Box(self.x, self.y, length, height, (self.angle + 90 * quarters) % 360)

    def lowered(self, share: float) -> "Box":
        """With its lower edge moved down by this share of its height."""
        shift, angle = self.height * share / 2, radians(self.angle)
        return self._replace(
            x=self.x - shift * sin(angle), y=self.y + shift * cos(angle), height=self.height + 2 * shift
        )

    def part(self, start: float, end: float) -> "Box":
        """What lies between these distances from its start."""
        shift, angle = (start + end - self.length) / 2, radians(self.angle)
        return self._replace(x=self.x + shift * cos(angle), y=self.y + shift * sin(angle), length=end - start)

    def position(self, angle: float) -> tuple[float, float]:
        """How far its centre lies along and down a page whose lines run at this angle."""
        along, down = cos(radians(angle)), sin(radians(angle))
        return self.x * along + self.y * down, self.y * along - self.x * down


class Detector:
    """Finds lines at the lowest resolution that the picture's smallest letters allow."""

    def __init__(self) -> None:
        self._model = Model("PP-OCRv6_det_small")

    def find_lines(self, pixels: Pixels) -> list[Box]:
        """Return no box for a picture that has only a few short ones. Those are faces and windows, or a lone word."""
        boxes = [
            box._replace(x=box.x + left, y=box.y + top)
            for left, top, right, bottom in busy_regions(pixels)
            for box in self._find_in(pixels[top:bottom, left:right])
        ]
        return boxes if _may_be_text(boxes) else []

    def _find_in(self, pixels: Pixels) -> list[Box]:
        area, is_plain = pixels.shape[0] * pixels.shape[1], _has_plain_ground(pixels)
        if area < _SMALL_PIXELS:
            enlarged = min(2, sqrt(_SMALL_PIXELS / area))
            if not is_plain and enlarged > _NOTICEABLY and not _may_be_text(boxes := self._find_at(pixels, 1)):
                return boxes
            return self._find_at(pixels, enlarged)
        first_look = _PAGE_PIXELS if is_plain else _GLANCE_PIXELS
        # A long screenshot has letters as small as a short one.
        stretch = max(1, max(pixels.shape[:2]) / min(pixels.shape[:2]) / 2)
        scale = min(1, sqrt(min(first_look * stretch, _MOST_PIXELS) / area))
        boxes = self._find_at(pixels, scale)
        if not any(box.is_long for box in boxes):
            return boxes
        low_line = median(sorted(box.height for box in boxes)[: len(boxes) // 2 + 1])
        # A low resolution shows that a photo has text, but not exactly where.
        closer = min(1.5, sqrt(_PAGE_PIXELS / area)) if first_look == _GLANCE_PIXELS else scale
        if low_line * scale < _SMALLEST_LINE:
            closer = max(closer, min(_GOOD_LINE / low_line, sqrt(_MOST_PIXELS / area), 2))
        return self._find_at(pixels, closer) if closer > scale * _NOTICEABLY else boxes

    def _find_at(self, pixels: Pixels, scale: float) -> list[Box]:
        size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
        shown = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        right, bottom = (_MARGIN + -(side + 2 * _MARGIN) % _GRID for side in size)
        ground = np.median(np.concatenate((shown[0], shown[-1], shown[:, 0], shown[:, -1])), axis=0).tolist()
        framed = cv2.copyMakeBorder(shown, _MARGIN, bottom, _MARGIN, right, cv2.BORDER_CONSTANT, value=ground)
        return [
            Box((x - _MARGIN + 0.5) / scale, (y - _MARGIN + 0.5) / scale, length / scale, height / scale, angle)
            for x, y, length, height, angle in _boxes_in(self._likelihoods(framed))
        ]

    def _likelihoods(self, pixels: Pixels) -> Pixels:
        """For each pixel, how likely it is the core of a line. A large picture is shown in bands, to save memory."""
        height, width = pixels.shape[:2]
        if height * width <= _BAND_PIXELS:
            return np.asarray(self._model.run(pixels)[0])
        step = max(_GRID, _BAND_PIXELS // width // _GRID * _GRID - 2 * _BAND_OVERLAP)
        bands = []
        for top in range(0, height, step):
            start = max(0, top - _BAND_OVERLAP)
            bands.append(self._model.run(pixels[start : top + step + _BAND_OVERLAP])[0][top - start :][:step])
        return np.concatenate(bands)


def _may_be_text(boxes: list[Box]) -> bool:
    return len(boxes) >= _FEWEST_SHORT or any(box.is_long for box in boxes)


def is_paper_with_ink(pixels: Pixels) -> bool:
    """Whether a picture is mostly bright, with some dark marks."""
    shades = pixels[::4, ::4, 1]
    return _has_plain_ground(pixels) and bool(np.mean(shades < np.median(shades) * _INK) > _LEAST_INK)


def _has_plain_ground(pixels: Pixels) -> bool:
    """True for paper and screenshots, false for most photos."""
    shades = np.bincount(pixels[::8, ::8, 1].ravel() // 8, minlength=32)
    return bool(np.convolve(shades, np.ones(4)).max() > shades.sum() * _PLAIN_SHARE)


def _boxes_in(likelihoods: Pixels) -> Iterator[Box]:
    marked = cv2.dilate((likelihoods > _IS_TEXT).astype(np.uint8), np.ones((2, 2), np.uint8))
    for outline in cv2.findContours(marked, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (length, height), angle = cv2.minAreaRect(outline)
        left, top, columns, rows = cv2.boundingRect(outline)
        area = np.s_[top : top + rows, left : left + columns]
        if min(length, height) < 2 or cv2.mean(likelihoods[area], marked[area])[0] < _LEAST_SCORE:
            continue
        growth = _GROWTH * length * height / (length + height)
        box = Box(x - 0.5, y - 0.5, length + growth, height + growth, angle % 360)
        yield box if length >= height else box.turned(1)


_MOST_REGION_PIXELS = 4_000_000
_EDGE = 24  # shades between neighbouring pixels
_SMOOTH = 6  # shades; a sky or a slide's background has no greater step
_FEWEST_EDGES = 12  # pixels
_CELL = 16  # pixels
_EDGES_IN_CELL = 0.04
_REACH = np.ones((5, 7), np.uint8)  # cells around an edge that belong to its region
_MOST_REGIONS = 16
_LARGEST_SHARE = 0.3

Region = tuple[int, int, int, int]  # left, top, right, bottom


def busy_regions(pixels: Pixels) -> list[Region]:
    """Return the few small regions that hold all of a picture's edges, or else the whole picture."""
    height, width = pixels.shape[:2]
    steps = _steps(pixels)
    if steps.max() <= _SMOOTH:
        return []
    cells = max(1, steps.shape[1] // _CELL), max(1, steps.shape[0] // _CELL)
    edges = cv2.resize((steps > _EDGE).astype(np.float32), cells, interpolation=cv2.INTER_AREA)
    busy = (edges > _EDGES_IN_CELL).astype(np.uint8)
    rectangles = _rectangles_in(cv2.dilate(busy, _REACH))
    share = sum(columns * rows for _, _, columns, rows in rectangles) / busy.size
    if not 0 < len(rectangles) <= _MOST_REGIONS or share > _LARGEST_SHARE:
        return [(0, 0, width, height)]
    across, down = width / busy.shape[1], height / busy.shape[0]
    return [
        (round(left * across), round(top * down), round((left + columns) * across), round((top + rows) * down))
        for left, top, columns, rows in rectangles
    ]


def has_edges_in(pixels: Pixels, is_marked: Pixels) -> bool:
    """Whether the marked pixels have the edges of two small letters at least."""
    steps = cv2.resize(_steps(pixels), is_marked.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return bool(np.count_nonzero(steps[is_marked] > _EDGE) >= _FEWEST_EDGES)


def _steps(pixels: Pixels) -> Pixels:
    """How much the shade changes around each pixel."""
    shades = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if (scale := sqrt(_MOST_REGION_PIXELS / shades.size)) < 1:
        shades = cv2.resize(shades, None, fx=scale, fy=scale)
    return cv2.morphologyEx(cv2.GaussianBlur(shades, (3, 3), 0), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def _rectangles_in(marked: Pixels) -> list[tuple[int, int, int, int]]:
    """The left, top, width and height around each patch. Rectangles that would overlap become one."""
    while True:
        outlines = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rectangles = [(left, top, width, height) for left, top, width, height in map(cv2.boundingRect, outlines)]
        before = np.count_nonzero(marked)
        for left, top, width, height in rectangles:
            marked[top : top + height, left : left + width] = 1
        if np.count_nonzero(marked) == before:
            return rectangles
