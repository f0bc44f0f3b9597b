"""Turns an image file, or a part of a PDF, into pixels."""

from math import ceil, sqrt
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat
from pypdfium2 import raw

from schulcrawler.model import Area, Obstacle, Picture
from schulcrawler.readers.documents.builder import UnreadableError
from schulcrawler.readers.documents.ocr_queue import open_image
from schulcrawler.readers.documents.pdf.covers import Covers
from schulcrawler.readers.documents.pdf.drawing import IMAGE, TEXT, drawn_on, size_of, unclip, within
from schulcrawler.readers.formats import File, format_of

Pixels = NDArray[Any]  # rows, columns and the three colours, 0 to 255

_MOST_PIXELS = 9_000_000  # A4 at 300 dpi
_LONGEST_SIDE = 30_000  # OpenCV's limit is 32,767.
_MOST_DECODED_BYTES = 220_000_000  # a photo of 50 megapixels
_LIGHT = 170
_CHANGED = 100  # shades
_FAX_RATIO = 1.5


def pixels_of(body: bytes, picture: Picture) -> Pixels:
    """Return the pixels of one picture in an image file or a PDF."""
    is_pdf = format_of(File(body)).name == "pdf"
    return np.asarray(_drawn(body, picture) if is_pdf else _decoded(body, picture.page))


def _largest_scale(width: float, height: float) -> float:
    return min(sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


def _decoded(body: bytes, page: int) -> Image.Image:
    image: Image.Image = open_image(body)
    image.seek(page)
    across, down = image.info.get("dpi", (1, 1)) if image.format == "TIFF" else (1, 1)
    # A JPEG can be decoded at a fraction of its size, and of the cost.
    shrink = ceil(1 / _largest_scale(*image.size))
    image.draft("RGB", (image.width // shrink, image.height // shrink))
    if image.width * image.height * (1 if image.mode in ("1", "L") else 4) > _MOST_DECODED_BYTES:
        raise UnreadableError(Obstacle.TOO_COSTLY)
    if image.mode.startswith("I"):  # 16 bits a shade
        image = image.point(lambda shade: shade / 256).convert("L")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    if (scale := _largest_scale(*image.size)) < 1:
        image = image.resize((ceil(image.width * scale), ceil(image.height * scale)), Image.Resampling.BOX)
    if 0 < down * _FAX_RATIO < across < down * 3:  # A fax has half as many rows as its page needs.
        image = image.resize((image.width, round(image.height * across / down)), Image.Resampling.BICUBIC)
    ImageOps.exif_transpose(image, in_place=True)
    return _on_contrasting_ground(image) if mode == "RGBA" else image.convert("RGB")


def _on_contrasting_ground(image: Image.Image) -> Image.Image:
    """Light letters on no ground at all were made for a dark page."""
    opacity = image.getchannel("A")
    shades = ImageStat.Stat(image.convert("L"), opacity)
    is_light = shades.count[0] and shades.mean[0] > _LIGHT and ImageStat.Stat(opacity).mean[0] < 128
    ground = Image.new("RGB", image.size, "black" if is_light else "white")
    ground.paste(image, mask=opacity)
    return ground


def _drawn(body: bytes, picture: Picture) -> Image.Image:
    with pdfium.PdfDocument(body) as document:
        page = document[picture.page]
        drawn = drawn_on(page)
        marks = [cover.area for cover in Covers(page, drawn).all if cover.is_mark and picture.draws_annotations]
        # Of an area only the images are drawn, as its digest knows of nothing else. A page may have outlined letters.
        draws_paths = picture.draws_paths or not picture.area
        for one in drawn:
            if one.kind != IMAGE and not (picture.draws_text if one.kind == TEXT else draws_paths):
                raw.FPDFPageObj_SetIsActive(one.handle, False)
        return _rendered(page, picture, blanks=marks, annotations=picture.draws_annotations)


def uncovered(body: bytes, picture: Picture) -> tuple[Pixels, Pixels]:
    """Return some images of a PDF page with nothing on them or cut off, and a mask of what the page does not show."""
    with pdfium.PdfDocument(body) as document:
        page = document[picture.page]
        drawn, (left, bottom, right, top) = drawn_on(page), page.get_bbox()
        blanks = [cover.area for cover in Covers(page, drawn).all if cover.is_mark]
        far = 1e5
        blanks += [(-far, -far, left, far), (right, -far, far, far), (-far, -far, far, bottom), (-far, top, far, far)]
        for one in drawn:
            raw.FPDFPageObj_SetIsActive(one.handle, one.kind != TEXT and one.order >= min(picture.uncovers))
        shown = _rendered(page, picture, blanks=blanks, annotations=True)
        for one in drawn:
            raw.FPDFPageObj_SetIsActive(one.handle, one.order in picture.uncovers)
            for address in (*one.forms, one.address) if one.order == min(picture.uncovers) else ():
                unclip(address)
        for order in picture.uncovers[1:]:
            unclip(drawn[order].address)
        bare = _rendered(page, picture, blanks=[], annotations=False)
    return np.asarray(bare), np.asarray(ImageChops.difference(bare, shown).convert("L")) > _CHANGED


def _rendered(page: pdfium.PdfPage, picture: Picture, *, blanks: list[Area], annotations: bool) -> Image.Image:
    if picture.area:
        page.set_mediabox(*picture.area)
        page.set_cropbox(*picture.area)
        page.set_rotation(page.get_rotation())  # PDFium now measures the page anew.
    bitmap = page.render(min(picture.scale, _largest_scale(*page.get_size())), draw_annots=annotations)
    image: Image.Image = bitmap.to_pil().convert("RGB")
    for blank in (within(blank, page.get_bbox()) for blank in blanks):
        if size_of(blank):
            xs, ys = zip(
                *(bitmap.get_posconv(page).to_bitmap(*corner) for corner in (blank[:2], blank[2:])), strict=True
            )
            ImageDraw.Draw(image).rectangle((min(xs), min(ys), max(xs), max(ys)), "white")
    return image
