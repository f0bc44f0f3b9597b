"""Leaves for the OCR worker those images, on their own or in an office file, that are large enough to show text."""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO

from PIL import Image
from PIL.ImageFile import ImageFile

from schulcrawler.model.pictures import Picture
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.legacy.pictures import images_in_container, images_in_rtf
from schulcrawler.readers.documents.office.pictures import images_in_flat_odf, images_in_package
from schulcrawler.readers.formats import File, Format

_FORMATS = ("JPEG", "PNG", "GIF", "TIFF", "WEBP", "AVIF", "BMP", "ICO")
_IMAGE_FINDERS = {
    "office": images_in_package,
    "flat_odf": images_in_flat_odf,
    "legacy_office": images_in_container,
    "rtf": images_in_rtf,
}
_LEAST_HEIGHT, _LEAST_WIDTH = 8, 40  # pixels, for the smallest line of text
_SMALL_CODES = range(21, _LEAST_WIDTH, 2)  # the sides of QR codes with one pixel a module; those of icons are even

Image.MAX_IMAGE_PIXELS = None  # The worker's cap on memory guards against bombs.


def open_image(body: bytes) -> ImageFile:
    return Image.open(BytesIO(body), formats=_FORMATS)


def may_show_text(width: float, height: float) -> bool:
    if width == height and width in _SMALL_CODES:
        return True
    return min(width, height) >= _LEAST_HEIGHT and max(width, height) >= _LEAST_WIDTH


def add_image(body: bytes, location: str | None, builder: ContentBuilder) -> None:
    if not builder.options.ocr:
        return
    image = open_image(body)
    if image.format == "ICO" or not may_show_text(*image.size):
        return
    digest = sha256(body).hexdigest()
    # A scanner or a fax puts all its pages into one TIFF. The frames of other formats are an animation.
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    pictures = [
        Picture(f"{digest} {page}", ", ".join(filter(None, (location, f"page {page + 1}"))), True, page)
        for page in range(pages)
    ]
    builder.add_pictures(body, pictures if pages > 1 else [Picture(digest, location)])


def take_pictures(file: File, row: Format, builder: ContentBuilder) -> None:
    """Add the images of an office file. This precedes its reader, which would report a file of pictures as unread."""
    builder.has_taken_pictures = False
    if not (builder.options.ocr and (images_in := _IMAGE_FINDERS.get(row.name))):
        return
    files_before = len(builder.content.picture_files)
    # Where the file is broken or encrypted, its reader says so.
    with suppress(Exception):
        are_all_known = True
        for location, body in images_in(file, builder):
            try:
                add_image(body, location, builder)
            except OSError:
                are_all_known = False  # a drawing, such as EMF
        builder.has_taken_pictures = are_all_known and len(builder.content.picture_files) > files_before
