"""The counts of the latest audits, laid out as a bar chart."""

from typing import NamedTuple

import msgspec

from schulcrawler.report.summary import Counts
from schulcrawler.store.results import Results

MAX_AUDITS = 12
BASELINE, TALLEST = 150, 124  # pixels


class Point(NamedTuple):
    """One audit in the trend."""

    started_at: str
    status: str
    counts: Counts


class Block(NamedTuple):
    """The part of a bar that stands for one severity."""

    name: str
    y: float
    height: float


class Bar(NamedTuple):
    """One audit as the chart draws it."""

    point: Point
    centre: float  # per cent of the chart's width
    width: float
    top: float
    blocks: list[Block]


def earlier_points(results: Results) -> list[Point]:
    """Return the audits before this one, the oldest first."""
    audits = results.earlier_audits(MAX_AUDITS - 1)
    return [Point(at, status, msgspec.json.decode(counts, type=Counts)) for at, status, counts in audits]


def bars(points: list[Point]) -> list[Bar]:
    """Lay out the bars. What was not rechecked is stacked on top, so that an outage does not look like progress."""
    scale = TALLEST / max(1, *(point.counts.open + point.counts.not_rechecked for point in points))
    slot = 100 / max(len(points), 6)
    laid_out = []
    for index, point in enumerate(points):
        top, blocks = float(BASELINE), []
        for name in ("high", "medium", "low", "not_rechecked"):
            if count := getattr(point.counts, name):
                top -= count * scale
                blocks.append(Block(name, round(top, 1), round(count * scale, 1)))
        laid_out.append(Bar(point, round(slot * (index + 0.5), 2), round(slot * 0.5, 2), round(top, 1), blocks))
    return laid_out
