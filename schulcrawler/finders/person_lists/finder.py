"""Decides which of a file's lists are findings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from statistics import median_low

from schulcrawler.finders.characters import WORD
from schulcrawler.finders.kinds.person_list import is_urgent
from schulcrawler.finders.passages import row_of_cell
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.person_lists.absences import absentees, may_be_plan
from schulcrawler.finders.person_lists.adults import (
    SAMPLE,
    are_adults,
    at_work,
    take_part,
    unexplained_young,
    without_the_famous,
)
from schulcrawler.finders.person_lists.ages import (
    AGE_GROUP,
    NUMBERED_CLASS,
    YOUNG_MEMBER,
    Group,
    is_about_class,
    is_childs_entry,
    is_childs_year,
    is_open_to_pupils,
    names_adults,
    team_in,
    young_in,
)
from schulcrawler.finders.person_lists.cues import (
    CONTACT,
    FEW_OLDER,
    HOURS,
    MANY_OLDER,
    PLAINLY_CHILDREN,
    are_younger,
    share_of_older,
)
from schulcrawler.finders.person_lists.details import are_birthdays, births_of, details_of
from schulcrawler.finders.person_lists.entries import Entry, lists_in
from schulcrawler.finders.person_lists.headings import headings_above
from schulcrawler.finders.person_lists.lines import Line, has_name_column, lines_of, texts_of
from schulcrawler.finders.person_lists.people import FEWEST_NAMES, FEWEST_PEOPLE, Person, may_list_people
from schulcrawler.finders.person_lists.results import started_as_child, year_of_event, years_after_names
from schulcrawler.finders.person_lists.scattered import details_of_five
from schulcrawler.finders.person_lists.setting import LETTERHEAD, FileTitles, Setting, setting_of
from schulcrawler.finders.person_lists.sure_names import with_sure_names
from schulcrawler.finders.person_lists.weighing import children_in
from schulcrawler.model import Content, Detail, Doubt, Hit, PersonList, checksum_of

_SHORTEST_TEXT, _TOP_OF_SHEET = 25, 500  # characters
_CHILDHOOD = 12  # years
_DEAD = re.compile(r"†|✝|gest\.(?<!\wgest\.)|gestorben|verstorben|gefallen\b(?<!\wgefallen)|ermordet|deportiert")
_QUESTION = re.compile(r"\s*[^\d\t]{9,60}[:?]\t")
_WORK = re.compile(r'[("„“«»]')  # A title or a remark, after which a name may be the composer's.
_PUPILS = ("Schüler", "Schueler", "Schülerinnen", "Schuelerinnen")  # whatever their given names
_DEPARTMENT = re.compile(r"(?:[Jj]ugend|turnen|abteilung)\b")  # which heads its leaders too
_WORDS = re.compile(r"[^\W\d]{4}")
_REMARK = re.compile(r"\w(?:(?! [-–] )[^,;(|])*")
_INITIAL = re.compile(r"\b\w\b")
_AGE = re.compile(r"\bAlter\b")
_CLASS_AFTER_NAME = re.compile(r"(?!.*(?:Platz|Rang|Verein|Punkte|Start)).*[Nn]ame.*\t(?:Klasse|Kl\.|Stufe)")
_MINORS_AGE = re.compile(r"(?:\D*\t)?(?:[1-9]|1[0-7])(?!\S)")
_CLASS_HEADING = re.compile(r"Klasse\b|Kl\.\Z|Stufe\Z")
_CLASS_CELL = re.compile(r"(?:0?[1-9]|1[0-3])(?:[A-Za-z]{1,5}\d?|[./-]\d)?|[A-Z]{2,4} ?\d\d?[a-z]?|Q[1-4]|E[F12]")

_has_class_after_name = lru_cache(64)(_CLASS_AFTER_NAME.match)

_Judged = tuple[Line, PersonList, Doubt | None]


def find_lists(content: Content, path: str, region: str) -> list[Hit]:
    """Return a hit for each list of children, and for each that gives private details of anybody."""
    hits: list[Hit] = []
    names_many, titles = False, FileTitles(content)
    for segments in texts_of(content):
        text = "\n".join(segment.text for segment in segments)
        if len(text) < _SHORTEST_TEXT:
            continue
        sheet = row_of_cell(segments[0].location or "")
        has_names = may_list_people(text) or has_name_column(text)
        # A sheet's cells are a line each, and a plan may show only by its name or a row of headings.
        top = "\t".join([content.file_name, sheet[0], *text[:_TOP_OF_SHEET].split("\n")]) if sheet else ""
        is_plan = may_be_plan(f"{top}\n{text}" if top else text)
        if not (has_names or is_plan):
            continue
        names_many = names_many or has_names
        if (title := titles.title_of(segments[0], sheet[0] if sheet else "", text)) is None:
            continue
        lines = lines_of(segments, content)
        found: list[_Judged] = []
        if has_names:
            setting = setting_of(text, title, path, is_web_page=content.outline is not None)
            found += _findings(lines, setting, f"{title} {path}", text)
        if is_plan and (away := list(absentees(lines, title))):
            holds = set().union(*(holds for *_, holds in away))
            found.append((away[0][0], _listed((name for _, name, _ in away), holds), None))
        headings = headings_above(lines) if found and content.outline else {}
        hits += (_hit(content, path, headings.get(id(judged[0]), ""), *judged) for judged in found)
    if names_many and not any(map(is_urgent, hits)):
        for detail, five in details_of_five(content, region):
            at, listed = five[0], _listed((hit.value for hit in five), [detail])
            hits.append(Hit("person_list", path, at.source, at.place, "", "", at.location, ocr=at.ocr, listed=listed))
    return hits


def _findings(lines: list[Line], setting: Setting, name: str, text: str) -> list[_Judged]:
    """Go by columns and headings. Only if they show no finding, weigh the words around each name."""
    lists = map(with_sure_names, lists_in(lines, setting))
    long = [entries for entries in lists if sum(len(entry.people) for entry in entries) >= FEWEST_PEOPLE]
    titles = (line.text for row, line in enumerate(lines) if line.level or (row < LETTERHEAD and "\t" not in line.text))
    top = f"{name} {lines[0].text}"
    then = year_of_event([name, *titles], text) if long else 0
    judged = list(filter(None, (_judge(entries, then, entries[0].heading or top) for entries in long)))
    if found := [(line, listed, doubt) for line, listed, doubt in judged if not doubt]:
        return found
    adults = {person.name for entries in long for entry in _adults(entries) for person in entry.people}
    staff = {name for entries in long for name in (*at_work(entries), *_grown_up(entries, then))}
    listed_names = {person.name for entries in long for entry in entries for person in entry.people}
    for line, names, likelihood in children_in(lines, setting.signs, adults, listed_names):
        if len(names := without_the_famous([name for name in names if name not in staff])) < FEWEST_PEOPLE:
            continue
        is_sure = likelihood == "sure"
        listed = _listed(names, (), line.text.count("\t"), are_children=is_sure)
        # The rows of a list tell its people better than the weights do.
        rows = [one for _, one, _ in judged if is_sure and not set(one.people).isdisjoint(listed.people)]
        found += ((line, one, Doubt.PERHAPS_ADULTS if likelihood == "unlikely" else None) for one in rows or [listed])
    if found or (setting.is_web_page and not _is_bare_table(lines, long)):
        return found
    for entries in long:
        if names := unexplained_young(entries, adults, [line.text for line in lines[:LETTERHEAD]]):
            line, is_school = entries[0].line, bool(setting.signs["site school"])
            found.append((line, _listed(names, (), line.text.count("\t"), are_children=is_school), None))
    return found


def _is_bare_table(lines: list[Line], lists: list[list[Entry]]) -> bool:
    """Whether a page has only a title, a heading row and names, as one in a frame does."""
    rows = (entry.is_only_numbered for entries in lists for entry in entries)
    return all(line.level is None for line in lines) and len(lines) - sum(rows) <= 2


def _grown_up(entries: list[Entry], then: int) -> Iterable[str]:
    """The names in a list whose years of birth make nobody a child, however young the given names sound."""
    birth, years = births_of([entry.cells for entry in entries[:SAMPLE]])
    is_of_adults = birth and not any(is_childs_year(year) or is_childs_year(year, then) for year in years if year)
    return (person.name for entry in entries for person in entry.people) if is_of_adults else ()


def _adults(entries: list[Entry]) -> Iterable[Entry]:
    if are_adults(entries):
        return entries
    return (one for one in entries if (one.is_adult and not _are_honoured(one)) or _QUESTION.match(one.beside))


def _are_honoured(entry: Entry) -> bool:
    """Before many young names, a role is that of whoever honours or greets them."""
    return not entry.group and len(entry.people) >= FEWEST_PEOPLE and are_younger([one.name for one in entry.people])


def _hit(content: Content, path: str, heading: str, line: Line, listed: PersonList, doubt: Doubt | None) -> Hit:
    segment = line.segment
    location = segment.location and mask_passwords(segment.location)
    doubt = doubt or segment.doubt
    return Hit(
        "person_list",
        path,
        content.source,
        segment.place,
        "",
        heading,
        location,
        doubt=doubt,
        ocr=segment.ocr,
        listed=listed,
    )


def _listed(
    names: Iterable[str], holds: Iterable[Detail], columns: int = 0, *, are_children: bool = False
) -> PersonList:
    people = tuple(sorted(set(map(checksum_of, names))))
    return PersonList(people, tuple(sorted(holds)), columns, are_children)


def _judge(entries: list[Entry], then: int, title: str) -> _Judged | None:
    """Return where the list begins and what it holds, if its columns or headings may make it a finding.

    `then` is the year of the event that the text reports on, and `title` heads the list.
    """
    rows = [entry for entry in entries if not _has_died(entry)]
    cells = [entry.cells for entry in rows] if len(rows) >= FEWEST_PEOPLE else []
    birth, years = births_of(cells) if cells else (None, [None] * len(rows))
    if cells and not birth and are_birthdays([entry.beside for entry in rows[:SAMPLE]], title, rows[0].columns):
        birth = "birth_date"
    elif cells and not birth and (unheaded := years_after_names(rows, then)):
        birth, years = "birth_year", unheaded
    known = sorted((year, entry.announcement) for entry, year in zip(rows, years, strict=True) if year)
    latest = {heading: year for year, heading in known}
    # An old list of an age group names children, though they have grown up since.
    of_one_age = latest.keys() - {heading for year, heading in known if latest[heading] - year > _CHILDHOOD}
    then = then if not known or known[-1][0] < then else 0  # Else it is no event's year.
    children: list[tuple[Entry, Person]] = []
    lead_them = not known and are_adults(rows)
    for entry, year in zip(rows, years, strict=True):
        deciding = None if entry.group is Group.PUPILS and entry.announcement in of_one_age else year
        if not lead_them and (started_as_child(entry, year, then) or _is_child(entry, deciding)):
            children += ((entry, person) for person in entry.people if person.form != "addressed")
    if children:  # A class after the name outweighs a role.
        staff = set(at_work([entry for entry in rows if not is_childs_entry(entry.after_name)]))
        children = [(entry, person) for entry, person in children if person.name not in staff]
    are_children = len({person.name for _, person in children}) >= FEWEST_PEOPLE
    are_staff = sum(entry.is_adult for entry in rows[:SAMPLE]) * 2 > len(cells[:SAMPLE])
    holds = details_of(cells[:SAMPLE], title, are_children=are_children, are_staff=are_staff) if cells else set()
    is_private = bool(holds) or birth == "birth_date"
    people = [(entry, person) for entry in rows for person in entry.people]
    if is_private and len(children) * 2 < len(people):
        are_children = False
    elif is_private:  # A row may lack what shows the others to be children.
        people = [(entry, person) for entry, person in people if not entry.is_adult and person.form != "addressed"]
    else:  # A given name by itself may be that of somebody whom the text has named in full.
        words = {word for _, person in children if person.form != "partial" for word in person.name.split()}
        people = [(entry, person) for entry, person in children if person.name not in words]
    # Given names alone are how a careful school reports on its pupils, and initials how it names its teachers.
    named = {one.name for entry, one in people if is_private or one.form != "partial" or _is_in_phone_chain(entry)}
    bare = {entry for entry in rows if len(named) >= FEWEST_NAMES or not WORD.search(entry.beside)}
    named |= {person.name for entry, person in people if entry in bare and _INITIAL.search(person.name)}
    if not is_private and len(kept := without_the_famous(named)) < len(named):
        named, people = set(kept), [(entry, person) for entry, person in people if person.name in kept]
    if len(named) < FEWEST_PEOPLE:
        return None
    older, entries = share_of_older(named), list(dict.fromkeys(entry for entry, _ in people))
    is_settled = is_private or birth or (older < FEW_OLDER and _is_roll(entries))
    is_open = not is_settled and all(_is_open(entry, older > MANY_OLDER) for entry in entries)
    first = people[0][0]
    listed = _listed(
        (person.name for _, person in people),
        holds | {birth} if birth else holds,
        first.line.text.count("\t") or len(first.columns.split()) or median_low(map(_remarks, entries[:SAMPLE])),
        are_children=are_children,
    )
    return first.line, listed, Doubt.PERHAPS_ADULTS if is_open else None


def _is_in_phone_chain(entry: Entry) -> bool:
    """Its parents' contact tells which child a given name stands for."""
    return bool(PLAINLY_CHILDREN.match(entry.columns.partition("\t")[0]) and CONTACT.search(entry.line.text))


