"""XLS, through xlrd."""

from io import StringIO

import xlrd
from xlrd.biffh import XLRDError
from xlrd.sheet import Cell, Sheet

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.legacy.xls_records import drawings_of, read_records
from schulcrawler.readers.documents.table import Table, date_text, number_text

_EXCEL_97 = 80
_STORED_PICTURE = b"\x07\xf0"  # the type of its record


# xlrd gives up a workbook over a formula for a named range or a link to another file. Neither bears on a cell's text.
for _step in ("handle_name", "names_epilogue", "handle_externsheet", "handle_externname", "handle_supbook"):
    setattr(xlrd.Book, _step, lambda *_: None)


def read_xls(stream: bytes, builder: ContentBuilder) -> None:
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
