"""Takes personal data out of anything that is to be passed on.

Each kind brings its own masks. Its finder is not used here: a finder must avoid false alarms, while a mask must cover
even what the finder doubts or misses.
"""

import re
import unicodedata
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from html import unescape
from itertools import chain
from typing import TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from schulcrawler.finders.full_names.name import FullName, NamePattern
from schulcrawler.finders.full_names.spelling import spellings_of, word_spans
from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.passwords import MASK
from schulcrawler.findings.records import Finding, Occurrence
from schulcrawler.languages.wording import Message
from schulcrawler.model import Hit, Kind

HitOrOccurrence = TypeVar("HitOrOccurrence", Hit, Occurrence)

# URL parameters that hold a secret, or one half of an address that a script puts together.
_TELLING_PARAMETER = re.compile(
    r"([?&;](?:pass(?:w(?:or[dt]|d))?|pwd?|kennwort|token|user(?:name)?|e?mail|to)=)(?!\*\*\*@)[^&#\s]+", re.IGNORECASE
)
# A token before an "@" is left to the mask for addresses, which also hides the host.
_ENCODED = re.compile(r"(?<![A-Za-z0-9_-])[A-Za-z0-9_-]{12,}+(?!@\w)")
_ENCODED_CONTACT = re.compile(rb"\w\w(?:@|%40)[\w.-]{3}|\d[\d /-]{6}")
# The host has a "//" before it, or a dot in it. A "/" alone is no path.
_URL_PATH = re.compile(
    r"((?://[^\s/?#\\]*+|(?<![\w./-])(?:[\w-]++\.)++[^\W\d]{2,}+(?::\d+)?(?=/)))(?!/(?:\s|$))[/?#\\]\S*?(?=,?(?:\s|$))"
)
_CODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")
_ENTITY = re.compile(r"&#\w{1,8};?|&\w{1,32};")


def mask_value(kind: Kind, value: str) -> str:
    """Return a value with a hint for the owner, and too little for anyone else."""
    personal = KINDS[kind].personal
    return personal.mask_value(value) if personal else mask_foreign(value)


def mask_foreign(text: str) -> str:
    """Like `mask_text`, where a URL may be another site's. Its path may name somebody in ways that no mask knows."""
    return mask_text(_URL_PATH.sub(rf"\1/{MASK}", text))


def mask_rule(value: str) -> str:
    """Mask the value of an accept rule, which may be spelled in any way."""
    return value[:2] + MASK if len(value) > 6 else MASK


@lru_cache(maxsize=1024)
def mask_text(text: str) -> str:
    """Return a URL or a message without anything that could be personal data."""
    plain = decoded(text)
    # This comes first: once a run of digits in it is masked, an encoded contact is no longer recognised.
    masked = _ENCODED.sub(lambda token: MASK if _encodes_contact(token[0]) else token[0], plain)
    for kind in KINDS.values():
        if kind.personal:
            masked = kind.personal.mask_in_text(masked)
    masked = _TELLING_PARAMETER.sub(rf"\1{MASK}", masked)
    return text if masked == plain else _printable(masked)


