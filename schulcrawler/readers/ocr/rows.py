"""Puts the pieces of text that were read into rows, and keeps a contact that wraps in its cell or column together."""

from dataclasses import dataclass
from itertools import pairwise

from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from schulcrawler.readers.ocr.text import LINE_END, Character, Line, text_of

# In line heights
_WORD_GAP = 0.5
_SAME_ROW = 0.5
_NEXT_LINE = 1.7


@dataclass(eq=False)
class Piece:
    """The text of one box, and where that lies on the upright page."""

    line: Line
    left: float
    right: float
    middle: float  # from the top
    height: float
    is_ruled_off: bool

    def overlaps(self, other: "Piece") -> bool:
        """Whether the two share a column. The margins of neighbours overlap by less."""
        return min(self.right, other.right) - max(self.left, other.left) > min(self.height, other.height)


def rows_of(pieces: list[Piece]) -> list[Line]:
    """Return the rows from top to bottom, with tabs between the cells."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        last = rows[-1][-1] if rows else None
        if last and piece.middle - last.middle < min(piece.height, last.height) * _SAME_ROW:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    _pull_up_wraps(rows)
    return [_joined(row) for row in rows if row]


def _pull_up_wraps(rows: list[list[Piece]]) -> None:
    """Put the rest of a contact right behind its start, as the text of a PDF has it."""
    widths = [len(row) for row in rows]
    for index in reversed(range(len(rows))):
        # Beside a cell of two lines, one of a single line may stand halfway and make a row of its own.
        near = range(index, min(index + 3, len(rows)))
        for upper in reversed(rows[index].copy()):
            below = ((piece, row) for row in near for piece in rows[row] if _is_under(piece, upper))
            lower, row = max(below, key=lambda found: found[0].left, default=(None, index))
            is_in_step = row == index + 1 and widths[row] == widths[index] > 1
            follows_cell = any(other.right < upper.right for other in rows[index])
            if lower and _wraps(text_of(upper.line), text_of(lower.line), is_in_step, follows_cell):
                upper.line = [*upper.line, LINE_END, *lower.line]
                rows[row].remove(lower)
                if row == index + 2:
                    rows[index].remove(upper)
                    rows[index + 1].append(upper)


def _is_under(lower: Piece, upper: Piece) -> bool:
    return _SAME_ROW < (lower.middle - upper.middle) / upper.height < _NEXT_LINE and lower.overlaps(upper)


def _wraps(upper: str, lower: str, is_in_step: bool, follows_cell: bool) -> bool:
    if is_in_step and " " not in upper + lower and not upper.endswith(("-", "@")):
        return False  # two rows of a table, perhaps with postcodes
    lines = "\t" * follows_cell + upper + "\n" + lower.partition("\n")[0]
    return "\n" not in mend_wraps(lines, []).text


def _joined(row: list[Piece]) -> Line:
    columns: list[list[Piece]] = []
    for piece in sorted(row, key=lambda piece: piece.left):
        if columns and piece.overlaps(columns[-1][0]):
            columns[-1].append(piece)
        else:
            columns.append([piece])
    pieces = [piece for column in columns for piece in sorted(column, key=lambda piece: piece.middle)]
    line = pieces[0].line.copy()
    for before, after in pairwise(pieces):
        is_apart = before.is_ruled_off or after.is_ruled_off or after.left - before.right > after.height * _WORD_GAP
        line += [Character("\t" if is_apart and not after.overlaps(before) else " ", 1, 0), *after.line]
    return line
