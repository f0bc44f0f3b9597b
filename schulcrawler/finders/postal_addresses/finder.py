"""From each postcode and town, looks back for a street."""

import re
from collections.abc import Iterator
from itertools import islice

from schulcrawler.finders import streets
from schulcrawler.finders.characters import before, sketch, unaccented
from schulcrawler.finders.postal_addresses.fields import (
    ANY_WORDS,
    CERTAIN_STREET,
    FIELD_START,
    LAST_IN_FIELD,
    NUMBER,
    STREET_AND_NUMBER,
    STREET_WINDOW,
    TERRAIN_STREET,
)
from schulcrawler.finders.postal_addresses.lone_streets import follows_name, lone_streets
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Doubt, TextMatch

_FOUR_DIGIT_REGIONS = ("AT", "CH", "LI")
_OTHER_STREET = rf"{FIELD_START}(?P<street>(?:[A-ZÄÖÜ][a-zäöüß]+ers? )?{streets.ANY_STREET})"
_LONGER_STREET = rf"(?:(?<=[a-zß], )|(?<=[\n\t])|(?<= [-–|·•] ))(?P<street>{ANY_WORDS})"
_GAP = r"(?:<br ?/?>|:br| in\b|[^\w.(]){0,20}"  # Any ornament or line break may part the fields.
_REMARKS = (
    rf"(?:{_GAP}(?:(?:Top|Tür|Stiege|Stg\.|Haus|Whg\.|App\.) ?\w{{1,3}}|\d\. ?[A-Z]\w+|EG|[VH]H|SF|Hinterhaus"
    r"|\([^()\n]{1,25}\)|(?:OT|Ortsteil|c/o) [\w -]{2,25}|Postfach(?: \d[\d ]{0,8})?)){0,3}"
)
_FIELD_NAME = (
    r"(?:(?i:plz|postleitzahl|postal_?code|post_?code|zip|(?:wohn)?ort|city|addresslocality)[\w/, ]{0,9}:?\s{1,3})?"
)

_POSTCODE_AND_TOWN = re.compile(
    rf"(?<![\w.+]){streets.POSTCODE}"
    rf"(?:[ \xa0\t]{{1,3}}|\n(?=[\w ]{{3,16}}:|(?:Wohno|O)rt\s)|(?<=, \d{{5}})\n){_FIELD_NAME}(?P<town>{streets.TOWN})"
)
_LONGEST_POSTCODE, _LONGEST_WORD = len("CH - 12345"), 30
_STREETS_BEFORE = [
    re.compile(rf"{street}{NUMBER}{_REMARKS}{_GAP}{_FIELD_NAME}\Z")
    for street in (CERTAIN_STREET, _OTHER_STREET, _LONGER_STREET, TERRAIN_STREET)
]
# Between a name and its town, any short field with a number is a street: "M 7, 12", "Straße 42 Nr. 7".
_ANY_FIELD_BEFORE = re.compile(
    r"(?:\n|: |[a-zß] [\w-]++, (?=.*, \Z))"
    rf"(?P<street>[A-ZÄÖÜ][\w .'-]{{0,24}}?),?(?= ){NUMBER}{_REMARKS}{_GAP}\Z"
)
_STREETS_AFTER = [
    re.compile(rf"(?:,[ \n]?| [|·•–] |[\t\n]){street}(?![,\s]{{1,3}}(?:\w\w?-)?\d{{4,5}} [A-ZÄÖÜ])")
    for street in (
        CERTAIN_STREET + NUMBER,
        rf"(?P<street>{streets.TERRAIN_STREET}|(?<=, )(?:{ANY_WORDS})){NUMBER}{LAST_IN_FIELD}",
    )
]
_LINES_ABOVE = re.compile(
    rf"(?<=\n){CERTAIN_STREET}{NUMBER}\n(?!PLZ|Postl)(?P<town>{streets.TOWN})(?:\n[^\W\d][\w-]+)?\Z"
)
_FOUR_DIGIT_SIGN = re.compile(r"\.(?:at|ch)\b|\+4[13]|\b07[5-9] \d{3} \d\d \d\d|Österreich|Austria|Schweiz|Switzerland")
_ANY_STREET = re.compile(rf"(?P<street>{ANY_WORDS}){NUMBER}")
_TOWN_ADJECTIVE = re.compile(r"(?:\n|[,:] | der )([A-ZÄÖÜ][a-zäöüß]{3,}er) \Z")
_CELL = re.compile(r"[^\t]+")
_VILLAGE = re.compile(rf"(?<=\d{{4}} )(?P<street>{streets.TOWN}){NUMBER}(?=[,;\r\n]|\.?\Z)")  # "4690 Au 112"
_NO_STREET = re.compile(rf"(?:[\w.]+ ){{0,2}}{any_of('not_streets')}", re.IGNORECASE)
_NOT_TOWNS = WORDS["units"] | WORDS["phone_labels"] | WORDS["fax_labels"] | WORDS["after_ordinals"] | {"frau", "herr"}
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPITAL = re.compile("[A-ZÄÖÜÉ]")
_SHORT_FOR_STREET = re.compile(r"(?<=[Ss]tr)\.?\Z")

