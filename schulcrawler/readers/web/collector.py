"""Gathers what the parts of the web reader find, and makes few segments of it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from schulcrawler.finders.characters import as_shown
from schulcrawler.finders.passwords import MASK, mask_passwords
from schulcrawler.finders.spellings import BARE_AT_WORD
from schulcrawler.model import Disguise, Doubt, Kind, Link, LinkRole, Outline, Place, Segment
from schulcrawler.readers.web.disguises.cipher import Keyring
from schulcrawler.readers.web.shapes import ADDRESS, AT_SIGN, SPELLED_ADDRESS, address_spans
from schulcrawler.readers.web.urls import Resolver

EMAILS: frozenset[Kind] = frozenset(("email",))
PHONES: frozenset[Kind] = frozenset(("phone",))
DOMAINS: frozenset[Kind] = frozenset(("domain",))
URLS: frozenset[Kind] = frozenset(("url", "domain"))
_NO_KINDS: frozenset[Kind] = frozenset()

_LONGEST_RAW = 300
_CONTEXT = 80
_MASKED_LOGIN = re.compile(rf"{re.escape(MASK)}@[\w.-]{{1,253}}")
_SCHEME_AND_USER = re.compile(r"[A-Za-z][A-Za-z\d+]*://[\w.%-]*:\Z")
_OTHER_CONTACT = re.compile(rf"[\n\[]|[\w.+-]+ ?{AT_SIGN} ?[\w.-]*|(?<=\w) (?i:{BARE_AT_WORD}) ")


class Origin(NamedTuple):
    """Where a text was found, and how it was disguised there."""

    place: Place
    location: str | None = None
    disguise: Disguise | None = None
    raw: str | None = None

    @classmethod
    def of(cls, segment: Segment) -> "Origin":
        return cls(segment.place, segment.location, segment.disguise, segment.raw)

    def disguised(self, disguise: Disguise, raw: str) -> "Origin":
        """The outermost disguise is the one that the owner sees in the source, so an earlier one stays."""
        if self.disguise:
            return self
        return Origin(
            self.place, self.location, disguise, raw if len(raw) <= _LONGEST_RAW else f"{raw[:_LONGEST_RAW]}…"
        )


class Collector:
    """The segments and links of one file, or of one piece of markup inside it."""

    def __init__(self, resolver: Resolver, keyring: Keyring | None = None) -> None:
        self.resolver = resolver
        self.keyring = keyring or Keyring()  # one for a file and all the markup inside it
        self.suspect_links: list[str] = []  # the markup of links that may need a click to be decoded
        self.has_unsolved_disguise = False
        self.link_targets: list[str] = []  # the contacts that the element just read leads to
        self.linked: list[list[str]] = []  # those of each such element so far
        self.outline: Outline | None = None
        # Markup inside comments, scripts and feeds waits here, so that no reader needs to call the HTML reader.
        self.inner_markup: dict[tuple[str, Origin], None] = {}
        self._lines: dict[tuple[Origin, frozenset[Kind] | None, str, Doubt | None], dict[str, None]] = {}
        self._links: dict[tuple[str, LinkRole, Place], Link] = {}
        self._spellings: dict[tuple[str, Place], Origin] = {}

    def add_text(
        self,
        text: str,
        origin: Origin,
        kinds: frozenset[Kind] | None = None,
        label: str = "",
        doubt: Doubt | None = None,
    ) -> None:
        if text:
            is_prose = origin.place != "text" and (kinds is None or "postal_address" in kinds)
            text = as_shown(text) if is_prose else text  # The layout has done so for a page's own text.
            self._lines.setdefault((origin, kinds, label, doubt), {})[text] = None

    def add_addresses(self, text: str, origin: Origin) -> None:
        """Have a text searched for addresses and their domains, but not for other dotted names."""
        self.add_text(text, origin, EMAILS)
        if origin.disguise:  # A script shows it where the element stands that carries it.
            self.link_targets += ADDRESS.findall(text)
        for address in SPELLED_ADDRESS.findall(text):
            if " @" not in address or " @ " in address:  # "by @name.tld" is a handle
                self.add_text(address, origin, DOMAINS)
        if MASK in text:
            for login in _MASKED_LOGIN.finditer(text):
                self.add_text(_whole_login(text, login), origin, DOMAINS)

    def without_passwords(self, text: str, origin: Origin) -> tuple[str, Origin]:
        """Call this before cutting or decoding a text: in a piece of a login, the password looks like an address."""
        masked = mask_passwords(text)
        if masked == text:
            return text, origin
        origin = origin._replace(raw=None)
        self.add_text(text, origin, _NO_KINDS)  # Only `Passwords` reads this, to know them when they are repeated.
        return masked, origin

    def add_link(self, url: str, role: LinkRole, origin: Origin, text: str = "") -> None:
        key = (url, role, origin.place)
        known = self._links.get(key)
        if known is None or (text and not known.text):
            self._links[key] = Link(url, role, origin.place, origin.location, text)

    def add_markup(self, markup: str, origin: Origin) -> None:
        self.inner_markup[markup, origin] = None

    def add_spelling(self, plain: str, disguise: Disguise, raw: str, places: Iterable[Place]) -> None:
        """Note that the addresses in `plain`, wherever they turn up in these places, were written as `raw`."""
        for address in ADDRESS.findall(plain):
            for place in places:
                self._spellings.setdefault((address, place), Origin(place).disguised(disguise, raw))

    def absorb(self, inner: "Collector", outer: Origin) -> None:
        """Take over what was found in inner markup, as found at `outer`."""
        for segment in inner.segments():
            origin = _nest(Origin.of(segment), outer)
            self.add_text(segment.text, origin, segment.kinds, segment.label, segment.doubt)
        for link in inner.links():
            self.add_link(link.url, link.role, _nest(Origin(link.place, link.location), outer), link.text)

    def links(self) -> list[Link]:
        return list(self._links.values())

    def segments(self) -> list[Segment]:
        segments = [
            Segment("\n".join(lines), *origin, label, kinds, doubt)
            for (origin, kinds, label, doubt), lines in self._lines.items()
        ]
        if self._spellings:
            segments += dict.fromkeys(named for segment in segments for named in self._name_spellings(segment))
        return segments

    def _name_spellings(self, segment: Segment) -> Iterator[Segment]:
        if segment.disguise or not segment.admits("email"):
            return
        whole = mask_passwords(segment.text)
        for start, end in address_spans(whole):
            if spelling := self._spellings.get((whole[start:end], segment.place)):
                text = _with_context(whole, start, end)
                yield replace(segment, text=text, disguise=spelling.disguise, raw=spelling.raw, kinds=EMAILS)


def _whole_login(text: str, login: re.Match[str]) -> str:
    """The masked login with its scheme, if it has one that the finder of domains can go by."""
    lead = _SCHEME_AND_USER.search(text, max(0, login.start() - _CONTEXT), login.start())
    return (lead[0] if lead else "http://:") + login[0]


def _with_context(text: str, start: int, end: int) -> str:
    """An address with the words around it, up to any other. From those the finder tells a handle or a login."""
    before = _OTHER_CONTACT.split(text[max(0, start - _CONTEXT) : start])
    after = _OTHER_CONTACT.split(text[end : end + _CONTEXT])
    return before[-1] + text[start:end] + after[0]


def _nest(inner: Origin, outer: Origin) -> Origin:
    """Markup that is shown keeps its own places. In a comment or a script, everything is in that place."""
    is_shown = outer.place == "text" or (outer.place == "hidden" and inner.place != "text")
    place, location = (inner.place, inner.location or outer.location) if is_shown else outer[:2]
    return Origin(place, location, outer.disguise or inner.disguise, outer.raw or inner.raw)
