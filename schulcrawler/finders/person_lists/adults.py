"""Tells the lists that only seem to be of children: of their coaches and teachers, or of famous people."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import permutations

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.cues import names_club
from schulcrawler.finders.holders.lexicon import LISTS, is_trade
from schulcrawler.finders.person_lists.ages import FEWEST_TEAMS, Group, is_childs_entry, team_in, young_in
from schulcrawler.finders.person_lists.cues import (
    CONTACT,
    HOURS,
    JUBILEE,
    SUBJECT,
    are_older,
    are_younger,
    cues_in,
    generation_of,
)
from schulcrawler.finders.person_lists.entries import Entry, columns_headed
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE

SAMPLE = 60  # entries, by which a long list is judged
_SPEAKER = re.compile(r"[Ss]precher|meister|könig|[Rr]ekord|[Bb]estenliste|[Ss]pieler(?:innen)?\Z")
# Whom a course is for, before the name of who leads it.
_FOR_CLASSES = re.compile(
    r"[(\t](?:(?:ab Kl(?:\.|asse)|Kl(?:\.|assen?) ?\d\d? ?(?:[-–]|bis)) ?\d\d?"
    r"|\d\d?\.? ?[-–] ?\d\d?(?: Jahre|\. Klasse))(?:\):|\t)"
)
_TELLING = re.compile(r"Besetzung|Darsteller|Rolle|Mitglied|Verein|(?i:jahrgang|geb\b)")
_OFFER = re.compile(r"(?!Interview|Gespräch)(?:Klassen? \d\d? ?[-–].*|[^\d,]+) (?:mit|bei) ")
_ROLE_OF_STAFF = re.compile(r"(?:Lehrkraft|Lehrperson|Lehrer|Aufsicht|Dozent|Kursleit(?:ung|er)|Prüfer)(?:\W?in)?")
_YEARS = re.compile(r"\b(\d\d?) Jahre\b")
_ALL_CLASSES = re.compile(r"(?:Unsere? |Die )?(?:Klassen|Gruppen|Team|Eltern)(?:übersicht|[ \d/]*)")
_CLASS_ALONE = re.compile(r"(?:Unsere |Die )?(?:Klasse )?\d\d?[a-z]?")
_CLASS_OR_NOTHING = re.compile(rf"(?:{_CLASS_ALONE.pattern})?[\t :–-]*")
_FAMOUS = {
    (written, surname)
    for given, surname in (name.split("_") for name in LISTS["famous"])
    for written in (given, given[0])
}


def are_adults(rows: list[Entry]) -> bool:
    """Whether a list names who leads the classes, teams or courses in it, or who has served for long."""
    if not (sample := [entry.line.text for entry in rows[:SAMPLE]]):
        return False
    return (
        _lead_courses(rows[:SAMPLE])
        or _are_coaches(rows)
        or _have_classes(rows[:SAMPLE])
        or _teach_subjects(rows[:SAMPLE])
        or _have_served(sample, rows[0].heading)
    )


def _have_classes(rows: list[Entry]) -> bool:
    """Whether their given names are those of parents and teachers, whose child, class or subject stands beside them."""
    generations = Counter(generation_of(one.name) for entry in rows for one in entry.people)
    taught = (one for one in rows if SUBJECT.search(one.beside) and not team_in(one.after_name))
    if sum(1 for _ in taught) * 2 > len(rows):
        return generations["older"] > max(1, 2 * generations["younger"]) and not take_part(rows)
    is_mixed = len({entry.team for entry in rows}) > 1 and not take_part(rows)
    return is_mixed and generations["older"] * 3 > generations.total() * 2 and not generations["younger"]


def _lead_courses(rows: list[Entry]) -> bool:
    """Whether rows say what is on and then who leads it, who has no class: "Töpfern mit Tilda Probe"."""
    offers = (entry for entry in rows if _OFFER.fullmatch(entry.line.text, 0, entry.people[0].start))
    led = sum(not is_childs_entry(entry.after_name) for entry in offers)
    courses = sum(bool(_FOR_CLASSES.search(entry.line.text, 0, entry.people[0].start)) for entry in rows)
    are_courses = courses > 1 and not _have_young_names(rows)
    return (are_courses or led * 2 > len(rows) >= FEWEST_PEOPLE) and not take_part(rows)


def _have_young_names(rows: list[Entry]) -> bool:
    return are_younger([one.name for entry in rows for one in entry.people])


def at_work(rows: list[Entry]) -> Iterator[str]:
    """Yield the names whose rows show them at work, whatever else the text says of pupils."""
    lead_courses, may_be_firms = _lead_courses(rows[:SAMPLE]), not _have_young_names(rows[:SAMPLE])
    for entry in rows:
        roles, text = columns_headed(_ROLE_OF_STAFF, entry.columns), entry.line.text
        lead_in = unaccented(text[: entry.people[0].start]).removesuffix(" ")  # After a colon, it is a placement.
        if lead_courses or (may_be_firms and is_trade(lead_in)):
            yield entry.people[0].name
        elif roles and text.count("\t") == entry.columns.count("\t"):
            yield from (one.name for one in entry.people if text.count("\t", 0, one.start) in roles)


def unexplained_young(rows: list[Entry], adults: set[str], top: list[str]) -> list[str]:
    """Return the names of a list such as "Zimmerverteilung", if nothing says who they are and many are children's.

    Unlike a page, a document seldom says that it is a school's. `top` are its first lines.
    """
    texts = [*top, rows[0].columns, *(one.beside for one in rows[:SAMPLE] if one.people[0].form != "addressed")]
    are_results = rows[0].is_ranked and not rows[0].is_only_numbered
    if are_results or names_club(texts) or any(cues_in(text) or _TELLING.search(text) for text in texts):
        return []
    forms = {one.name: one.form for entry in rows for one in entry.people if one.name not in adults}
    names = without_the_famous([name for name, form in forms.items() if form in ("full", "guessed")])
    counts = Counter(generation_of(name) for name in names if forms[name] == "full")
    are_young = counts["younger"] * 3 >= counts.total() >= FEWEST_PEOPLE and counts["younger"] > 3 * counts["older"]
    return names if are_young else []


def _is_famous(name: str) -> bool:
    """Whether it is somebody whom classes play and read, by the given name or its initial."""
    return not _FAMOUS.isdisjoint(permutations(name.split(), 2))


def without_the_famous(names: Collection[str]) -> list[str]:
    """Where a third are famous, so are the others, unless their names are children's."""
    others = [name for name in names if not _is_famous(name)]
    generations = Counter(map(generation_of, others))
    are_childrens = generations["younger"] > max(generations["older"], len(others) / 5)
    return list(names) if len(others) * 3 > len(names) * 2 else others if are_childrens else []