def masked_where(text: str, spans_in: Callable[[str], Iterable[tuple[int, int]]]) -> str:
    """Mask the spans that a function finds in the decoded text. With none, the text keeps its spelling."""
    plain = decoded(text)
    edges = [0, *chain.from_iterable(spans_in(plain)), len(plain)]
    kept = [plain[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return _printable(MASK.join(kept)) if kept[1:] else text


def _printable(text: str) -> str:
    """Decoding must not let a page put control characters into a log."""
    return "".join(c if c.isprintable() else " " for c in text)


def mask_hit(hit: Hit) -> Hit:
    """Return a hit that can be passed on."""
    masked = _masked_place(hit, hit.kind, hit.value)
    return replace(masked, value=masked.raw, registrable=_mask_registrable(hit.kind, hit.registrable))


def mask_finding(finding: Finding) -> Finding:
    """Return a finding that can be passed on."""
    return replace(
        finding,
        value=mask_value(finding.kind, finding.value),
        registrable=_mask_registrable(finding.kind, finding.registrable),
        accept_reason=finding.accept_reason and mask_foreign(finding.accept_reason),
        occurrences=mask_occurrences(finding, finding.occurrences),
    )


def mask_occurrences(finding: Finding, occurrences: list[Occurrence]) -> list[Occurrence]:
    """Mask occurrences. `finding` must be the unmasked one."""
    return [
        replace(
            _masked_place(occurrence, finding.kind, finding.value),
            url=mask_text(occurrence.url),
            copy_of=occurrence.copy_of and mask_text(occurrence.copy_of),
        )
        for occurrence in occurrences
    ]


def _mask_registrable(kind: Kind, registrable: str | None) -> str | None:
    return mask_text(registrable) if registrable and not KINDS[kind].is_personal else None


def _masked_place(occurrence: HitOrOccurrence, kind: Kind, value: str) -> HitOrOccurrence:
    """The context goes whole, since plain words may say more about a person than the contact does."""
    location, moved_from = (text and mask_foreign(text) for text in (occurrence.location, occurrence.moved_from))
    return replace(occurrence, raw=mask_value(kind, value), context="", location=location, moved_from=moved_from)


def masked_message(message: Message, mask: Callable[[str], str] = mask_foreign) -> Message:
    """Return a message with its fields masked. Its own words hold no personal data."""
    fields = message.fields.items()
    masked = {name: masked_message(text, mask) if isinstance(text, Message) else mask(text) for name, text in fields}
    return Message(message.code, **masked)


def decoded(text: str) -> str:
    """Undo percent escapes, entities and backslash escapes, and drop invisible characters."""
    for _ in range(4):
        plain = _CODE_ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), unquote(text))
        plain = _ENTITY.sub(lambda entity: unescape(entity[0]), plain)
        if plain == text:
            break
        text = plain
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Cs"))


def _encodes_contact(token: str) -> bool:
    # Base64 may begin anywhere in the token. Surplus padding is ignored, so any length but 4n + 1 decodes.
    tails = (token[start:] for start in range(4))
    decodings = [urlsafe_b64decode(tail + ("A==" if len(tail) % 4 == 1 else "==")) for tail in tails]
    for digits in re.findall(r"(?:[0-9a-fA-F]{2}){6,}", token):
        data = bytes.fromhex(digits)
        decodings += [data, bytes(byte ^ data[0] for byte in data[1:])]  # The second is Cloudflare's cipher.
    return any(map(_ENCODED_CONTACT.search, decodings))


Record = TypeVar("Record", bound=Struct)

# The fields of hits, findings and occurrences that hold words of the site or of the user.
_FIELDS = ("value", "registrable", "accept_reason", "url", "copy_of", "location", "raw")
_SHORTEST_GLUED = 6
_LONGEST_GLUED = 40


class NameMask:
    """Masks each given name and surname even where it stands alone, since a URL may part the two."""

    def __init__(self, names: Sequence[FullName]) -> None:
        self._names = names
        self._is_name = lru_cache(maxsize=16_384)(self._holds_name)
        self.text = lru_cache(maxsize=1024)(self._masked)

    @cached_property
    def _spellings(self) -> tuple[set[str], set[str]]:
        """The words to mask, and the full names that are masked inside a longer word. Most audits never need them."""
        words, glued = set[str](), set[str]()
        for name in self._names:
            pattern = NamePattern(name, "")
            own = {*pattern.given.spellings(), *pattern.surname.spellings(only_needed=True)}
            words |= {form for word in own if len(word) > 1 for form in (word, f"{word}s")}
            words |= pattern.glued | pattern.glued_initial
            glued |= pattern.glued
        return words, glued

    def record(self, record: Record) -> Record:
        if not self._names:
            return record
        return replace(record, **{name: self.text(text) for name in _FIELDS if (text := getattr(record, name, None))})

    def _masked(self, text: str) -> str:
        return masked_where(text, self._names_in) if self._names else text

    def _names_in(self, text: str) -> Iterator[tuple[int, int]]:
        return ((start, end) for start, end in word_spans(text) if self._is_name(text[start:end]))

    def _holds_name(self, word: str) -> bool:
        words, glued = self._spellings
        return any(
            spelling in words
            or any(
                spelling[start:end] in glued
                for start in range(len(spelling))
                for end in range(start + _SHORTEST_GLUED, min(len(spelling), start + _LONGEST_GLUED) + 1)
            )
            for spelling in set(spellings_of(word))
        )
