"""Keeps the columns of a table of people whose cells are merged or have several lines, as an address has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise, zip_longest

from schulcrawler.finders.characters import unaccented

CELL_BREAK = "\x1e"  # a line break inside a cell, in a text whose rows are lines
COVERED = "\x16"  # the whole of a cell that another one spans
MOST_COLUMNS = 63  # that Word allows
HEADING_ROW = re.compile(r"(?:[^\d@\t]{0,50}\t){2,}[^\d@\t]{1,50}")
# In other tables a cell may hold whole entries, or a part of the page. No menu has these words.
ONE_PERSON_A_ROW = re.compile(r"[Nn]ame\b|NAME\b|\b(?:Kind|Kindes|Klasse|Lehrkraft|Spieler|Teilnehmer|Geb)\b|Geburts")
_COVERED_CELL = re.compile(f"\t{COVERED}|{COVERED}\t?")
_HYPHENATED = re.compile(r"(?<=[^\W\d])-\s*\n\s*(?=[a-zäöüß])(?!und |oder )|(?<=\w-)\n(?=[A-ZÄÖÜ\d])")
_BROKEN_CONTACT = re.compile(r"[@.-]\n[a-z]\S*(?:[.@]| ?[(\[]at)|\n@")
# What a line break follows in the midst of a name, a number or a field
_GOES_ON = re.compile(r"[,:;./-]\Z|\A(?:\(?\d{3,5}\)?|[A-ZÄÖÜ][^\W\d]+)\Z")
_TWO_WORDS_A_CELL = re.compile(r"\t*(?:[A-ZÄÖÜ][\w-]+\n\w[\w-]+(?:\t+|\Z)){2,}")
_STACKED_COLUMN = re.compile(r"(?:[^\d@:\t\n]{2,40}\n){4,}[^\d@:\t\n]{2,40}\t|(?:\d{1,3}\.?\n){4,}\d{1,3}\.?\t")
_FIGURE = re.compile(r"\d{4}")
_FAX = re.compile(r"([Ff]ax[^,]{0,30}\d),")  # After a comma, the next number would be a fax too.
_LONGEST_CELL, _LONGEST_ASIDE = 200, 100  # characters
_SAME_EDGE = 60  # twentieths of a point
_MOST_BREAKS = 5  # in a cell


def names_people(row: str) -> bool:
    """Whether a row is the heading of a table with one person a row."""
    return bool("\t" in row and HEADING_ROW.fullmatch(row) and ONE_PERSON_A_ROW.search(row))


def with_rows_joined(rows: Iterable[str]) -> Iterator[str]:
    """Put each row of such a table on one line. `rows` have tabs between cells, and may be other text too."""
    table: list[str] = []
    for row in chain.from_iterable(map(_unstacked, rows)):
        plain = _uncovered(row)
        is_heading = names_people(plain) or (plain.count("\t") == 1 and COVERED in row and names_people(row))
        is_heading = is_heading and not (len(table) == 1 and COVERED in table[0])  # It divides the one above.
        if table and (is_heading or ("\t" not in plain and len(plain) > _LONGEST_ASIDE)):
            yield from _joined(table)
            table = []
        if table or is_heading:
            table.append(row)
        elif _is_row_of_seats(plain):
            yield plain.replace("\n", " ")
        else:
            is_wrapped = "-\n" in row and HEADING_ROW.fullmatch(plain) and not _BROKEN_CONTACT.search(row)
            yield _HYPHENATED.sub("", plain) if is_wrapped else plain
    yield from _joined(table) if table else ()


def with_cells_resolved(text: str) -> str:
    """Return a text that may have `CELL_BREAK` and `COVERED` as `with_rows_joined` lays it out."""
    if CELL_BREAK not in text and COVERED not in text:
        return text
    return "\n".join(with_rows_joined(row.replace(CELL_BREAK, "\n") for row in text.split("\n")))


def with_spans(text: str, edges: dict[int, Sequence[int]]) -> str:
    """Mark the places that wide cells cover. `edges` has the right edges of each row's cells, by its line."""
    lines = text.split("\n")
    for _, table in groupby(enumerate(edges), lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in table]
        finest = max((edges[row] for row in rows), key=len)[:MOST_COLUMNS]
        for row in (row for row in rows if len(edges[row]) < len(finest)):
            cells = lines[row].split("\t")
            for at, (left, right) in enumerate(pairwise([0, *edges[row][: len(cells) - 1]])):
                cells[at] += f"\t{COVERED}" * sum(left + _SAME_EDGE < edge < right - _SAME_EDGE for edge in finest)
            lines[row] = "\t".join(cells)
    return "\n".join(lines)


