"""Why a match may be no contact."""

from enum import StrEnum
from typing import Self


class Doubt(StrEnum):
    """Why a match has low confidence. The value is the code that the store and report.json hold."""

    sentence: str

    def __new__(cls, code: str, sentence: str) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.sentence = code, sentence
        return member

    RESERVED_SUFFIX = "reserved_suffix", "The ending is reserved for examples or internal networks"
    UNKNOWN_SUFFIX = "unknown_suffix", "The ending is not a public top-level domain"
    FILE_OR_CODE = "file_or_code", "May be a file name or program code"
    RUN_ON = "run_on", "May be two words with no space after the full stop"
    UNCLEAR_BOUNDS = "unclear_bounds", "It is unclear where it begins or ends"
    IDENTIFIER = "identifier", "May be a login, a message id or another identifier"
    NO_LABEL = "no_label", "Nothing marks these digits as a phone number"
    AMONG_FIGURES = "among_figures", "The digits stand among other figures"
    INVALID_NUMBER = "invalid_number", "Labelled as a phone number, but not a valid one for the region"
    UNSURE_READING = "unsure_reading", "Read from a picture, and not every character was clear"
    LOOK_ALIKE = "look_alike", "Read from a picture; but for look-alike characters, an address that stands as text"
    PLACEHOLDER = "placeholder", "Sample text in a form"
    DECEASED = "deceased", "The person seems to have died"
    SAMPLE = "sample", "Looks like a placeholder or a pattern"
    LIBRARY_AUTHOR = "library_author", "In the licence comment of a library"
    INITIAL = "initial", "Only an initial stands with the surname"
    PART_OF_NAME = "part_of_name", "The name is shorter or longer here, and may be somebody else's"
    NEIGHBOURING_WORDS = "neighbouring_words", "May be two words that are not one name"
