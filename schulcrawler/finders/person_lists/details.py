"""What a list gives away about its people, by the headings of its columns and by what stands in them."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from schulcrawler.finders.birth_dates import BIRTH_HEADING, days_in
from schulcrawler.finders.holders.blocks import COURSE_COLUMNS
from schulcrawler.finders.holders.cues import OFFICES, names_businesses, read_line
from schulcrawler.finders.holders.lexicon import Tag
from schulcrawler.finders.person_lists.ages import is_childs_year
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE
from schulcrawler.finders.streets import PREPOSITION_STREET, SUFFIX_STREET
from schulcrawler.model import Detail
from schulcrawler.system import clock


class Cell(NamedTuple):
    """A piece of an entry besides its name. In a table without cells, it is the whole row, under all headings."""

    heading: str
    text: str


Entry = Sequence[Cell]


class _Column(NamedTuple):
    """How one detail shows."""

    heading: str
    filled: str  # what a cell under that heading holds, unless it is left empty
    content: str  # what needs no heading
    share: float  # of the entries, which must have such content


_ANY_TEXT = r"\A(?!\W*(?:nein|keine?|no|none|ohne)\W*\Z).*[^\W\d_]"
ILL = (
    r"\b(?:(?:er)?krank(?:t|heit(?:sbedingt)?|gemeldet|geschrieben|enstand)?|kur|reha|arzt(?:termin|besuch)?|quarantäne"
    r"|sick|ill)\b"
)
_COLUMNS: dict[Detail, _Column] = {
    "health": _Column(
        r"allergi|unverträglich|krankheit|erkrankung|diagnos|medika|medic|gesundheit|health"
        r"|förder(?:bedarf|schwerp|status)|nachteilsausgleich|\bimpf|masern|behinderung|\battest",
        _ANY_TEXT,
        r"(?:(?:allergi|depression)\w{0,40}|(?:diabet|epilep|legasthen|autis)\w{1,40}|allergy|asthma(?:spray)?|\badh?s|\badhd"
        r"|\blrs|dyskalkulie|zöliakie|intoleran[zt]|unverträglichkeit|neurodermitis|heuschnupfen|ritalin|insulin"
        r"|laktose|gluten|rollstuhl|hörgerät|medikinet|notfall(?:spray|set|medikament)|migräne|syndrom"
        r"|herzfehler|herzinfarkt|schlaganfall|bypass|schrittmacher|bluthochdruck|schwanger|behindert"
        r"|\Berkrankung|bandscheibenvorfall)\b(?!-)",
        0,
    ),
    "religion": _Column(
        r"religion(?!s?(?:unterricht|lehre))|konfession|bekenntnis|glaube|\b(?:rel|konf|bek)\b|faith",
        r"\b(?:ev|ka?th?|r\.?-?k|r[öo]m|isl|mus|mos|orth|j[üu]d|chr|ohne"
        r"|o\.? ?b|keine|eth|ref|alev|konf|cath|prot|jew|hind|budd)",
        r"\b(?:ev(?:ang)?\.|kath\.|rk\b|evangelisch\b|katholisch\b|muslim(?:isch)?\b|islam(?:isch)?\b|orthodox\b|jüdisch\b"
        r"|konfessionslos|ohne bekenntnis)(?! ?(?:rel|kirche|gemeinde|grund|kita))",
        0.5,
    ),
    "grades": _Column(
        r"(?<!bank)note\b|\bnoten(?:punkte)?\b|\b(?:noten|abi)\w*schnitt|zensur|zeugnis|klassenarbeit|klausur|schulaufgabe|schularbeit"
        r"|\bmündl(?:ich)?\b|\b\d\. ?[KS]A\b|\bgrade\b|\bmark\b|\bmathe\w*|\bdeutsch\b|\benglisch\b",
        r"(?<![\w.,:/-])(?:[1-6](?:[.,]\d\d?|[+-])?|1[0-5])(?![\w.:/])|gut\b|befriedigend|ausreichend|mangelhaft",
        r"\b(?:sehr gut|befriedigend|ausreichend|mangelhaft|ungenügend)\b|(?<!\S)[1-6][+-](?!\S)|\bnote:? [1-6]\b",
        0.4,
    ),
    "absence": _Column(
        r"fehl(?:tage|st(?:unden|d)|zeiten)|abwesen|entschuldigt|unentsch\b|verspätung|absenz|versäum"
        r"|krank(?:en|heits)?(?:tage|meldung)|absen[ct]",
        r"\w",
        rf"{ILL}|\bunentschuldigt\b|\bfehl(?:t|tage?)\b",
        0.5,
    ),
    "bank_account": _Column(
        r"\biban\b|konto|\bkto|bankverbindung|\baccount",
        r"\d{4} ?\d{3}|\b[A-Z]{2}\d\d \d{4}",
        r"\b(?:[A-Z]{2}\d\d(?: ?\d{4}){3}|(?:DE|AT|CH)\d\d \d{4})",
        0.4,
    ),
}
_PATTERNS = {
    detail: [re.compile(pattern, re.IGNORECASE) for pattern in column[:3]] for detail, column in _COLUMNS.items()
}
_YEAR_HEADING = re.compile(
    r"jahrgang(?!sstufe)|geburtsjahr|\b(?:jh?gg?|jahrg|gj|geb|geburt|yob|born)\b|birth|[*∗]", re.IGNORECASE
)
_YEAR = re.compile(r"(?<![\w.,:/-])(?:19|20)\d\d(?![\w:/-]|[.,]\d)")
_YEAR_CELL = re.compile(r"\A\t\d\d\t((?:19|20)\d\d)(?!\S)")
_MONTH_AND_YEAR = re.compile(r"\A[01]?\d[./]((?:19|20)\d\d)\Z")
_DAY = re.compile(r"\.\d\d?\.\d\d")
# The first figure, if it begins a cell and is no day.
_SHORT_YEAR = re.compile(r"\A(?:[ .:)]*|\D*\t)(\d\d)(?![\w:/-]|[.,]\d|\. ?[A-Z]\w+\.? \d)")
_OTHER_TIME = re.compile(
    r"prüfung|ehren|iban|konto|\bdan\b|"
    r"gewölft|\b(?:rasse|wurf)|(?<!geburts)(?<!geb\.)(?<!geb\.-)(?:datum|\b(?:bau)?jahr\b)|saison|seit\b|"
    r"(?:ein|bei|aus|an)tritt|termin|\d\d:\d\d(?![:,.]\d)|\b(?:vo[mn]|bis|am|geboren ab|date|year|dwz|elo|ttr|twz)\b",
    re.IGNORECASE,
)
_STREET_HEADING = re.compile(r"str|anschrift|adresse", re.IGNORECASE)
_HOME_HEADING = re.compile(r"(?:Wohn|Privat)(?:adresse|anschrift)")
_SUBJECT = re.compile("Mathe|Deutsch|Englisch")
_REMARK = re.compile(r"Bemerk|Anmerk|Hinweis|Besonder|Notiz")
_TALK = re.compile(r"Them(?:a|en)|Referat|Vortrag")
_FIELD_OF_WORK = re.compile(r"Schwerpunkt(?!.*Förder)|[Gg]ebiet|Zuständig")
_VENUE = re.compile(r"firma|betrieb|praxis|halle|lokal|treffpunkt|veranstalt|einrichtung", re.IGNORECASE)
_MAY_HOLD_STREET = re.compile(r"[a-zß]{2}\.?\s?\d|\d{4}\s[A-ZÄÖÜ]")
# A house number in a column of its own
_APART_NUMBER = re.compile(rf"({SUFFIX_STREET}|{PREPOSITION_STREET})\t(?=\d{{1,3}}[a-h]?(?:\t|\Z))")
_ANY_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\d{7}|\d\.\d\d?\.\d\d|[Jj]g")
_BIRTHDAYS = re.compile(r"Geburtstag(?:e\b|s(?:list|kalend|kind))|zum Geburtstag")
_ROSTER = re.compile(r"Kader|(?:Mitglieder|Spieler|Teilnehmer)liste")
_DAY_AND_MONTH = re.compile(
    r"(?<![\d.])[0-3]?\d\. ?(?:[01]?\d\.|(?:J[aäu]|Fe|M[aä]|A[pu]|Se|Ok|No|De)\w)|\d{4}-\d\d-\d\d"
)
# An Austrian insurance number ends in the day of birth.
_INSURANCE = re.compile(r"\bSV-?N(?:[Rr]|ummer)|Sozialvers")
_INSURANCE_NUMBER = re.compile(r"(?<!\d)\d{4}\s?(?:0[1-9]|[12]\d|3[01])(?:0[1-9]|1[0-2])\d\d(?!\d)")
_SMALL_WORD = re.compile(r" [a-zäöü]{2,} ")
_PERFORMANCE = re.compile(r"\d[,:]\d|\d ?(?:Ringe|Punkte|Holz|k?[gm])\b|[Rr]ekord")
_MARKED_WORK = re.compile(
    r"Notenliste|\ANoten |Klausur(?!plan|termin)|Zeugnis|(?:Klassen|Schul|Mathe|Deutsch|Englisch)arbeit"
)
_SUPPORT_GROUP = re.compile(r"(?:LRS|Legasthenie|Dyskalkulie|Logopädie|Sprachheil)[ -]?(?i:förder|kurs|gruppe|kinder)")
_MAIN_SUBJECTS = (("d", "m", "e"), ("de", "ma", "en"))  # as headings
_MEETING = re.compile(r"(?:[Vv]orstands|[a-z]rats)sitzung|versammlung\b")  # whose minutes say who was excused
_RESULTS = ("", "Ergebnis", "Schnitt")  # the headings of its grades
_YOUNGEST_MEMBER = 15  # years
_FEWEST, _SAMPLE, _LONG_LIST = 3, 20, 1000  # entries

_is_venue, _is_other_time = lru_cache(1024)(_VENUE.search), lru_cache(4096)(_OTHER_TIME.search)


@lru_cache(maxsize=4096)
def names_birth(text: str) -> re.Match[str] | None:
    """Find the heading or label of a day or year of birth."""
    found = BIRTH_HEADING.search(text) or _YEAR_HEADING.search(text)
    return None if found and text.startswith(" ab", found.end()) else found  # "geboren ab" bounds an age group.


def names_detail(heading: str) -> bool:
    """Whether a heading is that of a column with one of the details."""
    patterns = (BIRTH_HEADING, _YEAR_HEADING, *(patterns[0] for patterns in _PATTERNS.values()))
    return any(pattern.search(heading) for pattern in patterns)


def details_of(entries: Sequence[Entry], title: str, *, are_children: bool, are_staff: bool) -> set[Detail]:
    """Return what these entries hold, besides years and days of birth."""
    found: set[Detail] = {"home_address"} if _has_homes(entries) and not names_businesses(title) else set()
    if are_children and _has_main_subjects(entries):
        found.add("grades")
    if are_children and _SUPPORT_GROUP.search(title):
        found.add("health")
    if _MARKED_WORK.search(title):
        entries = [[Cell("Note", one.text) if one.heading in _RESULTS else one for one in row] for row in entries]
    entries = [[cell for cell in row if not _is_subject_matter(cell.heading, are_children)] for row in entries]
    # Staff teach Deutsch and Religion, and advise on LRS.
    personal = [[cell for cell in row if _is_personal(cell.heading)] for row in entries] if are_staff else entries
    found |= {
        detail
        for detail in _COLUMNS
        if _shows(detail, entries if detail == "bank_account" else personal, are_children=are_children)
    }
    return found - {"absence"} if _MEETING.search(title) and not are_children else found


def _has_main_subjects(entries: Sequence[Entry]) -> bool:
    headings = {cell.heading.lower() for row in entries for cell in row if cell.text[:1].isdigit()}
    return any(map(headings.issuperset, _MAIN_SUBJECTS))


def _shows(detail: Detail, entries: Sequence[Entry], *, are_children: bool) -> bool:
    heading, filled, content = _PATTERNS[detail]
    texts = {cell.text for row in entries for cell in row}
    # A column is there for all, while a label has to be repeated.
    counts = Counter(cell.heading for row in entries for cell in row)
    own = {one for one in filter(heading.search, counts) if not one.endswith(":") or counts[one] * 2 > len(entries)}
    headed = sum(any(one.heading in own and filled.search(one.text) for one in row) for row in entries if own)
    telling = set(filter(content.search, texts)) if content.search("\n".join(texts)) else set()
    count = sum(any(cell.text in telling for cell in row) for row in entries if telling)
    # Among adults, one such word is somebody's field of work.
    is_told = count >= max(_COLUMNS[detail].share * len(entries), 1 if are_children else _FEWEST)
    is_headed = headed >= max(1, _COLUMNS[detail].share * len(entries) / 2)
    if detail == "bank_account":  # A single one is the organisation's.
        return (is_headed and headed > 1) or (is_told and len(telling) >= _FEWEST)
    return is_headed or is_told


@lru_cache(maxsize=1024)
def _is_subject_matter(heading: str, are_children: bool) -> bool:
    """One may give a talk on an illness, or advise on it. A child's "Schwerpunkt" is where it needs help."""
    is_matter = _TALK.search(heading) or (not are_children and _FIELD_OF_WORK.search(heading))
    return bool(is_matter) and not (_is_personal(heading) or "Name" in heading)