def heading_on_one_line(cell: str) -> str:
    """Return a column's heading as it would stand in a wider column."""
    return " ".join(_HYPHENATED.sub("", cell).split()) if "\n" in cell else cell


def covered_by(span: str | None) -> int:
    """Return how many further columns or rows a cell takes, by its attribute."""
    written = (span or "").strip()[:4]
    return max(1, int(written)) - 1 if written.isdecimal() else 0


def _unstacked(row: str) -> list[str]:
    """Return the rows of a table that was typed as one, with a whole column in each cell."""
    if not 0 < row.count("\t") < MOST_COLUMNS or not _STACKED_COLUMN.match(row):
        return [row]
    first, *others = (cell.split("\n") for cell in row.split("\t"))
    if all(sum(" " in line for line in lines) * 2 > len(lines) for lines in (first, *others)):
        return [row]  # Two lists of names stand side by side.
    has_entry = any(len({bool(_FIGURE.search(line)) for line in lines}) > 1 for lines in others)  # as an address is
    if has_entry or not any(len(lines) == len(first) and max(map(len, lines)) <= _LONGEST_ASIDE for lines in others):
        return [row]
    return ["\t".join(cells).rstrip("\t") for cells in zip_longest(first, *others, fillvalue="")]


def _is_row_of_seats(row: str) -> bool:
    """Whether its cells have a given name above a surname, as in a seating plan."""
    if not _TWO_WORDS_A_CELL.fullmatch(row):
        return False
    from schulcrawler.finders.holders.lexicon import is_given_name  # loads the name lists

    upper = row.split()[::2]
    return 2 * sum(is_given_name(unaccented(word)) for word in upper) >= len(upper)


def _uncovered(row: str) -> str:
    return _COVERED_CELL.sub("", row).rstrip("\t") if COVERED in row else row


def _joined(table: list[str]) -> Iterator[str]:
    """The first row is the heading. In rows with as many cells as that, a span only evens out their widths."""
    plain = list(map(_uncovered, table))
    tabs = [row.count("\t") for row in plain]
    are_even = COVERED not in table[0] or max(tabs) == tabs[0]
    for number, row in enumerate(table):
        is_whole = are_even and tabs[number] == tabs[0]
        is_field = tabs[number] <= 1 and plain[number].partition("\t")[0].endswith(":")
        cells = (plain[number] if is_whole or is_field else row.replace(COVERED, "").rstrip("\t")).split("\t")
        if number == 0:
            yield "\t".join(map(heading_on_one_line, cells))
        elif "\n" in row and tabs[number] and all(map(_is_one_field, cells)) and not _BROKEN_CONTACT.search(row):
            yield "\t".join(map(_on_one_line, cells))
        else:
            yield "\t".join(cells) if tabs[number] else plain[number]


def _is_one_field(cell: str) -> bool:
    return len(cell) <= _LONGEST_CELL and cell.count("\n") <= _MOST_BREAKS


def _on_one_line(cell: str) -> str:
    lines = list(filter(None, map(str.strip, _HYPHENATED.sub("", cell).split("\n"))))
    text = "".join([*(line + (" " if _GOES_ON.search(line) else ", ") for line in lines[:-1]), *lines[-1:]])
    return _FAX.sub(r"\1;", text) if len(lines) > 1 else text
