"""What a PDF page draws, in order, and where."""

import ctypes
from collections.abc import Iterable
from functools import reduce
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.model import Area
from schulcrawler.readers.documents.pdf import getters

TEXT, PATH, IMAGE, FORM = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM
EVERYWHERE: Area = (-1e6, -1e6, 1e6, 1e6)
SCAN_SHARE = 0.5  # of its page, which a scan fills at least
_FORM_DEPTH = 15
_RECTANGLE = 5  # segments
_FLOATS = (ctypes.c_float * 4)()
_FLOAT_ADDRESSES = [ctypes.addressof(_FLOATS) + ctypes.sizeof(ctypes.c_float) * index for index in range(4)]


class Drawn(NamedTuple):
    """One text, path, image or shading."""

    order: int
    kind: int
    address: int
    area: Area  # on the page, were nothing cut off
    window: Area  # the part of the page in which it can be seen
    forms: tuple[int, ...]  # those around it, the outermost first
    matrix: pdfium.PdfMatrix | None  # from the innermost of them to the page

    @property
    def handle(self) -> Any:
        return getters.as_object(self.address)


def drawn_on(page: pdfium.PdfPage) -> list[Drawn]:
    """Return a page's objects, with those of each form in its place."""
    found: list[Drawn] = []
    clips: dict[int, Area] = {}

    def add(addresses: Iterable[int], outer: Area, forms: tuple[int, ...], matrix: pdfium.PdfMatrix | None) -> None:
        windows: dict[Area | None, Area] = {None: outer}
        for address in addresses:
            kind = getters.object_type(address)
            clip = None if kind == PATH else clip_of(address, clips)  # A table has hundreds of paths.
            if clip not in windows and clip:
                windows[clip] = within(matrix.on_rect(*clip) if matrix else clip, outer)
            if kind != FORM:
                area = matrix.on_rect(*bounds_of(address)) if matrix else bounds_of(address)
                found.append(Drawn(len(found), kind, address, area, windows[clip], forms, matrix))
            elif len(forms) < _FORM_DEPTH:
                count = raw.FPDFFormObj_CountObjects(form := getters.as_object(address))
                inner = map(getters.form_object, repeat(address), range(count))
                add(inner, windows[clip], (*forms, address), matrix_of(form, matrix))

    count = raw.FPDFPage_CountObjects(page)
    add(map(getters.page_object, repeat(getters.address_of(page)), range(count)), page.get_bbox(), (), None)
    return found


def bounds_of(address: int) -> Area:
    """Return an object's rectangle, in the space of its form."""
    getters.object_bounds(address, *_FLOAT_ADDRESSES)
    return _FLOATS[0], _FLOATS[1], _FLOATS[2], _FLOATS[3]


def matrix_of(handle: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    """Return the matrix from an object's own space to the page."""
    raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def clip_of(address: int, known: dict[int, Area]) -> Area | None:
    """Return the rectangle around what an object's clipping paths leave. Objects share paths, which `known` keeps."""
    clip = getters.clip(address)
    if (count := getters.clip_path_count(clip)) <= 0:
        return None
    if (last := getters.clip_segment(clip, count - 1, 0)) not in known:
        known[last] = reduce(within, (_around_path(clip, path) for path in range(count)))
    return known[last]


def _around_path(clip: int, path: int) -> Area:
    xs, ys = set(), set()
    for index in range(count := getters.clip_segment_count(clip, path)):
        getters.segment_point(getters.clip_segment(clip, path, index), *_FLOAT_ADDRESSES[:2])
        xs.add(_FLOATS[0])
        ys.add(_FLOATS[1])
        if index == 2 and count == _RECTANGLE and len(xs) == len(ys) == 2:
            break  # Word clips every text, and three corners tell an upright rectangle.
    return (min(xs), min(ys), max(xs), max(ys)) if xs else EVERYWHERE


def unclip(address: int) -> None:
    """PDFium cannot remove a clipping path, but it can enlarge one."""
    if clip := clip_of(address, {}):
        x, y, scale = *centre(clip), 1000
        matrix = scale, 0, 0, scale, x * (1 - scale), y * (1 - scale)
        raw.FPDFPageObj_TransformClipPath(getters.as_object(address), *matrix)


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
