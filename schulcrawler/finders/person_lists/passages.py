"""Cuts a text into passages, and gives each name in one the signs of the headings and lines around it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from schulcrawler.finders.person_lists.ages import (
    ADULT_TEAM,
    AGE_GROUP,
    FEWEST_TEAMS,
    is_about_class,
    is_open_to_pupils,
    names_adults,
)
from schulcrawler.finders.person_lists.cues import (
    FOR_CHILDREN,
    Signs,
    generations_of,
    may_speak_of_children,
    shares_of,
    signs_of,
)
from schulcrawler.finders.person_lists.entries import with_roles
from schulcrawler.finders.person_lists.headings import HEADING_WINDOW, MENU_LINES, RANK
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.mentions import SENTENCE_END, Mention, mentions_in
from schulcrawler.finders.person_lists.people import FEWEST_NAMES, FEWEST_PEOPLE, Person, count_names, people_in
from schulcrawler.model import NEW_PART

_MAX_GAP = 9  # lines between two paragraphs or names
_MAX_LINES = 300  # of one passage
_DENSE = 100  # characters to a name
# At a school, these are for pupils, who hold the same offices as a club's board.
_PUPILS_BODY = re.compile(
    r"\bS[Mm]?[Vv]\b(?!(?<=de[ms] SV) [A-ZÄÖÜ])"  # "dem SV Eichenau" is a club.
    r"|Sch(?:ü|ue)ler\S{0,7}(?:vertret|rat|parlament|mitver|firma|zeitung|sprecher)|Klassensprecher"
)
_ADDRESSED = re.compile(r"\b(?:Frau|Herr) [\w-]+ \([^()]{1,40}\)")  # whose role is theirs alone
_ARRANGED = re.compile(r"\b[Aa]rr(?:\.|angement:)")
_TEACHER = re.compile(r"[Ll]ehr|[Ll]eit(?:ung|er)|[Bb]etreu|begleitet|Eltern|[Ss]ozial")


class _Section(NamedTuple):
    headings: list[str]  # the outermost first
    lines: list[Line]


def passages_in(lines: list[Line], of_page: Signs) -> Iterator[list[Mention]]:
    """Yield the mentions in each stretch of text that names enough people."""
    is_for_children = of_page["site school"] or any(sign.endswith(tuple(FOR_CHILDREN)) for sign in of_page)
    for sections in _passages(lines):
        passage = [line for section in sections for line in section.lines]
        if sum(count_names(line.text) for line in passage) < FEWEST_NAMES:
            continue
        text = "\n".join([*sections[0].headings, *(line.text for line in passage)])
        if not (is_for_children or may_speak_of_children(text)):
            continue
        people = [person for line in passage for person in people_in(line.text, is_prose=line.is_prose)]
        known = {person.name for person in people if person.form == "full"}
        if len(known) >= FEWEST_NAMES and len({person.name for person in people}) >= FEWEST_PEOPLE:
            prose = [line.text for line in passage if line.is_prose]
            signs = of_page | signs_of("opening", *prose[:1]) | shares_of("passage", prose)
            signs |= generations_of("passage", known)
            yield [mention for section in sections for mention in _mentions(section, signs)]


def _passages(lines: list[Line]) -> Iterator[list[_Section]]:
    """A passage ends with its part of the page, at a main heading, or after many lines with no prose or name."""
    outline: list[tuple[int, str]] = []
    sections, gap, length = [_Section([], [])], 0, 0
    for line in lines:
        if line.level is not None:
            outline = [above for above in outline if above[0] < line.level]
            outline += [(line.level, line.text[:HEADING_WINDOW])] * (line.level != NEW_PART)
        has_content = line.is_prose or count_names(line.text)
        if line.level in (NEW_PART, 1) or (has_content and gap > _MAX_GAP) or length > _MAX_LINES:
            above = sections[-1].lines[-2:] if line.level is None else []
            yield sections
            sections, length = [_Section([text for _, text in outline], above)], 0
        elif line.level:
            headings, above = [text for _, text in outline], sections[-1].lines
            # The ages that a paragraph gives hold for its heading's first subsection too.
            is_lead = headings[:-1] == sections[-1].headings and not any(count_names(one.text) for one in above)
            sections.append(_Section(headings, [one for one in above[-1:] if is_lead and AGE_GROUP.search(one.text)]))
        sections[-1].lines.append(line)
        gap, length = 0 if has_content else gap + 1, length + 1
    yield sections


def _mentions(section: _Section, of_passage: Signs) -> Iterator[Mention]:
    people = [people_in(line.text, is_prose=line.is_prose) for line in section.lines]
    if not (names := {one.name for line in people for one in line if one.form in ("full", "guessed")}):
        return
    marked = (one for line, named in zip(section.lines, people, strict=True) for one in with_roles(line.text, named))
    in_roles = {one.name for one in marked if one.form == "addressed"}  # Their given names say nothing of the others.
    told = [line.text for line, named in zip(section.lines, people, strict=True) if line.is_prose or named]
    signs = of_passage | signs_of("heading", *section.headings[-1:]) | signs_of("outer", *section.headings[:-1])
    signs |= shares_of("section", told) | generations_of("section", names - in_roles)
    if any(is_about_class(text) and not names_adults(text) for text in section.headings[-1:]):
        signs |= {"heading age": 1, "heading grown_up": 0}  # Its minutes too are about pupils.
    if signs["site school"] and any(map(is_open_to_pupils, section.headings[-1:])):
        signs["heading role"] = 0  # At a school, "Tutoren" and "Paten" may well be pupils.
    is_contest = any(f"{place} contest" in signs for place in ("title", "heading", "section"))
    topic = " ".join(section.headings or [line.text for line in section.lines[:1] if not line.is_prose])
    is_council = bool(signs["site school"] and _PUPILS_BODY.search(topic) and not _TEACHER.search(topic))
    teams = set(AGE_GROUP.findall("\n".join(line.text for line in section.lines)))
    signs |= {
        "site school_contest": signs["site school"] * is_contest,
        "heading council": is_council,
        "section many": min(len(names) / (2 * FEWEST_PEOPLE), 1),
        "section dense": min(len(names) * _DENSE / sum(map(len, told)), 1),
        "section teams": len(teams) >= max(FEWEST_TEAMS, len(names) / 3) and not is_contest,  # with their coaches
    }
    if any(_ARRANGED.search(line.text) for line in section.lines if not line.is_prose):  # a concert's programme
        signs["heading grown_up"] = 1
    for line, named, of_line in _named_lines(section.lines, people):
        is_pupils_office = is_council and not _TEACHER.search(_ADDRESSED.sub("", line.text))
        for mention in mentions_in(line, named, signs | of_line):
            yield mention.without_roles() if is_pupils_office else mention


def _named_lines(lines: list[Line], people: list[list[Person]]) -> Iterator[tuple[Line, list[Person], Signs]]:
    """Yield each line that names people, with its signs and those of the label and the paragraph above it."""
    label: Signs = {}
    lead: Signs = {}
    idle = 0
    for row, (line, named) in enumerate(zip(lines, people, strict=True)):
        if named:
            signs, idle = lead | label | signs_of("line", line.text) | {"line row": not line.is_prose}, 0
            if not line.is_prose and row + 1 < len(lines) and not (people[row + 1] or lines[row + 1].is_prose):
                signs |= signs_of("below", lines[row + 1].text)
            yield line, named, signs
        elif line.is_prose:
            lead, idle = signs_of("lead", line.text), 0
            label = signs_of("label", SENTENCE_END.split(line.text)[-1]) if line.text.endswith(":") else {}
        elif not (line.level or (RANK.match(line.text) and not ADULT_TEAM.match(line.text))):
            idle += 1
            label = {} if idle > MENU_LINES else signs_of("label", line.text) or label