def _have_served(texts: list[str], heading: str) -> bool:
    """Years of service are round, and ages are not."""
    years = {int(one) for text in texts for one in _YEARS.findall(text)}
    are_round = len(years) > 1 and not any(one % 5 for one in years) and (max(years) > 15 or "Ehr" in heading)
    return are_round or any(map(JUBILEE.search, texts))


def _teach_subjects(rows: list[Entry]) -> bool:
    """Below the name of a class, each subject has its teacher."""
    subjects = {entry.beside.strip(" \t(),:") for entry in rows}
    is_table = len(subjects) * 2 > len(rows) and all(SUBJECT.match(one) and one.isalpha() for one in subjects)
    is_of_class = is_table and _CLASS_ALONE.fullmatch(rows[0].heading) is not None
    return is_of_class and not _have_young_names(rows)


def _are_coaches(rows: list[Entry]) -> bool:
    """A few people for each team lead it: by their contacts, hours or heading, or since nothing says otherwise."""
    members = {(entry.team, one.name) for entry in rows for one in entry.people if entry.group is not Group.ADULTS}
    sizes = Counter(team for team, _ in members if team)
    if not sizes or sizes.total() >= FEWEST_PEOPLE * len(sizes):
        return False
    names, first = {name for _, name in members}, next(entry for entry in rows if entry.team)
    is_staff = first.is_under_adults and first.group is not Group.ADULTS  # such as the parents' speakers of each class
    is_overview = _ALL_CLASSES.fullmatch(first.topic) is not None
    if len(sizes) < FEWEST_TEAMS or first.team.lower().endswith(("klasse", "gruppe")):
        is_shown = is_staff or are_older(names) or (is_overview and max(sizes.values()) <= 2)
        return len(sizes) > 1 and is_shown and not (take_part(rows) or are_younger(names))
    classes = [(len(entry.team), entry.team) for entry in rows if entry.team[:1].isdigit()]
    texts = [(entry, " ".join([entry.line.text, *entry.further])) for entry in rows if entry.team]
    led = {entry.team for entry, text in texts if entry.is_under_adults or CONTACT.search(text) or HOURS.search(text)}
    are_alone = sizes.total() == len(sizes) or all(entry.introduction == [entry.heading] for entry in rows)
    if classes and is_overview and are_alone and all(_CLASS_OR_NOTHING.fullmatch(entry.beside) for entry in rows):
        return not take_part(rows)  # Young teachers have the given names of their pupils.
    if not led and are_younger(names):
        return False
    if classes and is_staff:
        return True
    if classes:  # Their teachers are listed in order, one or two for each.
        most = 2 * len(sizes) if is_overview else len(sizes) + 1
        is_in_order = classes == sorted(classes) and sizes.total() <= most
        return is_in_order and young_in(rows[0].announcement) is not Group.YOUNG and not take_part(rows)
    if max(sizes.values()) <= 2 and not take_part(rows):
        return True
    if are_older(names) and not take_part(rows[:1]):
        return True
    return len(led) * 2 > len(sizes) and max(sizes.values()) < 2 * FEWEST_PEOPLE


def take_part(rows: list[Entry]) -> bool:
    """Whether a list, its introduction or a heading above it tells of a contest or an election."""
    near = {text for entry in rows for text in (*entry.introduction, entry.line.text)}
    near |= {title for entry in rows if entry.team for title in entry.titles}
    return any("contest" in cues_in(text) or _SPEAKER.search(text) for text in near - {"Start"})  # as in a menu
