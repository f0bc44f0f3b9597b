"""Reads the lines of a picture in the direction in which they run."""

from collections.abc import Iterator
from statistics import median

from schulcrawler.readers.ocr.detection import Box
from schulcrawler.readers.ocr.pixels import Pixels
from schulcrawler.readers.ocr.recognition import Recogniser
from schulcrawler.readers.ocr.rows import Piece, rows_of
from schulcrawler.readers.ocr.rules import cells_of
from schulcrawler.readers.ocr.text import Line

_SAME_DIRECTION = 30  # degrees
_VOTERS = 15
_PROBES = 3
_CLEARLY_LEGIBLE = 0.95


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
    probes = sorted(boxes, key=lambda box: box.length / box.height)[-_PROBES:]
    as_it_is = sum(recogniser.legibility(pixels, box) for box in probes)
    if as_it_is > _CLEARLY_LEGIBLE * len(probes):
        return False
    return sum(recogniser.legibility(pixels, box.turned(2)) for box in probes) > as_it_is
