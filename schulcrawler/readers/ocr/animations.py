"""Chooses the frames of an animation that are worth reading."""

from typing import NamedTuple

from PIL import Image, ImageChops
from PIL.ImageFile import ImageFile

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.text_shapes import in_grey, line_heights, looks_like_text

_SHORTEST_STILL = 500  # milliseconds
_MOST_BRIEF = 12  # frames
_FEWEST_STROKES = 6  # in a row of pixels: four letters or a QR code have as many, and a spinner has not


class Frames(NamedTuple):
    """The frames to read after the first, by number."""

    stills: list[int]  # and the last frame, on which an animation may rest
    brief: list[int]
    leaves_text: bool  # One of the other frames looks like a text.


def frames_to_read(animation: ImageFile, builder: ContentBuilder) -> Frames:
    """Choose each still, and a sample of the brief frames in which something like text has changed."""
    last = getattr(animation, "n_frames", 1) - 1
    stills, changed = [], []
    noted = previous = in_grey(animation)
    for number in range(1, last + 1):
        builder.spend(0)
        animation.seek(number)
        frame = in_grey(animation)  # WebP tells a frame's duration only once it is decoded.
        if previous is not noted and _differs(frame, previous):  # A text that is typed is whole just before it goes.
            changed.append((number - 1, looks_like_text(noted := previous)))
        if number == last or animation.info.get("duration", 0) >= _SHORTEST_STILL:
            stills.append(number)
            noted = frame
        elif _differs(frame, noted):
            changed.append((number, looks_like_text(noted := frame)))
        previous = frame
    brief = sorted({changed[index * len(changed) // _MOST_BRIEF][0] for index in range(_MOST_BRIEF) if changed})
    return Frames(stills, brief, any(is_text for number, is_text in changed if number not in brief))


def _differs(frame: Image.Image, other: Image.Image) -> bool:
    return bool(line_heights(ImageChops.difference(frame, other), _FEWEST_STROKES))
