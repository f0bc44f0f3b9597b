"""Find postal addresses in Germany, Austria and Switzerland: from each postcode and town, look back for a street."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from schulcrawler.finders import streets
from schulcrawler.finders.characters import before, sketch
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Doubt, TextMatch

_STREET_WINDOW = 140
_FOUR_DIGIT_REGIONS = ("AT", "CH", "LI")
_NUMBER = rf"(?:(?<=[Ss]tr),|(?<=aße)\.)?[ \xa0\t]?(?:Nr\. ?)?(?P<number>{streets.HOUSE_NUMBER})"
_FIELD_START = r"(?:\A|(?<=[\n\t])|(?<=[,:|·•–] )|(?<= - )|(?<=\b[ai]m )|(?<=\bin ))"
_LAST_IN_FIELD = r"(?= ?[,;|·•(\t\r\n]| [-–] \D| in [A-ZÄÖÜ]| Tel|\.?\Z|\.\n)"
# "Geschwister Scholl Straße" lacks its hyphens, but in "Probe Berliner Straße" a name comes first.
_SPACED_STREET = rf"{_FIELD_START}(?:[A-ZÄÖÜ]\w+|von) [A-ZÄÖÜ]\w+(?<!er) (?:Straße|Strasse|Str\.|Weg|Platz|Allee)"
_CERTAIN_STREET = rf"(?<![\w-])(?P<street>{_SPACED_STREET}|{streets.SUFFIX_STREET}|{streets.PREPOSITION_STREET})"
_OTHER_STREET = rf"{_FIELD_START}(?P<street>(?:[A-ZÄÖÜ][a-zäöüß]+ers? )?{streets.ANY_STREET})"
_TERRAIN_STREET = rf"(?<![\w-])(?P<street>{streets.TERRAIN_STREET})"
# From a field's start to its number, more words are the street.
_ANY_WORDS = rf"{streets.LONG_STREET}|(?:{streets.ANY_STREET} )?{streets.ANY_STREET}"
_LONGER_STREET = rf"(?:(?<=[a-zß], )|(?<=[\n\t])|(?<= [-–|·•] ))(?P<street>{_ANY_WORDS})"
_LINE_MARKUP = r"(?:\*\*| ?:br| ?<br ?/?>)?"  # in a Markdown file
_GAP = rf"{_LINE_MARKUP}[ \xa0\r]{{0,3}}(?:[,;|·•/\\~–-]|in\b)?\s{{0,12}}"
_FLAT = (
    r"(?:[ ,/]{1,3}(?:(?:Top|Tür|Stiege|Stg\.|Haus|Whg\.|App\.) ?\w{1,3}|\d\. ?(?:OG|Stock|Etage)|EG|Hinterhaus)){0,2}"
)
_DISTRICT = rf"(?:{_GAP}(?:OT|Ortsteil) [\w-]+|{_GAP}Postfach(?: \d[\d ]{{0,8}})?)?"
_FIELD_NAME = (
    r"(?:(?i:plz|postleitzahl|postal_?code|post_?code|zip|(?:wohn)?ort|city|addresslocality)[\w/, ]{0,9}:?\s{1,3})?"
)

_POSTCODE_AND_TOWN = re.compile(
    rf"(?<![\w.+]){streets.POSTCODE}"
    rf"(?:[ \xa0\t]{{1,3}}|\n(?=[\w ]{{3,16}}:)){_FIELD_NAME}(?P<town>{streets.TOWN})"
)
_LONGEST_POSTCODE = len("CH - 12345")
_STREETS_BEFORE = [
    re.compile(rf"{street}{_NUMBER}{_FLAT}{_DISTRICT}{_GAP}{_FIELD_NAME}\Z")
    for street in (_CERTAIN_STREET, _OTHER_STREET, _LONGER_STREET, _TERRAIN_STREET)
]
_STREETS_AFTER = [
    re.compile(rf"(?:, ?| [|·•–] |[\t\n]){street}(?![,\s]{{1,3}}(?:\w\w?-)?\d{{4,5}} [A-ZÄÖÜ])")
    for street in (
        _CERTAIN_STREET + _NUMBER,
        rf"(?P<street>{streets.TERRAIN_STREET}|(?<=, )(?:{_ANY_WORDS})){_NUMBER}{_LAST_IN_FIELD}",
    )
]
_FOUR_DIGIT_SIGN = re.compile(r"\.(?:at|ch)\b|\+4[13]|\b07[5-9] \d{3} \d\d \d\d")
# With no postcode, it takes a label or a name to make a street somebody's address.
_ADDRESS_WORD = r"(?i:anschrift|adresse|streetaddress|\bstra(?:ß|ss)e(?:(?:,| und| ?/) ?(?:haus-?)?n(?:r\.?|ummer))?)"
_LABEL = re.compile(rf"{_ADDRESS_WORD}[:\t]\s{{0,3}}|\bwohn(?:haft|t|e)(?: i[mn](?: der)?)?:? ")
_HEADING = re.compile(rf"(?<![^\t\n])(?:Wohn|Privat)?{_ADDRESS_WORD}:?(?=[\t\n])")
_WHOLE_FIELD = rf"(?P<street>{_SPACED_STREET}|{streets.SUFFIX_STREET}|{_ANY_WORDS}){_NUMBER}{_LAST_IN_FIELD}"
_FIELD = re.compile(_WHOLE_FIELD)
_STREET = re.compile(_CERTAIN_STREET + _NUMBER)
_LABELLED_STREETS = [_STREET, _FIELD, re.compile(_TERRAIN_STREET + _NUMBER)]
_TELLING_STREET = re.compile(
    rf"(?:{_SPACED_STREET}|{streets.SUFFIX_STREET}|{streets.LONG_STREET}|{streets.TERRAIN_STREET}){_NUMBER}"
)
_RANK = re.compile(r"(?<!er )\bPlatz\Z")
_FAMILY = re.compile(r"Fam(?:ilie|\.) [^,\d\t\n]{2,30}, \Z")
_HOME_STREET = re.compile(
    rf"(?<![\w-])(?P<street>{streets.SUFFIX_STREET}|(?<=, |\W\(){streets.LONG_STREET}){_NUMBER}(?![ .]?[a-zäöü]*Uhr)"
)
_CELL = re.compile(r"[^\t]+")
_SUFFIX_STREET = re.compile(rf"(?<![\w-])(?P<street>{streets.SUFFIX_STREET}){_NUMBER}")
_VILLAGE = re.compile(rf"(?<=\d{{4}} )(?P<street>{streets.TOWN}){_NUMBER}(?=[,;\r\n]|\.?\Z)")  # "4690 Au 112"
_TWO_WORDS = re.compile(
    r"[a-zß][,.]?[ \t|+&]{1,3}[A-ZÄÖÜ][\w-]+(?: \([^()]+\))?(?: im| in der)?[,;\s(|·•–~-]{1,3}[A-ZÄÖÜ12]"
)
# What may stand between a name and its street.
_DETAIL = r"[,\s]++(?:[\w.-]{1,10}:? )?(?:\S+@\S+|[+0][\d /()-]{6,}\d)(?![^,\s])"
_OTHER_DETAILS = re.compile(rf"(?>{_DETAIL})++(?=[,\s]*\Z)")
_LAST_FIELD = re.compile(r", ([A-ZÄÖÜ][\w-]+), \Z")
_FIELD_END = re.compile(r" ?[\t\n|;] ?")
_FEWEST_ENTRIES = 5
_LONGEST_NUMBER, _LONGEST_FIELD = 14, 50  # characters
_NO_STREET = re.compile(rf"(?:[\w.]+ ){{0,2}}{any_of('not_streets')}", re.IGNORECASE)
_NOT_TOWNS = WORDS["units"] | WORDS["phone_labels"] | WORDS["fax_labels"] | WORDS["after_ordinals"] | {"frau", "herr"}
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPITAL = re.compile("[A-ZÄÖÜÉ]")
_SHORT_FOR_STREET = re.compile(r"(?<=[Ss]tr)\.?\Z")

# Where to try the patterns, in a text's sketch.
_POSTCODE_END = re.compile(rb"0000(?=[ \xa0\t]{1,3}[a-z\xc4\xc9\xd6\xdc]|\n[^\n]{3,16}:)")
_ENDINGS = rb"tra\xdfe tr\. weg asse llee ssee ring amm amp fad eig ieg iete fer aben nger".split()
_DIGIT_AFTER_ENDING = re.compile(
    b"0(?<=[degmnpr. ].)(?:%b)" % b"|".join(b"(?<=%b0)|(?<=%b 0)" % (ending, ending) for ending in _ENDINGS)
)
_LABEL_WORDS = b"wohn stra\xdfe strasse anschrift adresse streetaddress".split()
_HOUSE_NUMBER_END = re.compile(
    rb"0(?:(?<=[a-z\xdf\xe4\xf6\xfc] 0)|(?<=[re]\.0)|(?<=[re][.,] 0))0{0,2}(?: ?[a-h]|[-/]00?)?"
    rb"(?= ?[,;|(\t\r\n]| [-?\xb7] | in | tel|\.?\Z|\.\n)"
)
_FIELD_BEFORE = re.compile(rb"(?:\A|[\t\n]|[,|] | [-?\xb7] )([^\t\n,|0]{3,45})\Z")


def search_postal_addresses(text: str, region: str, label: str = "") -> list[TextMatch]:
    """Return the postal addresses in a text."""
    if not _CAPITAL.search(text) or b"0" not in (sketched := sketch(text)):  # A street has both.
        return []
    found = list(_with_postcode(text, sketched, region))
    if label == streets.ADDRESS_LABEL:
        lone: Iterable[re.Match[str]] = _streets_at(text, [0])
    else:
        is_labelled = any(map(sketched.__contains__, _LABEL_WORDS))
        starts = chain((one.end() for one in _LABEL.finditer(text)), _cells_under_heading(text)) if is_labelled else ()
        lone = chain(_streets_at(text, starts), _after_names(text, sketched), _of_households(text))
    taken = {offset for match in found for offset in range(match.start, match.end)}
    for street in lone:
        if street.end() - 1 not in taken and not _NO_STREET.fullmatch(street["street"]):
            taken.add(street.end() - 1)
            found.append(_match(text, street.start("street"), street.end(), _canonical_street(street, region == "CH")))
    return sorted(found, key=lambda match: match.start)


def _streets_at(text: str, starts: Iterable[int]) -> Iterator[re.Match[str]]:
    for start in starts:
        yield from islice(filter(None, (pattern.match(text, start) for pattern in _LABELLED_STREETS)), 1)


def _cells_under_heading(text: str) -> Iterator[int]:
    """Yield where each cell begins in a column that is headed "Straße" or "Anschrift"."""
    end = 0
    while heading := _HEADING.search(text, end):
        column = text.count("\t", text.rfind("\n", 0, heading.start()) + 1, heading.start())
        cell_of_next_row = re.compile(rf"[^\n]*\n(?:[^\t\n]*\t){{{column}}}")
        end = heading.end()
        while column and (cell := cell_of_next_row.match(text, end)):
            yield (end := cell.end())


def _after_names(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    """Return the streets that follow somebody's full name, on its line or at the start of the next, or their role."""
    fields = list(_fields(text, sketched))
    telling = (one for one in fields if _TELLING_STREET.fullmatch(one[0]) or _follows_family(text, one.start()))
    found = list({one.end(): one for one in chain(_by_ending(text, sketched), telling)}.values())
    in_list = [one for one in found if _is_entry(text, one)] if len(found) >= _FEWEST_ENTRIES else []
    in_list = in_list if len(in_list) >= _FEWEST_ENTRIES else []
    named = [one for one in found if _follows_name(text, one.start("street"))]
    # Between such entries, any word before a number is a street.
    starts = sorted({one.start() for one in (*in_list, *named)})
    among = (one for one in fields if _has_two_near(starts, one.start()) and _follows_name(text, one.start()))
    return chain(in_list, named, among)


