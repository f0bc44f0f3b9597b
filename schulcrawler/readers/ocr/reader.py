"""Inside the OCR worker: from one picture to the segments of its text and its codes."""

import re

from msgspec.structs import replace

from schulcrawler.model import Content, Doubt, Obstacle, Segment
from schulcrawler.readers.documents.builder import AllowanceSpent, ContentBuilder
from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from schulcrawler.readers.documents.protocol import ReadRequest
from schulcrawler.readers.ocr.codes import read_codes
from schulcrawler.readers.ocr.detection import Detector, is_paper_with_ink
from schulcrawler.readers.ocr.layout import read_rows
from schulcrawler.readers.ocr.pixels import pixels_of
from schulcrawler.readers.ocr.recognition import Line, Recogniser, certainty_of, text_of

_SURE, _SURE_SPACE = 0.7, 0.9
_LEGIBLE = 0.8  # of a row, on average
_FEWEST_ILLEGIBLE_ROWS = 4  # Fewer are a signature, a logo, or a sign in the background of a photo.
_WORD = re.compile(r"\S+")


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
                _add_rows(rows, builder)
                if _is_illegible(rows, is_written_on=request.picture.is_scanned_page and is_paper_with_ink(pixels)):
                    builder.report(Obstacle.ILLEGIBLE)
        except AllowanceSpent:
            builder.content.obstacle = Obstacle.TOO_COSTLY
        segments = [replace(segment, ocr=True) for segment in builder.content.segments]
        return Content("asset", segments, obstacle=builder.content.obstacle)


def _is_illegible(rows: list[Line], *, is_written_on: bool) -> bool:
    illegible = sum(certainty_of(row) < _LEGIBLE for row in rows)
    return illegible >= max(_FEWEST_ILLEGIBLE_ROWS, len(rows) / 3) or (is_written_on and illegible == len(rows))


def _add_rows(rows: list[Line], builder: ContentBuilder) -> None:
    mended = mend_wraps("\n".join(text_of(row) for row in rows if row), [])
    builder.add(Segment(mended.text, unsure=_unsure_offsets(rows, mended.text)))
    for reading in mended.other_readings:
        builder.add(Segment(reading, kinds=frozenset({"email"}), doubt=Doubt.UNCLEAR_BOUNDS))


def _unsure_offsets(rows: list[Line], text: str) -> tuple[int, ...]:
    """Where the unsure characters stand in the text. Mending has moved them, so they are found by their words."""
    offsets: set[int] = set()
    for row in rows:
        for word in _WORD.finditer(text_of(row)):
            start, end = word.span()
            unsure = [index - start for index in range(start, end) if row[index].certainty < _SURE]
            # A doubtful space after a full stop may have cut an address in two.
            if "@" in word[0] and start > 1 and row[start - 2].text in "._-" and row[start - 1].certainty < _SURE_SPACE:
                unsure.append(0)
            if unsure:
                # A short word also stands inside others. One that was joined to the next line may have lost a hyphen.
                pattern = re.escape(word[0].removesuffix("-") or word[0])
                is_at_edge = start == 0 or end == len(row)
                for found in re.finditer(
                    pattern if is_at_edge and end - start > 3 else rf"(?<!\S){pattern}(?!\w)", text
                ):
                    offsets.update(found.start() + index for index in unsure)
    return tuple(sorted(offsets))
