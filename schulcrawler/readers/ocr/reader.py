"""Inside the OCR worker: from one picture to the segments of its text and its codes."""

from msgspec.structs import replace

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.documents.builder import AllowanceSpent, ContentBuilder
from schulcrawler.readers.ocr.codes import read_codes
from schulcrawler.readers.ocr.detection import Detector, is_paper_with_ink
from schulcrawler.readers.ocr.layout import read_rows
from schulcrawler.readers.ocr.pixels import pixels_of
from schulcrawler.readers.ocr.recognition import Recogniser
from schulcrawler.readers.ocr.text import Line, add_rows, certainty_of
from schulcrawler.readers.workers.protocol import ReadRequest

_LEGIBLE = 0.8  # of a row, on average
_FEWEST_ILLEGIBLE_ROWS = 4  # Fewer are a signature, a logo, or a sign in the background of a photo.


class PictureReader:
    """The loaded models, and the way of a picture through them."""

    def __init__(self) -> None:
        self._detector, self._recogniser = Detector(), Recogniser()

    def read(self, request: ReadRequest) -> Content:
        assert request.picture
        builder = ContentBuilder("asset", request.options)
        try:
            with builder.part():
                pixels = pixels_of(request.file.body, request.picture)
                with builder.part():
                    read_codes(pixels, builder)
                rows = read_rows(pixels, self._detector.find_lines(pixels), self._recogniser)
                add_rows(rows, builder)
                if _is_illegible(rows, is_written_on=request.picture.is_scanned_page and is_paper_with_ink(pixels)):
                    builder.report(Obstacle.ILLEGIBLE)
        except AllowanceSpent:
            builder.content.obstacle = Obstacle.TOO_COSTLY
        segments = [replace(segment, ocr=True) for segment in builder.content.segments]
        return Content("asset", segments, obstacle=builder.content.obstacle)


def _is_illegible(rows: list[Line], *, is_written_on: bool) -> bool:
    illegible = sum(certainty_of(row) < _LEGIBLE for row in rows)
    return illegible >= max(_FEWEST_ILLEGIBLE_ROWS, len(rows) / 3) or (is_written_on and illegible == len(rows))
