"""Why a file could not be read."""

from collections.abc import Mapping
from enum import StrEnum, auto
from functools import reduce

from schulcrawler.languages.wording import Message

_MOST_NAMED = 10


class Obstacle(StrEnum):
    """Why a file, or part of it, could not be read. Each value is the code of a `Message`."""

    NO_TEXT = auto()
    PARTLY_NO_TEXT = auto()
    ILLEGIBLE = auto()
    TOO_MANY_PICTURES = auto()
    ENCRYPTED = auto()
    DAMAGED = auto()
    UNSUPPORTED = auto()
    TOO_COSTLY = auto()


CAPS = (Obstacle.TOO_COSTLY, Obstacle.TOO_MANY_PICTURES)  # our own limits, which make an audit partial


def explain(obstacle: Obstacle, parts: Mapping[str, Obstacle]) -> Message:
    """Say why a file was not read whole, and name the parts inside it that caused this."""
    # A part that may hold a list comes before the formats that nobody expects to be read.
    ordered = sorted(
        parts.items(), key=lambda part: (part[1] is not Obstacle.TOO_COSTLY, part[1] is Obstacle.UNSUPPORTED)
    )
    sentences = [Message("in_part", part=name, cause=Message(cause)) for name, cause in ordered[:_MOST_NAMED]]
    if obstacle not in parts.values():
        sentences.insert(0, Message(obstacle))
    if len(parts) > _MOST_NAMED:
        sentences.append(Message("more_parts", count=len(parts) - _MOST_NAMED))
    return reduce(lambda first, second: Message("both", first=first, second=second), sentences)