# Where to try the patterns, in a text's sketch.
_POSTCODE_LINE = re.compile(rb"\n00000?(?![^\n])")
_POSTCODE_END = re.compile(
    rb"0000(?=[ \xa0\t]{1,3}[a-z\xc4\xc9\xd6\xdc]|\n(?:[^\n]{3,16}:|(?:wohn)?ort\s)|(?<=, 00000)\n)"
)


def search_postal_addresses(text: str, region: str, label: str = "") -> list[TextMatch]:
    """Return the postal addresses in a text."""
    if not _CAPITAL.search(text) or b"0" not in (sketched := sketch(text)):  # A street has both.
        return []
    found = [*_with_postcode(text, sketched, region), *_with_postcode_below(text, sketched, region)]
    taken = {offset for match in found for offset in range(match.start, match.end)}
    for street in lone_streets(text, sketched, label):
        if street.end() - 1 not in taken and not _NO_STREET.fullmatch(street["street"]):
            taken.add(street.end() - 1)
            found.append(_match(text, street.start("street"), street.end(), _canonical_street(street, region == "CH")))
    return sorted(found, key=lambda match: match.start)


def _places(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    for digits in _POSTCODE_END.finditer(sketched):
        starts = range(max(0, digits.end() - _LONGEST_POSTCODE), digits.start() + 1)
        yield from islice(filter(None, (_POSTCODE_AND_TOWN.match(text, start) for start in starts)), 1)


def _with_postcode(text: str, sketched: bytes, region: str) -> Iterator[TextMatch]:
    min_start = 0
    for place in _places(text, sketched):
        postcode, has_country = place["postcode"], place.start() < place.start("postcode")
        is_year = _YEAR.fullmatch(postcode) and not has_country
        is_signed = not is_year and _FOUR_DIGIT_SIGN.search(text, place.end(), place.end() + STREET_WINDOW)
        is_local = len(postcode) == 5 or has_country or region in _FOUR_DIGIT_REGIONS or is_signed
        is_postcode = not postcode.startswith("00" if len(postcode) == 5 else "0")
        if not is_postcode or place["town"].lower() in _NOT_TOWNS or place.start() < min_start:
            continue
        preceding = before(text, place.start(), min(STREET_WINDOW, place.start() - min_start))
        # A street that only its place shows to be one needs a postcode that cannot be a year.
        if is_year and not is_local:
            continue
        usable = slice(None if is_local and not is_year else 1)
        if street := _street_above(text, place.start()):
            start, end = street.span()
        elif street := _street_before(preceding, usable):
            start, end = place.start() - len(preceding) + street.start("street"), place.end()
        elif street := next(filter(None, (one.match(text, place.end()) for one in _STREETS_AFTER[usable])), None):
            start, end = place.start(), street.end()
        elif not is_year and (street := _VILLAGE.match(text, place.start("town"))):
            start, end = place.start(), street.end()
            street = street if len(postcode) == 4 and (has_country or follows_name(text, start, end)) else None
        if street and not _NO_STREET.fullmatch(street["street"]):
            is_swiss = len(postcode) == 4 and (region in ("CH", "LI") or place[0].startswith(("CH", "FL")))
            yield _match(text, start, end, f"{_canonical_street(street, is_swiss)}, {postcode} {place['town']}")
            min_start = end


def _with_postcode_below(text: str, sketched: bytes, region: str) -> Iterator[TextMatch]:
    """Joomla's contact page gives street, town, state and postcode a line each, in that order."""
    for line in _POSTCODE_LINE.finditer(sketched):
        street = _LINES_ABOVE.search(text, max(0, line.start() - STREET_WINDOW), line.start())
        postcode = text[line.start() + 1 : line.end()]
        is_local = len(postcode) == 5 or (region in _FOUR_DIGIT_REGIONS and not _YEAR.fullmatch(postcode))
        if street and is_local and not _NO_STREET.fullmatch(street["street"]):
            value = f"{_canonical_street(street, region == 'CH')}, {postcode} {street['town']}"
            yield _match(text, street.start(), line.end(), value)


def _town_adjective(text: str, start: int, address: str) -> str:
    """Return the "Eichenauer " of "Eichenauer Hauptstraße", unless that may be somebody's name or role."""
    word = _TOWN_ADJECTIVE.search(text, max(0, start - _LONGEST_WORD), start)
    if not (word and text[start].isalpha() and address.split()[1][0].isdigit()):
        return ""
    from schulcrawler.finders.holders.lexicon import is_given_name, is_surname, tag_of  # loads the name lists

    return "" if any(test(unaccented(word[1])) for test in (is_given_name, is_surname, tag_of)) else f"{word[1]} "


def _street_before(preceding: str, usable: slice) -> re.Match[str] | None:
    if street := next(filter(None, (one.search(preceding) for one in _STREETS_BEFORE[usable])), None):
        return street
    field = _ANY_FIELD_BEFORE.search(preceding)
    return field if field and follows_name(preceding, field.start("street"), field.end("number")) else None


def _street_above(text: str, position: int) -> re.Match[str] | None:
    """Return the street in the cell above, where a letterhead sets addresses side by side."""
    start = text.rfind("\n", max(0, position - STREET_WINDOW), position)
    if start < 0 or text[position - 1] not in "\t\n":
        return None
    above = text.rfind("\n", max(0, start - STREET_WINDOW), start) + 1
    if not above or text.find("\t", above, start) < 0:
        return None
    spans = [cell.span() for cell in _CELL.finditer(text, above, start)]
    cells = [STREET_AND_NUMBER.fullmatch(text, *span) or _ANY_STREET.fullmatch(text, *span) for span in spans]
    column = text.count("\t", start, position)
    below = (cell for cell in cells if cell and text.count("\t", above, cell.start()) == column)
    return next(below, None) if all(cells) and len(cells) > 1 else None


def _canonical_street(street: re.Match[str], is_swiss: bool) -> str:
    name = _SHORT_FOR_STREET.sub("asse" if is_swiss else "aße", street["street"])
    return f"{name} {''.join(street['number'].lower().replace('–', '-').split())}"


def _match(text: str, start: int, end: int, value: str) -> TextMatch:
    town = _town_adjective(text, start, value)
    start, value = start - len(town), town + value
    doubt = Doubt.SAMPLE if value.startswith("Muster") and "12345 Muster" in value else None
    return TextMatch("postal_address", " ".join(value.split()), text[start:end], start, end, doubt)
