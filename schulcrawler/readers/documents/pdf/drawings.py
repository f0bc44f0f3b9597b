"""Finds what may be a QR code among the paths of a PDF's page: a square patch with a great many corners."""

import ctypes
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.model import Area

_FEWEST_SEGMENTS, _MOST_SEGMENTS = 200, 40_000
_SIMPLE_SHAPE = 10  # segments
# In points
_LONGEST_RUN = 100  # of modules; a longer simple shape is a line, a frame or a background
_WIDEST_GAP = 40
_SMALLEST_CODE = 20
_SQUARE = 0.8
_QUIET_ZONE = 0.1  # of a side


class _Path(NamedTuple):
    """A path object, and where the page shows it."""

    drawn: pdfium.PdfObject
    area: Area
    segments: int


def drawn_codes(paths: Iterable[pdfium.PdfObject]) -> Iterator[tuple[str, Area]]:
    """The digest and the area of each."""
    for patch, (left, bottom, right, top) in _patches(filter(None, map(_placed, paths))):
        short, long = sorted((right - left, top - bottom))
        is_square = short > max(long * _SQUARE, _SMALLEST_CODE)
        if is_square and _FEWEST_SEGMENTS <= sum(path.segments for path in patch) <= _MOST_SEGMENTS:
            margin = long * _QUIET_ZONE
            yield _digest_of(patch), (left - margin, bottom - margin, right + margin, top + margin)


def around(areas: Iterable[Area]) -> Area:
    lefts, bottoms, rights, tops = zip(*areas, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _placed(drawn: pdfium.PdfObject) -> _Path | None:
    area, container = drawn.get_bounds(), drawn.container
    while container is not None:
        area, container = container.get_matrix().on_rect(*area), container.container
    segments = raw.FPDFPath_CountSegments(drawn)
    is_layout = segments <= _SIMPLE_SHAPE and max(area[2] - area[0], area[3] - area[1]) > _LONGEST_RUN
    return None if is_layout else _Path(drawn, area, segments)


def _patches(paths: Iterable[_Path]) -> Iterator[tuple[list[_Path], Area]]:
    """Paths that are drawn one after the other, and close together. One path may be a whole code, too."""
    patch: list[_Path] = []
    area = (0.0, 0.0, 0.0, 0.0)
    for path in paths:
        if path.segments >= _FEWEST_SEGMENTS:
            yield [path], path.area
            continue
        gap = max(max(area[axis], path.area[axis]) - min(area[axis + 2], path.area[axis + 2]) for axis in (0, 1))
        if patch and gap > _WIDEST_GAP:
            yield patch, area
            patch = []
        area = around((area, path.area)) if patch else path.area
        patch.append(path)
    yield patch, area


def _digest_of(patch: list[_Path]) -> str:
    """The same for a logo on every page."""
    digest, x, y = sha256(), ctypes.c_float(), ctypes.c_float()
    for drawn, area, segments in patch:
        digest.update(repr(area).encode())
        for index in range(segments):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(drawn, index), x, y)
            digest.update(bytes(x) + bytes(y))
    return digest.hexdigest()
