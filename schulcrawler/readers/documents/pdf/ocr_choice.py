"""Chooses what the OCR worker is to read of a PDF: scanned pages whole, and of other pages the images and codes."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from math import hypot
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.model import Area, Obstacle, Picture
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.ocr_queue import may_show_text, open_image
from schulcrawler.readers.documents.positions import add_position

FORM_DEPTH = 15
_SCAN_SCALE = 250 / 72
_CODE_PIXELS = 500
_TOUCHING = 0.5  # points
_SMALL_IMAGE = 250_000  # pixels
_FLAT_IMAGE = 100  # pixels a byte


class _Image(NamedTuple):
    """An image object, and where the page shows it."""

    drawn: pdfium.PdfImage
    area: Area
    scale: float


class PdfPictures:
    """The pictures of one PDF, gathered page by page."""

    def __init__(self, body: bytes, builder: ContentBuilder) -> None:
        self._found: list[Picture] = []
        self._builder = builder
        self._body = body
        self._has_unread_scans = False
        self._has_photos = b"/DCT" in body  # The dictionary of a stream is never packed.

    @cached_property
    def _digest(self) -> str:
        return sha256(self._body).hexdigest()

    def add_page(self, page: pdfium.PdfPage, index: int, text: str, *, is_scan: bool) -> bool:
        """True if the page's text is what a scanner has recognised, which is then not read again."""
        location, reads_pixels = f"page {index + 1}", self._builder.options.ocr
        if not (reads_pixels or self._has_photos):
            self._has_unread_scans |= is_scan
            return False
        objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH], FORM_DEPTH))
        for drawn in objects if self._has_photos else ():
            self._add_position(drawn, f"{location}, picture")
        if not reads_pixels:
            self._has_unread_scans |= is_scan
            return False
        images = [image for drawn in objects if drawn.type == raw.FPDF_PAGEOBJ_IMAGE and (image := _placed(drawn))]
        if is_scan:
            scale = max(_SCAN_SCALE, *(image.scale for image in images), 0)
            is_unmapped = "\ufffd" in text or not "".join(text.split()).isprintable()
            self._found.append(Picture(f"{self._digest} {index}", location, True, index, None, scale, is_unmapped))
            return False
        if images and _has_recognised_text(page):
            return True
        location += ", picture"
        for group in _touching(images) if images else ():
            area = _within(around(image.area for image in group), page.get_bbox())
            scale = max(image.scale for image in group)
            if may_show_text(round((area[2] - area[0]) * scale), round((area[3] - area[1]) * scale)):
                self._found.append(Picture(_digest_of(group, area), location, False, index, area, max(scale, 1)))
        for digest, area in drawn_codes(drawn for drawn in objects if drawn.type == raw.FPDF_PAGEOBJ_PATH):
            scale, shown = _CODE_PIXELS / (area[2] - area[0]), _within(area, page.get_bbox())
            if may_show_text((shown[2] - shown[0]) * scale, (shown[3] - shown[1]) * scale):
                self._found.append(Picture(digest, location, False, index, shown, scale, draws_paths=True))
        return False

    def _add_position(self, drawn: pdfium.PdfObject, location: str) -> None:
        """A PDF holds a JPEG file as it is, with its EXIF."""
        if isinstance(drawn, pdfium.PdfImage) and drawn.get_filters()[-1:] == ["DCTDecode"]:
            with suppress(OSError):
                add_position(open_image(bytes(drawn.get_data(decode_simple=True))), location, self._builder)

    def finish(self) -> None:
        builder = self._builder
        builder.add_pictures(self._body, self._found)
        if self._has_unread_scans:
            builder.report(Obstacle.PARTLY_NO_TEXT if builder.has_body_text() else Obstacle.NO_TEXT)


def _placed(drawn: pdfium.PdfImage) -> _Image | None:
    matrix, container = drawn.get_matrix(), drawn.container
    while container is not None:
        matrix, container = matrix.multiply(container.get_matrix()), container.container
    width, height = hypot(matrix.a, matrix.b), hypot(matrix.c, matrix.d)
    if not (width and height):
        return None
    columns, rows = drawn.get_px_size()
    # One side may be a single stretched pixel.
    return _Image(drawn, matrix.on_rect(0, 0, 1, 1), max(columns, rows) / (width if columns > rows else height))


def _has_recognised_text(page: pdfium.PdfPage) -> bool:
    """A scanner's own text recognition lays invisible text over the page."""
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT], FORM_DEPTH)
    modes = [raw.FPDFTextObj_GetTextRenderMode(text) for text in texts]
    return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2


