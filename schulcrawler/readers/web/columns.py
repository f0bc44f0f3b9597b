"""Gives the cells under a heading such as "Telefon" that heading, which the phone finder cannot see from there."""

import re

from schulcrawler.readers.web.collector import PHONES, Collector, Origin
from schulcrawler.readers.web.shapes import names_phone

_LONGEST_HEADING = 30
_DIGIT = re.compile(r"\d")


def read_phone_columns(found: Collector, rows: list[str], origin: Origin) -> None:
    """Collect the cells under such headings. `rows` are the laid-out rows of a page's tables, and the text between."""
    headings: dict[int, str] | None = None
    for row in rows:
        if "\t" not in row:
            headings = None
        elif headings is None:
            headings = _phone_headings(row.split("\t"))
        elif headings:
            cells = row.split("\t")
            for column, heading in headings.items():
                if column < len(cells) and not any(map(str.isalpha, cells[column])):
                    found.add_text(cells[column], origin, PHONES, heading)


def _phone_headings(cells: list[str]) -> dict[int, str]:
    # A row with figures holds labels and their values, and heads nothing.
    if max(map(len, cells)) > _LONGEST_HEADING or _DIGIT.search("".join(cells)):
        return {}
    return {column: cell for column, cell in enumerate(cells) if names_phone(cell)}
