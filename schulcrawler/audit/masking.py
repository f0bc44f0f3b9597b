"""Takes addresses and numbers out of anything that is to be passed on.

The finders are not used here. They must avoid false alarms, while a mask must cover even what they doubt or miss.
"""

import binascii
import re
import unicodedata
from base64 import b64decode
from functools import lru_cache
from html import unescape
from typing import TypeVar
from urllib.parse import unquote

from msgspec.structs import replace

from schulcrawler.audit.records import Finding, Occurrence
from schulcrawler.model import Hit, Kind

MASK = "***"
Spot = TypeVar("Spot", Hit, Occurrence)

_AT_WORDS = "at|ät|aet|ad|a|et|arroba|arobase|chiocciola|apenstaartje|małpa|klammeraffe|@"
_DOT_WORDS = r"dot|punkt|punto|ponto|point|punt|kropka|\."
_OPEN, _CLOSE = r"[\s+_-]{0,3}[(\[{<]{1,2}[\s+]?", r"[\s+]?[)\]}>]{1,2}[\s+_-]{0,3}"
_DOT = rf"(?:{_OPEN}(?:{_DOT_WORDS}){_CLOSE}|[\s+_-](?:{_DOT_WORDS})[\s+_-])"
_AT = (
    rf"(?:{_OPEN}(?:{_AT_WORDS}){_CLOSE}|\s?@\s?|[\s+_.-](?:at|ät)[\s+_.-](?=[\w-]{{1,63}}(?:\.\w|{_DOT}))|(?<=\w)~~?)"
)
_LOCAL = r"[\w.+'’*-]"
_ADDRESS = re.compile(
    rf"(?<!{_LOCAL})(?:{_LOCAL}{{1,64}}?{_DOT}){{0,4}}{_LOCAL}{{1,256}}?{_AT}(?:{_DOT}|[\w.*-])+", re.IGNORECASE
)
_MAY_HOLD_ADDRESS = re.compile(r"[@(\[{<~]|[\s+_.-](?:at|ät)[\s+_.-]", re.IGNORECASE)
_DIGITS = re.compile(r"\d(?:[\s()\[\]./+_·•‐-―−-]{0,4}\d)+")
_DATE = re.compile(r"(?:19|20)\d\d([/._-])[01]\d(?:\1[0-3]\d)?|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d|20\d\d[/_-](?:20)?\d\d")
_NUMERIC_HOST = re.compile(r"(\b\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?(?![\d.])|(?<=://)\[[\da-f:.]+\](?::\d{1,5})?)")
_ENCODED = re.compile(r"[A-Za-z0-9+_-]{12,}")
_CODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")
_PLAIN_WORD = re.compile(r"[(\"„“']?[^\W\d_]{1,24}(?:-[^\W\d_]{1,24})?[.,:;!?)\"“”']{0,2}|\d{1,2}[a-z]?[.,:]?|[-–|·•…]")
_SPOKEN_SIGN = re.compile(rf"\W*(?:at|ät|arroba|arobase|chiocciola|klammeraffe|{_DOT_WORDS})\W*", re.IGNORECASE)


def mask_value(kind: Kind, value: str) -> str:
    """Leaves just enough for the owner to tell findings apart."""
    if kind == "phone":
        return f"{value[:3]}{MASK}{value[-2:] if len(value) > 9 else ''}"
    if kind == "email":
        local, _, host = value.rpartition("@")
        name, _, ending = host.rpartition(".")
        return f"{local[:1] if len(local) > 2 else ''}{MASK}@{name[:1]}{MASK}{'.' + ending if name else ''}"
    return mask_text(value)


@lru_cache(maxsize=1024)
def mask_text(text: str) -> str:
    """A URL or a message without anything that could be an address or a number. Other text comes back as it is."""
    plain = _decoded(text)
    masked = _ADDRESS.sub(f"{MASK}@{MASK}", plain) if _MAY_HOLD_ADDRESS.search(plain) else plain
    masked = _ENCODED.sub(lambda token: MASK if _encodes_contact(token[0]) else token[0], masked)
    parts = _NUMERIC_HOST.split(masked)
    parts[::2] = [_DIGITS.sub(_mask_number, part) for part in parts[::2]]
    masked = "".join(parts)
    # Decoding must not let a page put control characters into a log.
    return text if masked == plain else "".join(c if c.isprintable() else " " for c in masked)


