"""The words around a surname, and what stands between them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from schulcrawler.finders.full_names.spelling import spellings_of, word_spans


class Gap(Enum):
    """What parts a word from the one before it."""

    TIGHT = auto()  # a hyphen or nothing, or what stands for a space in an address or a file name
    SPACE = auto()
    DOT = auto()  # with a space: after an abbreviation, or at the end of a sentence
    COMMA = auto()
    CELL = auto()
    LINE = auto()
    OTHER = auto()


_GAP = re.compile(
    r"""(?P<TIGHT>[-‐‑–_.+'’`´]{0,2}|\.?[-‐‑][^\S\n]*\n\s*) | (?P<SPACE>[^\S\t\n]+) | (?P<DOT>\.[^\S\n]*\n?[^\S\n]*)
      | (?P<COMMA>\.?\ ?,\s+) | (?P<CELL>[^\S\n]+ | "?[,;/]"? | \s*\|\s*) | (?P<LINE>[^\S\n]*\n[^\S\n]*)""",
    re.VERBOSE,
)


class Word(NamedTuple):
    """A run of letters in a text."""

    text: str
    start: int
    end: int
    spellings: tuple[str, str]
    before: str  # all that stands between it and the word before
    gap: Gap

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper()

    @property
    def is_letter(self) -> bool:
        return len(self.spellings[0]) == 1


def words_in(text: str, start: int, end: int) -> list[Word]:
    """Return the words of ``text[start:end]`` between two empty ones, so that each has a neighbour on either side."""
    words, last = [Word("", start, start, ("", ""), "", Gap.OTHER)], start
    for first, stop in word_spans(text[start:end]):
        word, before = text[start + first : start + stop], text[last : start + first]
        gap = _gap_of(before) if len(words) > 1 else Gap.OTHER
        words.append(Word(word, start + first, last := start + stop, spellings_of(word), before, gap))
    return [*words, Word("", end, end, ("", ""), text[last:end], Gap.OTHER)]


@lru_cache(maxsize=1024)
def _gap_of(between: str) -> Gap:
    found = _GAP.fullmatch(between) if len(between) < 200 else None
    return Gap[found.lastgroup or ""] if found else Gap.OTHER
