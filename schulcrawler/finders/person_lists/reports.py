"""Cuts a text into reports, such as that of a match, whose paragraphs each name only a few people."""

import re
from collections.abc import Iterator

from schulcrawler.finders.person_lists.ages import ADULT_AGE_GROUP, Group, group_of, names_adults, young_in
from schulcrawler.finders.person_lists.entries import Entry
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, count_names, people_in_prose
from schulcrawler.model import NEW_PART

_MAX_GAP = 7  # lines between two paragraphs
_MAX_PARAGRAPHS = 40  # A longer text is a book or a chronicle, of which its opening says little.
_OPENING = 300  # characters
_GROWN_UP = re.compile(r"\b(?:Herren|Damen|Männer|Senioren|Erwachsene|Ehemalige|ehemalige)")
_RESULT = re.compile(r"\d\. Platz|Platz \d|Tor(?:e|schützen)\b|Es spielten")  # a short line that belongs to a report
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CHRONICLE_YEARS = 5
_HEADLINE_WORDS = 3


def reports_in(lines: list[Line]) -> Iterator[list[Entry]]:
    """Yield the paragraphs of each report. Their group is whom its heading or its opening speaks of."""
    for heading, paragraphs in _parts(lines):
        text = "\n".join(line.text for line in paragraphs)
        if len(paragraphs) > _MAX_PARAGRAPHS or count_names(text) < FEWEST_PEOPLE:
            continue
        opening = paragraphs[0].text[:_OPENING]
        group = group_of(heading)
        if group is Group.ADULTS or len(set(_YEAR.findall(text))) >= _CHRONICLE_YEARS:
            continue
        if group and len(heading.split()) >= _HEADLINE_WORDS:
            group = Group.PUPILS  # A headline is about these people, and a bare "Jugend" only names a department.
        if group is not Group.PUPILS and not _GROWN_UP.search(opening):
            group = young_in(opening) or group
        if group and ADULT_AGE_GROUP.search(f"{heading} {opening}"):
            group = Group.YOUNG
        yield [Entry(line, people, group, "") for line in paragraphs if (people := people_in_prose(line.text))]


def _parts(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """A heading begins a part, unless it is a subheading under one for children."""
    heading, level, gap = "", NEW_PART, 0
    paragraphs: list[Line] = []
    for line in lines:
        is_inner = line.level is None or (line.level > level and young_in(heading) and not names_adults(line.text))
        if not is_inner or (gap > _MAX_GAP and paragraphs):
            yield heading, paragraphs
            paragraphs = []
            heading, level = (line.text, line.level) if line.level and not is_inner else ("", NEW_PART)
        if line.level is None and (line.is_prose or (paragraphs and _RESULT.match(line.text))):
            paragraphs.append(line)
            gap = 0
        else:
            gap += 1
    yield heading, paragraphs