def _decoded(text: str) -> str:
    for _ in range(4):
        plain = _CODE_ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), unquote(text))
        plain = re.sub(r"&#\w+;?|&\w+;", lambda entity: unescape(entity[0]), plain)
        if plain == text:
            break
        text = plain
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Cs"))


def _mask_number(run: re.Match[str]) -> str:
    is_long = sum(map(str.isdigit, run[0])) >= 6
    return MASK if is_long and not _DATE.fullmatch(run[0]) else run[0]


def _encodes_contact(token: str) -> bool:
    readings = []
    if re.fullmatch(r"(?:[0-9a-fA-F]{2})+", token):
        data = bytes.fromhex(token)
        readings += [data, bytes(byte ^ data[0] for byte in data[1:])]  # The second is Cloudflare's cipher.
    for start in range(4):
        digits = token[start:]
        try:
            readings.append(b64decode(digits[: len(digits) // 4 * 4], altchars=b"-_"))
        except binascii.Error:
            continue
    return any(re.search(rb"\w\w(?:@|%40)[\w.-]{3}|\d[\d /-]{6}", reading) for reading in readings)


def _mask_prose(text: str, *, is_cut_before: bool, is_cut_after: bool) -> str:
    """Keeps only plain words, since a neighbouring contact may be disguised in any way, or cut in half."""
    words = mask_text(_decoded(text)).split()
    hidden = {index for index, word in enumerate(words) if not _PLAIN_WORD.fullmatch(word)}
    for index, word in enumerate(words):
        if _SPOKEN_SIGN.fullmatch(word):
            hidden |= {index - 1, index, index + 1}
    for is_cut, index in ((is_cut_before, 0), (is_cut_after, len(words) - 1)):
        if is_cut and words and any(map(str.isdigit, words[index])):
            hidden.add(index)
    kept = " ".join(MASK if index in hidden else word for index, word in enumerate(words))
    return re.sub(r"\*\*\*(?: \*\*\*)+", MASK, kept)


def _mask_spot(spot: Spot, shown: str) -> Spot:
    before, found, after = spot.context.partition(spot.raw) if spot.raw else ("", "", "")
    context = shown
    # In code, even plain words may be pieces of a contact.
    if found and spot.place not in ("script", "style"):
        before = _mask_prose(before, is_cut_before=True, is_cut_after=False)
        after = _mask_prose(after, is_cut_before=False, is_cut_after=True)
        context = f"{before} {shown} {after}".strip()
    return replace(spot, raw=shown, context=context, location=spot.location and mask_text(spot.location))


def mask_hit(hit: Hit) -> Hit:
    shown = mask_value(hit.kind, hit.value)
    return replace(_mask_spot(hit, shown), value=shown, registrable=_mask_registrable(hit.kind, hit.registrable))


def mask_occurrences(occurrences: list[Occurrence], shown: str) -> list[Occurrence]:
    return [replace(_mask_spot(occurrence, shown), url=mask_text(occurrence.url)) for occurrence in occurrences]


def mask_finding(finding: Finding) -> Finding:
    shown = mask_value(finding.kind, finding.value)
    return replace(
        finding,
        value=shown,
        registrable=_mask_registrable(finding.kind, finding.registrable),
        accept_reason=finding.accept_reason and mask_text(finding.accept_reason),
        occurrences=mask_occurrences(finding.occurrences, shown),
    )


def _mask_registrable(kind: Kind, registrable: str | None) -> str | None:
    return mask_text(registrable) if registrable and kind != "email" else None


def mask_rule(value: str) -> str:
    """An accept rule may spell its value in any way, and a glob may leave out very little."""
    return value[:2] + MASK if len(value) > 6 else MASK
