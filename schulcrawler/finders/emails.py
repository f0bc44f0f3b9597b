"""Find email addresses, plain or with "@" and "." spelled another way."""

import html
import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import regex

from schulcrawler.finders import characters, hosts, spellings
from schulcrawler.finders.characters import ALPHANUMERIC, HYPHENS, INVISIBLE, SPACE, UNSPACED, before
from schulcrawler.finders.false_addresses import is_sample_address
from schulcrawler.finders.hosts import Host, HostedMatch
from schulcrawler.finders.passwords import password_spans
from schulcrawler.finders.spellings import BRACKETED_SYMBOL, LOOSE_DOT, AtSign
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Disguise, Doubt, TextMatch

_MAX_ADDRESS_LENGTH = 254  # RFC 5321, 4.5.3.1.3, less the angle brackets
_LABEL = rf"[{ALPHANUMERIC}][{ALPHANUMERIC}{INVISIBLE}_{HYPHENS}]{{0,127}}+"
_DOT = rf"\.[{INVISIBLE}]{{0,4}}"
_SPELLED_DOT_WINDOW = 80  # how far after the "@" to look for a "[dot]"

# "logo@2x.png", "pkg@1.2.3-rc.one", and the Spanish and Portuguese plural "alumn@s"
_NOT_A_MAIL_HOST = re.compile(r"\d(?:\.\d+)?x\.\w+\Z|v?\d+\.[\dx]+(?:[.-]\d|-|\Z)|(?:s|innen)\.\w+\Z")
# Google's ids of shared calendars, and DokuWiki's stand-in for an author. A person's calendar has their own address.
_NO_MAILBOX = re.compile(r"[^@]*@[\w.]*\.calendar\.google\.com|[^@]*@undisclosed\.example\.com")
_IN_AUTHORITY = re.compile(r"(?:(?<!mailto)://|\\/\\/|\\u002[Ff]\\|%2[Ff]%2[Ff])(?!mailto:)[\w.~%+$!*'=:-]*\Z")
_IN_PATH = re.compile(r"/[^\s?#=,;:\"'<>()|]+/\Z|\.[a-z]{2,}/\Z")
_REMOTE_PATH = re.compile(r":[~/]|:[^\W\d][\w-]*(?:/|\.\w++(?!@))")
_COPY_COMMAND = re.compile(r"\b(?:scp|rsync)\s.*\Z")
_GENERATED_ID = re.compile(r"[0-9a-f]{24}|[0-9a-f]{8}-[0-9a-f]{4}-|\d{14}|^\d+\.\d{9}")
_LOGIN_LABEL = re.compile(rf"\b{any_of('login_labels')}(?::{SPACE}?<?| (?:-\w+ )*)\Z")
_PLAIN_ADDRESS = re.compile(r"(?!E-Mail)(?=[^@]{1,64}@)([a-z\d]++(?:[._-][a-z\d]++)*+)@([a-z\d.-]{4,180})", re.I | re.A)
_EMAIL_LABEL = re.compile(rf"\b{any_of('email_labels')}\W{{1,4}}\Z")

_MAX_LOCAL_LENGTH = 64  # RFC 5321, 4.5.3.1.1
_LOCAL_WINDOW = 400  # room for a local part of that length in its longest disguise

_LOCAL_PIECE = (
    rf"{characters.DAMAGED_LETTER}|[{ALPHANUMERIC}{INVISIBLE}._%+'’&*#$~^{HYPHENS}]|{characters.LETTER_ENTITY}"
)
_QUOTED = regex.compile(r'(?r)(?<![\w"\\.])"(?:[^"\\\x00-\x1f]|\\[ -~])+"')

