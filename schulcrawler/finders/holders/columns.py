"""Entries that stand side by side, as a board does at the foot of a letter: each is read down its column."""

from itertools import takewhile

from schulcrawler.finders.holders.cues import NAMES, read_line
from schulcrawler.finders.holders.layout import LINE_WINDOW, Layout
from schulcrawler.finders.holders.lexicon import Tag

_REACH = 6  # rows above and below a contact
_LEAD_IN = 2  # lines above the table


def in_own_column(layout: Layout, row: int, start: int) -> tuple[Layout, int, int]:
    """Return the text, row and start by which a contact is read. Below one of several names, that is its column."""
    line = layout.lines[row]
    if "\t" not in line or len(line) > LINE_WINDOW or layout.line(row).tags & Tag.NAME:
        return layout, row, start
    index = line.count("\t", 0, start)

    def has_cell(other: int) -> bool:
        return len(text := layout.lines[other]) <= LINE_WINDOW and text.count("\t") >= max(1, index)

    above = list(takewhile(has_cell, range(row - 1, max(-1, row - 1 - _REACH), -1)))
    named = next((other for other in above if layout.line(other).tags & Tag.NAME), None)
    if named is None or not _has_names_side_by_side(layout, named, index):
        return layout, row, start
    rows = [*above[::-1], *takewhile(has_cell, range(row, min(len(layout.lines), row + _REACH)))]
    titles = [layout.lines[other][:LINE_WINDOW] for other in layout.title_rows(row)[::-1]]
    titles = [text for text in titles if "\t" not in text] or [""]
    lead_in = [text for text in layout.lines[max(1, rows[0] - _LEAD_IN) : rows[0]] if "\t" not in text]
    # The first column labels each row, unless it is an entry itself.
    has_labels = not read_line(layout.lines[named].partition("\t")[0]).tags & NAMES
    split = (layout.lines[other].split("\t") for other in rows)
    cells = [f"{texts[0]} {texts[index]}" if has_labels else texts[index] for texts in split]
    column = Layout("\n".join(titles + lead_in + cells), {at: at for at in range(1, len(titles))})
    column.is_of_club = layout.is_of_club
    label_length = line.index("\t") + 1 if has_labels else 0
    return column, len(titles + lead_in) + len(above), label_length + start - line.rfind("\t", 0, start) - 1


def _has_names_side_by_side(layout: Layout, row: int, index: int) -> bool:
    """Or one name further right, as a letter's footer has the head beside the school's numbers."""
    names = (cue for cue in layout.line(row).cues if cue.tag in NAMES and " " in cue.text)
    columns = {layout.lines[row].count("\t", 0, name.start) for name in names}
    has_number = Tag.NUMBER in layout.line(row).tags
    return (index in columns and len(columns) > 1) or (min(columns, default=0) > index > 0 and has_number)
