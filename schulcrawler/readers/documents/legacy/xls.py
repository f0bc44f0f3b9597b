"""XLS: its cells through xlrd, and from its records the headers, footers, text boxes and choice lists."""

import re
import struct
from collections.abc import Iterator
from io import StringIO
from itertools import islice

import xlrd
from xlrd.biffh import XLRDError
from xlrd.sheet import Cell, Sheet

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.table import Table, date_text, margin_text, number_text

_EXCEL_97 = 80
_GRAPH_VERSION = b"\x80\x06"
_STORED_PICTURE = b"\x07\xf0"  # the type of its record


# xlrd gives up a workbook over a formula for a named range or a link to another file. Neither bears on a cell's text.
for _step in ("handle_name", "names_epilogue", "handle_externsheet", "handle_externname", "handle_supbook"):
    setattr(xlrd.Book, _step, lambda *_: None)


def read_xls(stream: bytes, builder: ContentBuilder) -> None:
    if stream.startswith(_GRAPH_VERSION, 4):
        _read_graph(stream, builder)
        return
    try:
        book = xlrd.open_workbook(
            file_contents=stream, formatting_info=True, ragged_rows=True, on_demand=True, logfile=StringIO()
        )
    except XLRDError as error:
        raise UnreadableError(Obstacle.ENCRYPTED if "encrypted" in str(error) else Obstacle.DAMAGED) from error
    codes = {key: number_format.format_str or "" for key, number_format in book.format_map.items()}
    formats = {index: codes.get(style.format_key, "") for index, style in enumerate(book.xf_list)}
    for index, name in enumerate(book.sheet_names()):
        with builder.part(name):
            _read_sheet(book.sheet_by_index(index), formats, book.datemode, builder)
    if book.biff_version >= _EXCEL_97:
        read_records(stream, builder)
        if not builder.has_body_text() and _STORED_PICTURE in drawings_of(stream):
            builder.report(Obstacle.NO_TEXT)
    else:
        _read_old_records(stream, builder)


def _read_sheet(sheet: Sheet, formats: dict[int, str], date_mode: int, builder: ContentBuilder) -> None:
    table = Table(sheet.name, is_hidden=bool(sheet.visibility))
    hidden_columns = {column for column, info in sheet.colinfo_map.items() if info.hidden}
    hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    builder.add_text(sheet.name, "hidden" if sheet.visibility else "text", "sheet name")
    for row in range(sheet.nrows):
        cells = {column: _cell_text(cell, formats, date_mode) for column, cell in enumerate(sheet.row(row))}
        for _, segment in table.segments(row, cells, hidden_columns, is_hidden=row in hidden_rows):
            builder.add(segment)
    for link in sheet.hyperlink_list:
        if isinstance(link.url_or_path, str):
            builder.add_target(link.url_or_path, table.locate(link.frowx or 0, link.fcolx or 0))
    for (row, column), note in sheet.cell_note_map.items():
        builder.add_text(note.text, "comment", table.locate(row, column))
        builder.add_metadata("Reviewer", note.author)


