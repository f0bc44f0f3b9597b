"""What a heading or an entry says about the age of the people in a list."""

import re
from enum import Enum, auto
from functools import lru_cache

from schulcrawler.finders.characters import WORD, unaccented
from schulcrawler.finders.holders.lexicon import LISTS, NO_TAG, Tag, tag_of
from schulcrawler.system import clock

_GRADE = r"(?:1[0-3]|0?[1-9])"
_MINOR = r"(?:0?[4-9]|1[0-7])"
_CLASS = re.compile(
    rf"""\b(?i:klassen?(?:stufen?|liste)?|kl\.?|jahrgang(?:sstufe)?|jgst\.?|class|year|grade)
        [ :_-]{{0,2}}{_GRADE}(?![.,]?\d)
      | \b{_GRADE}(?:\.?\ ?[a-fA-F][ -]Klasse|\.\ Schuljahr) | [a-z]kl[äa]ssler
      | \b(?:[Dd]er|[Dd]ie|Liste)\ {_GRADE}[a-f]\b""",
    re.VERBOSE,
)
_AGE_GROUP = re.compile(
    r"""(?<![\w/.-])(?:[mw]?[Uu][ -]?(?:0?[6-9]|1[0-8])[mw]?|(?:[MW]|AK\ ?)(?:0?[6-9]|1[0-7]))(?![\w,.]?\d|\w)
      | \b[A-G]\d?[ -](?:Jugend|Junior) | \b(?:Schüler|Jugend)klasse | \bBambini
      | \b[A-C][ -]Schüler | \bSchüler(?:innen)?\ [A-C]\b(?!\.)
      | (?:\A|\b(?:[Dd]ie|[Dd]er|[Uu]nserer?)\ )[EFG][1-4](?=:?\ [^\W\d]|\Z)  # "D1" may be the women's team""",
    re.VERBOSE,
)
ADULT_AGE_GROUP = re.compile(r"\b(?:U ?2\d|[ÜMW] ?[3-8][05])\b")
# After a street, the same would be a house number.
_BARE_CLASS = re.compile(
    rf"(?:\A|[\t(]|(?<!str)(?<!Str)\. |(?<!straße)(?<!weg)(?<!gasse)(?<!\.) ){_GRADE}[a-f](?![\w-])(?!,? \d{{4}})"
)
_CLASS_IN_BRACKETS = re.compile(rf"\({_GRADE}\. ?Kl(?:\.|asse)\)")
# Only below a text that speaks of classes is "7/2" one, and no score.
NUMBERED_CLASS = re.compile(rf"(?<![\d.,/]){_GRADE}(?:/[1-9]|\. ?Kl(?:\.|asse))\)?\s*\Z")
_AGE = re.compile(rf"(?<![\d,.]){_MINOR} (?:Jahre(?: alt)?|J\.|years old)(?=[\t,)]|\Z)")
_HINT = re.compile(
    r"\d[a-fmw]|[a-zUMWK.] ?-?\d|\d\.? ?[JKSy]|Jugend|Junior|Schüler|lasse|ssler|Bambini|[:_-]\d"
)  # quicker than the four
_PARENTS = re.compile(r"eltern(?!$|liste|kontakt|adress|brief|info)|pflegschaft")
_THANKS_TO = re.compile(r"[Dd]ank (?:de[rs]|eine[rs]) ")  # a preposition, which thanks nobody
_ROLES = Tag.TEACHER | Tag.JOB | Tag.BOARD | Tag.VOLUNTEER
_ADULT_ENDINGS, _CHILD_BEGINNINGS = tuple(LISTS["adult_endings"]), tuple(LISTS["child_beginnings"])
_YOUNGEST, _OLDEST = 2, 17  # years


class Group(Enum):
    """Whom a heading announces."""

    ADULTS = auto()  # or people who are named for their work, such as authors
    PUPILS = auto()  # by a class or an age group
    YOUNG = auto()  # by a word alone, such as "Jugend"


@lru_cache(maxsize=16384)
def _group_of_word(written: str) -> Group | None:
    word = unaccented(written)
    tag = tag_of(word) if written[0].isupper() else NO_TAG
    if word.endswith("kinder") or word in LISTS["children"]:
        return Group.YOUNG
    if word.removesuffix("s").removesuffix("in") in LISTS["players"]:
        return None
    if tag & _ROLES or word in LISTS["adults"] or word.endswith(_ADULT_ENDINGS):
        return Group.ADULTS
    if _PARENTS.search(word):
        return Group.ADULTS
    return Group.YOUNG if word.startswith(_CHILD_BEGINNINGS) and not tag & (Tag.ORGANISATION | Tag.UNIT) else None


@lru_cache(maxsize=1024)
def names_adults(text: str) -> bool:
    """Whether a text has a word for adults or their roles."""
    return Group.ADULTS in map(_group_of_word, WORD.findall(_THANKS_TO.sub("", text)))


@lru_cache(maxsize=1024)
def young_in(text: str) -> Group | None:
    """Return how a text speaks of children, whomever else it mentions."""
    if _CLASS.search(text) or _AGE_GROUP.search(text):
        return Group.PUPILS
    return Group.YOUNG if Group.YOUNG in map(_group_of_word, WORD.findall(text)) else None


def age_group_in(text: str) -> str:
    """Return the first age group that a text names, or nothing."""
    return found[0] if _HINT.search(text) and (found := _AGE_GROUP.search(text)) else ""


def group_of(heading: str) -> Group | None:
    """Return whom a heading announces. "Trainer der E-Jugend" are adults."""
    return Group.ADULTS if names_adults(heading) else young_in(heading)


def is_childs_entry(entry: str) -> bool:
    """Whether the words beside a name give a class, an age group or a child's age."""
    return _HINT.search(entry) is not None and any(
        pattern.search(entry) for pattern in (_BARE_CLASS, _CLASS_IN_BRACKETS, _CLASS, _AGE_GROUP, _AGE)
    )


def is_childs_year(year: int) -> bool:
    """Whether somebody who was born in that year is a child now."""
    return _YOUNGEST <= clock.today().year - year <= _OLDEST
