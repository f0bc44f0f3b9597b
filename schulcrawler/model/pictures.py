"""The pictures that a reader leaves for the OCR worker."""

from typing import Literal

from msgspec import Struct

MAX_SCANNED_PAGES, MAX_PICTURES = 50, 300  # of one file, with all the files inside it
QR_CODE = "QR code"  # in the location of what a code holds

PictureHint = Literal["contact", "smaller_size"]  # what a page's markup suggests that a picture is
Area = tuple[float, float, float, float]  # left, bottom, right and top on a PDF's page


class Picture(Struct, frozen=True):
    """An image, or a page of a PDF or TIFF, or an area of a PDF's page."""

    digest: str  # the same for pictures that look the same
    location: str | None = None
    is_scanned_page: bool = False
    page: int = 0
    # How a PDF is drawn.
    area: Area | None = None  # None is the whole page
    scale: float = 1  # pixels a point
    draws_text: bool = False  # Real text is left out, unless its font does not tell which letters it shows.
    draws_paths: bool = False  # in an area too


class PictureFile(Struct, frozen=True):
    """An image file or a PDF, with the pictures in it that may show text."""

    body: bytes
    pictures: list[Picture]