def _cell_text(cell: Cell, formats: dict[int, str], date_mode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return date_text(float(cell.value), formats.get(cell.xf_index or 0, ""), counts_from_1904=date_mode == 1)
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return number_text(float(cell.value), formats.get(cell.xf_index or 0, ""))
    return str(cell.value) if cell.ctype == xlrd.XL_CELL_TEXT else ""


_BEGIN, _END, _SHEET, _CONTINUE = 0x809, 0x0A, 0x85, 0x3C
_FORMULA, _OBJECT, _OBJECT_TEXT, _VALIDATION = 0x06, 0x5D, 0x1B6, 0x1BE
_DRAWING_GROUP = 0xEB
_MARGINS = {0x14: "header", 0x15: "footer"}
_NOTE_OBJECT = b"\x19\x00"
_CALLS_HYPERLINK = re.compile(rb"[\x22\x42\x62][\x01\x02]\x67\x01")
_STRING_TOKEN = re.compile(rb"\x17([^\x00])(?=[\x00\x01])")
_FORMULA_START = 22
_GRAPH_TEXTS = {0x204: 7, 0x100D: 2}  # a cell and a title, each with the offset of its length
_OLD_TEXT = re.compile(rb"[\n -~\xc0-\xfc]{8,}")
_OLD_STRING_TOKEN = re.compile(rb"\x17([^\x00])")


def read_records(stream: bytes, builder: ContentBuilder) -> None:
    """`stream` is a workbook of Excel 97 or later."""
    for kind, record in _records(stream, 0):
        if kind == _SHEET:
            start, visibility, _, length = struct.unpack_from("<IBBB", record)
            _read_sheet_records(_records(stream, start), _string(record[7:], length), bool(visibility & 3), builder)


def _all_records(stream: bytes, position: int = 0) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        position += 4 + size
        yield kind, stream[position - size : position]


def _read_graph(stream: bytes, builder: ContentBuilder) -> None:
    """A chart of Microsoft Graph, whose data sheet looks like a workbook and has records of its own."""
    texts = (
        _string(record[at + 1 :], record[at])
        for kind, record in _all_records(stream)
        if (at := _GRAPH_TEXTS.get(kind)) and len(record) > at
    )
    builder.add_text("\n".join(dict.fromkeys(texts)), "text", "chart")


def _read_old_records(stream: bytes, builder: ContentBuilder) -> None:
    """Excel 95 has one byte a character, so the text in a record stands out without its layout."""
    for kind, record in _all_records(stream):
        if kind in _MARGINS:
            builder.add_text(margin_text(record[1:].decode("cp1252", "replace")), "text", _MARGINS[kind])
        elif kind == _OBJECT:
            builder.add_text(b"\n".join(_OLD_TEXT.findall(record)).decode("cp1252", "replace"), "text", "text box")
        elif kind == _FORMULA and _CALLS_HYPERLINK.search(record, _FORMULA_START):
            for token in islice(_OLD_STRING_TOKEN.finditer(record, _FORMULA_START), 1):
                builder.add_target(record[token.end() :][: ord(token[1])].decode("cp1252", "replace"), None)


def drawings_of(stream: bytes) -> bytes:
    """The workbook's store of pictures, which Excel cuts into records of 8 KB."""
    pieces: list[bytes] = []
    for kind, record in _records(stream, 0):
        if kind == _DRAWING_GROUP or (pieces and kind == _CONTINUE):
            pieces.append(record)
        elif pieces:
            break
    return b"".join(pieces)


def _read_sheet_records(
    records: Iterator[tuple[int, bytes]], name: str, is_hidden: bool, builder: ContentBuilder
) -> None:
    place: Place = "hidden" if is_hidden else "text"
    table = Table(name, is_hidden=is_hidden)
    is_note = False
    for kind, record in records:
        if kind in _MARGINS and record:
            text = _string(record[2:], int.from_bytes(record[:2], "little"))
            builder.add_text(margin_text(text), "text", f"{name}, {_MARGINS[kind]}")
        elif kind == _OBJECT:
            is_note = record[4:6] == _NOTE_OBJECT
        elif kind == _OBJECT_TEXT and not is_note:
            builder.add_text(_continued_text(records, int.from_bytes(record[10:12], "little")), place, name)
        elif kind == _FORMULA and _CALLS_HYPERLINK.search(record, _FORMULA_START):
            target = next(_strings(record[_FORMULA_START:]), "")
            builder.add_target(target, table.locate(*struct.unpack_from("<HH", record)))
        elif kind == _VALIDATION:
            builder.add_text("\n".join(_strings(record)).replace("\0", "\n"), "hidden", "choice list")


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Those of one sheet with its charts, or of the workbook's own part."""
    depth = 0
    for kind, record in _all_records(stream, position):
        depth += (kind == _BEGIN) - (kind == _END)
        if depth <= 0:
            return
        yield kind, record


def _continued_text(records: Iterator[tuple[int, bytes]], length: int) -> str:
    text = b""
    while len(text) < 2 * length:
        kind, record = next(records, (_END, b""))
        if kind != _CONTINUE:
            break
        text += _string(record, length - len(text) // 2).encode("utf-16-le")
    return text.decode("utf-16-le")


def _strings(formula: bytes) -> Iterator[str]:
    position = 0
    while token := _STRING_TOKEN.search(formula, position):
        text = _string(formula[token.end() :], ord(token[1]))
        position = token.end() + 1 + len(text)
        yield text


def _string(flagged: bytes, length: int) -> str:
    """The first byte says whether a character takes one byte or two."""
    if flagged and flagged[0] & 1:
        return flagged[1 : 1 + 2 * length].decode("utf-16-le", "replace")
    return flagged[1 : 1 + length].decode("latin-1")
