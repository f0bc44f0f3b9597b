"""What single words say about a contact's holder: the lists of words.toml, and the names."""

import re
import tomllib
from enum import Flag, auto
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from schulcrawler.finders.accents import unaccented


class Sign(Flag):
    """What a piece of text near a contact stands for."""

    PRIVATE = auto()  # "privat"
    AFTER_HOURS = auto()  # "abends"
    WORK = auto()  # "dienstlich", "Durchwahl"
    DESK = auto()  # a line that is answered by whoever is on duty: "Sekretariat", "Hotline"
    SERVICE = auto()  # what an organisation keeps a number for: "Buchung", "Krankmeldung"
    WORKPLACE = auto()  # "Raum", "Sprechstunde"
    UNIT = auto()  # a part of an organisation: "Redaktion"
    ORGANISATION = auto()
    CLUB = auto()  # an organisation whose people work from home
    JOB = auto()
    TEACHER = auto()  # a job with no office of its own
    VOLUNTEER = auto()  # "Kassenwart"
    PASTIME = auto()  # "Tischtennis"
    BOARD = auto()  # "Vorsitzende", of a club or of a company
    FAMILY = auto()
    ADVERT = auto()  # "verkaufe"
    PUPILS = auto()  # "Kind", "Eltern": too common to count anywhere but in a table's heading
    CLASS = auto()  # "Klasse": in a list of names that are no teachers', they are pupils
    SELF = auto()  # "mich"
    NAME_COLUMN = auto()
    REPRESENTS = auto()  # "vertreten durch"
    CARE_OF = auto()
    NAME = auto()
    MAYBE_NAME = auto()  # two capitalised words that stand by themselves
    STREET = auto()
    NUMBER = auto()
    MAILBOX = auto()
    LABEL = auto()  # "Telefon"
    WORD = auto()  # any other capitalised word
    FULL_STOP = auto()

    if not TYPE_CHECKING:
        # Flag works each of these out in Python, which would be half the time of rating a long list.
        __hash__ = object.__hash__
        __or__, __and__, __invert__, __contains__, __bool__ = map(
            lru_cache(maxsize=4096), (Flag.__or__, Flag.__and__, Flag.__invert__, Flag.__contains__, Flag.__bool__)
        )


NO_SIGN = Sign(0)

_FOLDER = Path(__file__).parent
_TABLES = tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))
LISTS = {name: frozenset(words.split()) for name, words in _TABLES["lists"].items()}
_LISTED_GIVEN_NAMES = (_FOLDER / "given_names.txt").read_text(encoding="ascii").split()
GIVEN_NAMES = LISTS["given_names"].union(_LISTED_GIVEN_NAMES) - LISTS["not_names"]
SURNAMES = frozenset((_FOLDER / "surnames.txt").read_text(encoding="ascii").split()) - LISTS["not_names"]

_WORDS, _ENDINGS = (
    {word: Sign[name.upper()] for name, words in _TABLES[table].items() for word in words.split()}
    for table in ("words", "endings")
)
_WORDS |= dict.fromkeys(LISTS["labels"], Sign.LABEL)
_INFLECTION = re.compile(r"(?:innen|in|en|e|n|r|s)\Z")
_NOUN_ENDINGS, _SURNAME_ENDINGS = tuple(LISTS["noun_endings"]), tuple(LISTS["surname_endings"])
_PLACE_ENDINGS = ("haus", "heim", "werk", "halle", "bad", "hof", "garten", "bau")
_LONGEST_ROOT = 5  # letters
_LONGEST_ENDING = max(map(len, _ENDINGS))


@lru_cache(maxsize=16384)
def plain(word: str) -> str:
    return unaccented(word)


@lru_cache(maxsize=16384)
def sign_of(word: str) -> Sign:
    """Return what a word in plain spelling stands for. Of one with hyphens, the last telling part decides."""
    if "-" in word:
        signs = [sign for part in word.split("-") if (sign := sign_of(part))]
        return next((sign for sign in reversed(signs) if sign is not Sign.LABEL), signs[0] if signs else NO_SIGN)
    if known := _WORDS.get(word) or _ENDINGS.get(word):
        return known
    if word in GIVEN_NAMES or word in SURNAMES:
        return NO_SIGN  # Stewart is no "…wart".
    stem = _INFLECTION.sub("", word)
    if len(stem) > 4 and stem in _WORDS:
        return _WORDS[stem]
    endings = (form[-length:] for length in range(_LONGEST_ENDING, 2, -1) for form in (word, stem))
    return next((_ENDINGS[ending] for ending in endings if ending in _ENDINGS), NO_SIGN)


@lru_cache(maxsize=16384)
def sign_of_written(word: str) -> Sign:
    return sign_of(plain(word))


@lru_cache(maxsize=16384)
def sign_of_small(written: str) -> Sign:
    """A word in small letters is no German noun, so its ending says nothing: "insgesamt" is no "…amt"."""
    word = plain(written)
    return sign_of(word) if word in _WORDS or word in _ENDINGS or word[:-1] in _WORDS else NO_SIGN


def is_surname(word: str) -> bool:
    """By the list, or by an ending that few other words have."""
    return word in SURNAMES or (len(word) > 5 and word.endswith(_SURNAME_ENDINGS) and not sign_of(word))


def may_be_surname(word: str) -> bool:
    """Of a word that has a meaning too: "Neuhaus" is a building, or somebody."""
    return word in SURNAMES or word in LISTS["short_surnames"] or word.endswith(_PLACE_ENDINGS)


def is_thing(word: str) -> bool:
    """Whether a word is an ordinary noun, such as "Anmeldung" or "Kinderbasar", and no name."""
    if word in LISTS["noun_endings"]:
        return word not in SURNAMES
    is_long = len(word) > _LONGEST_ROOT  # Phung is no "…ung".
    return is_long and word.endswith(_NOUN_ENDINGS) and not is_surname(word) and word not in GIVEN_NAMES


def is_given_name(word: str) -> bool:
    return word in GIVEN_NAMES or ("-" in word and all(part in GIVEN_NAMES for part in word.split("-")))
