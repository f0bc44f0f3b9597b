"""The people whom one line names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders import lexicon
from schulcrawler.finders.holders.cues import ORGANISATIONS
from schulcrawler.finders.holders.lexicon import LISTS
from schulcrawler.finders.person_lists.ages import YOUNG_MEMBER

_CAPITALISED = re.compile(r"[A-ZÀ-ÞĆČĐİŁŚŞŠŽ](?<![\w@'’-].)[^\W\d_]*+(?:[-'’][^\W\d_]++)*+(?![\w@])")
# A given name after which the sentence goes on has no surname.
_BEFORE_NO_CLAUSE = re.compile(rf"{_CAPITALISED.pattern}(?! (?!v[oa]n |und )[a-zäöüß]++,? [a-zäöü])")
# "M. Müller" and "Müller, M."
_INITIAL = re.compile(r"\.(?<=[A-ZÄÖÜ]\.)(?<![\w.]..)(?: ?([A-ZÄÖÜ][\w-]+)|(?<=[a-zß], ..)(?! ?\w))")
_SPACE = re.compile(rf"[ \xa0]{{1,2}}(?:(?:{'|'.join(LISTS['particles'])}) ){{0,2}}")
_FIELD_START = re.compile(r"(?:\A|  |[\t,;:(|·•–/*-]|\d\.?\)?|[&~]|\b(?:und|and|sowie|[A-Z]{3}))\s*\Z")
_ENUMERATING = re.compile(r"(?: ?\([^()]{1,20}\))?(?:, | und | and | sowie )")
_OTHER_SEPARATOR = re.compile(r"[\t;]| [/|•·–] ")  # than a comma, which then inverts a name
_INITIAL_CELL = re.compile(r"\w\.(?:\t|, )|[^mw]\t")
_STREET = re.compile(r"(?:str(?:asse)?|weg|gasse|allee|platz)\Z")
_DERIVED = re.compile(r"\w{5}(?:ung|heit|keit|schaft|tion)(?:en)?\Z|innen\Z")
_BEFORE_NOUN = re.compile(
    r"(?:\d|\b(?:d(?:e[mnrs]|ie|as)|(?:k?ein|sein|ihr|unser|dies)\w{0,2}|[aiz]u?m|vom|beim|zur|ins)) \Z"
)
_SCORE = re.compile(r" \((?:\d\d?(?:/\d|[a-f]| Punkte| Tore?| Jahre)?[),]|20[0-2]\d\)|Kl(?:\.|asse) ?\d)")
_PREPOSITIONS = (" aus ", " den ", " der ", " vom ", " zu ", " zur ")  # In a sentence, these are no part of a name.
_NO_NAMES = LISTS["not_names"] | LISTS["children"]
_TITLES = LISTS["titles"] | {"familie", "fam"}
FEWEST_PEOPLE = 5
FEWEST_NAMES = 3  # that the lists know, in a text that names five people

Form = Literal["full", "addressed", "partial", "guessed"]  # Tilda Probe; Frau Probe; Tilda, T. Probe; unknown words


class Person(NamedTuple):
    """A name in a line."""

    name: str  # its words in plain spelling, sorted
    form: Form
    start: int
    end: int


class _Word(NamedTuple):
    """A capitalised word, and what it may be."""

    plain: str
    is_title: bool
    is_given: bool
    may_be_name: bool
    may_follow_given: bool  # "Gutjahr" ends like a noun.
    is_place: bool  # A name before it is a school's or a street's.


@lru_cache(maxsize=32768)
def _word(written: str) -> _Word:
    plain = unaccented(written)
    tag, is_code = lexicon.tag_of(plain), written.isupper() and 1 < len(written) <= 3
    is_street = _STREET.search(plain) is not None and not lexicon.is_surname(plain)
    is_code = is_code or (YOUNG_MEMBER.match(written) is not None and not lexicon.is_surname(plain)) or plain == "uhr"
    is_ordinary = len(plain) > 1 and (tag or plain in _NO_NAMES or lexicon.is_common_noun(plain))
    is_given = lexicon.is_given_name(plain) and not is_code and plain != "kader"
    may_be_name = not (is_code or is_street) and (is_given or plain in lexicon.SURNAMES or not is_ordinary)
    is_place = (bool(tag & ORGANISATIONS) and not lexicon.may_be_surname(plain)) or _STREET.match(plain) is not None
    is_noun = is_code or is_street or tag or plain in LISTS["not_names"] or plain in LISTS["noun_endings"]
    may_follow_given = may_be_name or lexicon.may_be_surname(plain) or not (is_noun or _DERIVED.search(plain))
    return _Word(plain, plain in _TITLES, is_given, may_be_name, may_follow_given, is_place)


def may_list_people(text: str) -> bool:
    """A quick look, which spares most texts the search."""
    words = _BEFORE_NO_CLAUSE.findall(text)
    known = filter(_begins_name, set(words))
    count = sum(words.count(one) if _word(one).is_title else 1 for one in known)
    return count >= FEWEST_NAMES or count + _count_initials(text) >= FEWEST_PEOPLE


@lru_cache(maxsize=4096)  # Each line is asked several times.
def count_names(text: str) -> int:
    """Return how many of a text's words are known to begin a name."""
    return sum(map(_begins_name, _CAPITALISED.findall(text))) or _count_initials(text)


