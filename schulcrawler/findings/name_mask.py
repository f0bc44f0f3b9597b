"""Takes the people of a watch list out of anything that is to be passed on."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from schulcrawler.finders.full_names.name import FullName, NamePattern
from schulcrawler.finders.full_names.spelling import spellings_of, word_spans
from schulcrawler.finders.passwords import MASK
from schulcrawler.findings.masking import decoded

Record = TypeVar("Record", bound=Struct)

# The fields of hits, findings and occurrences that hold words of the site or of the user.
_FIELDS = ("value", "registrable", "accept_reason", "url", "copy_of", "location", "raw", "context")
_SHORTEST_GLUED = 6
_LONGEST_GLUED = 40


class NameMask:
    """Masks each given name and surname even where it stands alone, since a context may end between the two."""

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
        if not self._names:
            return text
        plain = decoded(text)
        pieces, position = [], 0
        for start, end in word_spans(plain):
            if self._is_name(plain[start:end]):
                pieces += [plain[position:start], MASK]
                position = end
        # Decoding must not let a page put control characters into a log.
        return "".join(c if c.isprintable() else " " for c in "".join(pieces) + plain[position:]) if pieces else text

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
