"""Why a match may be no contact, and why a finding has its severity."""

from enum import StrEnum, auto
from functools import cached_property
from typing import Self

from schulcrawler.languages.wording import english
from schulcrawler.model.vocabulary import Severity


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
    ANIMAL = auto()
    PUBLIC_FIGURE = auto()
    SAMPLE = auto()
    LIBRARY_AUTHOR = auto()
    INITIAL = auto()
    PART_OF_NAME = auto()
    SURNAME_ONLY = auto()
    NEIGHBOURING_WORDS = auto()
    PERHAPS_ADULTS = auto()
    OTHER_COUNTRY = auto()

    @property
    def sentence(self) -> str:
        """The doubt in English."""
        return english()(f"doubt.{self}")


class BaseConcern(StrEnum):
    """A reason for a severity, whose value is its code in report.json. A kind with reasons of its own subclasses it."""

    severity: Severity

    def __new__(cls, code: str, severity: Severity) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.severity = code, severity
        return member

    @cached_property
    def sentence(self) -> str:
        """The reason in English."""
        return english()(f"concern.{self}")


class Concern(BaseConcern):
    """The reasons for addresses, numbers and passwords, the gravest first. Any kind may give them."""

    PASSWORD = "password", "high"
    PRIVATE_PROVIDER = "private_provider", "high"
    MOBILE = "mobile", "high"
    LIST_OF_PEOPLE = "list_of_people", "high"
    PRIVATE_MAILBOX = "private_mailbox", "high"
    HOME_NUMBER = "home_number", "high"
    STAFF_LIST = "staff_list", "medium"
    PERSONAL_ADDRESS = "personal_address", "medium"
    PERSONAL_NUMBER = "personal_number", "medium"
    ROLE_ADDRESS = "role_address", "low"
    OFFICE_NUMBER = "office_number", "low"
