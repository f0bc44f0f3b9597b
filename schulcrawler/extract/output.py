"""Writes results as text, JSON or CSV, piece by piece."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Literal
from unicodedata import combining, normalize

import msgspec

from schulcrawler.extract.options import Result
from schulcrawler.system.printable import defused, printable

OutputFormat = Literal["text", "json", "csv"]
Row = dict[str, str | int | None]

_COLUMNS = (
    *("kind", "value", "raw", "confidence", "file", "line", "column", "location", "place", "confidence_reason"),
    *("disguise", "phone_type", "registrable", "ocr"),
)
# Scripts need these as they are, and a spreadsheet runs nothing for them: an E.164 number, and standard input's name.
_HARMLESS = re.compile(r"\+\d+|-")


def render(results: Iterable[Result], output_format: OutputFormat, *, sort: bool, count: bool) -> Iterator[str]:
    """Yield the output. Text and counts have one entry a value; otherwise JSON and CSV have one a result."""
    if output_format == "text" and not count:
        results = _distinct(results)
    rows: Iterable[Row] = _counted(results) if count else map(_row, results)
    if sort:
        rows = sorted(rows, key=lambda row: in_alphabet(str(row["value"])))
    if output_format == "csv":
        return _csv(rows, [*_COLUMNS, *(["count"] if count else [])])
    return _json(rows) if output_format == "json" else _text(rows)


def in_alphabet(value: str) -> tuple[str, str]:
    """Return the key that sorts "ärger" with the a, and capitals with small letters."""
    return "".join(char for char in normalize("NFKD", value.casefold()) if not combining(char)), value


def _row(result: Result) -> Row:
    fields = {name: getattr(result, name) for name in _COLUMNS}
    return {name: printable(value) if isinstance(value, str) else value for name, value in fields.items()}


def _distinct(results: Iterable[Result]) -> Iterator[Result]:
    seen = set()
    for result in results:
        if result.value not in seen:
            seen.add(result.value)
            yield result


def _counted(results: Iterable[Result]) -> Iterator[Row]:
    firsts: dict[str, Result] = {}
    counts: Counter[str] = Counter()
    for result in results:
        counts[result.value] += 1
        first = firsts.setdefault(result.value, result)
        if (first.confidence, result.confidence) == ("low", "high"):
            firsts[result.value] = result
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
        yield _csv_line(map(_cell, row.values()))


def _cell(value: str | int | None) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    return defused(value, ";") if isinstance(value, str) and not _HARMLESS.fullmatch(value) else value


def _csv_line(cells: Iterable[object]) -> str:
    line = StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()
