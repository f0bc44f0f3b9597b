"""What readers make of a file."""

from typing import Literal

from msgspec import Struct

from schulcrawler.model.copies import Copy
from schulcrawler.model.doubts import Doubt
from schulcrawler.model.obstacles import Obstacle
from schulcrawler.model.pictures import PictureFile, PictureHint
from schulcrawler.model.vocabulary import Disguise, Kind, LinkRole, Place, Source


class Segment(Struct, frozen=True, gc=False):
    """Text from one place, with any disguise undone. Line breaks part its blocks, and tabs its cells."""

    text: str
    place: Place = "text"
    location: str | None = None  # a PDF's page, a sheet's cell, an attribute's name
    disguise: Disguise | None = None
    raw: str | None = None  # the disguised spelling, where `text` is one decoded contact
    label: str = ""  # what names the text from outside it: a column heading, a JSON key
    kinds: frozenset[Kind] | None = None  # the only kinds to look for here; None admits any
    doubt: Doubt | None = None  # lowers the confidence of every match
    ocr: bool = False  # read from pixels
    unsure: tuple[int, ...] = ()  # the offsets of characters that may have been misread

    def admits(self, kind: Kind) -> bool:
        return self.kinds is None or kind in self.kinds


class Link(Struct, frozen=True, gc=False):
    """An absolute http, https or ftp URL in WHATWG serialisation, from markup that says it is one."""

    url: str
    role: LinkRole = "page"
    place: Place = "link"
    location: str | None = None
    text: str = ""


NEW_PART = 0  # in place of a heading's level: here begins or ends a menu, the main part or the footer


class Outline(Struct):
    """The structure of a page's visible text, by the numbers of its lines."""

    headings: dict[int, int] = {}  # the level of each
    links: dict[str, tuple[int, int]] = {}  # the line and column at which the link to a contact ends


class Content(Struct):
    """What a reader makes of one file."""

    source: Source
    segments: list[Segment] = []
    links: list[Link] = []
    language: str | None = None  # as declared, such as "de-AT"
    needs_browser: Literal["empty_shell", "disguise", "click"] | None = None
    is_challenge: bool = False  # a bot check stands in for the page
    obstacle: Obstacle | None = None  # segments and links then hold what could still be read
    unread_parts: dict[str, Obstacle] = {}  # the files or objects inside it that are to blame, by location
    picture_files: list[PictureFile] = []  # still to be read by the OCR worker
    picture_hints: dict[str, PictureHint] = {}  # by URL
    copy: Copy | None = None  # set by the crawl
    file_name: str = ""  # of a document; set by the crawl
    outline: Outline | None = None  # of a web page

    @property
    def visible_text(self) -> str:
        return " ".join(segment.text for segment in self.segments if segment.place == "text").strip()
