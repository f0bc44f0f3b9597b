"""From a contact as somebody types it to the value that findings have."""

import re
import unicodedata
from contextlib import suppress
from urllib.parse import unquote

from ada_url import idna

from schulcrawler.config.scope import resolve
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.spellings import AT_WORD, BARE_AT_WORD, DOT_WORD

_OPEN, _CLOSE = r"\s*[(\[{<]{1,2}\s*", r"\s*[)\]}>]{1,2}\s*"
_AT = re.compile(rf"{_OPEN}{AT_WORD}{_CLOSE}|\s+(?:{BARE_AT_WORD}|@)\s+")
_DOT = re.compile(rf"{_OPEN}{DOT_WORD}{_CLOSE}|\s+{DOT_WORD}\s+")
_NUMBER = re.compile(r"(?:tel:)?([+(\s]*\d[\d\s()./*?‐-―-]*)")


def folded(text: str) -> str:
    """Return the form in which values are compared: lower case, with no escapes and no invisible characters."""
    text = unquote(text).lower()
    if text.isascii():
        return text
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return unicodedata.normalize("NFC", visible).replace("’", "'")


def spellings(typed: str, region: str) -> set[str]:
    """Return the folded values that a text may stand for. A part of a value stays a part, and a glob a glob."""
    text = folded(typed.strip())
    found = {text, *_as_address(text), *_as_number(text, region)}
    if "://" in text or ("/" in text and "." in text.partition("/")[0]):
        url = typed.strip() if "://" in text else f"http://{typed.strip()}"
        found.add(folded(mask_passwords(resolve(url) or url)))
    return found - {""}


def _as_address(text: str) -> set[str]:
    if named := re.fullmatch(r"[^<>]*<([^<>]+@[^<>]+)>", text):
        text = named[1]
    if text.startswith("mailto:"):
        text = text.removeprefix("mailto:").partition("?")[0]
    local, at, host = _DOT.sub(".", _AT.sub("@", text)).rpartition("@")
    if "xn--" in host:
        with suppress(ValueError):
            host = idna.decode(host)
    return {local + at + host}


def _as_number(text: str, region: str) -> set[str]:
    if not (number := _NUMBER.fullmatch(text)):
        return set()
    import phonenumbers

    digits = re.sub(r"[^\d+*?]", "", re.sub(r"(?<=\d)\s*\(0\)", "", number[1]))
    stem, glob = re.findall(r"([\d+]*)(.*)", digits)[0]
    found = {digits}
    with suppress(phonenumbers.NumberParseException):
        parsed = phonenumbers.parse(stem, region)
        found.add(phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164) + glob)
    # The parser keeps the trunk prefix of a number's first few digits, taking them for a short number.
    if stem.startswith("00"):
        found.add(f"+{digits[2:]}")
    elif stem.startswith("0"):
        found.add(f"+{phonenumbers.country_code_for_region(region)}{digits[1:]}")
    return found
