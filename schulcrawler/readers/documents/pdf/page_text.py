"""The text of one PDF page, with tabs between the cells of its tables."""

import re
from contextlib import closing
from math import hypot

import pypdfium2 as pdfium
from pypdfium2 import raw

# PDFium joins the lines around a hyphen and leaves this mark in its place.
_HYPHEN_MARK = re.compile("[\x02\ufffe]")
_SPACES = re.compile(r"(?<=\S) +(?=\S)")
_MAY_HOLD_CONTACT = re.compile(r"[\d@]|\w\.\w")
_CELL_GAP = 0.7  # of the line's height; a space is about a quarter
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SEGMENTS_A_LETTER = 10
_STAMP_LENGTH = 100  # what a scanner or a page number adds to a scan
_SCAN_SHARE = 0.5
_PICTURE_SHARE = 0.05
_OUTLINED_LETTERS = 30


def text_of_page(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as characters:
        text = characters.get_text_range(errors="replace")
        lines = []
        offset = 0
        for line in text.split("\r\n"):
            lines.append(_part_cells(line, offset, characters) if _MAY_HOLD_CONTACT.search(line) else line)
            offset += _utf16_length(line) + 2
    return _HYPHEN_MARK.sub("-\n", "\n".join(lines))


def is_picture_of_text(page: pdfium.PdfPage, text: str) -> bool:
    """Whether the page shows something that its text lacks: a scan, outlined letters, or a font with no Unicode."""
    length = len("".join(text.split()))
    if len(_UNMAPPED.findall(text)) > max(length / 2, _OUTLINED_LETTERS):
        return True
    if length > _STAMP_LENGTH:
        return False
    width, height = page.get_size()
    pictured_area, outlines = 0.0, 0
    for drawn in page.get_objects():
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured_area += _area_on_page(drawn)
        elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += raw.FPDFPath_CountSegments(drawn) // _SEGMENTS_A_LETTER
    if length:
        return bool(pictured_area > width * height * _SCAN_SHARE)
    return pictured_area > width * height * _PICTURE_SHARE or outlines > _OUTLINED_LETTERS


def _area_on_page(drawn: pdfium.PdfObject | None) -> float:
    """An image is the unit square, scaled by its own matrix and by those of the forms around it."""
    area = 1.0
    while drawn is not None:
        matrix = drawn.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        drawn = drawn.container
    return area


def _part_cells(line: str, offset: int, characters: pdfium.PdfTextPage) -> str:
    """PDFium puts one space between cells, which would join a number to the figures in the next column."""

    def box(position: int) -> tuple[float, float, float, float]:
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, offset + _utf16_length(line[:position]))
        rectangle = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(characters, index, rectangle)
        return rectangle.left, rectangle.bottom, rectangle.right, rectangle.top

    def separator(space: re.Match[str]) -> str:
        (left, bottom, right, top), after = box(space.start() - 1), box(space.end())
        gap = hypot(max(after[0] - right, left - after[2], 0), max(after[1] - top, bottom - after[3], 0))
        return "\t" if gap > _CELL_GAP * max(top - bottom, right - left) > 0 else space[0]

    return _SPACES.sub(separator, line)


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