@lru_cache(maxsize=1024)
def _is_personal(heading: str) -> bool:
    return _REMARK.search(heading) is not None or (names_detail(heading) and not _SUBJECT.match(heading))


def _has_homes(entries: Sequence[Entry]) -> bool:
    """A street after a firm's or a hall's column is theirs."""
    homes = set()
    headed = {cell.text for entry in entries for cell in entry if _is_home(cell)}
    for text in filter(_MAY_HOLD_STREET.search, map(_own_text, entries)):
        line = read_line(_APART_NUMBER.sub(r"\1 ", text))
        street = next((cue for cue in line.cues if cue.tag is Tag.STREET and not cue.text[0].isdigit()), None)
        if street and not any(cue.tag in OFFICES & ~Tag.CLUB and cue.end <= street.start for cue in line.cues):
            homes.add(street.text)
    return max(len(homes), len(headed)) >= max(_FEWEST, len(entries) / 2)


def _own_text(entry: Entry) -> str:
    """A street under "Ort" is where a course meets."""
    is_course = any(cell.heading in COURSE_COLUMNS for cell in entry)
    cells = takewhile(lambda cell: not _is_venue(cell.heading), entry)
    return "\t".join(_for_street(cell) for cell in cells if cell.heading != "Ort" or not is_course)


