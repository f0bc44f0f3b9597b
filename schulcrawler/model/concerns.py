"""Why a finding has its severity."""

from enum import StrEnum
from typing import Self

from schulcrawler.model.vocabulary import Severity


class BaseConcern(StrEnum):
    """A reason for a severity, whose value is its code in report.json. A kind with reasons of its own subclasses it."""

    severity: Severity
    sentence: str

    def __new__(cls, code: str, severity: Severity, sentence: str) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.severity, member.sentence = code, severity, sentence
        return member


class Concern(BaseConcern):
    """The reasons for addresses, numbers and passwords, the gravest first. Any kind may give them."""

    PASSWORD = "password", "high", "A URL with a password in it"
    PRIVATE_PROVIDER = "private_provider", "high", "An address at a private mail provider"
    MOBILE = "mobile", "high", "A mobile number"
    LIST_OF_PEOPLE = "list_of_people", "high", "In a document that lists many people"
    PRIVATE_MAILBOX = "private_mailbox", "high", "Looks like a person's private mailbox"
    HOME_NUMBER = "home_number", "high", "Looks like a person's number at home"
    STAFF_LIST = "staff_list", "medium", "In a list of one organisation's staff"
    PERSONAL_ADDRESS = "personal_address", "medium", "Looks like the address of a named person"
    PERSONAL_NUMBER = "personal_number", "medium", "Looks like the number of a named person"
    ROLE_ADDRESS = "role_address", "low", "The address of an office or a role"
    OFFICE_NUMBER = "office_number", "low", "A switchboard, fax or other number with no person named"
    # Only reports of release 0.1.0 give this one, and they must still fit the schema.
    OUT_OF_SIGHT = "out_of_sight", "high", "A personal contact in a place that the page does not show"
