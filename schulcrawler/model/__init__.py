"""The records that pass from readers to finders to the store."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Kind = Literal["email", "phone", "url", "domain"]
Confidence = Literal["high", "low"]
PhoneType = Literal["mobile", "fixed", "fax", "other"]
Source = Literal["html", "rendered", "document", "asset"]
Place = Literal["text", "link", "attribute", "hidden", "comment", "script", "style", "header", "metadata"]
Disguise = Literal[
    "bracketed",  # t.probe [at] example.org
    "spelled",  # another stand-in for "@": a tilde, an image, a look-alike character
    "invisible",  # soft hyphens or zero-width characters inside
    "entities",
    "percent",
    "split",  # over inline tags or comments
    "decoy",  # a hidden element inside
    "reversed",
    "cloudflare",
    "typo3",
    "joomla",
    "spamspan",
    "rot13",
    "escapes",  # \u0040, \x40
    "concatenated",
    "char_codes",
    "base64",
]
LinkRole = Literal[
    "page",  # <a>, <area>, meta refresh, <link rel=next>, a link in a document
    "frame",  # <iframe>, <frame>, <embed>, <object>
    "asset",  # a script, style sheet, manifest or SVG that the page loads
    "data",  # a feed or JSON file that the page names
    "image",
    "media",  # video, audio and fonts: loaded by the page, never fetched by us
    "mention",  # a form's action, a preconnect: neither loaded nor followed
]

ALL_KINDS: frozenset[Kind] = frozenset(("email", "phone", "url", "domain"))


class Doubt(StrEnum):
    """Why a match has low confidence."""

    RESERVED_SUFFIX = "The ending is reserved for examples or internal networks"
    UNKNOWN_SUFFIX = "The ending is not a public top-level domain"
    FILE_OR_CODE = "May be a file name or program code"
    RUN_ON = "May be two words with no space after the full stop"
    UNCLEAR_BOUNDS = "It is unclear where it begins or ends"
    IDENTIFIER = "May be a login, a message id or another identifier"
    NO_LABEL = "Nothing marks these digits as a phone number"
    AMONG_FIGURES = "The digits stand among other figures"
    INVALID_NUMBER = "Labelled as a phone number, but not a valid one for the region"
    PLACEHOLDER = "Sample text in a form"


class Obstacle(StrEnum):
    """Why a file, or part of it, could not be read."""

    NO_TEXT = "A scan or picture with no text"
    PARTLY_NO_TEXT = "Some pages are scans or pictures with no text"
    ENCRYPTED = "The file is encrypted"
    DAMAGED = "The file is damaged"
    UNSUPPORTED = "The format is unsupported"
    TOO_COSTLY = "Reading it exceeds the limit on time, memory or unpacked size"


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


class Segment(Struct, frozen=True, gc=False):
    """Text from one place, with any disguise undone. Line breaks part its blocks, and tabs its cells."""

    text: str
    place: Place = "text"
    location: str | None = None  # a PDF's page, a sheet's cell, an attribute's name
    disguise: Disguise | None = None
    raw: str | None = None  # the disguised spelling, where `text` is one decoded contact
    label: str = ""  # what names the text from outside it: a column heading, a JSON key
    kinds: frozenset[Kind] = ALL_KINDS  # the finders that may look here
    doubt: Doubt | None = None  # lowers the confidence of every match


class Link(Struct, frozen=True, gc=False):
    """An absolute http, https or ftp URL in WHATWG serialisation, from markup that says it is one."""

    url: str
    role: LinkRole = "page"
    place: Place = "link"
    location: str | None = None
    text: str = ""


class Content(Struct):
    """What a reader makes of one file."""

    source: Source
    segments: list[Segment] = []
    links: list[Link] = []
    language: str | None = None  # as declared, such as "de-AT"
    needs_browser: Literal["empty_shell", "disguise"] | None = None
    is_challenge: bool = False  # a bot check stands in for the page
    obstacle: Obstacle | None = None  # segments and links then hold what could still be read

    @property
    def visible_text(self) -> str:
        return " ".join(segment.text for segment in self.segments if segment.place == "text").strip()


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
    doubt: str | None = None  # None is high confidence
    phone_type: PhoneType | None = None
    registrable: str | None = None
    has_password: bool = False
    loaded: bool = False  # the page loads this URL, or from this host