def _is_home(cell: Cell) -> bool:
    return _HOME_HEADING.match(cell.heading) is not None and _MAY_HOLD_STREET.search(cell.text) is not None


def _for_street(cell: Cell) -> str:
    """A street after a postcode's cell must not pass for the town."""
    return f"| {cell.text}" if _STREET_HEADING.match(cell.heading) else cell.text


def births_of(entries: Sequence[Entry]) -> tuple[Detail | None, list[int | None]]:
    """Return whether the entries give days or only years of birth, and the year of each."""
    fewest = max(_FEWEST, len(entries) / 2)
    sample = "\n".join(cell.text for entry in entries[:_SAMPLE] for cell in entry)
    is_hinted = _ANY_YEAR.search(sample) or names_birth(" ".join(cell.heading for cell in entries[0]))
    if not is_hinted or (len(entries) > _LONG_LIST and not _may_give_births(entries)):
        return None, [None] * len(entries)
    for is_headed in (True, False):
        days = [next((day for text in _birth_cells(one, is_headed) for day in days_in(text)), None) for one in entries]
        years = [day.year if day else None for day in days]
        count = len(set(days) - {None})
        # Under its heading, a column counts even if most have left it empty.
        are_childrens = not is_headed and count >= fewest and _are_childrens(years) and not _are_news(entries, days)
        if are_childrens or (is_headed and count >= min(fewest, FEWEST_PEOPLE)):
            return "birth_date", years
        years = [_year_in(_birth_cells(entry, is_headed), is_headed) for entry in entries]
        known = [year for year in years if year]
        # A roll of honour has one name a year, and a list of this year's events only one year.
        if len(known) >= fewest and (is_headed or (_are_childrens(years) and len(set(known)) <= len(known) * 0.6)):
            return "birth_year", years
    return None, [None] * len(entries)


