"""DOC from Word 97 on. The offsets and names are those of Microsoft's specification, [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from struct import unpack_from
from typing import Literal

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.flow import Flow, Mode

# In the file information block
_VERSION, _FLAGS, _STORY_LENGTHS, _PIECE_TABLE = 0x02, 0x0A, 0x4C, 0x1A2
_FORMAT_PAGES, _PARAGRAPH_PAGES = 0xFA, 0x102
_WORD_97 = 0xC0
_HAS_PICTURES, _IS_ENCRYPTED, _USES_TABLE_1 = 0x0008, 0x0100, 0x0200
_IS_COMPRESSED = 1 << 30
_PAGE_BYTES = 512

# The stories follow one another in this order.
_STORIES: tuple[tuple[Place, str | None], ...] = (
    ("text", None),
    ("text", "footnote"),
    ("text", "header or footer"),
    ("hidden", "macro"),
    ("comment", "comment"),
    ("text", "endnote"),
    ("text", "text box"),
    ("text", "header or footer"),
)
_MODES: dict[int, Mode] = {0x0800: "deleted", 0x083C: "hidden", 0x0801: "inserted"}  # by precedence
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
# Among a paragraph's properties. Those of a row's end may be so long that they are stored elsewhere.
_IN_TABLE, _ENDS_ROW, _STORED_APART = 0x2416, 0x2417, (b"\x46\x66", b"\x45\x66")
_DEFINES_ROW = b"\x08\xd6"
_FIELD_MARK = re.compile("([\x13\x14\x15])")
_CONTROLS = {**dict.fromkeys(range(0x20)), **str.maketrans("\t\x07\r\x0b\x0c\x0e\x1e", "\t\t\n\n\n\n-")}


_Position = Literal["outside", "in cell"] | tuple[int, ...]  # of a paragraph; a row's end has the edges of its cells


def read_doc(stream: Callable[[str], bytes], builder: ContentBuilder) -> None:
    document = stream("WordDocument")
    (version,), (flags,) = unpack_from("<H", document, _VERSION), unpack_from("<H", document, _FLAGS)
    if flags & _IS_ENCRYPTED:
        raise UnreadableError(Obstacle.ENCRYPTED)
    if version < _WORD_97:
        raise UnreadableError(Obstacle.UNSUPPORTED)
    text = _Text(document, stream("1Table" if flags & _USES_TABLE_1 else "0Table"))
    start = 0
    for length, story in zip(unpack_from("<8I", document, _STORY_LENGTHS), _STORIES, strict=True):
        _read_story(text.runs(start, start + length), Flow(builder, *story))
        start += length
    if flags & _HAS_PICTURES and not builder.has_body_text():
        builder.report(Obstacle.NO_TEXT)


def _read_story(runs: Iterator[tuple[str, Mode, _Position]], flow: Flow) -> None:
    """A field is U+0013, its instruction, U+0014, its result and U+0015."""
    instruction: str | None = None
    for text, mode, position in runs:
        if isinstance(position, tuple) and text == "\x07":
            flow.end_row(position)
            continue
        flow.is_in_cell = position != "outside"
        for piece in _FIELD_MARK.split(text):
            if _FIELD_MARK.fullmatch(piece):
                flow.builder.add_field(instruction or "", flow.location)
                instruction = "" if piece == "\x13" else None
            elif instruction is not None:
                instruction += piece
            else:
                flow.add(piece.translate(_CONTROLS), mode)
    flow.finish()


class _Text:
    """The characters, which lie in pieces anywhere in the file, and their formatting, which goes by file offset."""

    def __init__(self, document: bytes, table: bytes) -> None:
        self._document = document
        self._pieces = list(_pieces(_table_entry(document, table, _PIECE_TABLE)))
        modes = dict(_mode_changes(document, _table_entry(document, table, _FORMAT_PAGES)))
        positions = dict(_position_changes(document, _table_entry(document, table, _PARAGRAPH_PAGES)))
        self._offsets = [*sorted({0, *modes, *positions}), len(document)]
        self._formats: list[tuple[Mode, _Position]] = []
        mode: Mode = "shown"
        position: _Position = "outside"
        for offset in self._offsets:
            mode, position = modes.get(offset, mode), positions.get(offset, position)
            self._formats.append((mode, position))

    def runs(self, start: int, end: int) -> Iterator[tuple[str, Mode, _Position]]:
        for first, last, offset, width in self._pieces:
            position, stop = (offset + (index - first) * width for index in (max(first, start), min(last, end)))
            while position < stop:
                run = bisect_right(self._offsets, position) - 1
                run_end = min(stop, self._offsets[run + 1])
                codec = "cp1252" if width == 1 else "utf-16-le"
                yield self._document[position:run_end].decode(codec, "replace"), *self._formats[run]
                position = run_end


def _table_entry(document: bytes, table: bytes, pointer: int) -> bytes:
    offset, length = unpack_from("<II", document, pointer)
    return table[offset : offset + length]


def _pieces(clx: bytes) -> Iterator[tuple[int, int, int, int]]:
    """The first and end character, file offset and bytes a character of each piece."""
    position = 0
    while clx[position] == 1:  # formatting, ahead of the piece table
        position += 3 + unpack_from("<H", clx, position + 1)[0]
    count = (unpack_from("<I", clx, position + 1)[0] - 4) // 12
    bounds = unpack_from(f"<{count + 1}I", clx, position + 5)
    descriptors = position + 5 + 4 * len(bounds)
    for index in range(count):
        (offset,) = unpack_from("<I", clx, descriptors + 8 * index + 2)
        place = ((offset ^ _IS_COMPRESSED) // 2, 1) if offset & _IS_COMPRESSED else (offset, 2)
        yield bounds[index], bounds[index + 1], *place


def _pages(document: bytes, page_index: bytes) -> Iterator[tuple[bytes, tuple[int, ...]]]:
    """Each page of formatting, with the file offsets of the runs or paragraphs that it describes."""
    count = max(len(page_index) - 4, 0) // 8
    for number in unpack_from(f"<{count}I", page_index, len(page_index) - 4 * count):
        page = document[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]
        yield page, unpack_from(f"<{page[-1]}I", page)


def _mode_changes(document: bytes, page_index: bytes) -> Iterator[tuple[int, Mode]]:
    """The file offset and mode of each run (ChpxFkp)."""
    for page, offsets in _pages(document, page_index):
        for index, offset in enumerate(offsets):
            start = 2 * page[4 * (len(offsets) + 1) + index]
            yield offset, _mode(page[start + 1 : start + 1 + page[start]]) if start else "shown"


def _position_changes(document: bytes, page_index: bytes) -> Iterator[tuple[int, _Position]]:
    """The file offset and position of each paragraph (PapxFkp). Cells and rows end in the same character."""
    for page, offsets in _pages(document, page_index):
        for index, offset in enumerate(offsets):
            start = 2 * page[4 * (len(offsets) + 1) + 13 * index]
            start += not page[start]  # The length in words has the first byte or the second.
            properties = page[start + 3 : start + 1 + 2 * page[start]] if start > 1 else b""
            codes = _switched_on(properties)
            is_end = _ENDS_ROW in codes or properties.startswith(_STORED_APART)
            yield offset, _right_edges(properties) if is_end else "in cell" if _IN_TABLE in codes else "outside"


def _right_edges(properties: bytes) -> tuple[int, ...]:
    """A row's definition has its length, the count of cells, and the edges from the left on (TDefTableOperand)."""
    definition = properties.partition(_DEFINES_ROW)[2][2:]
    count = min(definition[0], (len(definition) - 3) // 2) if len(definition) > 3 else 0
    return unpack_from(f"<{count}h", definition, 3) if count else ()


def _mode(properties: bytes) -> Mode:
    codes = _switched_on(properties)
    return next((mode for code, mode in _MODES.items() if code in codes), "shown")


def _switched_on(properties: bytes) -> set[int]:
    switched_on = set()
    position = 0
    while position + 2 < len(properties):
        code, operand = unpack_from("<HB", properties, position)
        if operand & 1:
            switched_on.add(code)
        position += 2 + (_OPERAND_BYTES[code >> 13] or 1 + operand)
    return switched_on
