"""Inside the OCR worker: from one picture to the segments of its text and its codes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.model import Content, Doubt, Obstacle, Segment
from schulcrawler.readers.documents.builder import AllowanceSpent, ContentBuilder
from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from schulcrawler.readers.documents.protocol import ReadRequest
from schulcrawler.readers.ocr.codes import read_codes
from schulcrawler.readers.ocr.detection import Detector, is_paper_with_ink
from schulcrawler.readers.ocr.layout import read_rows
from schulcrawler.readers.ocr.pixels import pixels_of
from schulcrawler.readers.ocr.recognition import LINE_END, Line, Recogniser, certainty_of, text_of

_SURE, _SURE_SPACE = 0.7, 0.9
_LEGIBLE = 0.8  # of a row, on average
_FEWEST_ILLEGIBLE_ROWS = 4  # Fewer are a signature, a logo, or a sign in the background of a photo.
_KEPT = re.compile(r"(?:-\n?)*+([^\s-])")
_INITIAL_LIKE_L = re.compile(r"(?<![\w.-])[1I]\.[a-z][\w.-]*@")
_CUT_ADDRESS = re.compile(r"(?:(?<=\w)[_-]|(?<![\w.@])[a-z]|(?P<stop>\.)) (?=\S+@)")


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


def add_rows(rows: list[Line], builder: ContentBuilder) -> None:
    mended = mend_wraps("\n".join(text_of(row) for row in rows if row), [])
    builder.add(Segment(mended.text, unsure=_unsure_offsets(rows, mended.text)))
    for reading in mended.other_readings:
        builder.add(Segment(reading, kinds=frozenset({"email"}), doubt=Doubt.UNCLEAR_BOUNDS))


def _unsure_offsets(rows: list[Line], text: str) -> tuple[int, ...]:
    """Where the unsure characters stand in the text. Mending changes only spaces and hyphens, so the rest line up."""
    unsure = _unsure_characters([character for row in rows for character in (*row, LINE_END)])
    offsets = (kept.start(1) for kept in _KEPT.finditer(text))
    return tuple(offset for offset, is_unsure in zip(offsets, unsure, strict=True) if is_unsure)


def _unsure_characters(page: Line) -> Iterator[bool]:
    """One answer for each that mending keeps. The one after a hyphen answers for that too."""
    text = text_of(page)
    # An address may be cut in two after a hyphen, a full stop, or an initial whose underscore lies in an underline.
    suspect = {
        gap.end()
        for gap in _CUT_ADDRESS.finditer(text)
        if not gap["stop"] or page[gap.end() - 1].certainty < _SURE_SPACE
    }
    suspect.update(initial.start() for initial in _INITIAL_LIKE_L.finditer(text))
    for kept in _KEPT.finditer(text):
        yield kept.start(1) in suspect or any(character.certainty < _SURE for character in page[slice(*kept.span())])
