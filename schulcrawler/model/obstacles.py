"""Why a file could not be read."""

from enum import StrEnum
from typing import Self

from schulcrawler.model.pictures import MAX_PICTURES, MAX_SCANNED_PAGES


class Obstacle(StrEnum):
    """Why a file, or part of it, could not be read."""

    NO_TEXT = "A scan or picture with no text"
    PARTLY_NO_TEXT = "Some pages are scans or pictures with no text"
    ILLEGIBLE = "Some text in a scan or picture is illegible"
    TOO_MANY_PICTURES = f"Only its first {MAX_SCANNED_PAGES} scanned pages and {MAX_PICTURES} other pictures were read"
    ENCRYPTED = "The file is encrypted"
    DAMAGED = "The file is damaged"
    UNSUPPORTED = "The format is unsupported"
    TOO_COSTLY = "Reading it exceeds the limit on time, memory or unpacked size"

    @property
    def code(self) -> str:
        """What the store holds, so that the sentence can be reworded."""
        return self.name.lower()

    @classmethod
    def from_code(cls, code: str) -> Self:
        return cls[code.upper()]


CAPS = (Obstacle.TOO_COSTLY, Obstacle.TOO_MANY_PICTURES)  # our own limits, which make an audit partial
