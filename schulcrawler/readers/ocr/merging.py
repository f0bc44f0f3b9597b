"""Adds what was read in pictures to a file's text, so that nothing stands there twice."""

from msgspec.structs import replace

from schulcrawler.model import Content, Doubt, Picture, Segment
from schulcrawler.readers.documents.out_of_sight import (
    WORD,
    hidden_part,
    is_contact,
    spelling,
    spellings_in,
    without,
    words_beyond,
)


def add_readings(content: Content, readings: list[tuple[Picture, Segment]]) -> None:
    """Add each segment that was read in a picture, which has its location in the file by now."""
    segments = content.segments
    first = len(segments)
    for picture, reading in readings:
        if picture.checks_scanner and reading.location == picture.location and not reading.doubt:
            reading = _checked(reading, segments, first)
        if not picture.is_hidden:
            segments.append(reading)
    hidden = [reading for picture, reading in readings if picture.is_hidden]
    _doubt_unconfirmed(hidden, segments, first)
    known = spellings_in(one for one in segments if not one.doubt) if hidden else set()
    for reading in hidden:
        if words := words_beyond(reading, known):
            known.update(map(spelling, words))
            _drop_stumps([spelling(word) for word in words if is_contact(word)], reading, segments, first)
            segments.append(hidden_part(reading, words))


def _checked(reading: Segment, segments: list[Segment], count: int) -> Segment:
    """Where we and the scanner agree, a word is certain. What only the scanner has read becomes doubtful."""
    ours, theirs = spellings_in([reading]), set()
    for index, layer in enumerate(segments[:count]):
        if layer.ocr and layer.place == "text" and layer.location == reading.location:
            theirs |= spellings_in([layer])
            agreed = (word for word in WORD.finditer(layer.text) if spelling(word) in ours)
            segments[index] = replace(without(layer, agreed), doubt=Doubt.UNSURE_READING)
    sure = {at for word in WORD.finditer(reading.text) if spelling(word) in theirs for at in range(*word.span())}
    return replace(reading, unsure=tuple(offset for offset in reading.unsure if offset not in sure))


def _doubt_unconfirmed(readings: list[Segment], segments: list[Segment], count: int) -> None:
    """A scanner may also have misread what is under a box."""
    ours = spellings_in(readings)
    pages = {(reading.location or "").partition(", picture")[0] for reading in readings}
    for index, layer in enumerate(segments[:count]):
        if layer.ocr and layer.place == "hidden" and (layer.location or "").rpartition(", ")[0] in pages:
            differing = list(filter(is_contact, words_beyond(layer, ours)))
            if differing:
                segments[index] = without(layer, differing)
                segments.append(replace(hidden_part(layer, differing), doubt=Doubt.UNSURE_READING))


def _drop_stumps(contacts: list[str], reading: Segment, segments: list[Segment], first: int) -> None:
    """What a box leaves of a contact would be somebody else's."""
    for index, shown in enumerate(segments[first:], first):
        if shown.place == "text" and f"{reading.location},".startswith(f"{shown.location},"):
            words = filter(is_contact, WORD.finditer(shown.text))
            segments[index] = without(shown, (word for word in words if any(spelling(word) in one for one in contacts)))
