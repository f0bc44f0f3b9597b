"""Tells the lists that only seem to be of children: of their coaches and teachers, or of famous people."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import permutations

from schulcrawler.finders.holders.lexicon import LISTS
from schulcrawler.finders.person_lists.ages import FEWEST_TEAMS, Group, team_in, young_in
from schulcrawler.finders.person_lists.cues import CONTACT, HOURS, JUBILEE, cues_in, generation_of
from schulcrawler.finders.person_lists.entries import Entry
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE

SAMPLE = 60  # entries, by which a long list is judged
_SPEAKER = re.compile(r"[Ss]precher|meister|könig|[Rr]ekord|[Bb]estenliste")
# Whom a course is for, before the name of who leads it.
_FOR_CLASSES = re.compile(r"\((?:ab Kl(?:\.|asse)|Kl(?:\.|assen?) ?\d\d? ?(?:[-–]|bis)) ?\d\d?\):")
_FAMOUS = {
    (written, surname)
    for given, surname in (name.split("_") for name in LISTS["famous"])
    for written in (given, given[0])
}


def are_adults(rows: list[Entry]) -> bool:
    """Whether a list names who leads the classes, teams or courses in it, or who has served for long."""
    sample = [entry.line.text for entry in rows[:SAMPLE]]
    are_courses = sum(bool(_FOR_CLASSES.search(text)) for text in sample) > 1 and not take_part(rows)
    return are_courses or _are_coaches(rows) or any(map(JUBILEE.search, sample))


def are_older(names: Collection[str]) -> bool:
    """Whether more than a third have given names that children seldom have."""
    return sum(generation_of(name) == "older" for name in names) * 3 > len(names)


def are_younger(names: Collection[str]) -> bool:
    """Whether two thirds have given names that adults seldom have."""
    return sum(generation_of(name) == "younger" for name in names) * 3 >= len(names) * 2


def _is_famous(name: str) -> bool:
    """Whether it is somebody whom classes play and read, by the given name or its initial."""
    return not _FAMOUS.isdisjoint(permutations(name.split(), 2))


def without_the_famous(names: Collection[str]) -> list[str]:
    """Where a third are famous, so are the others, unless their names are children's."""
    others = [name for name in names if not _is_famous(name)]
    return list(names) if len(others) * 3 > len(names) * 2 else others if are_younger(others) else []


def _are_coaches(rows: list[Entry]) -> bool:
    """A few people for each team lead it: by their contacts, hours or heading, or since nothing says otherwise."""
    named = (one.name for entry in rows for one in entry.people)
    is_one_a_row = all(len(entry.people) <= 2 and team_in(entry.line.text) for entry in rows)
    if is_one_a_row and all(generation_of(name) == "older" for name in named) and not take_part(rows):
        return True
    members = {(entry.team, one.name) for entry in rows for one in entry.people if entry.group is not Group.ADULTS}
    sizes = Counter(team for team, _ in members if team)
    if len(sizes) < FEWEST_TEAMS or sizes.total() >= FEWEST_PEOPLE * len(sizes):
        return False
    classes = [(len(entry.team), entry.team) for entry in rows if entry.team[:1].isdigit()]
    texts = [(entry, " ".join([entry.line.text, *entry.further])) for entry in rows if entry.team]
    led = {entry.team for entry, text in texts if entry.is_under_adults or CONTACT.search(text) or HOURS.search(text)}
    if not led and are_younger({name for _, name in members}):
        return False
    first = next(entry for entry in rows if entry.team)
    if classes and first.is_under_adults and first.group is not Group.ADULTS:
        return True  # such as the parents' speakers below each class
    if classes:  # Their teachers are listed in order, one for each.
        is_in_order = classes == sorted(classes) and sizes.total() <= len(sizes) + 1
        return is_in_order and young_in(rows[0].announcement) is not Group.YOUNG and not take_part(rows)
    if max(sizes.values()) <= 2 and not take_part(rows):
        return True
    if are_older({name for _, name in members}) and not take_part(rows[:1]):
        return True
    return len(led) * 2 > len(sizes) and max(sizes.values()) < 2 * FEWEST_PEOPLE


def take_part(rows: list[Entry]) -> bool:
    """Whether a list, its introduction or a heading above it tells of a contest or an election."""
    near = {text for entry in rows for text in (*entry.introduction, entry.line.text)} - {"Start"}  # as in a menu
    return any("contest" in cues_in(text) or _SPEAKER.search(text) for text in near)