# The address begins after the last of these: dot leaders, emphasis, escaped punctuation, or text in another script.
_LEAD_IN = regex.compile(
    rf"(?r)\.{{3}}|\*\*|%(?:0[9AD]|2[026CF]|3[A-F]|7[Cc])|[{UNSPACED}](?=[A-Za-z\d][!-~]*\Z)|^[\p{{M}}.'’&*#$~^-]+|\W['’]"
)
_UNCLEAR_START = re.compile(
    rf"{characters.DAMAGED_LETTER}|(?<!xn)--"  # a dash after a name
    r"|(?<![\w.-])E-Mail[.-]?[a-z]"  # a label with its space left out
    r"|(?<=\w[:])innen\b"  # the rest of "Schüler:innen"
    r"|(?<=\\)[nrt]"  # a script's line break, or the name's first letter
    r"|(?<=\w=)[\w.-]+\.(?:com|net|org|de)\Z"  # a list's "bounce-name=example.net"
    r"|(?<=[\u3040-\ud7af])\d{1,4}\Z"  # the digits of a name in Chinese, Japanese or Korean
)
_ESCAPED_BYTE = re.compile(r"%[C-Fc-f][\dA-Fa-f]%[89ABab][\dA-Fa-f]|%2[BbEe7]")
_SCRIPT_ESCAPE = re.compile(r"[nrt]|u00[0-3][\dA-Fa-f]|x[0-3][\dA-Fa-f]")
# What may belong to the address though it stands before the run: a rare character that RFC 5322 allows,
# a gap where letters were blanked out, or a template such as "[name].".
_MAY_CONTINUE = re.compile(r"(?:\w(?:[!?/`\\…€£§]|\.{3}|\*{3,})|[+=][\w.]+=|[\]>}]\.)\Z")
_LOOSE_DOT_BEFORE = re.compile(rf"\b[a-z]+ {any_of('dot')} \Z")
_END_OF_NUMBER = re.compile(r"\d[ /-]{1,3}\d{3,}[^\W\d]")


class _LocalPart(NamedTuple):
    """The part before the "@", with any disguise undone."""

    text: str
    start: int
    doubt: Doubt | None = None
    disguise: Disguise | None = None


def search_emails(text: str) -> list[HostedMatch]:
    """Return every address in `text`, whatever its confidence."""
    found: list[HostedMatch] = []
    min_start = 0
    passwords = password_spans(text)
    password: tuple[int, int] | None = (-1, -1)
    for sign in spellings.at_signs(text):
        while password and password[1] < sign.start:
            password = next(passwords, None)
        if sign.start < min_start or (password and password[0] <= sign.start):
            continue
        if address := _address_around(text, sign, min_start):
            found.append(address)
            min_start = address.match.end
    return found


def sole_address(text: str) -> HostedMatch | None:
    """A shortcut for a text that is one ordinary address, as in the cells of a list. None leaves it to the search."""
    plain = _PLAIN_ADDRESS.fullmatch(text)
    host = plain and _certain_host(plain[2])
    if not (plain and host) or _GENERATED_ID.search(plain[1]) or is_sample_address(value := text.lower()):
        return None
    match = TextMatch("email", value, text, 0, len(text), registrable=hosts.registrable(host))
    return HostedMatch(match, Host(host, plain.start(2), len(text)))


@lru_cache(maxsize=1024)
def _certain_host(written: str) -> str | None:
    host = written.lower()
    found = [(match.value, match.confidence) for match, _ in search_emails(f"tilda@{written}")]
    return host if found == [(f"tilda@{host}", "high")] else None


def _address_around(text: str, sign: AtSign, min_start: int) -> HostedMatch | None:
    host = _host_after(text, sign)
    if host is None:
        return None
    has_loose_dots = re.search(LOOSE_DOT, text[host.start : host.end]) is not None
    local = _local_part_before(text, sign, min_start, has_loose_dots=has_loose_dots)
    if local is None:
        return None
    preceding = before(text, local.start, min(120, local.start - min_start))
    value = f"{_canonical_local(local.text)}@{host.name}"
    if len(value) > _MAX_ADDRESS_LENGTH or _NO_MAILBOX.fullmatch(value) or _IN_AUTHORITY.search(preceding):
        return None
    raw = text[local.start : host.end]
    host_doubt = host.doubt or _ambiguous_at_doubt(sign, preceding, local, text[host.start : host.end])
    doubt = host_doubt or _identifier_doubt(text, preceding, local, host) or local.doubt
    doubt = doubt or (Doubt.SAMPLE if is_sample_address(value) else None)
    match = TextMatch(
        "email",
        value,
        raw,
        local.start,
        host.end,
        doubt,
        disguise=_disguise(raw, sign, local),
        registrable=hosts.registrable(host.name),
    )
    return HostedMatch(match, host._replace(doubt=host_doubt))


