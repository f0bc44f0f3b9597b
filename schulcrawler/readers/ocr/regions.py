"""The parts of a nearly empty picture that show anything. The network overlooks one line on a wide, smooth ground."""

from math import sqrt

import cv2
import numpy as np

from schulcrawler.readers.ocr.pixels import Pixels

_MOST_PIXELS = 4_000_000
_EDGE = 24  # shades between neighbouring pixels
_CELL = 16  # pixels
_EDGES_IN_CELL = 0.04
_REACH = np.ones((5, 7), np.uint8)  # cells around an edge that belong to its region
_MOST_REGIONS = 16
_LARGEST_SHARE = 0.3

Region = tuple[int, int, int, int]  # left, top, right, bottom


def busy_regions(pixels: Pixels) -> list[Region]:
    """Return the few small regions that hold all of a picture's edges, or else the whole picture."""
    height, width = pixels.shape[:2]
    busy = _busy_cells(pixels)
    rectangles = _rectangles_in(cv2.dilate(busy, _REACH))
    share = sum(columns * rows for _, _, columns, rows in rectangles) / busy.size
    if not 0 < len(rectangles) <= _MOST_REGIONS or share > _LARGEST_SHARE:
        return [(0, 0, width, height)]
    across, down = width / busy.shape[1], height / busy.shape[0]
    return [
        (round(left * across), round(top * down), round((left + columns) * across), round((top + rows) * down))
        for left, top, columns, rows in rectangles
    ]


def _busy_cells(pixels: Pixels) -> Pixels:
    shades = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if (scale := sqrt(_MOST_PIXELS / shades.size)) < 1:
        shades = cv2.resize(shades, None, fx=scale, fy=scale)
    steps = cv2.morphologyEx(cv2.GaussianBlur(shades, (3, 3), 0), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    cells = max(1, shades.shape[1] // _CELL), max(1, shades.shape[0] // _CELL)
    edges = cv2.resize((steps > _EDGE).astype(np.float32), cells, interpolation=cv2.INTER_AREA)
    return (edges > _EDGES_IN_CELL).astype(np.uint8)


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