def _count_initials(text: str) -> int:
    return sum(not after or lexicon.is_surname(unaccented(after)) for after in _INITIAL.findall(text))


@lru_cache(maxsize=32768)
def _begins_name(written: str) -> bool:
    plain = unaccented(written)
    return plain in _TITLES or lexicon.is_given_name(plain)


def may_be_surname(written: str) -> bool:
    """Whether a capitalised word could be one."""
    return len(written) > 2 and _word(written).may_be_name


@lru_cache(maxsize=1024)  # for the lists, and again for the weighing
def people_in(line: str, *, is_prose: bool) -> list[Person]:
    """Return the names in a line, in order. In prose, one of them has to be known."""
    return [] if is_prose and not count_names(line) else list(_NameReader(line, is_prose).people())


class _NameReader:
    def __init__(self, line: str, is_prose: bool) -> None:
        self._line, self._is_prose = line, is_prose
        self._found = list(_CAPITALISED.finditer(line))
        self._words = [_word(found[0]) for found in self._found]
        self._gaps = [line[one.end() : other.start()] for one, other in pairwise(self._found)] + ["\n"]
        if "\t\t" in line:  # The column for a middle name is mostly empty.
            self._gaps = [gap if gap.strip("\t") else gap[:1] for gap in self._gaps]
        self._commas = line.count(", ")
        self._is_enumeration = self._commas >= FEWEST_PEOPLE and not _OTHER_SEPARATOR.search(line)
        self._last_end: int | None = None

    def people(self) -> Iterator[Person]:
        index = 0
        while index < len(self._words):
            word = self._words[index]
            last, form = self._name_at(index) if word.may_be_name or word.is_title else (index, None)
            if form and not (self._is_joined(last) and self._words[last + 1].is_place and self._is_prose):
                words = self._words[index : last + 1]
                if form == "full" and index == last:
                    words.append(self._words[self._with_surname(index + 1)])
                name = " ".join(sorted(one.plain for one in words if not one.is_title))
                may_be_given = len(words) > 2 or (last == index + 1 and self._is_double_name(index))
                if may_be_given and all(one.is_given for one in words) and not lexicon.is_surname(words[-1].plain):
                    form = "partial"  # given names in a row
                self._last_end = self._found[last].end() + self._is_initial(last)
                yield Person(name, form, self._found[index].start(), self._last_end)
            index = last + 1

    def _name_at(self, first: int) -> tuple[int, Form | None]:
        """Return the index of the name's last word, and its form."""
        words, last = self._words, first
        while words[last].is_title and self._is_joined(last):
            last += 1
        if words[first].is_title:
            return (self._with_surname(last), "addressed") if last > first else (first, None)
        if words[first].is_given:
            if (last := self._with_surname(first)) > first:
                return last, "full" if len(words[last].plain) > 1 or self._is_initial(last) else "partial"
            if self._gaps[first] in (" und ", "&", " & ") and self._shares_surname(first):
                return first, "full"
            is_pair = self._gaps[first] in ("\t", ",") or (self._gaps[first] == ", " and self._is_one_pair(first))
            is_pair = is_pair and self._is_surname_cell(first + 1) and not self._is_prose
            return (first + 1, "full") if is_pair else (first, "partial")
        gap = self._gaps[first]
        if self._is_initial_cell(first):
            return first + 1, "full"
        is_inverted = gap in ("\t", ",") or (gap == ", " and not self._is_enumeration)
        is_pair = (self._is_joined(first) or is_inverted) and (
            words[first + 1].may_be_name
            or (self._is_initial(first) and words[first + 1].plain in LISTS["short_surnames"])
        )
        if not is_pair or not (self._starts_field(first) or self._is_name_in_sentence(first)):
            return first, None
        if len(words[first].plain) == 1:
            return (first + 1, self._form_by_surname(first + 1)) if gap.startswith(".") else (first, None)
        if is_inverted and self._is_initial(first + 1) and not self._is_joined(first + 1):
            return first + 1, self._form_by_surname(first)
        if not words[first + 1].is_given:
            if is_inverted and self._is_joined(first + 1) and words[first + 2].may_be_name:
                return first, None  # The next cell is a name by itself.
            if gap == self._gaps[first + 1] == "\t" and words[first + 2].is_given:
                return first, None  # A code stands before the surname.
            return (first + 1, "guessed") if self._is_joined(first) or not self._is_prose else (first, None)
        last = self._with_surname(first + 1)
        if last > first + 1 and not words[last].is_given:  # The first word is a role, unless a comma inverts the name.
            return (first + 1, "full") if "," in self._gaps[first] and not self._is_prose else (first, None)
        return (first, None) if self._is_prose and not self._is_joined(first) else (last, "full")

    def _form_by_surname(self, index: int) -> Form:
        """Beside an initial, only a surname that the lists know shows a person. In a sentence, that is an author."""
        return "partial" if lexicon.is_surname(self._words[index].plain) and not self._is_prose else "guessed"

    def _is_double_name(self, first: int) -> bool:
        """As "Lina Marie" is. In "Albrecht Jonas", the surname comes first."""
        one, other = (word.plain for word in self._words[first : first + 2])
        are_young = {one, other} <= LISTS["younger_names"] and one not in lexicon.SURNAMES
        return self._is_joined(first) and are_young and other[-1] in "ae"  # Jakob and Moritz are surnames too.

    def _is_one_pair(self, first: int) -> bool:
        return self._commas == 1 or _OTHER_SEPARATOR.match(self._gaps[first + 1]) is not None

    def _is_initial(self, index: int) -> bool:
        return len(self._words[index].plain) == 1 and self._line.startswith(".", self._found[index].end())

    def _is_initial_cell(self, index: int) -> bool:
        """Whether a letter before a given name is the surname's: "P., Tilda". A bare M or W gives the sex."""
        is_apart = _INITIAL_CELL.fullmatch(self._words[index].plain + self._gaps[index])
        return bool(is_apart) and self._words[index + 1].is_given and self._name_at(index + 1)[1] == "partial"

    def _shares_surname(self, index: int) -> bool:
        """Whether a given name is the first of "Tilda und Ole Probe"."""
        is_last_of_many = index and self._gaps[index - 1] == ", " and self._words[index - 1].is_given
        return not is_last_of_many and self._words[index + 1].is_given and self._with_surname(index + 1) > index + 1

    def _is_name_in_sentence(self, first: int) -> bool:
        """Whether two words inside a sentence are a name: by the surname, a score, the next name or no article."""
        other, start = self._words[first + 1], self._found[first].start()
        is_inside = start > 1 and (self._line[start - 2].islower() or self._line[start - 2] == ":")
        is_pair = is_inside and self._is_joined(first) and not self._is_joined(first + 1)
        if (
            self._is_joined(first)
            and self._has_score(first + 1)
            and not (other.is_given and self._is_joined(first + 1))
        ):
            return True
        if is_pair and self._gaps[first + 1] == ", " and self._is_joined(first + 2):
            return any(word.is_given for word in self._words[first + 2 : first + 4])
        is_bare = not _BEFORE_NOUN.search(self._line, max(0, start - 9), start)
        return is_pair and (is_bare or (not other.is_given and lexicon.is_surname(other.plain)))

    def _with_surname(self, index: int) -> int:
        """Go on from a given name over further ones to the surname."""
        words, limit = self._words, index + 3
        while index < limit and words[index].is_given and self._is_joined(index):
            following = words[index + 1]
            if not (following.may_follow_given or self._has_score(index + 1)):
                break
            index += 1
        return index

    def _has_score(self, index: int) -> bool:
        """Whether goals, points, an age or a class follow a word: "Probe (12)"."""
        return _SCORE.match(self._line, self._found[index].end()) is not None

    def _is_surname_cell(self, index: int) -> bool:
        word = self._words[index]
        return word.may_be_name and len(word.plain) > 1 and not (word.is_given and self._with_surname(index) > index)

    def _starts_field(self, index: int) -> bool:
        start = self._found[index].start()
        if self._is_prose:
            return self._last_end is not None and _ENUMERATING.fullmatch(self._line, self._last_end, start) is not None
        return _FIELD_START.search(self._line[max(0, start - 8) : start]) is not None

    def _is_joined(self, index: int) -> bool:
        word, gap = self._words[index], self._gaps[index]
        if len(gap) == 1:
            return gap in " \xa0"
        if self._is_prose and gap.startswith(_PREPOSITIONS):
            return False
        is_abbreviated = word.is_title or len(word.plain) == 1
        return _SPACE.fullmatch(gap.removeprefix(".") if is_abbreviated else gap) is not None
