"""The text of one PDF page, with tabs between the cells of its tables."""

import re
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.readers.documents.pdf.glyphs import lines_of
from schulcrawler.readers.documents.pdf.lines import with_pieces_joined
from schulcrawler.readers.documents.pdf.shadows import hide_shadows
from schulcrawler.readers.documents.pdf.spacing import PageLines

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SEGMENTS_A_LETTER = 10
_STAMP_LENGTH = 100  # what a scanner or a page number adds to a scan
_SCAN_SHARE = 0.5
_PICTURE_SHARE = 0.05
_OUTLINED_LETTERS = 30


def text_of_page(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as characters:
        lines = PageLines(with_pieces_joined(lines_of(characters)))
        text, is_overprinted = lines.text(), lines.is_overprinted
    if is_overprinted and hide_shadows(page):
        with closing(page.get_textpage()) as characters:
            return PageLines(with_pieces_joined(lines_of(characters))).text()
    return text


def is_picture_of_text(page: pdfium.PdfPage, text: str, *, is_cover: bool) -> bool:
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
        elif drawn.type == raw.FPDF_PAGEOBJ_TEXT and length and _is_invisible(drawn):
            return False  # what text recognition lays over a scan
    # A scan fills its sheet, while a cover's picture often does not.
    if length or is_cover:
        return bool(pictured_area > width * height * _SCAN_SHARE)
    return pictured_area > width * height * _PICTURE_SHARE or outlines > _OUTLINED_LETTERS


def _is_invisible(text: pdfium.PdfObject) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _area_on_page(drawn: pdfium.PdfObject | None) -> float:
    """An image is the unit square, scaled by its own matrix and by those of the forms around it."""
    area = 1.0
    while drawn is not None:
        matrix = drawn.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        drawn = drawn.container
    return area
