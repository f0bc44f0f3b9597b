"""Endless calendars and filters: URL patterns whose pages keep repeating one text, with no new contact."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model import Content, Hit
from schulcrawler.model.readings import SiteLink
from schulcrawler.model.urls import PageUrl
from schulcrawler.store.notes import Notes


class Patterns(NamedTuple):
    """The families of URLs that one URL belongs to."""

    narrow: str  # /kalender/*/*?view=*
    wide: str  # /kalender/**
    whole: str = "/**"


# How many pages in a row must repeat earlier ones.
_TRAP_AFTER = dict(zip(Patterns._fields, (30, 100, 500), strict=True))
_NUMBERED_STEP = re.compile(r"[^/]*\d[^/]*")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_LETTERS_ONLY = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))
_DATE_NAMES = """
    januar jänner februar märz april mai juni juli august september oktober november dezember mrz
    montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag heute morgen gestern
    january february march may june july october december monday tuesday wednesday thursday friday saturday sunday
    today tomorrow yesterday st nd rd th am pm sept
    janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    segunda terça quarta quinta sexta sábado domingo
    enero febrero marzo mayo junio julio septiembre octubre noviembre diciembre lunes martes miércoles jueves viernes
    janvier février mars avril juin juillet août septembre octobre novembre décembre
    lundi mardi mercredi jeudi vendredi samedi dimanche
"""
_DATE_WORDS = frozenset(name[:length].encode() for name in _DATE_NAMES.split() for length in (2, 3, None))


def patterns_of(address: PageUrl) -> Patterns:
    path = _NUMBERED_STEP.sub(_starred, address.path) if _has_digit(address.path) else address.path
    if address.query:
        names = {re.sub(r"\d+", "*", unquote(pair.partition("=")[0])) for pair in address.query[1:].split("&")}
        return Patterns(f"{path}?" + "&".join(f"{name}=*" for name in sorted(names)), f"{path}?**")
    first, slash, rest = path[1:].partition("/")
    return Patterns(path, f"/{first}/**" if slash and rest else "/*")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, _ESCAPE.sub("", text)))


def _starred(step: re.Match[str]) -> str:
    return "*" if _has_digit(step[0]) else step[0]


def text_digest(contents: Iterable[Content], address: PageUrl, links: Iterable[SiteLink]) -> int:
    """Equal for texts that differ only in digits, dates, and the choices of a filter, made or on offer."""
    text = " ".join(content.visible_text for content in contents)
    narrower = (link.url for link in links if _narrows(link.url, address))
    ignored = _DATE_WORDS.union(_words(unquote(" ".join([address.url, *narrower]))))
    return _digest(b" ".join(filterfalse(ignored.__contains__, _words(text))))


def _narrows(url: str, address: PageUrl) -> bool:
    """The URL adds to the page's own path or parameters."""
    path, _, query = url.partition("?")
    return path.startswith(address.origin + address.path) and (
        not address.query or set(address.query[1:].split("&")) <= set(query.split("&"))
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
        """True if one of them is new."""
        contacts = {hit.value for hit in hits if hit.kind in self._personal_kinds and hit.doubt is None}
        return self._notes.add_new("seen", (_digest(value.encode()) for value in contacts))

    def observe(self, address: PageUrl, digest: int, *, has_new_contact: bool) -> bool:
        """Take note of a page. True if it only repeats earlier ones."""
        repeats = bool(self._notes.add("seen", digest)) and not has_new_contact
        for level, pattern in zip(Patterns._fields, patterns_of(address), strict=True):
            if repeats:
                self._notes.add(f"repeats {level}", pattern)
            else:
                self._notes.remove(f"repeats {level}", pattern)
        return repeats

    def holding(self, address: PageUrl) -> str | None:
        """The trap in which the address lies, as a pattern."""
        for level, pattern in zip(Patterns._fields, patterns_of(address), strict=True):
            if self._notes.count(f"repeats {level}", pattern) >= _TRAP_AFTER[level]:
                return pattern
        return None
