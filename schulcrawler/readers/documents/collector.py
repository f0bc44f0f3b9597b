"""Gathers what a reader finds, so that it survives when the reader fails halfway."""

import re
import time
from urllib.parse import unquote

import ada_url

from schulcrawler.model import Content, Link, Obstacle, Place, Segment
from schulcrawler.readers.documents.protocol import Limits

_WEB_SCHEMES = ("http:", "https:", "ftp:")
_PHONE_SCHEMES = ("tel", "sms", "callto", "fax")
_LONE_SURROGATES = re.compile("[\ud800-\udfff]")


class UnreadableError(Exception):
    """Ends the reading of a file, for a known reason."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


class Collector:
    """The content of one file so far, and what is left of its allowance."""

    def __init__(self, limits: Limits) -> None:
        self.content = Content("document")
        self.attachments: list[tuple[str, bytes]] = []  # files inside this one, by name, still to be read
        self.inside: str | None = None  # the attachment being read
        self._deadline = time.monotonic() + limits.seconds
        self._bytes_left = limits.unpacked_bytes

    def add(self, segment: Segment) -> None:
        self.spend(0)
        if segment.text and not segment.text.isspace():
            self.content.segments.append(
                Segment(
                    _encodable(segment.text),
                    segment.place,
                    self._locate(segment.location),
                    label=_encodable(segment.label),
                    kinds=segment.kinds,
                    doubt=segment.doubt,
                )
            )

    def add_text(self, text: str | None, place: Place, location: str | None) -> None:
        self.add(Segment(text or "", place, location))

    def add_metadata(self, name: str, value: str | None) -> None:
        self.add(Segment(value or "", "metadata", name, label=name))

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

    def report(self, obstacle: Obstacle) -> None:
        """Note that something was not read. The first reason stands."""
        self.content.obstacle = self.content.obstacle or obstacle

    def spend(self, unpacked_bytes: int) -> None:
        """Count bytes against the allowance, and stop the reader when that or the time is used up."""
        self._bytes_left -= unpacked_bytes
        if self._bytes_left < 0 or time.monotonic() > self._deadline:
            raise UnreadableError(Obstacle.TOO_COSTLY)

    def _locate(self, location: str | None) -> str | None:
        return _encodable(", ".join(filter(None, (self.inside, location)))) or None


def _encodable(text: str) -> str:
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)
