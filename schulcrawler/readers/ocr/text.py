"""Text as OCR has read it, and the segment that says which of its characters are unsure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from schulcrawler.model import Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.pdf.wraps import mend_wraps

_SURE, _SURE_SPACE = 0.7, 0.9
_KEPT = re.compile(r"(?:-\n?)*+([^\s-])")
_INITIAL_LIKE_L = re.compile(r"(?<![\w.-])[1I]\.[a-z][\w.-]*@")
_CUT_ADDRESS = re.compile(r"(?:(?<=\w)[_-]|(?<![\w.@])[a-z]|(?P<stop>\.)) (?=\S+@)")


class Character(NamedTuple):
    """One character as it was read."""

    text: str
    certainty: float
    offset: float  # from the start of the line, in line heights


Line = list[Character]
LINE_END = Character("\n", 1, 0)


def text_of(line: Line) -> str:
    """Return a line's characters as a string."""
    return "".join(character.text for character in line)


def certainty_of(line: Line) -> float:
    """Return the mean certainty of a line's characters."""
    letters = [character.certainty for character in line if not character.text.isspace()]
    return sum(letters) / len(letters) if letters else 0


def add_rows(rows: list[Line], builder: ContentBuilder) -> None:
    """Add the rows as one segment, with the offsets of the unsure characters."""
    mended = mend_wraps("\n".join(text_of(row) for row in rows if row), [])
    builder.add(Segment(mended.text, unsure=_unsure_offsets(rows, mended.text)))
    for other in mended.other_segments():
        builder.add(other)


def _unsure_offsets(rows: list[Line], text: str) -> tuple[int, ...]:
    """Where the unsure characters stand in the text. Mending changes only spaces and hyphens, so the rest line up."""
    unsure = _unsure_characters([character for row in rows for character in (*row, LINE_END)])
    offsets = (kept.start(1) for kept in _KEPT.finditer(text))
    return tuple(offset for offset, is_unsure in zip(offsets, unsure, strict=True) if is_unsure)


def _unsure_characters(page: Line) -> Iterator[bool]:
    """Whether each character that mending keeps is unsure. The one after a hyphen stands for that too."""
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
