"""Decides which of a file's lists are findings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from zlib import crc32

from schulcrawler.finders.passages import row_of_cell
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.person_lists.absences import absentees, may_be_plan
from schulcrawler.finders.person_lists.ages import (
    ADULT_TEAM,
    AGE_GROUP,
    NUMBERED_CLASS,
    YOUNG_MEMBER,
    Group,
    about_young,
    is_childs_entry,
    is_childs_year,
    names_adults,
    names_age,
    team_in,
    young_in,
)
from schulcrawler.finders.person_lists.details import births_of, details_of
from schulcrawler.finders.person_lists.entries import Entry, lists_in
from schulcrawler.finders.person_lists.lines import Line, lines_of, texts_of
from schulcrawler.finders.person_lists.occasions import LETTERHEAD, TAKING_PART, Setting, as_title, setting_of
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, Person, may_list_people
from schulcrawler.finders.person_lists.reports import reports_in
from schulcrawler.finders.person_lists.results import started_as_child, year_of_event, years_after_names
from schulcrawler.model import Content, Detail, Doubt, Hit, PersonList

_SHORTEST_TEXT = 25  # characters
_CHILDHOOD = 12  # years
_SAMPLE = 60  # entries, by which the columns of a long list are judged
_DEAD = re.compile(r"†|✝|gest\.(?<!\wgest\.)|gestorben|verstorben|gefallen\b(?<!\wgefallen)|ermordet|deportiert")
_SENTENCE_END = re.compile(r"[.!?;](?<=(?:[a-zäöüß)]{3}|U\d\d|\d:\d).) ")
_REMARK = re.compile(r" ?\([^()]{1,30}\)|, [^,.]{1,20}(?=[,.])")
_HOURS = re.compile(r"\d ?(?:[-–]|bis) ?[\d.:]+ ?(?:Uhr|h)\b|\A(?:Montag|Dienstag|Mittwoch|Donnerstag|Freitag)s?:")
_CONTACT = re.compile(r"@|(?<![\d.,:])[0+]\d(?:[ /()-]{0,3}\d){7}")
_APPOSITION = re.compile(r",(?: [a-zäöü.]+){0,2} [\w-]+")
_QUESTION = re.compile(r"\s*[^\d\t]{9,60}[:?]\t")
_SPEAKER = re.compile(r"[Ss]precher|meister|könig")
_OPEN_TO_PUPILS = re.compile(r"Redaktion|Autor|Ansprechpartner|Helfer|Jury")
_AGE = re.compile(r"\bAlter\b")
_MINORS_AGE = re.compile(r"(?:\D*\t)?(?:[4-9]|1[0-7])(?!\S)")
_JUBILEE = re.compile(r"\b(?:25|[3-7]0) Jahre\b")  # beside which "10 Jahre" is no age
_LED = re.compile(r"\b(?:[Bb]etreu|[Uu]nterrichte|[Aa]usgebilde|[Tt]rainier|[Gg]eleite|[Bb]egleite|[Gg]ecoach)t")
_BY = re.compile(r"\bvon (?:den \w+ )?\Z")
_LOOKING_AFTER = re.compile(
    rf"{_LED.pattern}(?: (?:wurden?|werden|wird|haben|von)\b|\W*\Z)"
    r"|\bTraining (?:übern|leite)|\b(?:sprachen|leiteten)\b|Unter den Gästen"
)
_THANKS = re.compile(r"danken\b|Dankeschön")
_AS_ADULTS = re.compile(r"\b(?:für|seit) \d\d[ -][Jj][aä]hr|\b(?:als|im|in) (?:[a-z]+ )?(\w+)")
_ENUMERATION = re.compile(r"(?:(?:,| und| sowie)?(?: [^\W\da-zäöü][\w-]*)+)*")
_FEWEST_TEAMS = 3
_LEAD_IN = 45  # characters before a name, in which a word may say who that is
_LOOK_AHEAD = 400  # characters after a name, in which its class may follow

_Judged = tuple[Line, PersonList, Doubt | None]


def find_lists(content: Content, path: str) -> Iterator[Hit]:
    """Yield a hit for each list of children, and for each that gives private details of anybody."""
    for segments in texts_of(content):
        text = "\n".join(segment.text for segment in segments)
        if len(text) < _SHORTEST_TEXT:
            continue
        has_names, is_plan = may_list_people(text), may_be_plan(text)
        if not (has_names or is_plan):
            continue
        lines = lines_of(segments, content)
        sheet = row_of_cell(segments[0].location or "")
        title = as_title(f"{content.file_name.rpartition('.')[0]} {sheet[0] if sheet else ''}")
        if has_names:
            setting = setting_of(text, title, path, is_web_page=content.outline is not None)
            yield from (_hit(content, path, *judged) for judged in _findings(lines, setting, f"{title} {path}", text))
        if is_plan and (away := list(absentees(lines, title))):
            holds = set().union(*(holds for *_, holds in away))
            yield _hit(content, path, away[0][0], _listed((name for _, name, _ in away), holds), None)


def _findings(lines: list[Line], setting: Setting, name: str, text: str) -> list[_Judged]:
    lists = lists_in(lines, setting.group)
    long = [entries for entries in lists if sum(len(entry.people) for entry in entries) >= FEWEST_PEOPLE]
    titles = (line.text for row, line in enumerate(lines) if line.level or (row < LETTERHEAD and "\t" not in line.text))
    then = year_of_event([name, *titles], text) if long else 0
    found = list(filter(None, (_judge(entries, then) for entries in long)))
    if all(doubt for *_, doubt in found):  # Else the page is a finding already.
        reports = filter(None, map(_judge_report, reports_in(lines, setting)))
        found += [report for report in reports if not (found and report[2])]
    return found


def _hit(content: Content, path: str, line: Line, listed: PersonList, doubt: Doubt | None) -> Hit:
    segment = line.segment
    location = segment.location and mask_passwords(segment.location)
    doubt = doubt or segment.doubt
    return Hit(
        "person_list",
        path,
        content.source,
        segment.place,
        "",
        "",
        location,
        doubt=doubt,
        ocr=segment.ocr,
        listed=listed,
    )


def _listed(
    names: Iterable[str], holds: Iterable[Detail], columns: int = 0, *, are_children: bool = False
) -> PersonList:
    people = tuple(sorted({crc32(name.encode()) for name in names}))
    return PersonList(people, tuple(sorted(holds)), columns, are_children)


def _judge(entries: list[Entry], then: int) -> _Judged | None:
    """Return where the list begins, what it holds, and why it may be harmless. None if it is no finding."""
    rows = [
        entry
        for entry in entries
        if not entry.line.is_prose and not _DEAD.search(" ".join(entry.further) + entry.line.text)
    ]
    cells = [entry.cells for entry in rows] if len(rows) >= FEWEST_PEOPLE else []
    birth, years = births_of(cells) if cells else (None, [None] * len(rows))
    if cells and not birth and (unheaded := years_after_names(rows, then)):
        birth, years = "birth_year", unheaded
    known = sorted((year, entry.announcement) for entry, year in zip(rows, years, strict=True) if year)
    latest = {heading: year for year, heading in known}
    # An old list of an age group names children, though they have grown up since.
    of_one_age = latest.keys() - {heading for year, heading in known if latest[heading] - year > _CHILDHOOD}
    then = then if not known or known[-1][0] < then else 0  # Else it is no event's year.
    children: list[tuple[Entry, Person]] = []
    perhaps: list[tuple[Entry, Person]] = []
    are_adults = not known and (_are_coaches(rows) or any(_JUBILEE.search(one.line.text) for one in rows[:_SAMPLE]))
    for entry, year in zip(rows, years, strict=True):
        deciding = None if entry.group is Group.PUPILS and entry.announcement in of_one_age else year
        if not are_adults and (started_as_child(entry, year, then) or _is_child(entry, deciding)):
            children += ((entry, person) for person in entry.people if person.form != "addressed")
    for entry in entries:
        for person, is_sure in _children_in_paragraph(entry) if entry.line.is_prose else ():
            (children if is_sure else perhaps).append((entry, person))
    are_children = len({person.name for _, person in children}) >= FEWEST_PEOPLE
    holds = details_of(cells[:_SAMPLE], are_children=are_children) if cells else set()
    is_private = bool(holds) or birth == "birth_date"
    people = [(entry, person) for entry in rows for person in entry.people]
    if is_private and len(children) * 2 < len(people):
        are_children = False
    elif is_private:  # A row may lack what shows the others to be children.
        people = [(entry, person) for entry, person in people if not _is_adult(entry) and person.form != "addressed"]
        people += (named for named in children if named[0].line.is_prose)
    else:
        people = children if are_children else children + perhaps
    # Given names alone are how a careful school reports on its pupils.
    named = {person.name for _, person in people if is_private or person.form != "partial"}
    if len(named) < FEWEST_PEOPLE:
        return None
    first = people[0][0]
    listed = _listed(
        (person.name for _, person in people),
        holds | {birth} if birth else holds,
        first.line.text.count("\t") or len(first.columns.split()),
        are_children=are_children,
    )
    return first.line, listed, None if are_children or is_private else Doubt.PERHAPS_ADULTS


def _judge_report(entries: list[Entry]) -> _Judged | None:
    """Count the children whom a report names in full. Most of their names must be known."""
    sure: dict[str, Line] = {}
    perhaps: dict[str, Line] = {}
    adults: set[str] = set()
    known = {person.name for entry in entries for person in entry.people if person.form == "full"}
    for entry in entries:
        listed = ((person, True) for person in entry.people if person.form != "addressed")
        children = dict(_children_in_paragraph(entry) if entry.line.is_prose else listed)
        for person in entry.people:
            role = _APPOSITION.match(entry.line.text, person.end)
            if (entry.group and person not in children) or (role and entry.line.is_prose and names_adults(role[0])):
                adults.add(person.name)  # A role is given once, and holds for each mention.
            elif person in children and person.form in ("full", "guessed"):
                (sure if children[person] else perhaps).setdefault(person.name, entry.line)
    for named, doubt in (sure, None), (sure | perhaps, Doubt.PERHAPS_ADULTS):
        names = [name for name in named if name not in adults]
        if len(names) >= FEWEST_PEOPLE and len(known.intersection(names)) * 2 > len(names):
            return named[names[0]], _listed(names, (), are_children=not doubt), doubt
    return None


def _are_coaches(rows: list[Entry]) -> bool:
    """A few people for each team lead it: by their contacts, hours or heading, or since nothing says otherwise."""
    members = {(entry.team, one.name) for entry in rows for one in entry.people if entry.group is not Group.ADULTS}
    sizes = Counter(team for team, _ in members if team)
    if len(sizes) < _FEWEST_TEAMS or sizes.total() >= FEWEST_PEOPLE * len(sizes):
        return False
    classes = [(len(entry.team), entry.team) for entry in rows if entry.team[:1].isdigit()]
    if classes and rows[0].is_under_adults and rows[0].group is not Group.ADULTS:
        return True  # such as the parents' speakers below each class
    if classes:  # Their teachers are listed in order, one for each.
        is_in_order = classes == sorted(classes) and sizes.total() <= len(sizes) + 1
        return is_in_order and young_in(rows[0].announcement) is not Group.YOUNG and not _take_part(rows)
    if max(sizes.values()) <= 2 and not _take_part(rows):
        return True
    texts = ((entry, " ".join([entry.line.text, *entry.further])) for entry in rows if entry.team)
    led = {entry.team for entry, text in texts if entry.is_under_adults or _CONTACT.search(text) or _HOURS.search(text)}
    return len(led) * 2 > len(sizes) and max(sizes.values()) < 2 * FEWEST_PEOPLE


def _take_part(rows: list[Entry]) -> bool:
    """Whether a list, its introduction or a heading above it tells of a contest or an election."""
    near = {text for entry in rows for text in (*entry.introduction, entry.line.text)}
    return any(TAKING_PART.search(text) or _SPEAKER.search(text) for text in near)


def _is_adult(entry: Entry) -> bool:
    is_enumeration = len(entry.people) >= FEWEST_PEOPLE and "\t" not in entry.line.text
    beside = entry.line.text[: entry.people[0].start] if is_enumeration else entry.beside
    return entry.group is Group.ADULTS or (names_adults(beside) and not entry.has_other_adults)


def _is_child(entry: Entry, year: int | None) -> bool:
    if _is_adult(entry):  # Pupils edit and help too, and then have their class after their name.
        after = entry.line.text[entry.people[0].end :]
        return (
            bool(_OPEN_TO_PUPILS.search(entry.announcement))
            and not names_adults(entry.beside)
            and team_in(after)[:1].isdigit()
        )
    beside = entry.beside
    if year:
        return is_childs_year(year)
    if entry.group is not Group.PUPILS and _HOURS.search(beside) and not is_childs_entry(beside):
        return False  # A timetable names who leads each group.
    if _QUESTION.match(beside) and not is_childs_entry(beside):
        return False  # One person's questionnaire names idols and friends.
    if "Alter" in entry.columns and any(_AGE.search(head) and _MINORS_AGE.match(text) for head, text in entry.cells):
        return True
    label, colon, _ = entry.line.text[: entry.people[0].start].rpartition(":")
    if (colon and young_in(label)) or (entry.follows_classes and NUMBERED_CLASS.search(beside)):
        return True
    is_announced = entry.group is not None and not (0 < len(entry.further) <= 2 and names_adults(entry.further[0]))
    return is_announced or bool(YOUNG_MEMBER.search(beside)) or is_childs_entry("\t".join([beside, *entry.further[:1]]))


def _are_in_charge(sentence: str, after: str) -> bool:
    """Whether the words around an enumeration make it one of adults: "werden von … betreut"."""
    rest = _SENTENCE_END.split(_ENUMERATION.sub("", after, count=1))[0][:_LEAD_IN]
    if (role := _AS_ADULTS.search(rest)) and (not role[1] or names_adults(role[1])):
        return True
    if _THANKS.search(sentence) and not young_in(sentence):
        return True
    return bool(_LOOKING_AFTER.search(sentence[-2 * _LEAD_IN :]) or (_BY.search(sentence) and _LED.search(rest)))


def _children_in_paragraph(entry: Entry) -> Iterator[tuple[Person, bool]]:
    """Yield those who may be children, each with whether that is sure. A word before names holds for all of them."""
    text, position, is_adult, is_young = entry.line.text, 0, False, False
    of_paragraph = about_young(entry.beside)
    is_contest = bool(of_paragraph and TAKING_PART.search(text))
    teams = set(AGE_GROUP.findall(text)) if of_paragraph and not is_contest else ()
    if len(teams) >= max(_FEWEST_TEAMS, len(entry.people) / 2):
        return  # A name or two for each age group are its coaches.
    if of_paragraph and ADULT_TEAM.search(text):
        of_paragraph = Group.YOUNG  # Which name belongs to which age group stays open.
    for person in entry.people:
        between, is_first, position = text[position : person.start], not position, person.end
        if is_first or ". " in between or ":" in between or len(_REMARK.sub("", between, count=1)) > len(" sowie "):
            sentence = _SENTENCE_END.split(between)[-1]
            lead_in = sentence[-_LEAD_IN * (2 if sentence.endswith(": ") else 1) :]
            is_adult = names_adults(lead_in) or _are_in_charge(sentence, text[person.end : person.end + _LOOK_AHEAD])
            is_young = young_in(lead_in) is not None and not ADULT_TEAM.search(lead_in)
        remark = found[0] if (found := _REMARK.match(text, person.end)) else ""
        if is_adult or person.form == "addressed" or entry.group is Group.ADULTS or names_adults(remark):
            continue
        own = _SENTENCE_END.split(text[: person.start])[-1] + _SENTENCE_END.split(text[person.end :])[0]
        is_in_class = of_paragraph is Group.PUPILS and names_age(
            text[: person.end + _LOOK_AHEAD] if is_contest else own
        )
        if is_young or is_in_class or is_childs_entry(remark.lstrip()) or entry.group is Group.PUPILS:
            yield person, True
        elif of_paragraph or entry.group:
            yield person, False
