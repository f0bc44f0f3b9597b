"""A person's name, and how to tell its parts when it is typed in one piece."""

import re
import unicodedata
from typing import NamedTuple

from schulcrawler.finders.full_names.spelling import spellings_of
from schulcrawler.finders.holders.lexicon import SURNAMES, is_given_name

PARTICLES = frozenset(
    """af al am auf av ben bin bint d da dal das de degli dei del dell della dem den der des di do dos du e el ibn im
    l la las le lo los o op t te ten ter und v van vom von y zu zum zur""".split()  # noqa: SIM905
)
TITLES = frozenset(
    """dipl dr fr frau herr herrn hr ing mag med miss mr mrs ms nat ostd ostr paed phil prof rer std str
    """.split()  # noqa: SIM905
)
_NAME_WORD = re.compile(r"['’]?[^\W\d_]+(?:\.?[-'’`´‐‑][^\W\d_]+)*\.?")
_MOST_WORDS = 8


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
    if not (0 < len(words) <= _MOST_WORDS and all(map(_NAME_WORD.fullmatch, words))):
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


def leaning(first: str, second: str) -> int:
    """Return a number above 0 if the first of two words looks like the given name, and below 0 if the second does."""
    return (looks_given(first) - _looks_like_surname(first)) - (looks_given(second) - _looks_like_surname(second))


def is_particle(word: str) -> bool:
    """A capital with a dot is an initial, and Ben among other words a given name."""
    return _is_in(PARTICLES, word) and not (word[0].isupper() and (len(word.rstrip(".")) == 1 or word == "Ben"))


def looks_given(part: str) -> bool:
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
