"""A name taken apart into what a text is compared with."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from schulcrawler.finders.full_names.name import PARTICLES, FullName
from schulcrawler.finders.full_names.spelling import folded_forms, spellings_of, word_spans

Spellings = tuple[str, str]

_CONSONANTS = re.compile("[^aeiouy]{1,3}")  # Th. and Chr. stand for a given name as its initial does.


class Part:
    """The given names or the surname. Its words may also be written as one, as in Annalena and vonderheide."""

    def __init__(self, text: str, *, is_surname: bool) -> None:
        self.words = words = _words(text)
        if is_surname:
            main = [index for index, word in enumerate(words) if word[0] not in PARTICLES] or [len(words) - 1]
        else:
            main = list(range(len(_words(text.partition(" ")[0]))))
        self.needed = frozenset(main)  # Particles and further given names may be left out.
        self._covered = {
            spelling: frozenset(range(start, end))
            for start, end in combinations(range(len(words) + 1), 2)
            for spelling in _glued(words[start:end])
        }
        self.wholes = {*_glued(words), *_glued([words[index] for index in main])}
        self.folded = _folded({word for word in self.spellings(only_needed=is_surname) if len(word) > 1} or self.wholes)

    def covered_by(self, spellings: Spellings) -> frozenset[int]:
        """Return the numbers of this part's words that one word of a text stands for."""
        return self._covered.get(spellings[0]) or self._covered.get(spellings[1], frozenset())

    def spellings(self, *, only_needed: bool = False) -> Iterator[str]:
        return (spelling for spelling, words in self._covered.items() if words & self.needed or not only_needed)


@lru_cache(maxsize=4096)
def _part(text: str, is_surname: bool) -> Part:
    return Part(text, is_surname=is_surname)


class NamePattern:
    """One name. With no given name, it stands for anybody of that surname."""

    def __init__(self, name: FullName, value: str, *, is_guess: bool = False) -> None:
        self.value = value
        self.is_guess = is_guess  # about which of the words are the surname
        self.given, self.surname = _part(name.given, False), _part(name.surname, True)
        self.has_only_initial = name.given[1:2] in ". " and bool(name.given)
        givens = set() if self.has_only_initial else self.given.wholes - {""}
        self.initials = {spelling[0] for spelling in self.given.words[0]} if self.given.words else set()
        self.abbreviations = self.initials | {start[0] for start in map(_CONSONANTS.match, givens) if start}
        self.glued, self.glued_initial = self._both_orders(givens), self._both_orders(self.initials)
        # Wherever the name stands, the folded text has a single word, or an anchor near a cue or an abbreviation.
        self.anchors = self.surname.folded | {f"{word}s" for word in self.surname.folded}
        self.cues = self.given.folded if givens else set()
        self.single_words = _folded(self.glued)
        self.local_parts = _folded(self.glued_initial)  # These count only before an "@": "stein" is no S. Tein.

    def _both_orders(self, givens: Iterable[str]) -> set[str]:
        return {word for given in givens for other in self.surname.wholes for word in (given + other, other + given)}


def _words(text: str) -> list[Spellings]:
    return [spellings_of(text[start:end]) for start, end in word_spans(text)]


def _glued(words: list[Spellings]) -> Spellings:
    return "".join(word[0] for word in words), "".join(word[1] for word in words)


def _folded(spellings: Iterable[str]) -> set[str]:
    return {form for spelling in spellings for form in folded_forms(spelling)}