def _remarks(entry: Entry) -> int:
    """How many fields follow a name outside a table. They are its columns."""
    return sum(1 for _ in _REMARK.finditer(entry.line.text, entry.people[-1].end)) + len(entry.further)


def _has_died(entry: Entry) -> bool:
    cells = entry.cells if "\t" in entry.columns and _DEAD.search(entry.columns) else ()
    headings = (heading for heading, text in cells if _DEAD.match(heading) and any(map(str.isdigit, text)))
    return _DEAD.search(" ".join([*entry.further, entry.line.text, *headings])) is not None


def _is_open(entry: Entry, is_older: bool) -> bool:
    """Whether it takes weighing: "Jugend" also heads those who work for it, as a team or a class does its leaders."""
    if is_childs_entry(entry.beside) and len(entry.people) == 1 and (entry.team[:1].isdigit() or take_part([entry])):
        return False
    if entry.group is Group.YOUNG:
        follows_work = _WORK.search(entry.line.text, 0, entry.people[0].start)
        seem_adults = is_older and not entry.announcement.endswith(_PUPILS)
        is_plain = PLAINLY_CHILDREN.search(entry.announcement) and not (follows_work or seem_adults)
        return not (is_plain or is_childs_entry(entry.beside))
    return is_older and not (_is_bare(entry) and entry.group is Group.PUPILS and not is_about_class(entry.announcement))


