"""Searches text and CSV of any size in flat memory, keeping count of lines and columns."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain

from schulcrawler.extract.options import ExtractOptions, Result
from schulcrawler.model import Segment
from schulcrawler.readers.documents.delimited import cells_of
from schulcrawler.system.charset import decode, encoding_of

# How much text the finders see on either side of the stretch whose matches are taken: more than any contact's length.
MARGIN = 16 * 1024

_FIRST_LEAD_BYTE = 0xC0
_LONGEST_CHARACTER = 4
_COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}[mK]")
_UNFINISHED_CODE = re.compile(r"\x1b(?:\[[\d;:]{0,40})?\Z")


class Cursor:
    """A line and a column, both from 1, that moves forward through text."""

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.column = 1
        self.offset = 0

    def advance(self, text: str, offset: int) -> None:
        if breaks := text.count("\n", self.offset, offset):
            self.line += breaks
            self.column = offset - text.rfind("\n", self.offset, offset)
        else:
            self.column += offset - self.offset
        self.offset = offset

    def mark(self, result: Result, text: str, offset: int) -> Result:
        self.advance(text, offset)
        result.line, result.column = self.line, self.column
        return result


def decoded(head: bytes, rest: Iterable[bytes]) -> Iterator[str]:
    """Yield the text of a file that comes in blocks, with "\\n" for every kind of line end."""
    blocks = chain([head], rest)
    encoding = encoding_of(head)
    if encoding.startswith(("utf-16", "utf-32")):
        pieces: Iterable[str] = codecs.iterdecode(blocks, encoding, "replace")
    else:
        pieces = map(decode, _whole_characters(blocks))  # Block by block, as the first may be all ASCII.
    newlines = IncrementalNewlineDecoder(None, translate=True)
    for index, piece in enumerate(_without_colour(pieces)):
        yield newlines.decode(piece if index else piece.removeprefix("\ufeff"))
    yield newlines.decode("", final=True)


def search_text(pieces: Iterable[str], query: ExtractOptions) -> Iterator[Result]:
    """Slide a window over the text. A match belongs to the one stretch in which it starts."""
    cursor = Cursor()
    window = ""
    for piece in chain(pieces, [None]):
        window += piece or ""
        start, end = cursor.offset, len(window) if piece is None else len(window) - MARGIN
        if end <= start:
            continue
        for offset, result in query.results(Segment(window)):
            if start <= offset < end:
                yield cursor.mark(result, window, offset)
        cursor.advance(window, end)
        cursor.offset = min(end, MARGIN)
        window = window[end - cursor.offset :]


def search_table(pieces: Iterable[str], separator: str, query: ExtractOptions) -> Iterator[Result]:
    """Yield the results in each cell, with their line and column."""
    for cell in cells_of(pieces, separator):
        if cell.segment.text.isalpha():
            continue
        cursor = Cursor(cell.line)
        doubled_quotes = passed = 0
        for offset, result in query.results(cell.segment):
            if cell.record.endswith('"', 0, cell.offset):
                doubled_quotes += cell.segment.text.count('"', passed, offset)
                passed = offset
            yield cursor.mark(result, cell.record, cell.offset + offset + doubled_quotes)


def _whole_characters(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut so that no character of UTF-8 is split."""
    held = b""
    for block in blocks:
        data = held + block
        tail = range(max(len(data) - _LONGEST_CHARACTER + 1, 0), len(data))
        cut = max((index for index in tail if data[index] >= _FIRST_LEAD_BYTE), default=len(data))
        yield data[:cut]
        held = data[cut:]
    yield held


def _without_colour(pieces: Iterable[str]) -> Iterator[str]:
    """In a log or the output of grep, the "31m" of a colour code would become part of an address."""
    held = ""
    for piece in pieces:
        text = _COLOUR_CODE.sub("", held + piece)
        held = unfinished[0] if (unfinished := _UNFINISHED_CODE.search(text)) else ""
        yield text.removesuffix(held)
