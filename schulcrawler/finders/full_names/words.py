"""The words around a surname, and what stands between them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from schulcrawler.finders.full_names.spelling import spellings_of

_NEIGHBOURS = 7  # on either side: enough for a long name and a word beyond it
_MARGIN = 3  # characters beyond those words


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


def words_around(text: str, spans: list[tuple[int, int]], number: int) -> tuple[list[Word], int]:
    """Return one word with its neighbours, and its number among them. An empty word stands at either end."""
    first = max(0, number - _NEIGHBOURS)
    near = spans[first : number + _NEIGHBOURS + 1]
    last = max(0, near[0][0] - _MARGIN)
    words = [Word("", last, last, ("", ""), "", Gap.OTHER)]
    for start, end in near:
        word, before = text[start:end], text[last:start]
        words.append(Word(word, start, end, spellings_of(word), before, _gap_of(before) if words[1:] else Gap.OTHER))
        last = end
    words.append(Word("", last, last, ("", ""), text[last : last + _MARGIN], Gap.OTHER))
    return words, number - first + 1


@lru_cache(maxsize=1024)
def _gap_of(between: str) -> Gap:
    found = _GAP.fullmatch(between) if len(between) < 200 else None
    return Gap[found.lastgroup or ""] if found else Gap.OTHER