def _are_news(entries: Sequence[Entry], days: list[date | None]) -> bool:
    """An archive has headlines, in the order of their dates."""
    steps = [one > other for one, other in pairwise(filter(None, days)) if one != other]
    headlines = sum(any(_SMALL_WORD.search(cell.text) for cell in entry) for entry in entries)
    return headlines * 2 > len(entries) and not 0.1 * len(steps) < sum(steps) < 0.9 * len(steps)


def are_birthdays(texts: Sequence[str], title: str, columns: str) -> bool:
    """Whether the dates of a list are: by its title, or since they lie far back and tell no history."""
    is_headed = _BIRTHDAYS.search(title) or (BIRTH_HEADING.search(columns) and not _is_other_time(columns))
    patterns = [_DAY_AND_MONTH] if is_headed else []
    if _INSURANCE.search(columns):
        patterns.append(_INSURANCE_NUMBER)
    if patterns:
        dated = sum(any(pattern.search(text) for pattern in patterns) for text in texts)
        return dated >= max(FEWEST_PEOPLE, len(texts) / 2)
    days = [day for text in texts for day in islice(days_in(text), 1)]
    different = min(len({day.year for day in days}), len({(day.month, day.day) for day in days}))
    if different < FEWEST_PEOPLE or len(days) * 2 < len(texts):
        return False
    rising = sum(one <= other for one, other in pairwise(days))
    in_year = sum((one.month, one.day) <= (other.month, other.day) for one, other in pairwise(days))
    is_old = not columns and max(days).year < clock.today().year - _YOUNGEST_MEMBER
    # One row's "Am Hang 7" says nothing of the column.
    is_bare = is_old and not _tells_other_date(title) and sum(map(_tells_other_date, texts)) * 3 < len(texts)
    is_mixed = 0.75 * len(days) > rising > 0.2 * len(days)  # A chronicle is in order, and a roster may be by age.
    return (is_bare or in_year > 0.75 * len(days)) if is_mixed else is_bare and _ROSTER.search(title) is not None


