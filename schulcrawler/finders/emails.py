"""Find email addresses, plain or with "@" and "." spelled another way."""

import re
import unicodedata
from functools import cache, lru_cache

import regex

from schulcrawler.finders.characters import ALPHANUMERIC, HYPHENS, INVISIBLE, SPACE, as_typed, before, visible
from schulcrawler.finders.host_bounds import has_two_endings, trim_host
from schulcrawler.finders.hosts import canonical_host, public_suffix, registrable, suffix_doubt
from schulcrawler.finders.local_parts import LocalPart, local_part_before
from schulcrawler.finders.passwords import password_spans
from schulcrawler.finders.records import Contact, Host, rating
from schulcrawler.finders.samples import is_sample_address
from schulcrawler.finders.spellings import (
    BRACKETED_SYMBOL,
    LOOSE_DOT,
    AtSign,
    at_signs,
    has_spelled_symbol,
    with_plain_symbols,
)
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Disguise, Doubt, Match

_MAX_ADDRESS_LENGTH = 254  # RFC 5321, 4.5.3.1.3, less the angle brackets
_LABEL = rf"[{ALPHANUMERIC}][{ALPHANUMERIC}{INVISIBLE}_{HYPHENS}]{{0,127}}+"
_DOT = rf"\.[{INVISIBLE}]{{0,4}}"
_SPELLED_REACH = 80  # how far after the "@" to look for a "[dot]"

# "logo@2x.png", "pkg@1.2.3-rc.one", and the Spanish and Portuguese plural "alumn@s"
_NOT_A_MAIL_HOST = re.compile(r"\d(?:\.\d+)?x\.\w+\Z|v?\d+\.[\dx]+(?:[.-]\d|-|\Z)|(?:s|innen)\.\w+\Z")
# Google's ids of shared calendars, and DokuWiki's stand-in for an author. A person's calendar has their own address.
_NO_MAILBOX = re.compile(r"[^@]*@[\w.]*\.calendar\.google\.com|[^@]*@undisclosed\.example\.com")
_IN_AUTHORITY = re.compile(r"(?:(?<!mailto)://|\\/\\/|\\u002[Ff]\\|%2[Ff]%2[Ff])(?!mailto:)[\w.~%+$!*'=:-]*\Z")
_IN_PATH = re.compile(r"/[^\s?#=,;:\"'<>()|]+/\Z|\.[a-z]{2,}/\Z")
_REMOTE_PATH = re.compile(r":[~/]|:[^\W\d][\w-]*(?:/|\.\w++(?!@))")
_COPY_COMMAND = re.compile(r"\b(?:scp|rsync)\s.*\Z")
_MACHINE_MADE = re.compile(r"[0-9a-f]{24}|[0-9a-f]{8}-[0-9a-f]{4}-|\d{14}|^\d+\.\d{9}")
_LOGIN_LABEL = re.compile(rf"\b{any_of('login_labels')}(?::{SPACE}?<?| (?:-\w+ )*)\Z")
_PLAIN_ADDRESS = re.compile(r"(?!E-Mail)(?=[^@]{1,64}@)([a-z\d]++(?:[._-][a-z\d]++)*+)@([a-z\d.-]{4,180})", re.I | re.A)
_EMAIL_LABEL = re.compile(rf"\b{any_of('email_labels')}\W{{1,4}}\Z")


def search_emails(text: str) -> list[Contact]:
    """Return every address in `text`, whatever its confidence."""
    found: list[Contact] = []
    floor = 0
    passwords = password_spans(text)
    password: tuple[int, int] | None = (-1, -1)
    for sign in at_signs(text):
        while password and password[1] < sign.start:
            password = next(passwords, None)
        if sign.start < floor or (password and password[0] <= sign.start):
            continue
        if address := _address_around(text, sign, floor):
            found.append(address)
            floor = address.match.end
    return found


def lone_address(text: str) -> Contact | None:
    """A shortcut for a text that is one ordinary address, as in the cells of a list. None leaves it to the search."""
    plain = _PLAIN_ADDRESS.fullmatch(text)
    host = plain and _certain_host(plain[2])
    if not (plain and host) or _MACHINE_MADE.search(plain[1]) or is_sample_address(value := text.lower()):
        return None
    match = Match("email", value, text, 0, len(text), registrable=registrable(host))
    return Contact(match, Host(host, plain.start(2), len(text)))


@lru_cache(maxsize=1024)
def _certain_host(written: str) -> str | None:
    host = written.lower()
    found = [(match.value, match.confidence) for match, _ in search_emails(f"tilda@{written}")]
    return host if found == [(f"tilda@{host}", "high")] else None