def _host_after(text: str, sign: AtSign) -> Host | None:
    is_spelled = spellings.has_spelled_symbol(text, sign.end, sign.end + _SPELLED_DOT_WINDOW)
    dots = f"{_DOT}|{BRACKETED_SYMBOL}" if is_spelled else _DOT
    plain = _read_host(text, sign, dots)
    loose = _read_host(text, sign, f"{dots}|{LOOSE_DOT}") if is_spelled and sign.is_word else None
    if loose is None or loose.doubt:
        return plain or loose
    # "example.co dot uk" goes on, but "example.org point de contact" does not.
    return loose if plain is None or plain.doubt or "." in (hosts.public_suffix(loose.name) or "") else plain


def _read_host(text: str, sign: AtSign, dots: str) -> Host | None:
    run = _host_pattern(dots).match(text, sign.end)
    if run is None or text.startswith("@", run.end()):
        return None
    written, is_guess = hosts.trim_host(run[0])
    name = hosts.canonical_host(spellings.with_plain_symbols(characters.plain_spelling(written)))
    if name is None or "." not in name or "_" in name or _NOT_A_MAIL_HOST.match(name):
        return None
    doubt = hosts.suffix_doubt(name)
    ending = name.rpartition(".")[2]
    if doubt is Doubt.UNKNOWN_SUFFIX and (sign.is_ambiguous or not _may_be_mistyped(ending)):
        return None
    if sign.disguise and name.startswith("www."):
        return None  # "Österreich (AT) www.example.at"
    is_unclear = is_guess or (doubt is None and hosts.has_two_endings(name))
    return Host(name, sign.end, sign.end + len(written), Doubt.UNCLEAR_BOUNDS if is_unclear else doubt)


@cache
def _host_pattern(dots: str) -> regex.Pattern[str]:
    return regex.compile(rf"[{INVISIBLE}]{{0,4}}{_LABEL}(?:(?:{dots}){_LABEL}){{1,20}}+")


def _may_be_mistyped(ending: str) -> bool:
    return ending.isalpha() and len(ending) > 1 and ending not in WORDS["file_extensions"]


def _canonical_local(local: str) -> str:
    # lower(), unlike casefold(), keeps "ß".
    return unicodedata.normalize("NFC", characters.plain_spelling(local).lower()).replace("’", "'")


def _identifier_doubt(text: str, preceding: str, local: _LocalPart, host: Host) -> Doubt | None:
    is_identifier = (
        _REMOTE_PATH.match(text, host.end, host.end + 80)
        or (text.startswith(":", host.end) and _COPY_COMMAND.search(preceding))
        or _GENERATED_ID.search(local.text)
        or _LOGIN_LABEL.search(preceding[-24:].lower())
        or (preceding.endswith("/") and _IN_PATH.search(preceding))
    )
    return Doubt.IDENTIFIER if is_identifier else None


def _ambiguous_at_doubt(sign: AtSign, preceding: str, local: _LocalPart, written_host: str) -> Doubt | None:
    """Doubt "Meet us @ example.org", unless a label, the name or a "[dot]" shows an address."""
    is_usual_name = sign.disguise == "bracketed" and local.text in WORDS["mailboxes"]
    if (
        not sign.is_ambiguous
        or "." in local.text
        or is_usual_name
        or spellings.with_plain_symbols(written_host) != written_host
    ):
        return None
    return None if _EMAIL_LABEL.search(preceding[-24:].lower()) else Doubt.UNCLEAR_BOUNDS


