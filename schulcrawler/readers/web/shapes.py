"""Rough shapes of contacts, to decide which text is passed on to the finders."""

import re
from collections.abc import Iterator
from functools import lru_cache

from schulcrawler.finders.spellings import AT_WORD, DOT_WORD
from schulcrawler.readers.formats import suffixes_of

AT_SIGN = rf"(?:[@＠]|[(\[{{⟨] ?(?i:{AT_WORD}) ?[)\]}}⟩])"
COMMON_SUFFIXES = ("de", "org", "com", "net", "at", "ch", "eu", "info", "edu", "gov", "schule", "nrw", "uk", "fr")
FILE_SUFFIX = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|json|html?|php|pdf|txt|xml|woff2?)$", re.I)
DOCUMENT_PATH = re.compile(rf"(?<=[\w)-])\.({'|'.join(suffixes_of('document'))})(?:[?#].*)?$", re.IGNORECASE)

ADDRESS = re.compile(r"(?<![\w.+'%-])[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2}[\w-]{0,61}")
SPELLED_ADDRESS = re.compile(
    rf"(?<![\w.+'%-])[\w.+'%\u00ad-]{{1,64}}+ ?{AT_SIGN} ?[\w\u00ad-]{{1,63}}+"
    rf"(?:(?:\.| ?[(\[⟨](?i:{DOT_WORD})[)\]⟩] ?)[\w\u00ad-]{{1,63}}+){{1,9}}"
)
PHONE_WORD = re.compile(
    r"(?<![a-z])(?:tel|fon|fax|mobile?|festnetz|natel|handy|cell|sms)(?:nr|no|num|nummer|number)?(?![a-z])"
    r"|t[eé]l[eé]f[oa][nx]|phone(?![a-df-mo-rt-z])|whatsapp|rufn(?:r|ummer)|hotline|durchwahl|contact[_-]?n(?!ame)",
    re.IGNORECASE,
)

_AT_BEFORE_HOST = re.compile(r"@(?<=\w@)[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2}")
_ADDRESS_PART = re.compile(r"[\w.+'%-]{0,200}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def has_address(text: str) -> bool:
    """Whether a text holds something like an email address."""
    return "@" in text and _AT_BEFORE_HOST.search(text) is not None


def is_address(text: str) -> bool:
    """Whether the whole text looks like an email address."""
    return "@" in text and ADDRESS.fullmatch(text) is not None and not FILE_SUFFIX.search(text)


@lru_cache(maxsize=1024)
def names_phone(key: str) -> bool:
    """Whether a key such as `contactTel` or `data-phone` says that its value is a phone number."""
    return PHONE_WORD.search(_CAMEL_HUMP.sub("_", key)) is not None


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans at which `ADDRESS` matches. Starting from each "@" is far quicker than searching for it."""
    done = 0
    while anchor := _AT_BEFORE_HOST.search(text, done):
        start, end = grow(text, anchor.start(), done, _ADDRESS_PART)
        address = ADDRESS.match(text[start:end])
        done = start + address.end() if address else anchor.end()
        if address:
            yield start, done


def addresses_in(text: str) -> list[str]:
    """Return whatever looks like an email address in a text."""
    return [text[start:end] for start, end in address_spans(text)]


def grow(text: str, anchor: int, floor: int, part: re.Pattern[str]) -> tuple[int, int]:
    """Return the span that `part`, a bounded run of characters, covers on both sides of the character at `anchor`."""
    before = part.match(text[max(floor, anchor - 200) : anchor][::-1])
    after = part.match(text, anchor + 1)
    return anchor - (before.end() if before else 0), after.end() if after else anchor + 1
