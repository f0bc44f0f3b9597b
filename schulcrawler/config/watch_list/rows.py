"""From a text file, a CSV file or a workbook to rows of cells."""

import csv
import re
from collections import defaultdict
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from schulcrawler.languages.wording import Message
from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.documents.table import column_letters
from schulcrawler.readers.formats import DEFAULT_OPTIONS, File, format_of, is_document, lacks_signature
from schulcrawler.system.charset import decode
from schulcrawler.system.errors import UsageError

Row = dict[str, str]  # the filled cells, by the letters of their column

_CELL = re.compile(r"(.+)!([A-Z]{1,3})(\d+)")
_NO_TABLE = "it is no text file, CSV file or sheet; save it as CSV, XLSX, XLS or ODS"


class Sheet(NamedTuple):
    """The filled rows of a table by their number. A text file is a sheet with no name."""

    name: str
    rows: dict[int, Row]
    is_typed: bool = False  # its cells are parted by a comma and a space, as in "Probe, Tilda"


def sheets_of(path: Path) -> list[Sheet]:
    """Return the tables in a file. Raises UsageError if it cannot be read."""
    try:
        file = File(path.read_bytes(), path.name)
    except OSError as error:
        raise UsageError(f"it cannot be read: {error.strerror}") from None
    if is_document(file.body) or lacks_signature(file):
        return _workbook(file)
    if format_of(file).is_web:
        raise UsageError(_NO_TABLE)
    return [_text(decode(file.body))]


def _workbook(file: File) -> list[Sheet]:
    # The user's own file needs no capped worker, whose start would take longer than the search for the names.
    content = read_document(file, DEFAULT_OPTIONS)
    if content.obstacle:
        raise UsageError(f"it cannot be read. {Message(content.obstacle)}")
    sheets: dict[str, dict[int, Row]] = defaultdict(lambda: defaultdict(dict))
    for segment in content.segments:
        if segment.place in ("text", "hidden") and (cell := _CELL.fullmatch(segment.location or "")):
            sheets[cell[1]][int(cell[3])].setdefault(cell[2], segment.text.strip())
    if not sheets:
        raise UsageError(_NO_TABLE)
    return [Sheet(name, dict(rows)) for name, rows in sheets.items()]


def _text(text: str) -> Sheet:
    """Unlike a table on a site, a list may have one column, and a separator on only some of its lines."""
    lines = text.replace("\x00", "").splitlines()
    separator = max("\t;|,", key=lambda sign: sum(sign in line for line in lines) * (1 if sign == "," else 2))
    reader = csv.reader(StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True)
    rows, number = {}, 1
    for cells in reader:
        if any("\n" in cell and separator in cell.partition("\n")[2] for cell in cells) or (
            reader.line_num - number > 3
        ):
            raise UsageError(f"a quotation mark in line {number} is not closed")
        if row := {column_letters(column): cell.strip() for column, cell in enumerate(cells) if cell.strip()}:
            rows[number] = row
        number = reader.line_num + 1
    return Sheet("", rows, is_typed=separator == "," and 2 * text.count(", ") > text.count(",") and '"' not in text)