def _address_around(text: str, sign: AtSign, floor: int) -> Contact | None:
    host = _host_after(text, sign)
    if host is None:
        return None
    has_loose_dots = re.search(LOOSE_DOT, text[host.start : host.end]) is not None
    local = local_part_before(text, sign, floor, has_loose_dots=has_loose_dots)
    if local is None:
        return None
    lead = before(text, local.start, min(120, local.start - floor))
    value = f"{_canonical_local(local.text)}@{host.name}"
    if len(value) > _MAX_ADDRESS_LENGTH or _NO_MAILBOX.fullmatch(value) or _IN_AUTHORITY.search(lead):
        return None
    raw = text[local.start : host.end]
    host_doubt = host.doubt or _weak_doubt(sign, lead, local, text[host.start : host.end])
    doubt = host_doubt or _identifier_doubt(text, lead, local, host) or local.doubt
    doubt = doubt or (Doubt.SAMPLE if is_sample_address(value) else None)
    match = Match(
        "email",
        value,
        raw,
        local.start,
        host.end,
        *rating(doubt),
        disguise=_disguise(raw, sign, local),
        registrable=registrable(host.name),
    )
    return Contact(match, host._replace(doubt=host_doubt))


def _host_after(text: str, sign: AtSign) -> Host | None:
    is_spelled = has_spelled_symbol(text, sign.end, sign.end + _SPELLED_REACH)
    dots = f"{_DOT}|{BRACKETED_SYMBOL}" if is_spelled else _DOT
    plain = _read_host(text, sign, dots)
    loose = _read_host(text, sign, f"{dots}|{LOOSE_DOT}") if is_spelled and sign.is_word else None
    if loose is None or loose.doubt:
        return plain or loose
    # "example.co dot uk" goes on, but "example.org point de contact" does not.
    return loose if plain is None or plain.doubt or "." in (public_suffix(loose.name) or "") else plain


def _read_host(text: str, sign: AtSign, dots: str) -> Host | None:
    run = _host_pattern(dots).match(text, sign.end)
    if run is None or text.startswith("@", run.end()):
        return None
    written, is_guess = trim_host(run[0])
    name = canonical_host(with_plain_symbols(as_typed(written)))
    if name is None or "." not in name or "_" in name or _NOT_A_MAIL_HOST.match(name):
        return None
    doubt = suffix_doubt(name)
    ending = name.rpartition(".")[2]
    if doubt is Doubt.UNKNOWN_SUFFIX and (sign.is_weak or not _may_be_mistyped(ending)):
        return None
    if sign.disguise and name.startswith("www."):
        return None  # "Österreich (AT) www.example.at"
    is_unclear = is_guess or (doubt is None and has_two_endings(name))
    return Host(name, sign.end, sign.end + len(written), Doubt.UNCLEAR_BOUNDS if is_unclear else doubt)


@cache
def _host_pattern(dots: str) -> regex.Pattern[str]:
    return regex.compile(rf"[{INVISIBLE}]{{0,4}}{_LABEL}(?:(?:{dots}){_LABEL}){{1,20}}+")


def _may_be_mistyped(ending: str) -> bool:
    return ending.isalpha() and len(ending) > 1 and ending not in WORDS["file_extensions"]


def _canonical_local(local: str) -> str:
    # lower(), unlike casefold(), keeps "ß".
    return unicodedata.normalize("NFC", as_typed(local).lower()).replace("’", "'")


def _identifier_doubt(text: str, lead: str, local: LocalPart, host: Host) -> Doubt | None:
    is_identifier = (
        _REMOTE_PATH.match(text, host.end, host.end + 80)
        or (text.startswith(":", host.end) and _COPY_COMMAND.search(lead))
        or _MACHINE_MADE.search(local.text)
        or _LOGIN_LABEL.search(lead[-24:].lower())
        or (lead.endswith("/") and _IN_PATH.search(lead))
    )
    return Doubt.IDENTIFIER if is_identifier else None


def _weak_doubt(sign: AtSign, lead: str, local: LocalPart, written_host: str) -> Doubt | None:
    """Doubt "Meet us @ example.org", unless a label, the name or a "[dot]" shows an address."""
    is_usual_name = sign.disguise == "bracketed" and local.text in WORDS["mailboxes"]
    if not sign.is_weak or "." in local.text or is_usual_name or with_plain_symbols(written_host) != written_host:
        return None
    return None if _EMAIL_LABEL.search(lead[-24:].lower()) else Doubt.UNCLEAR_BOUNDS


def _disguise(raw: str, sign: AtSign, local: LocalPart) -> Disguise | None:
    if sign.disguise or local.disguise:
        return sign.disguise or local.disguise
    if not raw.startswith('"') and with_plain_symbols(raw) != raw:
        return "bracketed"
    return "invisible" if visible(raw) != raw else None