def _follows_family(text: str, start: int) -> bool:
    return _FAMILY.search(before(text, start, _LONGEST_FIELD)) is not None


def _has_two_near(starts: list[int], position: int) -> bool:
    return bisect(starts, position + 2 * _STREET_WINDOW) - bisect(starts, position - 2 * _STREET_WINDOW) > 1


def _fields(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    """Yield each field that is words and a house number, and nothing else."""
    for number in _HOUSE_NUMBER_END.finditer(sketched):
        words = _FIELD_BEFORE.search(sketched, max(0, number.start() - _LONGEST_FIELD), number.start())
        if words and (field := _FIELD.match(text, words.start(1))) and not _RANK.search(field["street"]):
            yield field


def _of_households(text: str) -> Iterator[re.Match[str]]:
    """Yield the first street after each word for somebody's home, in its line."""
    for word in streets.HOUSEHOLD.finditer(text) if any(map(text.__contains__, streets.HOUSEHOLD_WORDS)) else ():
        rest = text[word.end() : word.end() + _STREET_WINDOW].partition("\n")[0]
        yield from islice(_HOME_STREET.finditer(text, word.end(), word.end() + len(rest)), 1)


def _is_entry(text: str, street: re.Match[str]) -> bool:
    """Whether a street is a field of its own after one with a part of a name, as in "Probe | Tilda + Ole | …"."""
    from schulcrawler.finders.holders.cues import OFFICES, read_line  # loads the name lists
    from schulcrawler.finders.holders.lexicon import Tag, is_given_name

    fields = _FIELD_END.split(before(text, street.start("street"), _STREET_WINDOW))
    if len(fields) < 2 or fields[-1] or not _FIELD_END.match(text[street.end() : street.end() + 2] or "\n"):
        return False
    line = read_line(fields[-2])
    has_name = line.tags & (Tag.NAME | Tag.FAMILY) or any(is_given_name(cue.text) for cue in line.cues)
    return bool(has_name) and not (line.is_prose or line.tags & OFFICES)


def _follows_name(text: str, start: int) -> bool:
    """Where people stand side by side in a table, each name is in the cell above."""
    from schulcrawler.finders.holders.cues import ends_in_full_name  # loads the name lists
    from schulcrawler.finders.holders.lexicon import tag_of_written

    lines = before(text, start, _STREET_WINDOW).removesuffix("\n")
    *_, above, own = ["", *before(text, start, 3 * _STREET_WINDOW).split("\n")]
    cells = above.split("\t")[own.count("\t") :][:1] if "\t" in above and own[-1:] in ("", "\t") else []
    entry = ", ".join(_OTHER_DETAILS.sub("", lines).split("\n")[-2:])
    town = _LAST_FIELD.search(entry)
    without_town = [entry[: town.start()]] if town and not tag_of_written(town[1]) else []
    return any(map(ends_in_full_name, [*cells, entry, *without_town]))


def _by_ending(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    for digit in _DIGIT_AFTER_ENDING.finditer(sketched):
        start = max(0, digit.start() - _STREET_WINDOW)
        if _TWO_WORDS.search(text, start, digit.start()):
            line_start = max(start, text.rfind("\n", start, digit.start()) + 1)
            found = _SUFFIX_STREET.finditer(text, line_start, digit.end() + _LONGEST_NUMBER)
            yield from (street for street in found if street.end() > digit.start())


def _places(text: str, sketched: bytes) -> Iterator[re.Match[str]]:
    for digits in _POSTCODE_END.finditer(sketched):
        starts = range(max(0, digits.end() - _LONGEST_POSTCODE), digits.start() + 1)
        yield from islice(filter(None, (_POSTCODE_AND_TOWN.match(text, start) for start in starts)), 1)


def _with_postcode(text: str, sketched: bytes, region: str) -> Iterator[TextMatch]:
    min_start = 0
    for place in _places(text, sketched):
        postcode, has_country = place["postcode"], place.start() < place.start("postcode")
        is_year = _YEAR.fullmatch(postcode) and not has_country
        is_signed = not is_year and _FOUR_DIGIT_SIGN.search(text, place.end(), place.end() + _STREET_WINDOW)
        is_local = len(postcode) == 5 or has_country or region in _FOUR_DIGIT_REGIONS or is_signed
        is_postcode = not postcode.startswith("00" if len(postcode) == 5 else "0")
        if not is_postcode or place["town"].lower() in _NOT_TOWNS or place.start() < min_start:
            continue
        preceding = before(text, place.start(), min(_STREET_WINDOW, place.start() - min_start))
        # A street that only its place shows to be one needs a postcode that cannot be a year.
        if is_year and not is_local:
            continue
        usable = slice(None if is_local and not is_year else 1)
        if street := _street_above(text, place.start()):
            start, end = street.span()
        elif street := next(filter(None, (one.search(preceding) for one in _STREETS_BEFORE[usable])), None):
            start, end = place.start() - len(preceding) + street.start("street"), place.end()
        elif street := next(filter(None, (one.match(text, place.end()) for one in _STREETS_AFTER[usable])), None):
            start, end = place.start(), street.end()
        elif not is_year and (street := _VILLAGE.match(text, place.start("town"))):
            start, end = place.start(), street.end()
            street = street if len(postcode) == 4 and (has_country or _follows_name(text, start)) else None
        if street and not _NO_STREET.fullmatch(street["street"]):
            is_swiss = len(postcode) == 4 and (region in ("CH", "LI") or place[0].startswith(("CH", "FL")))
            yield _match(text, start, end, f"{_canonical_street(street, is_swiss)}, {postcode} {place['town']}")
            min_start = end


def _street_above(text: str, position: int) -> re.Match[str] | None:
    """Return the street in the cell above, where a letterhead sets addresses side by side."""
    start = text.rfind("\n", max(0, position - _STREET_WINDOW), position)
    if start < 0 or text[position - 1] not in "\t\n":
        return None
    above = text.rfind("\n", max(0, start - _STREET_WINDOW), start) + 1
    if not above or text.find("\t", above, start) < 0:
        return None
    cells = [_STREET.fullmatch(text, *cell.span()) for cell in _CELL.finditer(text, above, start)]
    column = text.count("\t", start, position)
    return cells[column] if all(cells) and len(cells) > max(1, column) else None


def _canonical_street(street: re.Match[str], is_swiss: bool) -> str:
    name = _SHORT_FOR_STREET.sub("asse" if is_swiss else "aße", street["street"])
    return f"{name} {''.join(street['number'].lower().replace('–', '-').split())}"


def _match(text: str, start: int, end: int, value: str) -> TextMatch:
    doubt = Doubt.SAMPLE if value.startswith("Muster") and "12345 Muster" in value else None
    return TextMatch("postal_address", " ".join(value.split()), text[start:end], start, end, doubt)
