"""A person's name, and how to tell its parts when it is typed in one piece."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from schulcrawler.finders.full_names.spelling import folded_forms, spellings_of, word_spans
from schulcrawler.finders.holders.lexicon import SURNAMES, is_given_name

PARTICLES = frozenset(
    """af al am auf av ben bin bint d da dal das de degli dei del dell della dem den der des di do dos du e el ibn im
    l la las le lo los o op t te ten ter und v van vom von y zu zum zur""".split()  # noqa: SIM905
)
TITLES = frozenset(
    """dipl dr fr frau herr herrn hr ing mag med miss mr mrs ms nat ostd ostr paed phil prof rer std str
    """.split()  # noqa: SIM905
)
SALUTATIONS = ("frau", "herr", "herrn", "hr", "fr", "familie", "fam", "mr", "mrs", "ms", "miss", "dr", "prof")
_NAME_WORD = re.compile(r"['’]?[^\W\d_]+(?:\.?[-'’`´‐‑][^\W\d_]+)*\.?")
_MAX_WORDS = 8

Spellings = tuple[str, str]

_CONSONANTS = re.compile("[^aeiouy]{1,3}")  # Th. and Chr. stand for a given name as its initial does.


class FullName(NamedTuple):
    """A person's given names and surname, as they were typed."""

    given: str
    surname: str

    def __str__(self) -> str:
        return f"{self.given} {self.surname}".strip()


def name_words(text: str) -> list[str] | None:
    """Return the words of a name or of a part of one, without titles. None if the text holds anything else."""
    visible = "".join(c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf")
    words = re.sub(r"\.(?=[^\W\d_])", ". ", re.sub(r"\s*([-‐‑])\s*", r"\1", visible)).split()
    if not (0 < len(words) <= _MAX_WORDS and all(map(_NAME_WORD.fullmatch, words))):
        return None
    while len(words) > 1 and _is_in(TITLES, words[0].partition("-")[0]):
        del words[0]
    return words


def joined_name(given: list[str], surname: list[str]) -> FullName:
    """Lists that sort by surname put its particles last, as in "Heide, Tilda von der" and "Heide von der, Tilda"."""
    given, after_given = _without_last_particles(given)
    surname, after_surname = _without_last_particles(surname)
    return FullName(" ".join(given), " ".join(after_given + after_surname + surname))


def split_name(words: list[str], *, surname_first: bool) -> FullName:
    """Capitals mark a surname, and a particle begins one. Otherwise it is a single word."""
    capitals = [word for word in words if len(word) > 2 and word.isupper() and "." not in word]
    rest = [word for word in words if word not in capitals]
    if capitals and rest and not any(map(is_particle, rest)):
        return joined_name(rest, capitals)
    if surname_first:
        cut = next((index for index, word in enumerate(words[:-1]) if not is_particle(word)), 0) + 1
        return joined_name(words[cut:], words[:cut])
    cut = next((index for index, word in enumerate(words) if index and is_particle(word)), len(words) - 1)
    return joined_name(words[:cut], words[cut:])


def given_first_score(first: str, second: str) -> int:
    """Return a number above 0 if the first of two words looks like the given name, and below 0 if the second does."""
    return (looks_given(first) - _looks_like_surname(first)) - (looks_given(second) - _looks_like_surname(second))


def is_particle(word: str) -> bool:
    """A capital with a dot is an initial, and Ben among other words a given name."""
    return _is_in(PARTICLES, word) and not (word[0].isupper() and (len(word.rstrip(".")) == 1 or word == "Ben"))


def looks_given(part: str) -> bool:
    """Whether a part of a name begins with a given name or an initial."""
    word = re.split(r"[-\s]", part)[0]
    return word.endswith(".") or any(map(is_given_name, spellings_of(word)))


def _looks_like_surname(word: str) -> bool:
    return not SURNAMES.isdisjoint(spellings_of(word))


def _is_in(words: frozenset[str], word: str) -> bool:
    return spellings_of(word.strip(".'’"))[1] in words


def _without_last_particles(words: list[str]) -> tuple[list[str], list[str]]:
    cut = len(words)
    while cut > 1 and words[cut - 1].islower() and is_particle(words[cut - 1]):
        cut -= 1
    return words[:cut], words[cut:]


class NamePart:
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
        self.whole_spellings = {*_glued(words), *_glued([words[index] for index in main])}
        self.folded = _folded(
            {word for word in self.spellings(only_needed=is_surname) if len(word) > 1} or self.whole_spellings
        )

    def covered_by(self, spellings: Spellings) -> frozenset[int]:
        """Return the numbers of this part's words that one word of a text stands for."""
        return self._covered.get(spellings[0]) or self._covered.get(spellings[1], frozenset())

    def spellings(self, *, only_needed: bool = False) -> Iterator[str]:
        return (spelling for spelling, words in self._covered.items() if words & self.needed or not only_needed)


@lru_cache(maxsize=4096)
def _part(text: str, is_surname: bool) -> NamePart:
    return NamePart(text, is_surname=is_surname)


class NamePattern:
    """One name. With no given name, it stands for anybody of that surname."""

    def __init__(self, name: FullName, value: str, *, is_guess: bool = False) -> None:
        self.value = value
        self.is_guess = is_guess  # about which of the words are the surname
        self.given, self.surname = _part(name.given, False), _part(name.surname, True)
        self.has_only_initial = name.given[1:2] in ". " and bool(name.given)
        givens = set() if self.has_only_initial else self.given.whole_spellings - {""}
        self.initials = {spelling[0] for spelling in self.given.words[0]} if self.given.words else set()
        self.abbreviations = self.initials | {start[0] for start in map(_CONSONANTS.match, givens) if start}
        self.glued, self.glued_initial = self._both_orders(givens), self._both_orders(self.initials)
        # Wherever the name stands, the folded text has a single word, or an anchor near a cue or an abbreviation.
        self.anchors = self.surname.folded | {f"{word}s" for word in self.surname.folded}
        self.cues = self.given.folded if givens else set()
        self.single_words = _folded(self.glued)
        self.local_parts = _folded(self.glued_initial)  # These count only before an "@": "stein" is no S. Tein.

    def _both_orders(self, givens: Iterable[str]) -> set[str]:
        return {
            word
            for given in givens
            for other in self.surname.whole_spellings
            for word in (given + other, other + given)
        }


def _words(text: str) -> list[Spellings]:
    return [spellings_of(text[start:end]) for start, end in word_spans(text)]


def _glued(words: list[Spellings]) -> Spellings:
    return "".join(word[0] for word in words), "".join(word[1] for word in words)


def _folded(spellings: Iterable[str]) -> set[str]:
    return {form for spelling in spellings for form in folded_forms(spelling)}
