"""What single words say about a contact's holder: the lists of words.toml, and the names."""

import re
import tomllib
from enum import Flag, auto
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.words import merged


class Tag(Flag):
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


NO_TAG = Tag(0)
MOBILE_WORDS = ("handy", "mobil", "natel")

_FOLDER = Path(__file__).parent
_TABLES = tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))
LISTS = merged(_TABLES["lists"])
_LISTED_GIVEN_NAMES = (_FOLDER / "given_names.txt").read_text(encoding="ascii").split()
GIVEN_NAMES = LISTS["given_names"].union(_LISTED_GIVEN_NAMES) - LISTS["not_names"]
SURNAMES = frozenset((_FOLDER / "surnames.txt").read_text(encoding="ascii").split()) - LISTS["not_names"]

_TAG_BY_WORD, _TAG_BY_ENDING = (
    {word: Tag[name.upper()] for name, words in merged(_TABLES[table]).items() for word in words}
    for table in ("words", "endings")
)
_TAG_BY_WORD |= dict.fromkeys(LISTS["labels"], Tag.LABEL)
_INFLECTION = re.compile(r"(?:innen|in|en|e|n|r|(?<!s)s)\Z")
_NOUN_ENDINGS, _SURNAME_ENDINGS = tuple(LISTS["noun_endings"]), tuple(LISTS["surname_endings"])
_FALSE_ENDINGS = tuple(LISTS["false_endings"])
_TRADES_AND_SHOPS = (*LISTS["trades"], *LISTS["shops"])
_PLACE_ENDINGS = ("haus", "heim", "werk", "halle", "bad", "hof", "garten", "bau", "dienst")
_MAX_ROOT_LENGTH = 5  # letters
_ENDINGS = tuple(_TAG_BY_ENDING)
_MAX_ENDING_LENGTH = max(map(len, _TAG_BY_ENDING))


@lru_cache(maxsize=16384)
def tag_of(word: str) -> Tag:
    """Return what a word in plain spelling stands for. Of one with hyphens, the last telling part decides."""
    if "-" in word:
        tags = [tag for part in word.split("-") if (tag := tag_of(part))]
        is_mobile = word.rpartition("-")[2] in MOBILE_WORDS
        if is_mobile and tags[0] in Tag.UNIT | Tag.ORGANISATION | Tag.CLUB | Tag.SERVICE:
            return Tag.DESK  # as "Vereinshandy" is
        return next((tag for tag in reversed(tags) if tag is not Tag.LABEL), tags[0] if tags else NO_TAG)
    if known := _TAG_BY_WORD.get(word) or _TAG_BY_ENDING.get(word):
        return known
    if word in GIVEN_NAMES or word in SURNAMES or word.endswith(_FALSE_ENDINGS):
        return NO_TAG  # Stewart is no "…wart".
    stem = _INFLECTION.sub("", word)
    if len(stem) > 4 and stem in _TAG_BY_WORD:
        return _TAG_BY_WORD[stem]
    if not (word.endswith(_ENDINGS) or stem.endswith(_ENDINGS)):
        return NO_TAG
    endings = (form[-length:] for length in range(_MAX_ENDING_LENGTH, 2, -1) for form in (word, stem))
    return next((_TAG_BY_ENDING[ending] for ending in endings if ending in _TAG_BY_ENDING), NO_TAG)


@lru_cache(maxsize=16384)
def tag_of_written(word: str) -> Tag:
    """Like `tag_of`, for a word in any spelling."""
    return tag_of(unaccented(word))


@lru_cache(maxsize=16384)
def tag_of_lower_case(written: str) -> Tag:
    """A word in small letters is no German noun, so its ending says nothing: "insgesamt" is no "…amt"."""
    word = unaccented(written)
    return tag_of(word) if word in _TAG_BY_WORD or word in _TAG_BY_ENDING or word[:-1] in _TAG_BY_WORD else NO_TAG


def is_surname(word: str) -> bool:
    """By the list, or by an ending that few other words have."""
    return word in SURNAMES or (len(word) > 5 and word.endswith(_SURNAME_ENDINGS) and not tag_of(word))


def may_be_surname(word: str) -> bool:
    """Of a word that has a meaning too: "Neuhaus" is a building, or somebody."""
    return word in SURNAMES or word in LISTS["short_surnames"] or word.endswith(_PLACE_ENDINGS)


def is_common_noun(word: str) -> bool:
    """Whether a word is an ordinary noun, such as "Anmeldung" or "Kinderbasar", and no name."""
    if word in LISTS["noun_endings"]:
        return word not in SURNAMES
    is_long = len(word) > _MAX_ROOT_LENGTH  # Phung is no "…ung".
    return is_long and word.endswith(_NOUN_ENDINGS) and not is_surname(word) and word not in GIVEN_NAMES


def is_trade(word: str) -> bool:
    """Whether a word in plain spelling makes a firm of the name beside it, as "Bäckerei" does."""
    return word.endswith(_TRADES_AND_SHOPS)


def is_given_name(word: str) -> bool:
    """Whether a word in plain spelling is a known given name, or several with hyphens."""
    return word in GIVEN_NAMES or ("-" in word and all(part in GIVEN_NAMES for part in word.split("-")))
