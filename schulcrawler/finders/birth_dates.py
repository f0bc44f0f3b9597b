"""Find dates of birth. Only a label or a column's heading tells one from any other date."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import islice

from schulcrawler.finders.characters import before, sketch
from schulcrawler.model import Doubt, TextMatch
from schulcrawler.system import clock

_MONTHS = ("jan|jän", "feb", "mär|mar|mrz|maer", "apr", "ma[iy]", "jun", "jul", "aug", "sep", "o[kc]t", "nov", "de[zc]")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DATE = re.compile(
    rf"""(?<!\d)(?<!\d\.)(?:
        (?P<day>\d\d?)(?:\.\s?|[/-])(?P<month>\d\d?)(?:\.\s?|[/-])['’]?(?P<year>\d{{4}}|(?<!\s)\d\d)
      | (?P<plain_day>[0-3]?\d)(?P<plain_month>0[1-9]|1[0-2])(?P<plain_year>(?:19|20)\d\d)
      | (?P<iso_year>\d{{4}})-?(?P<iso_month>\d\d)-?(?P<iso_day>\d\d)
      | (?P<named_day>\d\d?)(?:\.|st|nd|rd|th)?[\s-]?(?:of\s)?(?P<named_month>{_MONTH}),?[\s-]?(?P<named_year>\d{{4}})
      | \b(?P<us_month>{_MONTH})\s(?P<us_day>\d\d?)(?:st|nd|rd|th)?,?\s(?P<us_year>\d{{4}})
    )(?!\d|[./-]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADING = (
    r"(?<![^\W\d_])(?:geburts?t?(?:datum|daten|tag|dat\.?|d\.)|geb\.?[ -]?(?:datum|dat\.?|tag)|geboren(?: am)?"
    r"|geb\.(?: am)?|geb(?:urt| am)?|date[ _]?of[ _]?birth|birth[ _]?(?:date|day)|bday|d\.?o\.?b\.?|born(?: on)?"
    r"|date de naissance)(?![^\W\d_])"
)
BIRTH_HEADING = re.compile(_HEADING, re.IGNORECASE)
_PLACE = r"(?: in [\w./-]+(?: [\w./()-]+){0,2}(?: (?:an )?der [\w-]+)?)"
_WHOSE = r"(?: de[rs])? (?:Kind(?:es)?|Schülers|Schülerin|Teilnehmers|Teilnehmerin|Sohnes|Tochter)"
_WEEKDAY = r"(?:(?:(?:Mon|Diens|Donners|Frei|Sams|Sonn)tag|Mittwoch),? )?(?:de[mn] )?"
_BORN = r"(?:geboren|zur Welt|[Dd]as Licht der Welt|Geburtstag(?=\.))"
# With an article, it would be an idea or a club that was born.
_SUBJECT = r"(?:wurde|kam|bin|ist|erblickte) (?:ich|er|sie|unsere? [\w ]{3,30}?|(?-i:[A-ZÄÖÜ])[\w-]+(?: [\w-]+)??)"
_AND_MORE = r"(?: ?(?:[/&,]| und | u\.) ?-?[^\W\d]{2,14})"  # "Geburtsdatum / Ort"
_LABEL_BEFORE = re.compile(
    rf"""(?:(?<!\d\.\ )(?-x:{_HEADING}(?: ?\([^()\n]{{1,20}}\)|{_AND_MORE}|{_WHOSE}|{_PLACE}(?: am| on|,))?)
            (?:\ wurde\ \w+\ am)?[ \xa0]?\*?(?:[:=–-]|[.…_]{{2,40}})?\s{{0,3}}(?-x:{_WEEKDAY})
          | \bmein\ geburtstag\ ist\ (?:am|der)[ ]
          | \b(?:geboren|geburtsort(?-x:{_AND_MORE})):\s{{1,3}}[^\d\s,]+(?:\ [^\d\s,]+){{0,2}},\ (?:am\ )?
          | \b(?:alter|jahrgang)(?-x:{_AND_MORE})?:\s{{1,3}}(?:\d\d?(?:\ Jahre)?\ \()?
          | (?-x:{_BORN} {_SUBJECT} am |zur Geburt (?:\w+ ){{2,4}}am )
          | (?<=[^\W\d_]),?\ ?[ (][*∗]\ ?)\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_ROW_OF_BIRTHS = re.compile(rf"\n{_HEADING}:?(?:\t[\d.]++)++\t\Z", re.IGNORECASE)  # of a table that lies on its side
_BIRTHDAY_LIST = re.compile(
    r"Geburtstag(?:e|s(?:liste|kalender|kinder))(?::| (?:im|der|des|[A-Z\d]\w*)\b[^\n\t]{0,20})?"
    r"((?:\n[A-ZÄÖÜ][^\d\s]{1,20}[ \t][A-ZÄÖÜ][^\d\n]{2,30}\d\d?\. ?\d\d?\. ?\d{4}\)?(?![^\n])){2,}+)"
)
_BORN_AFTER = re.compile(rf"(?: {_SUBJECT})?(?: um [\d:.]+ Uhr)?{_PLACE}?(?: als \w+(?: \w+){{0,4}}?| gesund)? {_BORN}")
_LAST_ITEM = re.compile(r"\n(?!\*)|\Z")
_ON_THE_DAY = re.compile(r"(?:\b[Aa]m |\n)\Z")
_RANGE = re.compile(
    rf" ?(?:[-–]|bis|und|oder|to|and|or) ?(?:zum )?(?:\d\d?(?:/|\. ?(?i:\d|{_MONTH}))|später|früher|jünger|älter|later)"
)
_DEATH = re.compile(r"[†✝]|\bgest\.|\b(?:ge|ver)?st[ao]rb(?:en)?\b|\bermordet|\bdied\b")
_RELATIVES_DEATH = re.compile(r"\b(?:[Ss]eine?|[Ii]hre?) (?:Vater|Mutter|Frau|Mann|Bruder|Schwester|Eltern)[\w ]{1,30}")
_OBITUARY = re.compile(r"\b(?:trauer[nt] um|Nachruf|[Vv]erst[ao]rb(?:en)?\b|Gedenken an)")
_SPECIMEN = re.compile(
    r"Muster(?:mann|frau|kind)|Beispiel:|Stichtag [^\d\t:,]*(?:datum: )?\Z"
    r"|Kinder, die (?:\w+ )?am|\b[Ee]in Kind, (?:das|geb)"
)
_SPECIMENS_NAME = re.compile(r"Muster(?:mann|frau|kind)\n[^\n\t]{3,20}:\s\Z")  # in the field above
_BOUND = re.compile(r"Stichtag|(?:geboren|datum(?! \w+ [^\W\d])) (?:ab|von|bis|vor|nach)\b", re.IGNORECASE)
_ANIMAL = re.compile(
    r"[Ff]ohlen|[Ss]tute\b|Wallach|Hengst|Welpe|[Hh]ündin|Rüde\b|(?:Schul|Therapie)hund|Jungtier|Stockmaß|Frauchen"
    r"|Unsere? (?:Ziege|Schaf|Kaninchen|Alpaka|Esel|Katze|Kater)"
)
_UP_TO_PET = re.compile(r".*[Uu]nsere? \w*(?:hund|hündin) (?=\w+,? \(?\S*\s?\Z)")  # "Schulhund Lotte (geb. …"
_OWN_ANIMAL = re.compile(r"(?:Pferd|Pony|tier|Hund): .*")  # in somebody's profile
_FIRST_PERSON = re.compile(r"\bbin (?:ich )?am \Z")
_FAME = re.compile(
    r"\b(?:[Bb]erühmte[rn]?|bekanntesten|Namens(?:geber|pat)\w*|\w*[Nn]obelpreis\w*|(?:US-Amerikan|Kanadi)er(?:in)?"
    r"|(?:\w*[Kk]ünstler|Politiker|Schauspieler|Schriftsteller|Aktivist|Autor|Bundeskanzler)(?:in)?(?= [A-ZÄÖÜ]))\b"
)
_ONE_OF_US = re.compile(
    r"\b(?:[Uu]nser(?!e? Namens)|[Ii]ch\b|Schüler|Lehrer|Mitglied|Trainer|Dirigent|Chorleit|Vorsitz)"
)
_OTHER_DATE_HEADING = re.compile(r"datum|eintritt|beitritt|seit\b|\bdate\b|termin", re.IGNORECASE)
_BLANK = re.compile(r":?\s*(?:___|\.{5}|……)")  # of a form
_DATE_OF_LIST = re.compile(r".{0,30}(?::|, den|\bStand|\bvom|\bam|\bbis) ?\d\d?\.|\W*[\d.]+\W*$")
# A first look, in a text's sketch. Each begins with a literal, and so all are quicker than one pattern for them.
_KEYWORDS = [
    re.compile(pattern)
    for pattern in (
        rb"b(?:irth|orn|day|(?<=dob)|(?<=o\.b)|(?<=\.ob)|(?<=geb)(?:ur|or|dat|tag|(?![a-z])))",
        rb"r welt",
        rb"alter:",
        rb"jahrgang:",
        rb"naissance",
        rb"\* ?(?=0|[a-z]{3,9}\.? 0)",
    )
]
_IN_ANY_KEYWORD = re.compile(rb"[b:*]|r welt|naissance")  # spares most cells of a sheet all those
_REACH = 200  # characters between a keyword and its date
_LABEL_WINDOW = 70
_STORY = 300  # characters on either side of a date, in which it shows whose it is
_MAX_AGE = 110  # years
_ADULT, _OLD_AGE = 18, 85  # years
_LIFE_DATES, _LIFE_STORY = 200, 5000  # characters from a birth to a death
_MAX_HEADING_ROW_LENGTH = 200
_MAX_HEADING_WORDS = 4
_MAX_LINES_WITHOUT_DATE = 3

_is_birth_heading = lru_cache(256)(BIRTH_HEADING.search)  # Each cell of a column has the same.


def search_birth_dates(text: str, label: str = "") -> list[TextMatch]:
    """Return the dates in a text that it calls somebody's date of birth."""
    if label and _is_birth_heading(label):
        dates = list(islice(_DATE.finditer(text), 1))
    elif not (spans := _around_keywords(text)):
        return []
    else:
        labelled = (found for span in spans for found in _DATE.finditer(text, *span) if _is_labelled(text, found))
        in_columns = _in_columns(text, spans)
        listed = _in_birthday_lists(text)
        dates = sorted({one.start(): one for one in (*labelled, *in_columns, *listed)}.values(), key=re.Match.start)
    return [
        TextMatch("birth_date", day.isoformat(), found[0], *found.span(), _doubt(text, found, day))
        for found in dates
        if (day := _day_of(found))
    ]


def _around_keywords(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    if b"0" in (sketched := sketch(text.replace("∗", "*"))) and _IN_ANY_KEYWORD.search(sketched):
        for at in sorted([found.start() for keyword in _KEYWORDS for found in keyword.finditer(sketched)]):
            start = spans.pop()[0] if spans and spans[-1][1] >= at - _REACH else max(0, at - _REACH)
            spans.append((start, at + _REACH))
    return spans


def days_in(text: str) -> Iterator[date]:
    """Yield the dates in a text on which a living person may have been born."""
    return filter(None, map(_day_of, _DATE.finditer(text)))


def mask_birth_dates(text: str, mask: str) -> str:
    """Mask the labelled dates, and those that name their month, of which a context would keep the words."""

    def masked(found: re.Match[str]) -> str:
        preceding = re.sub("[_+-]", " ", before(text, found.start(), _LABEL_WINDOW))  # as a URL writes a space
        is_labelled = _LABEL_BEFORE.search(preceding) or preceding.rstrip().endswith("*")
        return mask if found["named_month"] or found["us_month"] or is_labelled else found[0]

    return _DATE.sub(masked, text)


def _is_labelled(text: str, found: re.Match[str]) -> bool:
    preceding = before(text, found.start(), _LABEL_WINDOW)
    if _RANGE.match(text, found.end()):
        return False  # "geboren 01.10.2019 bis 30.09.2020" is a year of pupils
    if label := _LABEL_BEFORE.search(preceding):
        # The last heading of a table's row does not name the first cell of the next.
        return not ("\n" in label[0] and "\t" in preceding[: label.start()].rpartition("\n")[2])
    if preceding.endswith("\t") and _ROW_OF_BIRTHS.search(before(text, found.start(), _REACH)):
        return True
    if preceding.endswith(("\n* ", "\n*")) and _LAST_ITEM.match(text, found.end()):
        from schulcrawler.finders.holders.cues import ends_in_name  # loads the name lists

        return ends_in_name(preceding.split("\n")[-2])  # Else the star is a bullet.
    return bool(_ON_THE_DAY.search(preceding) and _BORN_AFTER.match(text, found.end()))


def _in_birthday_lists(text: str) -> Iterator[re.Match[str]]:
    """A date of this year or the last is that of a party."""
    for rows in _BIRTHDAY_LIST.finditer(text):
        from schulcrawler.finders.holders.cues import ends_in_name  # loads the name lists

        for found in _DATE.finditer(text, *rows.span(1)):
            name = before(text, found.start(), _LABEL_WINDOW).rpartition("\n")[2].strip("\t ,:(–-")
            if int(found[0][-4:]) < clock.today().year - 1 and ends_in_name(name.replace("\t", " ")):
                yield found


def _in_columns(text: str, spans: list[tuple[int, int]]) -> Iterator[re.Match[str]]:
    position = 0
    for heading in (heading for span in spans for heading in BIRTH_HEADING.finditer(text, *span)):
        if heading.start() < position:
            continue
        start, position = text.rfind("\n", 0, heading.start()) + 1, _line_end(text, heading.end())
        row, left = text[start:position], text[start : heading.start()]
        cell = left.rpartition("\t")[2] + text[heading.start() : position].partition("\t")[0]
        is_news = "\t" in row and (len(cell.split()) > _MAX_HEADING_WORDS or re.search(r"\d\. ", cell))
        is_other = is_news or _BOUND.search(cell) or len(row) > _MAX_HEADING_ROW_LENGTH
        if is_other or _BLANK.match(text, heading.end()) or _DATE.search(row) or not _is_heading_row(row):
            continue
        dateless = 0
        while position < len(text) and dateless < _MAX_LINES_WITHOUT_DATE:
            start, end = position + 1, _line_end(text, position + 1)
            if BIRTH_HEADING.search(text, start, end) or ("\t" in row and dateless and "\t" not in text[start:end]):
                break
            found = _date_under(text, start, end, left, has_cells="\t" in row)
            if found is None and "\t" in row and _is_heading_row(text[start:end]) and _is_other_table(text[start:end]):
                break
            position, dateless = end, 0 if found else dateless + ("\t" not in text[start:end])
            if found and not _RANGE.match(text, found.end()):
                yield found


def _is_heading_row(row: str) -> bool:
    """A PDF's table has no cells, so there it is a line of nouns that no sentence or form would have."""
    if "\t" in row:
        return True
    words = BIRTH_HEADING.sub("", row).split()
    is_nouns = sum(word[0].islower() for word in words) * 3 <= len(words)
    return is_nouns and not re.search(r"[:_,!?…]|\d\d", row) and re.search(r"(?i)name|kind|schüler", row) is not None


def _is_other_table(row: str) -> bool:
    return _OTHER_DATE_HEADING.search(row) is not None and not any(map(str.isdigit, row))


def _date_under(text: str, start: int, end: int, left: str, *, has_cells: bool) -> re.Match[str] | None:
    """Return the date in the line from `start` to `end` whose heading has the headings `left` before it."""
    if not has_cells:
        if _DATE_OF_LIST.match(text, start, end):
            return None
        return next(islice(_DATE.finditer(text, start, end), len(_OTHER_DATE_HEADING.findall(left)), None), None)
    cells, column = text[start:end].split("\t"), left.count("\t")
    if len(cells) <= max(1, column):
        return None
    start += sum(len(cell) + 1 for cell in cells[:column])
    return _DATE.search(text, start, start + len(cells[column]))


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return end if end >= 0 else len(text)


def _day_of(found: re.Match[str]) -> date | None:
    prefix = next(prefix for prefix in ("", "plain_", "iso_", "named_", "us_") if found[f"{prefix}day"])
    day, year, written_month = int(found[f"{prefix}day"]), int(found[f"{prefix}year"]), found[f"{prefix}month"].lower()
    month = int(written_month) if written_month.isdigit() else _month_number(written_month)
    if month > 12 and "/" in found[0]:
        day, month = month, day
    today = clock.today()
    if year < 100:
        year += 2000 if 2000 + year <= today.year else 1900
    try:
        born = date(year, month, day)
    except ValueError:
        return None
    return born if today.year - _MAX_AGE <= year and born <= today else None


def _month_number(month: str) -> int:
    return next(number for number, opening in enumerate(_MONTHS, 1) if re.match(opening, month, re.IGNORECASE))


def _doubt(text: str, found: re.Match[str], born: date) -> Doubt | None:
    # A school's page on its namesake tells of the death some paragraphs further down.
    is_old = born.year < clock.today().year - _OLD_AGE
    end = found.end() + _LIFE_STORY if is_old else min(found.end() + _LIFE_DATES, _line_end(text, found.end()))
    is_mourned = _OBITUARY.search(before(text, found.start(), 2 * _LABEL_WINDOW))
    if is_mourned or _DEATH.search(_RELATIVES_DEATH.sub("", text[found.end() : end])):
        return Doubt.DECEASED
    preceding = before(text, found.start(), _LABEL_WINDOW)
    sentence = preceding.rpartition("\n")[2]
    if _SPECIMEN.search(sentence) or _SPECIMENS_NAME.search(preceding):
        return Doubt.SAMPLE
    if "\t" in sentence:
        return None
    told, rest = before(text, found.start(), _STORY), text[found.end() : found.end() + _STORY]
    is_life_story = born.year < clock.today().year - _ADULT and not sentence.rstrip().endswith(":")
    paragraph = "\n".join(told.split("\n")[-2:]) + rest.partition("\n")[0]  # with its heading
    if is_life_story and _FAME.search(told) and not _ONE_OF_US.search(paragraph):
        return Doubt.PUBLIC_FIGURE
    # A teacher goes on to tell of her dog, and a dog begins by saying that it is one.
    if not _ANIMAL.search(_OWN_ANIMAL.sub("", told if _FIRST_PERSON.search(sentence) else told + rest)):
        return None
    from schulcrawler.finders.holders.cues import read_line  # loads the name lists
    from schulcrawler.finders.holders.lexicon import Tag

    lead_in = before(text, found.start(), _REACH).replace("\n", ", ")
    cues = read_line(_UP_TO_PET.sub("", lead_in)).cues
    return None if any(cue.tag is Tag.NAME and " " in cue.text for cue in cues) else Doubt.ANIMAL
