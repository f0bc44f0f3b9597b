"""What finders make of a text, and of a file."""

from dataclasses import dataclass

from msgspec import Struct

from schulcrawler.model.copies import Copy, OnlyIn
from schulcrawler.model.doubts import Doubt
from schulcrawler.model.vocabulary import Confidence, Disguise, Holder, Kind, PhoneType, Place, Source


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
    # The store adds these two, once the crawl has ended and `copy` has been checked against the page.
    copy_of: str | None = None
    only_in: OnlyIn | None = None
