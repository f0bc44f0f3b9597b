"""Endless calendars and filters: URL patterns whose pages keep repeating one text, with no new contact."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.finders.words import WORDS
from schulcrawler.model import Content, Hit, PageUrl
from schulcrawler.store.notes import Notes, Topic


class Patterns(NamedTuple):
    """The families of URLs that one URL belongs to."""

    narrow: str  # /kalender/*/*?view=*
    wide: str  # /kalender/**
    whole: str = "/**"


# How many pages in a row must repeat earlier ones.
_TRAP_AFTER = dict(zip(Patterns._fields, (30, 100, 500), strict=True))
_SHORTEST_SENTENCE, _MOST_SENTENCES = 6, 100
_NUMBERED_STEP = re.compile(r"[^/]*\d[^/]*")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_LETTERS_ONLY = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))
_DATE_WORDS = frozenset(name[:length].encode() for name in WORDS["date_names"] for length in (2, 3, None))


def patterns_of(page_url: PageUrl) -> Patterns:
    """Return the patterns that a URL belongs to."""
    path = _NUMBERED_STEP.sub(_starred, page_url.path) if _has_digit(page_url.path) else page_url.path
    if page_url.query:
        names = {re.sub(r"\d+", "*", unquote(pair.partition("=")[0])) for pair in page_url.query[1:].split("&")}
        return Patterns(f"{path}?" + "&".join(f"{name}=*" for name in sorted(names)), f"{path}?**")
    first, slash, rest = path[1:].partition("/")
    return Patterns(path, f"/{first}/**" if slash and rest else "/*")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, _ESCAPE.sub("", text)))


def _starred(step: re.Match[str]) -> str:
    return "*" if _has_digit(step[0]) else step[0]


def text_digest(contents: list[Content], page_url: PageUrl) -> int:
    """Return a digest that is equal for texts that differ only in digits, dates and the choices of a filter."""
    text = " ".join(content.visible_text for content in contents)
    urls = {link.url.partition("#")[0] for content in contents for link in content.links}
    narrower = (url for url in urls if _narrows(url, page_url))
    ignored = _DATE_WORDS.union(_words(unquote(" ".join([page_url.url, *narrower]))))
    return _digest(b" ".join(filterfalse(ignored.__contains__, _words(text))))


def sentence_digests(text: str, page_url: PageUrl) -> list[int]:
    """Return a digest of each line that is long enough to be somebody's own words. Digits and dates do not count."""
    ignored = _DATE_WORDS.union(_words(unquote(page_url.url)))
    lines = (list(filterfalse(ignored.__contains__, _words(line))) for line in text.splitlines())
    return sorted({_digest(b" ".join(words)) for words in lines if len(words) >= _SHORTEST_SENTENCE})[:_MOST_SENTENCES]


def _narrows(url: str, page_url: PageUrl) -> bool:
    """Whether the URL adds to the page's own path or parameters."""
    path, _, query = url.partition("?")
    return path.startswith(page_url.origin + page_url.path) and (
        not page_url.query or set(page_url.query[1:].split("&")) <= set(query.split("&"))
    )


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").lower().translate(_LETTERS_ONLY).split()


def _digest(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


class Traps:
    """The URL patterns of this audit, each with how many of its pages in a row were repeats."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._personal_kinds = personal_kinds()

    def note_contacts(self, hits: Iterable[Hit]) -> bool:
        """Record the contacts among these hits, and return whether one is new."""
        contacts = {str(hit.listed or hit.value) for hit in hits if hit.kind in self._personal_kinds and not hit.doubt}
        return bool(contacts) and self._notes.add_new(Topic.SEEN, (_digest(value.encode()) for value in contacts))

    def observe(self, page_url: PageUrl, digest: int, *, has_new_contact: bool) -> bool:
        """Record a page, and return whether it only repeats earlier ones."""
        repeats = bool(self._notes.add(Topic.SEEN, digest)) and not has_new_contact
        for level, pattern in zip(Patterns._fields, patterns_of(page_url), strict=True):
            if repeats:
                self._notes.add(Topic.REPEATS, pattern, of=level)
            else:
                self._notes.remove(Topic.REPEATS, pattern, of=level)
        return repeats

    def holding(self, page_url: PageUrl) -> str | None:
        """Return the pattern of the trap in which a URL lies."""
        for level, pattern in zip(Patterns._fields, patterns_of(page_url), strict=True):
            if self._notes.count(Topic.REPEATS, pattern, of=level) >= _TRAP_AFTER[level]:
                return pattern
        return None
