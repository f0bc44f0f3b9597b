"""Cells that span several columns or rows, after which the others would stand under the wrong heading."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.rows import COVERED, MOST_COLUMNS, covered_by
from schulcrawler.readers.web import marks


def mark_spans(tree: LexborHTMLParser, markup: str) -> None:
    """Mark each place that another cell covers. A table around others only lays out the page."""
    if "span=" in markup or "SPAN=" in markup:
        for table in tree.css("table:not(:has(table)):has([colspan], [rowspan])"):
            for group in table.css("thead, tbody, tfoot"):  # No span reaches beyond one.
                _mark_rows(group.css("tr"))


def _mark_rows(rows: list[LexborNode]) -> None:
    last_rows = [-1] * MOST_COLUMNS  # up to which each column is taken
    for number, row in enumerate(rows):
        column = 0
        for cell in [cell for cell in row.iter() if cell.tag in ("td", "th")]:
            start = next((at for at in range(column, MOST_COLUMNS) if last_rows[at] < number), None)
            if start is None:
                break
            end = min(start + 1 + covered_by(cell.attributes.get("colspan")), MOST_COLUMNS)
            last_rows[start:end] = [number + covered_by(cell.attributes.get("rowspan"))] * (end - start)
            if start > column:
                cell.insert_before((COVERED + marks.CELL) * (start - column))
            if end > start + 1:
                cell.insert_after((COVERED + marks.CELL) * (end - start - 1))
            column = end
