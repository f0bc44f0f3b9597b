"""Builds a document's content as its reader goes, so that it survives when the reader fails halfway."""

import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from schulcrawler.finders.characters import as_shown
from schulcrawler.model import Content, Link, Obstacle, Picture, PictureFile, Place, Segment, Source, Trait
from schulcrawler.readers.formats import ReadOptions
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.targets import read_target
from schulcrawler.readers.web.urls import Resolver

_NO_BASE = Resolver("")  # A document's relative links lead to its author's disk, not to the site.
_URL_STARTS = ("www.", "http:", "https:", "ftp:")
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])")  # "CiTelWork" labels a phone number
_LINK_FIELD = re.compile(r'HYPERLINK[\s(]+(?:"([^"]*)"|([^\s"\\]\S*))', re.IGNORECASE)
_LONE_SURROGATES = re.compile("[\ud800-\udfff]")
# The locations of text that a file has even when it is only a picture
_FRAMEWORK = ("sheet name", "slide master", "slide layout", "header", "footer")


class UnreadableError(Exception):
    """A known reason why a file, or one of its parts, cannot be read."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


class AllowanceSpent(BaseException):
    """The file has used up its time or unpacked size. Not an Exception, so that no `part` catches it."""


class Attachment(NamedTuple):
    """A file inside another, still to be read."""

    location: str | None
    name: str
    content_type: str
    unpack: Callable[[], bytes]
    is_hidden: bool


class ContentBuilder:
    """The content of one file so far, and what is left of its allowance."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.content = Content(source)
        self.options = options
        self.attachments: deque[Attachment] = deque()
        self.inside: str | None = None  # the location of the attachment being read
        self.is_hidden = False  # all of what is being read, such as an earlier revision
        self.has_taken_pictures = False  # those of the file being read are read, here or by the OCR worker
        self._first_segment = 0  # of the body of the file being read
        self._deadline = time.monotonic() + options.seconds
        self.bytes_left = options.unpacked_bytes

    def add(self, segment: Segment, position: int = sys.maxsize) -> None:
        self.spend(0)
        if segment.text and not segment.text.isspace():
            text, label = _encodable(segment.text), as_shown(_encodable(segment.label))
            text = text if segment.unsure else as_shown(text)  # Those are offsets into it.
            place, location = "hidden" if self.is_hidden else segment.place, self._locate(segment.location)
            located = replace(segment, text=text, label=label, place=place, location=location)
            self.content.segments.insert(position, located)

    def note(self, trait: Trait, location: str | None) -> None:
        self.content.traits.append((trait, self._locate(location)))

    def add_text(self, text: str | None, place: Place, location: str | None) -> None:
        self.add(Segment(text or "", place, location))

    def add_metadata(self, name: str, value: str | None) -> None:
        self.add(Segment(value or "", "metadata", name, label=_WORD_START.sub(" ", name)))

    def add_target(self, target: str, location: str | None) -> None:
        """Add where a hyperlink leads."""
        target = _encodable(target).strip()
        found = Collector(_NO_BASE)
        read_target(found, target, "page", Origin("link", location))
        segments, links = found.segments(), found.links()
        if not segments and not links and target.lower().startswith(_URL_STARTS):
            segments = [Segment(target, "link", location)]  # A mistyped URL may still hold a contact.
        self._add_all(segments, links)

    def add_content(self, content: Content) -> None:
        """Add what a web reader made of an attachment."""
        # No page of the site loads the attachment's scripts and pictures.
        links = [replace(link, role="page" if link.role in ("page", "frame") else "mention") for link in content.links]
        self._add_all(content.segments, links)
        for file in content.picture_files:
            self.add_pictures(file.body, file.pictures)
        if content.picture_files and not self.options.ocr:
            self.note("unread_picture", None)
        if content.obstacle or content.needs_browser:  # Only pages of the site are ever rendered.
            self.report(content.obstacle or Obstacle.UNSUPPORTED)

    def add_field(self, instruction: str, location: str | None) -> None:
        """Add the target of a word processor's field or a sheet's formula, if it is a hyperlink."""
        for quoted, bare in _LINK_FIELD.findall(instruction):
            self.add_target(quoted or bare, location)

    def attach(self, name: str, body: bytes, content_type: str = "") -> None:
        """Queue a file inside this one. It is read like a file of its own, from the same allowance."""
        self.spend(len(body))
        self.attach_packed(name or "attachment", lambda: body, content_type)

    def attach_packed(self, name: str, unpack: Callable[[], bytes], content_type: str = "") -> None:
        """Queue a file that is unpacked in its turn. `unpack` counts its bytes against the allowance."""
        self.attachments.append(Attachment(self._locate(name), _encodable(name), content_type, unpack, self.is_hidden))

    def next_attachment(self) -> Attachment:
        attachment = self.attachments.popleft()
        self.inside, self.is_hidden = attachment.location, attachment.is_hidden
        return attachment

    @contextmanager
    def hiding(self, location: str) -> Iterator[None]:
        """Read a part of the file that no viewer shows."""
        outer = self.inside, self.is_hidden
        self.inside, self.is_hidden = self._locate(location), True
        try:
            yield
        finally:
            self.inside, self.is_hidden = outer

    def begin_body(self) -> None:
        """The text so far is that of other files, or of this one's drawings."""
        self._first_segment = len(self.content.segments)

    def add_pictures(self, body: bytes, pictures: list[Picture]) -> None:
        """Leave pictures of an image file or a PDF for the OCR worker."""
        if pictures and self.options.ocr:
            located = [
                replace(one, location=self._locate(one.location), is_hidden=one.is_hidden or self.is_hidden)
                for one in pictures
            ]
            self.content.picture_files.append(PictureFile(body, located))

    def has_body_text(self) -> bool:
        """Whether the file being read has given any text beyond its headers, masters and sheet names."""
        return any(map(is_body_text, self.content.segments[self._first_segment :]))

    @contextmanager
    def part(self, name: str | None = None) -> Iterator[None]:
        """Read a page, a sheet or an attachment, whose failure is reported and spares the others."""
        try:
            yield
        except UnreadableError as error:
            self.report(error.obstacle, name)
        except MemoryError:
            self.report(Obstacle.TOO_COSTLY, name)
        except Exception:  # Parsers raise anything at all on bad bytes.
            self.report(Obstacle.DAMAGED, name)

    def report(self, obstacle: Obstacle, part: str | None = None) -> None:
        """Note what was not read. The first reason stands, but `UNREAD_PICTURE` yields and `TOO_COSTLY` wins."""
        if obstacle is Obstacle.NO_TEXT and self.has_taken_pictures:
            return
        if self.content.obstacle in (None, Obstacle.UNREAD_PICTURE) or obstacle is Obstacle.TOO_COSTLY:
            self.content.obstacle = obstacle
        if location := self._locate(part):
            self.content.unread_parts.setdefault(location, obstacle)

    def reserve(self, unpacked_bytes: int) -> None:
        """Like `spend`, before unpacking. What is too large is given up, and leaves the allowance to the rest."""
        if unpacked_bytes > self.bytes_left:
            raise UnreadableError(Obstacle.TOO_COSTLY)
        self.spend(unpacked_bytes)

    def spend(self, unpacked_bytes: int) -> None:
        """Count bytes against the allowance, and stop the reader when that or the time is used up."""
        self.bytes_left -= unpacked_bytes
        if self.bytes_left < 0 or time.monotonic() > self._deadline:
            raise AllowanceSpent

    def _add_all(self, segments: list[Segment], links: list[Link]) -> None:
        for segment in segments:
            self.add(segment)
        for link in links:
            place = "hidden" if self.is_hidden else link.place
            self.content.links.append(replace(link, place=place, location=self._locate(link.location)))

    def _locate(self, location: str | None) -> str | None:
        return _encodable(", ".join(filter(None, (self.inside, location)))) or None


def is_body_text(segment: Segment) -> bool:
    return segment.place == "text" and not (segment.location or "").endswith(_FRAMEWORK)


def _encodable(text: str) -> str:
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)
