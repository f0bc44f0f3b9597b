"""Leaves for the OCR worker those images that are large enough to show text, and reads the drawings of office files."""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO

from PIL import Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from schulcrawler.model import Obstacle, Picture
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.embedded_images import (
    StoredPicture,
    pictures_in_container,
    pictures_in_flat_odf,
    pictures_in_package,
    pictures_in_rtf,
)
from schulcrawler.readers.documents.metafiles import bitmaps_in, read_metafile
from schulcrawler.readers.documents.positions import add_position
from schulcrawler.readers.documents.text_shapes import in_grey, looks_like_text
from schulcrawler.readers.formats import File, Format

_FORMATS = ("JPEG", "PNG", "GIF", "TIFF", "WEBP", "AVIF", "BMP", "DIB", "ICO")
_PICTURE_FINDERS = {
    "office": pictures_in_package,
    "flat_odf": pictures_in_flat_odf,
    "legacy_office": pictures_in_container,
    "rtf": pictures_in_rtf,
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


def leave_unread(image: Image.Image, location: str | None, builder: ContentBuilder) -> None:
    """Report a picture that is not read if it looks like a text."""
    if min(image.size) >= _LEAST_WIDTH * 2 and looks_like_text(in_grey(image)):
        builder.report(Obstacle.UNREAD_PICTURE, location)


def add_image(body: bytes, location: str | None, builder: ContentBuilder) -> None:
    image = open_image(body)
    add_position(image, location, builder)
    if image.format == "ICO" or not may_show_text(*image.size):
        return
    if not builder.options.ocr:
        builder.note("unread_picture", location)
        if location or builder.inside:  # An image file is known to be a picture, while any other passes for read.
            with suppress(OSError):
                leave_unread(image, location, builder)
        return
    digest = sha256(body).hexdigest()
    pictures = [Picture(digest, location)]
    prefix = f"{location}, " if location else ""
    # A scanner or a fax puts all its pages into one TIFF.
    if image.format == "TIFF" and (pages := getattr(image, "n_frames", 1)) > 1:
        pictures = [Picture(f"{digest} {page}", f"{prefix}page {page + 1}", True, page) for page in range(pages)]
    builder.add_pictures(body, pictures)


def take_pictures(file: File, row: Format, builder: ContentBuilder) -> None:
    """Add the pictures of an office file. This precedes its reader, which would report a file of pictures as unread."""
    builder.has_taken_pictures = False
    if not (pictures_in := _PICTURE_FINDERS.get(row.name)):
        return
    stored: list[StoredPicture] = []
    with suppress(Exception):  # Where the file is broken or encrypted, its reader says so.
        stored += pictures_in(file, builder)
    files_before = len(builder.content.picture_files)
    are_all_taken, has_text = True, False
    for picture in stored:
        is_taken = False
        with builder.part(picture.location):
            if picture.is_drawing:
                is_taken = read_metafile(drawing := picture.unpack(), picture.location, builder)
                has_text |= is_taken
                for bitmap in () if picture.is_copy else bitmaps_in(drawing):
                    with suppress(UnidentifiedImageError):
                        add_image(bitmap, picture.location, builder)
                        is_taken |= builder.options.ocr
            else:
                with suppress(UnidentifiedImageError):  # such as SVG
                    add_image(picture.unpack(), picture.location, builder)
                    is_taken = builder.options.ocr
        are_all_taken &= is_taken or picture.is_copy
    builder.has_taken_pictures = are_all_taken and (has_text or len(builder.content.picture_files) > files_before)
