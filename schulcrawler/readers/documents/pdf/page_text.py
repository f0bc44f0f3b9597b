"""The text of one PDF page, with tabs between the cells of its tables."""

import re
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.readers.documents.pdf.glyphs import Glyphs, lines_of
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


_FARTHEST = 0.2  # of the text's height; less than the narrowest letter
_MOST_COMPARED = 100


def hide_shadows(page: pdfium.PdfPage) -> bool:
    """Switches off each piece of text that lies on an earlier one of the same size. True if there was one."""
    by_size: defaultdict[tuple[float, float], list[tuple[float, float]]] = defaultdict(list)
    has_shadows = False
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        left, bottom, right, top = text.get_bounds()
        places, reach = by_size[round(right - left, 1), round(top - bottom, 1)], _FARTHEST * (top - bottom)
        if any(abs(left - x) < reach and abs(bottom - y) < reach for x, y in places[-_MOST_COMPARED:]):
            has_shadows = bool(raw.FPDFPageObj_SetIsActive(text, False))
        else:
            places.append((left, bottom))
    return has_shadows


# In heights of the line
_SAME_BASELINE = 0.2
_NO_GAP = 0.1
_WORD_GAP = 0.35
_SPACED_WORD_GAP = 2
_LINE_PITCH = 2
_OVERLAP = 0.25  # more than kerning takes
_SPACES = re.compile(" +")


class _Piece(NamedTuple):
    """Characters that the file draws with no gap between them."""

    start: float
    end: float
    line: Glyphs
    span: slice


def with_pieces_joined(lines: list[Glyphs]) -> list[Glyphs]:
    """Each whole line stands where its first piece stood."""
    joined: dict[int, Glyphs | None] = dict(enumerate(lines))
    for numbers in _touching(lines):
        if whole := _in_reading_order([lines[number] for number in numbers]):
            joined |= dict.fromkeys(numbers)
            joined[min(numbers)] = whole
    return [line for line in joined.values() if line]


def _touching(lines: list[Glyphs]) -> list[list[int]]:
    """The numbers of the lines that share a baseline and leave no more than a space between them."""
    by_direction = defaultdict(list)
    for number, line in enumerate(lines):
        if line.text:
            by_direction[line.direction].append((line.box(0).middle, number))
    groups: list[list[int]] = []
    for placed in by_direction.values():
        rows: list[list[int]] = []
        baseline = float("-inf")
        for middle, number in sorted(placed):
            if middle - baseline > _SAME_BASELINE * lines[number].height or not rows:
                rows.append([])
                baseline = middle
            rows[-1].append(number)
        for row in rows:
            groups += _touching_in_row(lines, row) if len(row) > 1 else []
    return groups


def _touching_in_row(lines: list[Glyphs], row: list[int]) -> list[list[int]]:
    groups: list[list[int]] = []
    reach = float("-inf")
    for number in sorted(row, key=lambda number: lines[number].box(0).start):
        line = lines[number]
        if line.box(0).start > reach or not groups:
            groups.append([])
        groups[-1].append(number)
        gap = _NO_GAP if _goes_on_below(line, lines[number + 1 : number + 2]) else _WORD_GAP
        if len(line.text) == 1:  # PDFium may take widely spaced letters for vertical writing.
            gap = _SPACED_WORD_GAP
        reach = max(reach, line.box(len(line.text) - 1).end + gap * line.height)
    return [group for group in groups if len(group) > 1]


def _goes_on_below(line: Glyphs, following: list[Glyphs]) -> bool:
    """Then it fills a cell, and what stands beside it is the next cell."""
    return any(
        line.height / 2 < abs(below.box(0).middle - line.box(0).middle) < _LINE_PITCH * line.height
        and below.box(0).start < line.box(len(line.text) - 1).end
        and below.box(len(below.text) - 1).end > line.box(0).start
        for below in following
        if below.text
    )


def _in_reading_order(lines: list[Glyphs]) -> Glyphs | None:
    """None if the lines are printed over each other, like an entry on a form's dotted line."""
    pieces = sorted((piece for line in lines for piece in _pieces(line)), key=lambda piece: piece.start)
    if any(left.end - right.start > _OVERLAP * left.line.height for left, right in pairwise(pieces)):
        return None
    indices = [index for piece in pieces for index in (*piece.line.indices[piece.span], None)]
    return Glyphs(" ".join(piece.line.text[piece.span] for piece in pieces), indices[:-1], lines[0].characters)


def _pieces(line: Glyphs) -> list[_Piece]:
    gaps = [gap.span() for gap in _SPACES.finditer(line.text) if not line.is_written(gap.start())]
    starts, ends = [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(line.text)]
    spans = zip(starts, ends, strict=True)
    return [_Piece(line.box(start).start, line.box(end - 1).end, line, slice(start, end)) for start, end in spans]
