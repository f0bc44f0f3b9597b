"""Finds the patches of a page's paths that may be outlined letters or a QR code."""

import ctypes
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from pypdfium2 import raw

from schulcrawler.model import Area
from schulcrawler.readers.documents.pdf import getters
from schulcrawler.readers.documents.pdf.drawing import Drawn, around

SCAN_SCALE = 250 / 72
_CODE_PIXELS = 500
SEGMENTS_A_LETTER = 10
_LINE_HEIGHTS = (4, 30)  # points
_FEWEST_SEGMENTS, _MOST_SEGMENTS = 200, 40_000
SIMPLE_SHAPE, _CURVES_OF_A_RING = 10, 24  # segments
_LONGEST_RUN = 100  # of modules; a longer simple shape is a line, a frame or a background
_WIDEST_GAP = 40
_SMALLEST_CODE = 20
_SQUARE = 0.8
_QUIET_ZONE = 0.1  # of a side


class _Path(NamedTuple):
    """A path object, and where the page shows it."""

    drawn: Drawn
    area: Area
    segments: int


def drawings_to_read(drawn: list[Drawn]) -> Iterator[tuple[str, Area, float]]:
    """The digest, area and scale of each QR code, and of each stretch of outlined letters."""
    paths = [path for path in map(_placed_path, drawn) if path]
    for patch, (left, bottom, right, top) in _patches(paths):
        short, long = sorted((right - left, top - bottom))
        is_square = short > max(long * _SQUARE, _SMALLEST_CODE)
        if is_square and _FEWEST_SEGMENTS <= sum(path.segments for path in patch) <= _MOST_SEGMENTS:
            margin = long * _QUIET_ZONE
            area = left - margin, bottom - margin, right + margin, top + margin
            yield _digest_of_paths(patch), area, _CODE_PIXELS / (area[2] - area[0])
    low, high = _LINE_HEIGHTS
    letters = [one for one in paths if one.segments >= SEGMENTS_A_LETTER and low < one.area[3] - one.area[1] < high]
    if sum(letter.segments for letter in letters) >= _FEWEST_SEGMENTS and any(map(_is_curved, letters)):
        left, bottom, right, top = around(letter.area for letter in letters)
        yield f"{_digest_of_paths(letters)} letters", (left - low, bottom - low, right + low, top + low), SCAN_SCALE


def _is_curved(path: _Path) -> bool:
    """With more curves than a rounded corner or a circle takes."""
    segments = (raw.FPDFPath_GetPathSegment(path.drawn.handle, index) for index in range(path.segments))
    return [*map(raw.FPDFPathSegment_GetType, segments)].count(raw.FPDF_SEGMENT_BEZIERTO) > _CURVES_OF_A_RING


def _placed_path(drawn: Drawn) -> _Path | None:
    area, segments = drawn.area, getters.segment_count(drawn.address)
    is_layout = segments <= SIMPLE_SHAPE and max(area[2] - area[0], area[3] - area[1]) > _LONGEST_RUN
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


def _digest_of_paths(patch: list[_Path]) -> str:
    """The same for a logo on every page."""
    digest, x, y = sha256(), ctypes.c_float(), ctypes.c_float()
    for drawn, area, segments in patch:
        digest.update(repr(area).encode())
        handle = drawn.handle
        for index in range(segments):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(handle, index), x, y)
            digest.update(bytes(x) + bytes(y))
    return digest.hexdigest()
