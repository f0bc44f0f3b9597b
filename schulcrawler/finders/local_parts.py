"""Read the part of an address before the "@": whole, or not at all."""

import html
import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import regex

from schulcrawler.finders.characters import (
    ALPHANUMERIC,
    DAMAGED_LETTER,
    HYPHENS,
    INVISIBLE,
    LETTER_ENTITY,
    UNSPACED,
    before,
    is_broken_word,
    visible,
)
from schulcrawler.finders.spellings import BRACKETED_SYMBOL, LOOSE_DOT, AtSign, has_spelled_symbol, with_plain_symbols
from schulcrawler.finders.words import any_of
from schulcrawler.model import Disguise, Doubt

_MAX_LENGTH = 64  # RFC 5321, 4.5.3.1.1
_REACH = 400  # room for a local part of that length in its longest disguise

_PIECE = rf"{DAMAGED_LETTER}|[{ALPHANUMERIC}{INVISIBLE}._%+'’&*#$~^{HYPHENS}]|{LETTER_ENTITY}"
_QUOTED = regex.compile(r'(?r)(?<![\w"\\.])"(?:[^"\\\x00-\x1f]|\\[ -~])+"')

# The address begins after the last of these: dot leaders, emphasis, escaped punctuation, or text in another script.
_LEAD_IN = regex.compile(
    rf"(?r)\.{{3}}|\*\*|%(?:0[9AD]|2[026CF]|3[A-F])|[{UNSPACED}](?=[A-Za-z\d][!-~]*\Z)|^[\p{{M}}.'’&*#$~^-]+|\W['’]"
)
_UNCLEAR = re.compile(
    rf"{DAMAGED_LETTER}|(?<!xn)--"  # a dash after a name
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


class LocalPart(NamedTuple):
    """The part before the "@", with any disguise undone."""

    text: str
    start: int
    doubt: Doubt | None = None
    disguise: Disguise | None = None


def local_part_before(text: str, sign: AtSign, floor: int, *, has_loose_dots: bool) -> LocalPart | None:
    """Return the local part that ends at `sign` and begins no earlier than `floor`."""
    reach = max(floor, sign.start - _REACH)
    if before(text, sign.start) == '"':
        quoted = _QUOTED.match(text, reach, sign.start)
        return LocalPart(quoted[0], quoted.start()) if quoted and len(quoted[0]) <= _MAX_LENGTH else None
    is_spelled = has_loose_dots or has_spelled_symbol(text, max(reach, sign.start - _MAX_LENGTH - 20), sign.start)
    run = _run_pattern(is_spelled, has_loose_dots).match(text, reach, sign.start)
    if run is None:
        return None
    start = _start_within(text, run)
    if before(text, start) == "@":
        return None  # "@user@host" names an account on a social network
    decoded, disguise = _decode(text[start : sign.start])
    plain = visible(decoded)
    if not 0 < len(plain) <= _MAX_LENGTH or ".." in plain or plain.endswith((".", "'")) or start == sign.start - _REACH:
        return None
    if not any(map(str.isalnum, plain)) or any(map(str.isspace, plain)):
        return None
    return LocalPart(decoded, start, _bounds_doubt(text, start, sign, floor), disguise)


@cache
def _run_pattern(is_spelled: bool, has_loose_dots: bool) -> regex.Pattern[str]:
    """Compile on demand: the patterns for disguises are slow to build, and most texts need none."""
    pieces = [_PIECE, BRACKETED_SYMBOL] if is_spelled else [_PIECE]
    if has_loose_dots:
        pieces.append(rf"(?<=\w){LOOSE_DOT}(?=\w)")
    return regex.compile(f"(?r)(?:{'|'.join(pieces)})+")


def _start_within(text: str, run: regex.Match[str]) -> int:
    start = run.start()
    if before(text, start) == "\\" and (escape := _SCRIPT_ESCAPE.match(text, start)) and len(escape[0]) > 1:
        start = escape.end()
    if lead_in := _LEAD_IN.search(text[start : run.end()]):
        start += lead_in.end()
    written = text[start : run.end()]
    is_emphasis = written.startswith("_") and "_" in text[run.end() : run.end() + 120]
    return run.end() - len(written.lstrip(INVISIBLE + ".'’*-" + "_" * is_emphasis))


def _decode(written: str) -> tuple[str, Disguise | None]:
    plain = with_plain_symbols(written)
    if ";" in plain:
        return html.unescape(plain), "entities"
    if _ESCAPED_BYTE.search(plain):
        return unquote(plain), "percent"
    return plain, None


def _bounds_doubt(text: str, start: int, sign: AtSign, floor: int) -> Doubt | None:
    lead = before(text, start, min(24, start - floor))
    number = _END_OF_NUMBER.search(text, max(floor, start - 4), sign.start)
    is_unclear = (
        _MAY_CONTINUE.search(lead)
        or is_broken_word(lead)
        or _UNCLEAR.search(text, start, sign.start)
        or (number and number.start() < start)
        or (sign.is_word and _LOOSE_DOT_BEFORE.search(lead))
    )
    return Doubt.UNCLEAR_BOUNDS if is_unclear else None
