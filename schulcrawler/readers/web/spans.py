"""Cells that span several columns or rows, after which the others would stand under the wrong heading."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks

_FEWEST_ROWS, _MOST_COLUMNS = 3, 50


def mark_spans(tree: LexborHTMLParser, markup: str) -> None:
    """Put an empty cell into each place that another covers. A table around others only lays out the page."""
    if "span=" not in markup and "SPAN=" not in markup:
        return
    for table in tree.css("table:not(:has(table)):has([colspan], [rowspan])"):
        rows = table.css("tr")
        covered: dict[int, int] = {}  # the last row that each column is taken up to
        for number, row in enumerate(rows if len(rows) >= _FEWEST_ROWS else ()):
            column = 0
            for cell in [cell for cell in row.iter() if cell.tag in ("td", "th")][:_MOST_COLUMNS]:
                while covered.get(column, -1) >= number:
                    cell.insert_before(marks.CELL)
                    column += 1
                width = min(_span(cell, "colspan"), max(1, _MOST_COLUMNS - column))
                covered |= dict.fromkeys(range(column, column + width), number + _span(cell, "rowspan") - 1)
                if width > 1:
                    cell.insert_after(marks.CELL * (width - 1))
                column += width


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()[:4]
    return max(1, int(written)) if written.isdecimal() else 1
