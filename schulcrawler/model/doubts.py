"""Why a match may be no contact."""

from enum import StrEnum, auto

from schulcrawler.languages.wording import english


class Doubt(StrEnum):
    """Why a match has low confidence. The value is the code that the store and report.json hold."""

    RESERVED_SUFFIX = auto()
    UNKNOWN_SUFFIX = auto()
    FILE_OR_CODE = auto()
    RUN_ON = auto()
    UNCLEAR_BOUNDS = auto()
    IDENTIFIER = auto()
    NO_LABEL = auto()
    AMONG_FIGURES = auto()
    INVALID_NUMBER = auto()
    UNSURE_READING = auto()
    LOOK_ALIKE = auto()
    PLACEHOLDER = auto()
    DECEASED = auto()
    SAMPLE = auto()
    LIBRARY_AUTHOR = auto()
    INITIAL = auto()
    PART_OF_NAME = auto()
    NEIGHBOURING_WORDS = auto()

    @property
    def sentence(self) -> str:
        """The doubt in English."""
        return english()(f"doubt.{self}")
