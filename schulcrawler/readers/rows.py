"""Keeps the columns of a table whose cells have several lines, such as an address or "Geburts-/datum"."""

import re
from collections.abc import Iterable, Iterator

CELL_BREAK = "\x1e"  # a line break inside a cell, in a text whose rows are lines
HEADING_ROW = re.compile(r"(?:[^\d@\t]{0,50}\t){2,}[^\d@\t]{1,50}")
_HYPHENATED = re.compile(r"(?<=[^\W\d])-\s*\n\s*(?=[a-zäöüß])(?!und |oder )")
_COMPOUND = re.compile(r"(?<=\w)-\n(?=[A-ZÄÖÜ\d])")
_BROKEN_CONTACT = re.compile(r"[@.-]\n[a-z][^\s]*[.@]|\n@")
# What a line break follows in the midst of a name, a number or a field
_GOES_ON = re.compile(r"[,:;./-]\Z|\A(?:\(?\d{3,5}\)?|[A-ZÄÖÜ][^\W\d]+)\Z")
_LONGEST_CELL, _LONGEST_ASIDE = 200, 100  # characters


def with_rows_joined(rows: Iterable[str]) -> Iterator[str]:
    """Put each row below a heading row on one line. `rows` have tabs between cells; other text stands between them.

    A table with no such row may only lay out the page, and its cells stay as they are.
    """
    width = 0
    for row in rows:
        tabs = row.rstrip("\t").count("\t")
        if tabs >= width and HEADING_ROW.fullmatch(row.rstrip("\t")):
            width = tabs
            yield "\t".join(map(heading_on_one_line, row.split("\t"))) if "\n" in row else row
        elif 0 < tabs <= width and "\n" in row and not _BROKEN_CONTACT.search(row):
            cells = row.split("\t")
            yield "\t".join(map(_on_one_line, cells)) if max(map(len, cells)) <= _LONGEST_CELL else row
        else:
            width = 0 if not tabs and len(row) > _LONGEST_ASIDE else width
            yield row


def with_cell_breaks_resolved(text: str) -> str:
    """Return a text that has `CELL_BREAK`s as `with_rows_joined` lays it out."""
    if CELL_BREAK not in text:
        return text
    return "\n".join(with_rows_joined(row.replace(CELL_BREAK, "\n") for row in text.split("\n")))


def heading_on_one_line(cell: str) -> str:
    """Return a column's heading as it would stand in a wider column."""
    return " ".join(_COMPOUND.sub("-", _HYPHENATED.sub("", cell)).split()) if "\n" in cell else cell


def _on_one_line(cell: str) -> str:
    lines = list(filter(None, map(str.strip, _COMPOUND.sub("-", _HYPHENATED.sub("", cell)).split("\n"))))
    return "".join([*(line + (" " if _GOES_ON.search(line) else ", ") for line in lines[:-1]), *lines[-1:]])
