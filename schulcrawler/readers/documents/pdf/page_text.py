"""The text of one PDF page, with tabs between the cells of its tables."""

import re
from contextlib import closing
from itertools import pairwise
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

# PDFium joins the lines around a hyphen and leaves this mark in its place.
_HYPHEN_MARK = re.compile("[\x02\ufffe]")
_SPACES_OR_ADDRESS = re.compile(r"(?<=\S) +(?=\S)|(@[^\s\x02\ufffe]+)")
_MAY_HOLD_CONTACT = re.compile(r"[\d@]|\w\.\w")
_CELL_GAP = 0.7  # of the line's height; a space is about a quarter
_STEP_BACK = 0.25  # of the line's height; more than an accent or kerning takes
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
            lines.append(_Line(line, offset, characters).with_tabs() if _MAY_HOLD_CONTACT.search(line) else line)
            offset += _utf16_length(line) + 2
    return _HYPHEN_MARK.sub("-\n", "\n".join(lines))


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


class _Box(NamedTuple):
    """The rectangle that text covers on the page, in points."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> float:
        """The height of the line, whichever way the text runs."""
        return max(self.top - self.bottom, self.right - self.left)

    def distance_to(self, other: "_Box") -> float:
        across = max(other.left - self.right, self.left - other.right, 0)
        return hypot(across, max(other.bottom - self.top, self.bottom - other.top, 0))


class _Line:
    """One line of a page, with tabs between its cells. PDFium's single space would join neighbouring columns."""

    def __init__(self, text: str, offset: int, characters: pdfium.PdfTextPage) -> None:
        self._text = text
        self._offset = offset
        self._characters = characters

    def with_tabs(self) -> str:
        return _SPACES_OR_ADDRESS.sub(lambda found: self._word(found) if found[1] else self._space(found), self._text)

    def _space(self, space: re.Match[str]) -> str:
        before, after = self._box(space.start() - 1), self._box(space.end())
        return "\t" if before.distance_to(after) > _CELL_GAP * before.size > 0 else space[0]

    def _word(self, word: re.Match[str]) -> str:
        """An address that is too long for its cell runs on under the next, whose text then starts further left."""
        if raw.FPDFText_GetCharAngle(self._characters, self._index(word.start())):
            return word[0]
        boxes = pairwise(map(self._box, range(*word.span())))
        steps_back = (before.left - after.left > _STEP_BACK * before.size > 0 for before, after in boxes)
        return word[0][0] + "".join("\t" * back + letter for back, letter in zip(steps_back, word[0][1:], strict=True))

    def _index(self, position: int) -> int:
        text_index = self._offset + _utf16_length(self._text[:position])
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._characters, text_index))

    def _box(self, position: int) -> _Box:
        rectangle = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._characters, self._index(position), rectangle)
        return _Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
