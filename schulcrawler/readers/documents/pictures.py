"""Hands an image to the OCR worker, if it is large enough to show text."""

from collections.abc import Iterable
from hashlib import sha256
from io import BytesIO

from PIL import Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from schulcrawler.model.pictures import Picture
from schulcrawler.readers.documents.builder import ContentBuilder

_FORMATS = ("JPEG", "PNG", "GIF", "TIFF", "WEBP", "AVIF", "BMP", "ICO")
_LEAST_HEIGHT, _LEAST_WIDTH = 8, 40  # pixels, for the smallest line of text

Image.MAX_IMAGE_PIXELS = None  # The worker's cap on memory guards against bombs.


def open_image(file: BytesIO) -> ImageFile:
    return Image.open(file, formats=_FORMATS)


def may_show_text(width: float, height: float) -> bool:
    return min(width, height) >= _LEAST_HEIGHT and max(width, height) >= _LEAST_WIDTH


def add_image(image: ImageFile, body: bytes, location: str | None, builder: ContentBuilder) -> None:
    if not (builder.options.ocr and may_show_text(*image.size)) or image.format == "ICO":
        return
    digest = sha256(body).hexdigest()
    # A scanner or a fax puts all its pages into one TIFF. The frames of other formats are an animation.
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    pictures = [
        Picture(f"{digest} {page}", ", ".join(filter(None, (location, f"page {page + 1}"))), True, page)
        for page in range(pages)
    ]
    builder.add_pictures(body, pictures if pages > 1 else [Picture(digest, location)])


def add_images(images: Iterable[tuple[str, bytes]], builder: ContentBuilder) -> None:
    """Add the images of an office file, each after its location. Call this before its reader tells of pictures."""
    files_before, are_all_known = len(builder.content.picture_files), True
    for location, body in images:
        try:
            add_image(open_image(BytesIO(body)), body, location, builder)
        except (UnidentifiedImageError, OSError):
            are_all_known = False  # a drawing, such as EMF
    builder.has_taken_pictures = are_all_known and len(builder.content.picture_files) > files_before
