"""Streets with no postcode. It takes a label or a name to make one somebody's address."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from schulcrawler.finders import streets
from schulcrawler.finders.characters import before, unaccented
from schulcrawler.finders.postal_addresses.fields import (
    ANY_WORDS,
    LAST_IN_FIELD,
    NUMBER,
    SPACED_STREET,
    STREET_AND_NUMBER,
    STREET_WINDOW,
    TERRAIN_STREET,
)

_ADDRESS_WORD = r"(?i:anschrift|adresse|streetaddress|\bstra(?:ß|ss)e(?:(?:,| und| ?/) ?(?:haus-?)?n(?:r\.?|ummer))?)"
_LABEL = re.compile(
    rf"{_ADDRESS_WORD}[:\t]\s{{0,3}}|\bwohn(?:haft|t|e)(?: (?:mit|bei) \w+ \w+)?(?: i[mn](?: der)?)?:? "
)
_HEADING = re.compile(rf"(?<![^\t\n])(?:Wohn|Privat)?{_ADDRESS_WORD}(?: (?:der )?Eltern| \(?privat\)?)?:?(?=[\t\n])")
_WHOLE_FIELD = rf"(?P<street>{SPACED_STREET}|{streets.SUFFIX_STREET}|{ANY_WORDS}){NUMBER}{LAST_IN_FIELD}"
_FIELD = re.compile(_WHOLE_FIELD)
_LABELLED_STREETS = [STREET_AND_NUMBER, _FIELD, re.compile(TERRAIN_STREET + NUMBER)]
_TELLING_STREET = re.compile(
    rf"(?:{SPACED_STREET}|{streets.SUFFIX_STREET}|{streets.LONG_STREET}|{streets.TERRAIN_STREET}){NUMBER}"
)
_RANK = re.compile(r"(?<!er )\bPlatz\Z")
_FAMILY = re.compile(r"Fam(?:ilie|\.) [^,\d\t\n]{2,30}, \Z")
# Each begins with a literal, and so both are quicker than one pattern. "Am Samstag 12. Juni" is a date.
_INSERTED_STREETS = [
    re.compile(
        rf"{opening}(?=[A-ZÄÖÜ])(?P<street>{streets.SUFFIX_STREET}|{streets.LONG_STREET}|{streets.TERRAIN_STREET})"
        rf"{NUMBER}(?![ .]?[a-zäöü]*Uhr|\. (?:Jan|Feb|März|April|Mai\b|Ju[nl]i|August|Sept|Okt|Nov|Dez|Stunde))"
    )
    for opening in (", ", r"\(")
]
_SUFFIX_STREET = re.compile(rf"(?<![\w-])(?P<street>{streets.SUFFIX_STREET}){NUMBER}")
_TWO_WORDS = re.compile(
    r"[a-zß][,.]?[ \t|+&]{1,3}[A-ZÄÖÜ][\w-]+(?: \([^()]+\))?(?: im| in der)?[,;\s(|·•–~-]{1,3}[A-ZÄÖÜ12]"
)
_THEN_PHONE = re.compile(r"(?![1-5]\b)\w+(?:, [A-ZÄÖÜ][\w-]+)?\W{1,5}(?:[A-Z][\w./]{0,10}:? )?[+(0][\d /()-]{7}")
_FEWEST_ENTRIES = 5
_LONGEST_NUMBER, _LONGEST_FIELD = 14, 50  # characters

# Where to try the patterns, in a text's sketch.
_ENDINGS = rb"tra\xdfe tr\. weg asse llee ssee ring amm amp fad eig ieg iete fer aben nger".split()
_DIGIT_AFTER_ENDING = re.compile(
    b"0(?<=[degmnpr. ].)(?:%b)" % b"|".join(b"(?<=%b0)|(?<=%b 0)" % (ending, ending) for ending in _ENDINGS)
)
_LABEL_WORDS = b"wohn stra\xdfe strasse anschrift adresse streetaddress".split()
_HOUSE_NUMBER_END = re.compile(
    rb"0(?:(?<=[a-z\xdf\xe4\xf6\xfc] 0)|(?<=[re]\.0)|(?<=[re][.,] 0))0{0,2}(?: ?[a-h]|[-/]00?)?"
    rb"(?= ?[,;|(\t\r\n]| [-?\xb7] | in | tel|\.?\Z|\.\n)"
)
_FIELD_BEFORE = re.compile(rb"(?:\A|[\t\n]|[,|] | [-?\xb7] )((?:(?! [-?\xb7] )[^\t\n,|0]){3,45})\Z")


def lone_streets(text: str, sketched: bytes, label: str) -> Iterator[re.Match[str]]:
    """Return the streets that a label, a heading or a name makes an address. Some may have a postcode too."""
    if label == streets.ADDRESS_LABEL:
        return _streets_at(text, [0])
    is_labelled = any(map(sketched.__contains__, _LABEL_WORDS))
    starts = chain((one.end() for one in _LABEL.finditer(text)), _cells_under_heading(text)) if is_labelled else ()
    by_ending = list(_by_ending(text, sketched))
    return chain(_streets_at(text, starts), _at_households(text, by_ending), _after_names(text, sketched, by_ending))


def _streets_at(text: str, starts: Iterable[int]) -> Iterator[re.Match[str]]:
    for start in starts:
        yield from islice(filter(None, (pattern.match(text, start) for pattern in _LABELLED_STREETS)), 1)


def _cells_under_heading(text: str) -> Iterator[int]:
    """Yield where each cell begins in a column that is headed "Straße" or "Anschrift"."""
    ends: dict[int, int] = {}  # up to which each column has been read
    for heading in _HEADING.finditer(text):
        column = before(text, heading.start(), 2 * STREET_WINDOW).rpartition("\n")[2].count("\t")
        cell_of_next_row = re.compile(rf"[^\n]{{0,1000}}\n(?:[^\t\n]*\t){{{column}}}")
        while column and (cell := cell_of_next_row.match(text, max(heading.end(), ends.get(column, 0)))):
            ends[column] = cell.end()
            yield cell.end()


def _at_households(text: str, by_ending: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    inserted = (match for pattern in _INSERTED_STREETS for match in pattern.finditer(text))
    return (one for one in chain(by_ending, inserted) if streets.is_household(text, one.start("street"), one.end()))


def _after_names(text: str, sketched: bytes, by_ending: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yield the streets of somebody who is named in full, or in part if there are many such."""
    fields = list(_fields(text, sketched))
    telling = (one for one in fields if _TELLING_STREET.fullmatch(one[0]) or _has_telling_neighbour(text, one))
    after_words = (one for one in by_ending if _TWO_WORDS.search(before(text, one.start("number"), STREET_WINDOW)))
    if not (found := {one.end(): one for one in chain(after_words, telling)}):
        return
    from schulcrawler.finders.holders.residents import name_before  # loads the name lists

    names = {one: name for one in found.values() if (name := name_before(text, one.start("street"), one.end()))}
    named = [one for one, name in names.items() if len(names) >= _FEWEST_ENTRIES or name == "whole"]
    yield from named
    # Between such entries, any word before a number is a street.
    starts = sorted({one.start() for one in named})
    others = (one for one in fields if one.end() not in found and _has_two_near(starts, one.start()))
    yield from (one for one in others if follows_name(text, *one.span()))


