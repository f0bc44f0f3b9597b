"""What finders make of a text, and of a file."""

from dataclasses import dataclass
from functools import cache
from typing import TypeVar
from zlib import crc32

from msgspec import Struct

from schulcrawler.model.content import Copy, OnlyIn
from schulcrawler.model.ratings import Doubt
from schulcrawler.model.vocabulary import Confidence, Detail, Disguise, Holder, Kind, PhoneType, Place, Source

Record = TypeVar("Record", bound=Struct)


@dataclass(frozen=True, slots=True)
class Match:
    """One contact in a text, where ``text[start:end] == raw``."""

    kind: Kind
    value: str
    raw: str
    start: int
    end: int
    confidence: Confidence = "high"
    confidence_reason: str | None = None
    disguise: Disguise | None = None
    phone_type: PhoneType | None = None
    registrable: str | None = None
    has_login: bool = False


class TextMatch(Struct, frozen=True, gc=False):
    """A `Match` as the finders pass it around, with the code of its doubt."""

    kind: Kind
    value: str
    raw: str
    start: int
    end: int
    doubt: Doubt | None = None  # None is high confidence
    disguise: Disguise | None = None
    phone_type: PhoneType | None = None
    registrable: str | None = None
    has_login: bool = False

    @property
    def confidence(self) -> Confidence:
        return "low" if self.doubt else "high"


def checksum_of(name: str) -> int:
    """Return what a list keeps of a name, whose words are sorted and in plain spelling."""
    return crc32(name.encode())


class PersonList(Struct, frozen=True, gc=False):
    """What is known of a list of people. It holds no name."""

    people: tuple[int, ...] = ()  # a checksum of each name
    holds: tuple[Detail, ...] = ()
    columns: int = 0
    are_children: bool = False

    def __or__(self, other: "PersonList") -> "PersonList":
        """Return both lists as one. With the details of other people, it is no longer one of children alone."""
        are_others = any(one.holds and not one.are_children for one in (self, other))
        are_others = are_others and set(self.people).isdisjoint(other.people)
        return PersonList(
            tuple(sorted({*self.people, *other.people})),
            tuple(sorted({*self.holds, *other.holds})),
            max(self.columns, other.columns),
            (self.are_children or other.are_children) and not are_others,
        )

    def is_within(self, other: "PersonList") -> bool:
        """Whether it has nobody and no column that the other lacks."""
        return {*self.people, *self.holds} <= {*other.people, *other.holds} and self.columns <= other.columns


class Hit(Struct, frozen=True, gc=False, omit_defaults=True):
    """A match with its place in a file. No field holds a URL's password."""

    kind: Kind
    value: str
    source: Source
    place: Place
    raw: str
    context: str
    location: str | None = None
    disguise: Disguise | None = None
    doubt: Doubt | None = None  # None is high confidence
    phone_type: PhoneType | None = None
    registrable: str | None = None
    holder: Holder | None = None  # whose it is, by all its places in this file
    has_password: bool = False
    loaded: bool = False  # the page loads this URL, or from this host
    ocr: bool = False  # read from pixels
    copy: Copy | None = None
    moved_from: str | None = None  # it has left this page, and perhaps stands at its own URL, which was not read
    listed: PersonList | None = None  # of the kind person_list
    # The store adds these two, once the crawl has ended and `copy` has been checked against the page.
    copy_of: str | None = None
    only_in: OnlyIn | None = None

    @property
    def confidence(self) -> Confidence:
        return "low" if self.doubt else "high"

    def as_record(self, shape: type[Record], **further: object) -> Record:
        """Return another record with those fields of the hit that it has too, and `further` ones."""
        return shape(**{name: getattr(self, name) for name in _shared_fields(shape)} | further)


@cache
def _shared_fields(shape: type[Struct]) -> list[str]:
    return [name for name in shape.__struct_fields__ if hasattr(Hit, name)]