def _is_bare(entry: Entry) -> bool:
    return not _WORDS.search(entry.beside) and not CONTACT.search(" ".join([entry.line.text, *entry.further]))


def _is_roll(entries: list[Entry]) -> bool:
    """Whether it is name after name and nothing else, as neither a programme nor a list of leaders is."""
    if _DEPARTMENT.search(entries[0].announcement):
        return False
    return sum(_is_bare(one) and not (one.further or one.has_other_adults) for one in entries) > 0.8 * len(entries)


def _gives_age(entry: Entry) -> bool:
    """By a column. A class before the name is the one that is taught, and in results it may be any kind of class."""
    if _AGE.search(entry.columns):
        return any(_AGE.search(heading) and _MINORS_AGE.match(text) for heading, text in entry.cells)
    if not _has_class_after_name(entry.columns):
        return False
    cells = zip(entry.columns.split("\t"), entry.beside.split("\t"), strict=False)  # A printed row may end early.
    return any(_CLASS_HEADING.match(heading) and _CLASS_CELL.fullmatch(text) for heading, text in cells)


def _is_child(entry: Entry, year: int | None) -> bool:
    after = entry.after_name
    if entry.is_adult:  # Pupils edit and help too, and then have their class after their name.
        is_open = is_open_to_pupils(entry.announcement) and not names_adults(entry.beside)
        return is_open and team_in(after)[:1].isdigit()
    beside = entry.beside
    if year:
        return is_childs_year(year)
    if HOURS.search(beside) and not PLAINLY_CHILDREN.match(entry.columns):
        has_class = entry.group is Group.PUPILS or is_childs_entry(beside if "\t" in after else after)
        if not has_class or AGE_GROUP.search(beside):
            return False  # A timetable names who leads each group.
    if _QUESTION.match(beside) and not is_childs_entry(beside):
        return False  # One person's questionnaire names idols and friends.
    if _gives_age(entry):
        return True
    label, colon, _ = entry.line.text[: entry.people[0].start].rpartition(":")
    if (colon and young_in(label)) or (entry.follows_classes and NUMBERED_CLASS.search(beside)):
        return True
    is_announced = entry.group is not None and not (0 < len(entry.further) <= 2 and names_adults(entry.further[0]))
    if len(entry.people) > 2 and "\t" not in beside:  # In a caption, one person's class is not that of all.
        beside = entry.line.text[: entry.people[0].start]
    return is_announced or bool(YOUNG_MEMBER.search(beside)) or is_childs_entry("\t".join([beside, *entry.further[:1]]))