def _has_telling_neighbour(text: str, field: re.Match[str]) -> bool:
    """A family before it or a phone number after it makes "Oberdorf 12" a street. "Friedberg 2" is a team."""
    if _FAMILY.search(before(text, field.start(), _LONGEST_FIELD)):
        return True
    if not _THEN_PHONE.match(text, field.start("number")):
        return False
    from schulcrawler.finders.holders.lexicon import is_common_noun, tag_of  # loads the name lists

    word = unaccented(field["street"].split()[-1])
    return not (tag_of(word) or is_common_noun(word))


def _has_two_near(starts: list[int], position: int) -> bool:
    return bisect(starts, position + 2 * STREET_WINDOW) - bisect(starts, position - 2 * STREET_WINDOW) > 1


def _fields(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    """Yield each field that is words and a house number, and nothing else."""
    for number in _HOUSE_NUMBER_END.finditer(sketched):
        words = _FIELD_BEFORE.search(sketched, max(0, number.start() - _LONGEST_FIELD), number.start())
        if words and (field := _FIELD.match(text, words.start(1))) and not _RANK.search(field["street"]):
            yield field


def follows_name(text: str, start: int, end: int) -> bool:
    """Whether a span stands in the entry of somebody who is named in full."""
    from schulcrawler.finders.holders.residents import name_before  # loads the name lists

    return name_before(text, start, end) == "whole"


def _by_ending(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    for digit in _DIGIT_AFTER_ENDING.finditer(sketched):
        start = max(0, digit.start() - _LONGEST_FIELD)
        line_start = max(start, text.rfind("\n", start, digit.start()) + 1)
        found = _SUFFIX_STREET.finditer(text, line_start, digit.end() + _LONGEST_NUMBER)
        yield from (street for street in found if street.end() > digit.start())
