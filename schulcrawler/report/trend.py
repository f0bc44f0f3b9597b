"""The counts of the latest audits, laid out as a bar chart."""

import sqlite3
from typing import NamedTuple

import msgspec

from schulcrawler.report.summary import Counts

MAX_AUDITS = 12
BASELINE, TALLEST = 150, 124  # pixels


class Point(NamedTuple):
    started_at: str
    status: str
    counts: Counts


class Block(NamedTuple):
    name: str
    y: float
    height: float


class Bar(NamedTuple):
    point: Point
    centre: float  # per cent of the chart's width
    width: float
    top: float
    blocks: list[Block]


def recent_audits(db: sqlite3.Connection) -> list[Point]:
    """The audits that wrote a report, the oldest first."""
    rows = db.execute(
        "SELECT started_at, status, counts FROM audits WHERE counts IS NOT NULL ORDER BY id DESC LIMIT ?", (MAX_AUDITS,)
    ).fetchall()
    # An audit that was resumed and then killed has the counts of its partial report, and no status.
    return [
        Point(at, status or "partial", msgspec.json.decode(counts, type=Counts)) for at, status, counts in rows[::-1]
    ]


def bars(points: list[Point]) -> list[Bar]:
    """What was not rechecked is stacked on top, so that an outage does not look like progress."""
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
