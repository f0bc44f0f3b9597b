"""Tables that are built of boxes, such as `div`s, which only a style sets side by side."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks

# Its heading row tells such a table from cards, which have the same structure.
_NAME_HEADING = re.compile(
    r"<(?:div|span|p|b|strong|li)\b[^<>]{0,300}>\s*"
    r"(Name|Vorname|Nachname|Kind|Schüler|Spieler|Teilnehmer|Klasse|Lehrkraft|Ansprechpartner)[^<]{0,20}<"
)
_HEADING = re.compile(r"[^\d:@]{0,40}")
_MOST_WRAPPERS = 3
_FEWEST_ROWS, _MOST_COLUMNS = 2, 20


def mark_box_tables(tree: LexborHTMLParser, markup: str) -> None:
    """Put the marks of rows and cells into each."""
    done: set[int] = set()
    for word in set(_NAME_HEADING.findall(markup)):
        for heading in tree.css(f':is(div, span, p, b, strong, li):lexbor-contains("{word}")'):
            if (head := _heading_row(heading)) and head.mem_id not in done:
                rows = [head, *_rows_below(head)]
                done.update(row.mem_id for row in rows)
                for row in rows if len(rows) > _FEWEST_ROWS else ():
                    row.insert_before(marks.ROW)
                    row.insert_after(marks.ROW)
                    for cell in _boxes(row):
                        cell.insert_after(marks.CELL)


def _boxes(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _heading_row(node: LexborNode) -> LexborNode | None:
    for _ in range(_MOST_WRAPPERS):
        row = node.parent
        if row is None or row.tag not in ("div", "span", "p", "b", "strong", "li", "ul"):
            break
        if node.next or node.prev:
            cells = list(islice(row.iter(), _MOST_COLUMNS + 1))
            if len(cells) > 1:
                is_bare = row.tag in ("div", "li", "ul") and not (cells[_MOST_COLUMNS:] or row.text(deep=False).strip())
                is_bare &= len(cells) > 2 or node.tag in ("div", "p", "li")  # A contact may be split in two.
                return row if is_bare and all(_HEADING.fullmatch(cell.text(strip=True)) for cell in cells) else None
        node = row
    return None


def _following(node: LexborNode | None) -> Iterator[LexborNode]:
    while node and (node := node.next):
        if node.is_element_node and node.tag != "hr":
            yield node


def _rows_below(head: LexborNode) -> Iterator[LexborNode]:
    """The heading row and the others may each have a wrapper."""
    width = len(_boxes(head))

    def is_row(node: LexborNode) -> bool:
        return node.tag == head.tag and len(_boxes(node)) == width

    first = next(_following(head), None) or next(_following(head.parent), None)
    if first is None:
        return iter(())
    inner = _boxes(first)
    return takewhile(is_row, inner if inner and is_row(inner[0]) else chain([first], _following(first)))
