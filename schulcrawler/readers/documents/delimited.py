"""CSV with any separator. Loads no heavy library, since `extract` streams it without the worker."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import NamedTuple

from schulcrawler.model import Segment
from schulcrawler.readers.documents.table import Table, is_heading

_SEPARATORS = "\t;,|"
_SAMPLE_LENGTH = 32 * 1024
_TITLE_ROWS = 5
_SHARE_OF_EVEN_ROWS = 0.7
_CONTACT_CELL = re.compile(r"[^\s/:@]+@[^\s/]+|[+0][\d /()-]{7,}")
_EXCEL_HINT = re.compile(r'"?sep=([^\w\s"]|\t)"?\n', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # After an unclosed quote, the rest of the file is one cell, and still to be read.


class Cell(NamedTuple):
    """A filled cell, with its position in the file."""

    segment: Segment
    record: str  # the row as it stands in the file
    line: int  # on which the record begins, from 1
    offset: int  # of the cell in the record


def separator_of(text: str, is_table: bool) -> str | None:
    """The separator of the table that this text begins, or None for other text.

    Unless the name says that it is a table, it takes even and typical rows: prose and URLs hold commas too.
    """
    sample = text[:_SAMPLE_LENGTH]
    if len(sample) == _SAMPLE_LENGTH and "\n" not in sample:
        return None
    if hint := _EXCEL_HINT.match(sample):
        return hint[1]
    tables = {separator: _filled_rows(sample, separator) for separator in _SEPARATORS}
    separator = max(tables, key=lambda candidate: _commonest_shape(tables[candidate]))
    rows = tables[separator]
    even_rows, width = _commonest_shape(rows)
    if is_table:
        return separator if even_rows > 1 or len(rows) <= 2 or (rows and len(rows[0]) > 1) else "\t"
    has_typical_row = any(len(row) == width and _is_typical(row) for row in rows[:_TITLE_ROWS])
    return separator if has_typical_row and even_rows >= max(2, len(rows) * _SHARE_OF_EVEN_ROWS) else None


def cells_of(pieces: Iterable[str], separator: str) -> Iterator[Cell]:
    """The filled cells of a text that comes in pieces of any length, with "\\n" for line ends."""
    record_lines: list[str] = []

    def remembered_lines() -> Iterator[str]:
        for line in lines_of(pieces):
            record_lines.append(line)
            yield line

    table = Table()
    line = 1
    for row, values in enumerate(csv.reader(remembered_lines(), delimiter=separator, skipinitialspace=True)):
        record = "".join(record_lines)
        offsets = _offsets(values, record)
        for column, segment in table.segments(row, dict(enumerate(values))):
            yield Cell(segment, record, line, offsets[column])
        line += len(record_lines)
        record_lines.clear()


def _offsets(values: list[str], record: str) -> list[int]:
    offsets = []
    end = 0
    for value in values:
        start = max(record.find(value.partition('"')[0], end), end)  # A quote may be doubled in the file.
        offsets.append(start)
        end = start + len(value)
    return offsets


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    unfinished: list[str] = []
    for piece in pieces:
        for line in StringIO(piece):
            unfinished.append(line)
            if line.endswith("\n"):
                yield "".join(unfinished)
                unfinished.clear()
    if unfinished:
        yield "".join(unfinished)


def _filled_rows(sample: str, separator: str) -> list[list[str]]:
    return [row for row in csv.reader(StringIO(sample), delimiter=separator) if any(row)]


def _commonest_shape(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _is_typical(row: list[str]) -> bool:
    """Headings, or a contact in a cell of its own. After a comma in prose comes a space."""
    if any(cell.startswith(" ") for cell in row):
        return False
    return all(map(is_heading, row)) or any(map(_CONTACT_CELL.fullmatch, row))
