"""What a PDF page draws, in order, and where. PDFium is called directly, as this runs for every page."""

import ctypes
from collections.abc import Iterable
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.model import Area

TEXT, PATH, IMAGE, FORM = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM
EVERYWHERE: Area = (-1e6, -1e6, 1e6, 1e6)
SCAN_SHARE = 0.5  # of its page, which a scan fills at least
_FORM_DEPTH = 15
_RECTANGLE = 5  # segments
_X, _Y = ctypes.c_float(), ctypes.c_float()
_POINT = ctypes.byref(_X), ctypes.byref(_Y)


class Drawn(NamedTuple):
    """One text, path, image or shading."""

    order: int
    kind: int
    handle: Any
    area: Area  # on the page, were nothing cut off
    window: Area  # the part of the page in which it can be seen
    forms: tuple[Any, ...]  # those around it, the outermost first
    matrix: pdfium.PdfMatrix | None  # from the innermost of them to the page


def drawn_on(page: pdfium.PdfPage) -> list[Drawn]:
    """Return a page's objects, with those of each form in its place."""
    found: list[Drawn] = []
    edges = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    pointers = [ctypes.byref(edge) for edge in edges]

    def add(handles: Iterable[Any], outer: Area, forms: tuple[Any, ...], matrix: pdfium.PdfMatrix | None) -> None:
        for handle in handles:
            kind, window = raw.FPDFPageObj_GetType(handle), outer
            # A rule or a cell's ground needs none, and a table has hundreds.
            is_rectangle = kind == PATH and raw.FPDFPath_CountSegments(handle) <= _RECTANGLE
            if not is_rectangle and (clip := clip_of(handle)):
                window = within(matrix.on_rect(*clip) if matrix else clip, outer)
            if kind != FORM:
                raw.FPDFPageObj_GetBounds(handle, *pointers)
                area = left.value, bottom.value, right.value, top.value
                found.append(
                    Drawn(len(found), kind, handle, matrix.on_rect(*area) if matrix else area, window, forms, matrix)
                )
            elif len(forms) < _FORM_DEPTH:
                inner = (raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle)))
                add(inner, window, (*forms, handle), matrix_of(handle, matrix))

    handle = page.raw
    add(
        (raw.FPDFPage_GetObject(handle, at) for at in range(raw.FPDFPage_CountObjects(handle))),
        page.get_bbox(),
        (),
        None,
    )
    return found


def matrix_of(handle: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    """Return the matrix from an object's own space to the page."""
    raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def clip_of(handle: Any) -> Area | None:
    """Return the rectangle around what an object's clipping paths leave, in the space of its form."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    if (count := raw.FPDFClipPath_CountPaths(clip)) <= 0:
        return None
    area, x, y = EVERYWHERE, _X, _Y
    for path in range(count):
        xs, ys = [], []
        for index in range(corners := raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), *_POINT)
            xs.append(x.value)
            ys.append(y.value)
            if index == 2 and corners == _RECTANGLE and len(set(xs)) == len(set(ys)) == 2:
                break  # Word clips every text, and three corners tell an upright rectangle.
        area = within((min(xs), min(ys), max(xs), max(ys)), area) if xs else area
    return area


def unclip(handle: Any) -> None:
    """PDFium cannot remove a clipping path, but it can enlarge one."""
    if clip := clip_of(handle):
        x, y, scale = *centre(clip), 1000
        raw.FPDFPageObj_TransformClipPath(handle, scale, 0, 0, scale, x * (1 - scale), y * (1 - scale))


def address_of(handle: Any) -> int:
    """Return what tells whether two handles mean the same object."""
    return ctypes.addressof(handle.contents) if handle else 0


def within(area: Area, other: Area) -> Area:
    """Return the overlap, whose edges are crossed if there is none."""
    return max(area[0], other[0]), max(area[1], other[1]), min(area[2], other[2]), min(area[3], other[3])


def around(areas: Iterable[Area]) -> Area:
    lefts, bottoms, rights, tops = zip(*areas, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def size_of(area: Area) -> float:
    return max(area[2] - area[0], 0) * max(area[3] - area[1], 0)


def centre(area: Area) -> tuple[float, float]:
    return (area[0] + area[2]) / 2, (area[1] + area[3]) / 2


def holds(area: Area, x: float, y: float) -> bool:
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]
