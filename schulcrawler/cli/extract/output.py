"""Writes occurrences as text, JSON or CSV, piece by piece."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Literal

import msgspec

from schulcrawler.cli.extract.query import Occurrence
from schulcrawler.system.printable import printable

Format = Literal["text", "json", "csv"]
Row = dict[str, str | int | None]

# A bare E.164 number is left for scripts: a spreadsheet makes a figure of it, and runs nothing.
_FORMULA = re.compile(r"(?!\+\d+$)[\s\u200b-\u200d\u2060\ufeff\"]*[=+\-@＝＋－＠]")
# A spreadsheet set to split at semicolons would start a cell there.
_FORMULA_AFTER_SEMICOLON = re.compile(r";(?=[\s\"]*[=+\-@＝＋－＠])")


def render(occurrences: Iterable[Occurrence], output_format: Format, *, sort: bool, count: bool) -> Iterator[str]:
    """Text and counts have one entry a distinct value; otherwise JSON and CSV have one an occurrence."""
    rows: Iterable[Row]
    if count:
        rows = _counted(occurrences)
    else:
        rows = map(_row, _distinct(occurrences) if output_format == "text" else occurrences)
    if sort:
        rows = sorted(rows, key=lambda row: str(row["value"]))
    if output_format == "csv":
        return _csv(rows, [*Occurrence.__struct_fields__, *(["count"] if count else [])])
    return _json(rows) if output_format == "json" else _text(rows)


def _row(occurrence: Occurrence) -> Row:
    fields = msgspec.structs.asdict(occurrence)
    return {name: printable(value) if isinstance(value, str) else value for name, value in fields.items()}


def _distinct(occurrences: Iterable[Occurrence]) -> Iterator[Occurrence]:
    seen = set()
    for occurrence in occurrences:
        if occurrence.value not in seen:
            seen.add(occurrence.value)
            yield occurrence


def _counted(occurrences: Iterable[Occurrence]) -> Iterator[Row]:
    firsts: dict[str, Occurrence] = {}
    counts: Counter[str] = Counter()
    for occurrence in occurrences:
        counts[occurrence.value] += 1
        first = firsts.setdefault(occurrence.value, occurrence)
        if (first.confidence, occurrence.confidence) == ("low", "high"):
            firsts[occurrence.value] = occurrence
    return (_row(first) | {"count": counts[value]} for value, first in firsts.items())


def _text(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        yield f"{row['count']}\t{row['value']}\n" if "count" in row else f"{row['value']}\n"


def _json(rows: Iterable[Row]) -> Iterator[str]:
    is_first = True
    for row in rows:
        yield ("[\n" if is_first else ",\n") + msgspec.json.encode(row).decode()
        is_first = False
    yield "[]\n" if is_first else "\n]\n"


def _csv(rows: Iterable[Row], columns: list[str]) -> Iterator[str]:
    yield _csv_line(columns)
    for row in rows:
        yield _csv_line(_defused(cell) if isinstance(cell, str) else cell for cell in row.values())


def _csv_line(cells: Iterable[object]) -> str:
    line = StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _defused(cell: str) -> str:
    cell = _FORMULA_AFTER_SEMICOLON.sub(";'", cell)
    return f"'{cell}" if _FORMULA.match(cell) and cell != "-" else cell
