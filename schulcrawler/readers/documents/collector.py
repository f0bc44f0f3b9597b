"""Gathers what a reader finds, so that it survives when the reader fails halfway."""

import re
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

import ada_url
from msgspec.structs import replace

from schulcrawler.model import Content, Link, Obstacle, Place, Segment
from schulcrawler.readers.documents.protocol import Limits

_WEB_SCHEMES = ("http:", "https:", "ftp:")
_PHONE_SCHEMES = ("tel", "sms", "callto", "fax")
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])")  # "CiTelWork" labels a phone number
_LINK_FIELD = re.compile(r'HYPERLINK[\s(]+(?:"([^"]*)"|([^\s"\\]\S*))', re.IGNORECASE)
_LONE_SURROGATES = re.compile("[\ud800-\udfff]")


class UnreadableError(Exception):
    """Ends the reading of a file or one of its parts, for a known reason."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


class AllowanceSpent(BaseException):
    """Ends the reading of the whole file. Not an Exception, so that no `part` catches it."""


class Collector:
    """The content of one file so far, and what is left of its allowance."""

    def __init__(self, limits: Limits) -> None:
        self.content = Content("document")
        self.attachments: deque[tuple[str, bytes]] = deque()  # files inside this one, by name, still to be read
        self.inside: str | None = None  # the attachment being read
        self._deadline = time.monotonic() + limits.seconds
        self._bytes_left = limits.unpacked_bytes

    def add(self, segment: Segment, position: int = sys.maxsize) -> None:
        self.spend(0)
        if segment.text and not segment.text.isspace():
            text, label = _encodable(segment.text), _encodable(segment.label)
            location = self._locate(segment.location)
            self.content.segments.insert(position, replace(segment, text=text, label=label, location=location))

    def add_text(self, text: str | None, place: Place, location: str | None) -> None:
        self.add(Segment(text or "", place, location))

    def add_metadata(self, name: str, value: str | None) -> None:
        self.add(Segment(value or "", "metadata", name, label=_WORD_START.sub(" ", name)))

    def add_target(self, target: str, location: str | None) -> None:
        """Add where a hyperlink leads."""
        target = _encodable(target).strip()
        scheme, _, rest = target.partition(":")
        if target.lower().startswith(_WEB_SCHEMES) and ada_url.check_url(target):
            self.content.links.append(Link(ada_url.normalize_url(target), location=self._locate(location)))
        elif scheme.lower() == "mailto":
            recipients, _, query = rest.partition("?")
            fields = [field.partition("=")[2] for field in query.split("&")]
            self.add_text("\n".join(map(unquote, (recipients, *fields))).strip(), "link", location)
        elif scheme.lower() in _PHONE_SCHEMES:
            self.add(Segment(re.split("[;?]", unquote(rest).lstrip("/"))[0], "link", location, label="tel"))
        elif target.lower().startswith(("www.", *_WEB_SCHEMES)):
            self.add_text(target, "link", location)
        elif "@" in target:  # A path on the author's computer, or an address that lacks its "mailto:".
            self.add(Segment(unquote(target), "link", location, kinds=frozenset(("email",))))

    def add_field(self, instruction: str, location: str | None) -> None:
        """Add the target of a word processor's field or a sheet's formula, if it is a hyperlink."""
        for quoted, bare in _LINK_FIELD.findall(instruction):
            self.add_target(quoted or bare, location)

    def attach(self, name: str, body: bytes) -> None:
        self.spend(len(body))
        self.attachments.append((self._locate(name) or "attachment", body))

    def has_body_text(self) -> bool:
        return any(segment.place == "text" for segment in self.content.segments)

    @contextmanager
    def part(self) -> Iterator[None]:
        """Read a page, a sheet or an attachment, whose failure is reported and spares the others."""
        try:
            yield
        except UnreadableError as error:
            self.report(error.obstacle)
        except MemoryError:
            self.report(Obstacle.TOO_COSTLY)
        except Exception:  # Parsers raise anything at all on bad bytes.
            self.report(Obstacle.DAMAGED)

    def report(self, obstacle: Obstacle) -> None:
        """Note that something was not read. The first reason stands."""
        self.content.obstacle = self.content.obstacle or obstacle

    def spend(self, unpacked_bytes: int) -> None:
        """Count bytes against the allowance, and stop the reader when that or the time is used up."""
        self._bytes_left -= unpacked_bytes
        if self._bytes_left < 0 or time.monotonic() > self._deadline:
            raise AllowanceSpent

    def _locate(self, location: str | None) -> str | None:
        return _encodable(", ".join(filter(None, (self.inside, location)))) or None


def _encodable(text: str) -> str:
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)
