"""Settles which of the names in a list's entries are its people, by what the other entries have in their place."""

import re
from collections import Counter
from statistics import median_low

from schulcrawler.finders.person_lists.ages import Group
from schulcrawler.finders.person_lists.details import names_detail
from schulcrawler.finders.person_lists.entries import Entry, names_other_adults
from schulcrawler.finders.person_lists.headings import LABEL, NAME_HEADING
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, Person

_LEADS_UP = re.compile(r":| (?!und )[a-z]")
_MOST_IN_ROW = 60  # people


def with_sure_names(entries: list[Entry]) -> list[Entry]:
    """Two unknown words are a name where the other entries have theirs. A row has as many names as most rows."""
    if sum(len(entry.people) for entry in entries) < FEWEST_PEOPLE:
        return []
    _vouch_by_column(entries)
    sure = [(entry, [one for one in entry.people if one.form != "guessed"]) for entry in entries]
    shapes = Counter(_shape(entry, people[0]) for entry, people in sure if people)
    if not shapes:
        return []
    usual = shapes.most_common(1)[0][0]
    per_row = median_low(max(1, sum(one.form != "partial" for one in people)) for _, people in sure if people)
    has_cards = median_low(len(entry.further) for entry in entries) > 0 or shapes[usual] * 3 < len(entries)
    frames = {_frame(entry) for entry, people in sure if people} - {(None, "")}
    kept: list[Entry] = []
    for entry, people in sure:
        first, text = entry.people[0], entry.line.text
        if entry.columns or "\t" in text:
            is_name = first.form == "guessed" and _shape(entry, first) == usual and shapes[usual] > 1
            whole = [one for one in people if one.form != "partial"] or people
            if not entry.has_other_adults:  # One cell may name several.
                whole = [one for one in whole if "\t" not in text[whole[:per_row][-1].end : one.start]]
            elif _only_counts(entry):
                entry.group = Group.ADULTS
            else:
                whole = _in_name_column(entry, whole) or _in_name_column(entry, people)
            people = [_without_detail(entry, one) for one in ([first] if is_name else whole)]
        elif len(people) > 1:
            people = [one for one in entry.people if not _is_label(text, one)]  # an enumeration
        elif not people and _shape(entry, first) == usual and (not has_cards or _frame(entry) in frames):
            people = [first]
        if people:
            entry.people = people
            kept.append(entry)
        elif kept and "\t" not in text:
            kept[-1].further += [text, *entry.further]
    if kept[1:]:  # What follows the last entry may be anything.
        del kept[-1].further[max(len(entry.further) for entry in kept[:-1]) :]
    return kept


def _vouch_by_column(entries: list[Entry]) -> None:
    """Where a table has several columns of names, unknown words in those are names too."""
    in_table = (entry for entry in entries if "\t" in entry.line.text and len(entry.people) <= _MOST_IN_ROW)
    rows = [(entry, [entry.line.text.count("\t", 0, one.start) for one in entry.people]) for entry in in_table]
    known = Counter(
        at
        for entry, columns in rows
        for at in {at for at, one in zip(columns, entry.people, strict=True) if one.form == "full"}
    )
    of_names = {at for at, count in known.items() if count * 3 >= len(entries)}
    if len(of_names) <= 1:
        return
    for entry, columns in rows:
        entry.people = [
            one._replace(form="full") if one.form == "guessed" and at in of_names else one
            for at, one in zip(columns, entry.people, strict=True)
        ]


def _only_counts(entry: Entry) -> bool:
    """Whether "Kinder" or "Schüler" heads their number, so that the names are their teachers'."""
    pairs = zip(entry.columns.split("\t"), entry.line.text.split("\t"), strict=False)
    figures = {at: text.isdigit() for at, (heading, text) in enumerate(pairs) if NAME_HEADING.search(f"\t{heading}")}
    return all(figures.values()) and min(figures, default=0) > 0  # A figure in the first column numbers the row.


def _in_name_column(entry: Entry, people: list[Person]) -> list[Person]:
    """Leave out the parent or the teacher of a row. In print, only the order tells."""
    headings, text = entry.columns.split("\t"), entry.line.text
    if entry.line.is_printed or len(headings) != text.count("\t") + 1:
        return people[:1]
    return [one for one in people if not names_other_adults(headings[text.count("\t", 0, one.start)])]


def _without_detail(entry: Entry, person: Person) -> Person:
    """Under "Allergie", the cell after a given name is no surname."""
    tab = entry.line.text.find("\t", person.start, person.end)
    if tab < 0 or entry.line.is_printed:
        return person
    heading = entry.columns.split("\t")[entry.line.text.count("\t", 0, tab + 1) :][:1]
    return person._replace(end=tab) if any(map(names_detail, heading)) else person


def _is_label(text: str, person: Person) -> bool:
    """Whether unknown words lead up to an enumeration, or a lone word is a remark in it: "Hintere Reihe:", "(Tor)"."""
    if person.form == "guessed":
        return person.start == 0 and _LEADS_UP.match(text, person.end) is not None
    return person.form == "partial" and text.endswith("(", 0, person.start) and text.startswith(")", person.end)


def _frame(entry: Entry) -> tuple[int | None, str]:
    """What a card has besides its name: the level of that as a heading, and the label of the next line."""
    labelled = LABEL.fullmatch(entry.further[0]) if entry.further else None
    return entry.line.level, labelled[1] if labelled else ""


def _shape(entry: Entry, person: Person) -> tuple[int, bool, bool, bool]:
    before, after = entry.line.text[: person.start], entry.line.text[person.end :]
    return (
        before.count("\t"),
        any(map(str.isalpha, before)) and "\t" not in before,
        bool(before),
        bool(after or entry.columns),
    )
