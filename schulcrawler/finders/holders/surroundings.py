"""Finds the block around a match, also where a reader has cut a file into cells, pages or properties."""

import re
from functools import cached_property, lru_cache

from schulcrawler.finders.cells import row_of_cell
from schulcrawler.finders.holders.blocks import Block, block_at
from schulcrawler.finders.holders.layout import Layout
from schulcrawler.model import Content, Hit, Match, Segment

_SHORT_TEXT = 500
_LIST_NAME = re.compile("list|kette|verzeichnis|adressen|kontakte|nummern", re.IGNORECASE)


class Surroundings:
    """The running text of one file, in which the cells of a row share a line."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._offsets: dict[tuple[str, str | None], int] = {}
        self._apart: tuple[Segment, Layout] | None = None

    @cached_property
    def layout(self) -> Layout:
        pieces: list[str] = []
        length, last_row = 0, None
        for segment in filter(self._is_running_text, self._content.segments):
            row = row_of_cell(segment.location) if segment.location else None
            if pieces:
                pieces.append("\t" if row and row == last_row else "\n")
                length += 1
            self._offsets.setdefault((segment.text, segment.location), length)
            if row or segment.label:
                self._offsets.setdefault(("", segment.location), length)
            pieces.append(segment.text)
            length, last_row = length + len(segment.text), row
        outline = self._content.outline
        return Layout("".join(pieces), outline.headings if outline else None, _as_title(self._content.file_name))

    def place(self, segment: Segment, match: Match) -> tuple[int, int] | None:
        """Return the line and the column of a match that stands in the running text."""
        layout = self.layout
        offset = self._offsets.get((segment.text, segment.location)) if segment.place in ("text", "hidden") else None
        return None if offset is None else layout.place(offset + match.start)

    def block(self, segment: Segment, match: Match) -> Block:
        if place := self.place(segment, match):
            row, column = place
            return Block(self.layout, row, column, column + match.end - match.start, segment.label)
        if segment.place in ("text", "hidden"):
            # A reader may hand over a cell once more, in another reading.
            if (offset := self._offsets.get(("", segment.location))) is not None:
                return block_at(self.layout, offset, offset + len(segment.raw or match.raw), segment.label)
        elif (outline := self._content.outline) and (link := outline.links.get(_line_of(segment.text, match))):
            row, column = link
            return Block(self.layout, row, column, column, segment.label)
        if len(segment.text) <= _SHORT_TEXT:
            return _block_in_short_text(segment.text, match.start, match.end, segment.label)
        if not self._apart or self._apart[0] is not segment:
            self._apart = segment, Layout(segment.text)
        return block_at(self._apart[1], match.start, match.end, segment.label)

    def _is_running_text(self, segment: Segment) -> bool:
        is_in_flow = segment.place == "text" or (segment.place == "hidden" and self._content.source == "document")
        return is_in_flow and segment.kinds is None


def _as_title(file_name: str) -> str:
    """Only the name of a list says whose its contacts are. That of a letter says who is to read it."""
    return " ".join(re.findall(r"[^\W\d_]+", file_name)[:-1]).title() if _LIST_NAME.search(file_name) else ""


def _line_of(text: str, match: Match) -> str:
    end = text.find("\n", match.end)
    return text[text.rfind("\n", 0, match.start) + 1 : end if end >= 0 else None]


@lru_cache(maxsize=64)
def _block_in_short_text(text: str, start: int, end: int, label: str) -> Block:
    """The links and attributes of a footer recur on every page."""
    return block_at(Layout(text), start, end, label)


def block_of_context(hit: Hit) -> Block:
    """Return what is left of the block in a stored hit, which is its line."""
    start = max(0, hit.context.find(hit.raw))
    return block_at(Layout(hit.context), start, start + len(hit.raw))
