"""Puts the lines of a picture upright, and into rows."""

from statistics import median

from schulcrawler.readers.ocr.detection import Box
from schulcrawler.readers.ocr.models import Pixels
from schulcrawler.readers.ocr.recognition import Character, Line, Recogniser

_SAME_DIRECTION = 30  # degrees
_VOTERS = 15
_PROBES = 3
_CLEARLY_LEGIBLE = 0.95
_WORD_GAP = 0.5  # line heights between two boxes


def read_rows(pixels: Pixels, boxes: list[Box], recogniser: Recogniser) -> list[Line]:
    """The rows from top to bottom, with tabs between their cells. Text that runs another way follows."""
    rows: list[Line] = []
    while boxes:
        angle = _main_angle(boxes)
        along = [_aligned(box, angle) for box in boxes if _runs_along(box, angle)]
        boxes = [box for box in boxes if not _runs_along(box, angle)]
        if _is_upside_down(pixels, along, recogniser):
            along, angle = [box.turned(2) for box in along], angle + 180
        rows += [_read_row(pixels, row, angle, recogniser) for row in _rows_of(along, angle)]
    return rows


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


def _rows_of(boxes: list[Box], angle: float) -> list[list[Box]]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.position(angle)[1]):
        last = rows[-1][-1] if rows else None
        if last and box.position(angle)[1] - last.position(angle)[1] < min(box.height, last.height) / 2:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.position(angle)[0]) for row in rows]


def _read_row(pixels: Pixels, boxes: list[Box], angle: float, recogniser: Recogniser) -> Line:
    row: Line = []
    end = 0.0
    for box in boxes:
        if line := recogniser.read(pixels, box):
            start = box.position(angle)[0] - box.length / 2
            if row:
                row.append(Character("\t" if start - end > box.height * _WORD_GAP else " ", 1, 0))
            row += line
            end = start + box.length
    return row