def _tells_other_date(text: str) -> bool:
    return bool(_is_other_time(text) or _PERFORMANCE.search(text))


def _may_give_births(entries: Sequence[Entry]) -> bool:
    """Half of a list has to, so a long one shows it in a sample."""
    sample = entries[:: len(entries) // (_LONG_LIST // 2)]
    cells = ((_birth_cells(entry, is_headed), is_headed) for entry in sample for is_headed in (True, False))
    return any(_year_in(texts, is_headed) or any(any(days_in(text)) for text in texts) for texts, is_headed in cells)


def _birth_cells(entry: Entry, is_headed: bool) -> list[str]:
    if not is_headed:
        texts = [cell.text for cell in entry]
        is_rota = len(_DAY.findall("\t".join(texts))) > 2
        return [] if is_rota or any(_is_other_time(text) for cell in entry for text in cell) else texts
    texts = []
    for heading, text in entry:
        if label := names_birth(text):
            texts.append(text[label.end() :][:20])
        elif names_birth(heading):  # In a printed row, a score before the year would pass for a short one.
            year = _YEAR_CELL.search(text)
            texts.append(year[1] if year and not (_is_other_time(heading) or _DAY.search(text)) else text)
    return texts


def _year_in(texts: list[str], is_headed: bool) -> int | None:
    """A printed row may hold a rating or a year of joining too, so the earliest counts."""
    patterns = (_YEAR, _SHORT_YEAR, _MONTH_AND_YEAR) if is_headed else (_YEAR,)
    figures = (one for text in texts for pattern in patterns for one in pattern.findall(text))
    return min((year for year in map(full_year, figures) if year <= clock.today().year), default=None)


def full_year(figure: str) -> int:
    """Return the year that two or four digits stand for."""
    return int(figure) if len(figure) == 4 else (now := clock.today().year) - (now - int(figure)) % 100


def _are_childrens(years: list[int | None]) -> bool:
    known = [year for year in years if year]
    return sum(map(is_childs_year, known)) >= 0.8 * len(known) and max(known) <= clock.today().year - 4
