"""A name taken apart into what a text is compared with."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

from schulcrawler.finders.full_names.name import PARTICLES, FullName
from schulcrawler.finders.full_names.spelling import folded_forms, spellings_of, word_spans

Spellings = tuple[str, str]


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

    def covered_by(self, spellings: Spellings) -> frozenset[int]:
        """Return the numbers of this part's words that one word of a text stands for."""
        return self._covered.get(spellings[0]) or self._covered.get(spellings[1], frozenset())

    def spellings(self, *, only_needed: bool = False) -> Iterator[str]:
        return (spelling for spelling, words in self._covered.items() if words & self.needed or not only_needed)


class NamePattern:
    """One name. With no given name, it stands for anybody of that surname."""

    def __init__(self, name: FullName, value: str, *, is_guess: bool = False) -> None:
        self.value = value
        self.is_guess = is_guess  # about which of the words are the surname
        self.given, self.surname = Part(name.given, is_surname=False), Part(name.surname, is_surname=True)
        self.initials = {spelling[0] for spelling in self.given.words[0]} if self.given.words else set()
        self.has_only_initial = re.match(r"\w(?:\.|$|\s)", name.given) is not None
        self.glued = self._both_orders(self.given.wholes - {""} if not self.has_only_initial else ())
        self.glued_initial = self._both_orders(self.initials)

    @cached_property
    def anchors(self) -> set[str]:
        """The folded words of the surname, one of which stands wherever the name does, unless it is glued."""
        words = {word for word in self.surname.spellings(only_needed=True) if len(word) > 1} or self.surname.wholes
        return _folded(words | {f"{word}s" for word in words})

    @cached_property
    def cues(self) -> set[str]:
        """The folded given names, one of which stands near an anchor. If there are none, an anchor is enough."""
        if self.has_only_initial:
            return set()
        return _folded(word for word in self.given.spellings() if len(word) > 1)

    @cached_property
    def abbreviations(self) -> set[str]:
        """What stands for the given name before a dot: its initial, or Th. and Chr."""
        starts = (re.match("[^aeiouy]{0,3}", word) for word in self.given.wholes)
        return self.initials | {start[0] for start in starts if start and start[0]}

    @cached_property
    def single_words(self) -> set[str]:
        """The folded words that are the whole name."""
        return _folded(self.glued | self.glued_initial)

    def _both_orders(self, givens: Iterable[str]) -> set[str]:
        return {word for given in givens for other in self.surname.wholes for word in (given + other, other + given)}


def _words(text: str) -> list[Spellings]:
    return [spellings_of(text[start:end]) for start, end in word_spans(text)]


def _glued(words: list[Spellings]) -> Spellings:
    return "".join(word[0] for word in words), "".join(word[1] for word in words)


def _folded(spellings: Iterable[str]) -> set[str]:
    return {form for spelling in spellings for form in folded_forms(spelling)}