def _disguise(raw: str, sign: AtSign, local: _LocalPart) -> Disguise | None:
    if sign.disguise or local.disguise:
        return sign.disguise or local.disguise
    if not raw.startswith('"') and spellings.with_plain_symbols(raw) != raw:
        return "bracketed"
    return "invisible" if characters.visible(raw) != raw else None


def _local_part_before(text: str, sign: AtSign, min_start: int, *, has_loose_dots: bool) -> _LocalPart | None:
    """Return the local part that ends at `sign` and begins no earlier than `min_start`."""
    reach = max(min_start, sign.start - _LOCAL_WINDOW)
    if before(text, sign.start) == '"':
        quoted = _QUOTED.match(text, reach, sign.start)
        return _LocalPart(quoted[0], quoted.start()) if quoted and len(quoted[0]) <= _MAX_LOCAL_LENGTH else None
    is_spelled = has_loose_dots or spellings.has_spelled_symbol(
        text, max(reach, sign.start - _MAX_LOCAL_LENGTH - 20), sign.start
    )
    run = _local_pattern(is_spelled, has_loose_dots).match(text, reach, sign.start)
    if run is None:
        return None
    start = _local_start(text, run)
    if before(text, start) == "@":
        return None  # "@user@host" names an account on a social network
    decoded, disguise = _decode(text[start : sign.start])
    plain = characters.visible(decoded)
    if (
        not 0 < len(plain) <= _MAX_LOCAL_LENGTH
        or ".." in plain
        or plain.endswith((".", "'"))
        or start == sign.start - _LOCAL_WINDOW
    ):
        return None
    if not any(map(str.isalnum, plain)) or any(map(str.isspace, plain)):
        return None
    return _LocalPart(decoded, start, _bounds_doubt(text, start, sign, min_start), disguise)


@cache
def _local_pattern(is_spelled: bool, has_loose_dots: bool) -> regex.Pattern[str]:
    """Compile on demand: the patterns for disguises are slow to build, and most texts need none."""
    pieces = [_LOCAL_PIECE, BRACKETED_SYMBOL] if is_spelled else [_LOCAL_PIECE]
    if has_loose_dots:
        pieces.append(rf"(?<=\w){LOOSE_DOT}(?=\w)")
    return regex.compile(f"(?r)(?:{'|'.join(pieces)})+")


def _local_start(text: str, run: regex.Match[str]) -> int:
    start = run.start()
    if before(text, start) == "\\" and (escape := _SCRIPT_ESCAPE.match(text, start)) and len(escape[0]) > 1:
        start = escape.end()
    if lead_in := _LEAD_IN.search(text[start : run.end()]):
        start += lead_in.end()
    written = text[start : run.end()]
    is_emphasis = written.startswith("_") and "_" in text[run.end() : run.end() + 120]
    return run.end() - len(written.lstrip(INVISIBLE + ".'’*-" + "_" * is_emphasis))


def _decode(written: str) -> tuple[str, Disguise | None]:
    plain = spellings.with_plain_symbols(written)
    if ";" in plain:
        return html.unescape(plain), "entities"
    if _ESCAPED_BYTE.search(plain):
        return unquote(plain), "percent"
    return plain, None


def _bounds_doubt(text: str, start: int, sign: AtSign, min_start: int) -> Doubt | None:
    preceding = before(text, start, min(24, start - min_start))
    number = _END_OF_NUMBER.search(text, max(min_start, start - 4), sign.start)
    is_unclear = (
        _MAY_CONTINUE.search(preceding)
        or characters.is_broken_word(preceding)
        or _UNCLEAR_START.search(text, start, sign.start)
        or (number and number.start() < start)
        or (sign.is_word and _LOOSE_DOT_BEFORE.search(preceding))
    )
    return Doubt.UNCLEAR_BOUNDS if is_unclear else None