def _touching(images: list[_Image]) -> list[list[_Image]]:
    """Printer drivers cut a picture into strips, which they draw one after the other."""
    groups = [images[:1]]
    for image in images[1:]:
        if any(_adjoins(other.area, image.area) for other in (groups[-1][-1], groups[-1][0])):
            groups[-1].append(image)
        else:
            groups.append([image])
    return groups


def _adjoins(one: Area, other: Area) -> bool:
    """Whether two areas meet edge to edge. A picture that lies on a background stays one of its own."""
    overlaps = [min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis]) for axis in (0, 1)]
    return abs(min(overlaps)) <= _TOUCHING


def _within(area: Area, page: Area) -> Area:
    return max(area[0], page[0]), max(area[1], page[1]), min(area[2], page[2]), min(area[3], page[3])


def _digest_of(images: list[_Image], area: Area) -> str:
    """The same for a letterhead on every page, and in every file."""
    digest = sha256()
    for drawn, bounds, _ in images:
        data, (columns, rows) = bytes(drawn.get_data()), drawn.get_px_size()
        # The data of a transparent image may be one flat colour, with all its letters in a mask.
        if columns * rows < _SMALL_IMAGE or columns * rows > len(data) * _FLAT_IMAGE:
            data += bytes(drawn.get_bitmap(render=True, scale_to_original=False).buffer)
        digest.update(data + repr([round(edge - side) for edge, side in zip(bounds, area, strict=True)]).encode())
    return digest.hexdigest()


_FEWEST_SEGMENTS, _MOST_SEGMENTS = 200, 40_000
_SIMPLE_SHAPE = 10  # segments
# In points
_LONGEST_RUN = 100  # of modules; a longer simple shape is a line, a frame or a background
_WIDEST_GAP = 40
_SMALLEST_CODE = 20
_SQUARE = 0.8
_QUIET_ZONE = 0.1  # of a side


class _Path(NamedTuple):
    """A path object, and where the page shows it."""

    drawn: pdfium.PdfObject
    area: Area
    segments: int


def drawn_codes(paths: Iterable[pdfium.PdfObject]) -> Iterator[tuple[str, Area]]:
    """The digest and the area of each."""
    for patch, (left, bottom, right, top) in _patches(filter(None, map(_placed_path, paths))):
        short, long = sorted((right - left, top - bottom))
        is_square = short > max(long * _SQUARE, _SMALLEST_CODE)
        if is_square and _FEWEST_SEGMENTS <= sum(path.segments for path in patch) <= _MOST_SEGMENTS:
            margin = long * _QUIET_ZONE
            yield _digest_of_paths(patch), (left - margin, bottom - margin, right + margin, top + margin)


def around(areas: Iterable[Area]) -> Area:
    lefts, bottoms, rights, tops = zip(*areas, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _placed_path(drawn: pdfium.PdfObject) -> _Path | None:
    area, container = drawn.get_bounds(), drawn.container
    while container is not None:
        area, container = container.get_matrix().on_rect(*area), container.container
    segments = raw.FPDFPath_CountSegments(drawn)
    is_layout = segments <= _SIMPLE_SHAPE and max(area[2] - area[0], area[3] - area[1]) > _LONGEST_RUN
    return None if is_layout else _Path(drawn, area, segments)


def _patches(paths: Iterable[_Path]) -> Iterator[tuple[list[_Path], Area]]:
    """Paths that are drawn one after the other, and close together. One path may be a whole code, too."""
    patch: list[_Path] = []
    area = (0.0, 0.0, 0.0, 0.0)
    for path in paths:
        if path.segments >= _FEWEST_SEGMENTS:
            yield [path], path.area
            continue
        gap = max(max(area[axis], path.area[axis]) - min(area[axis + 2], path.area[axis + 2]) for axis in (0, 1))
        if patch and gap > _WIDEST_GAP:
            yield patch, area
            patch = []
        area = around((area, path.area)) if patch else path.area
        patch.append(path)
    yield patch, area


def _digest_of_paths(patch: list[_Path]) -> str:
    """The same for a logo on every page."""
    digest, x, y = sha256(), ctypes.c_float(), ctypes.c_float()
    for drawn, area, segments in patch:
        digest.update(repr(area).encode())
        for index in range(segments):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(drawn, index), x, y)
            digest.update(bytes(x) + bytes(y))
    return digest.hexdigest()
