"""Cuts a text into reports, such as that of a match, whose lines each name only a few people."""

import re
from collections.abc import Iterator

from schulcrawler.finders.person_lists.ages import ADULT_TEAM, Group, about_young, group_of, names_adults, young_in
from schulcrawler.finders.person_lists.entries import Entry, with_roles
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.occasions import BEING_THERE, GROWN_UP, PUPILS_BODY, TAKING_PART, Setting
from schulcrawler.finders.person_lists.people import FEWEST_NAMES, count_names, people_in, people_in_prose
from schulcrawler.model import NEW_PART

_MAX_GAP = 7  # lines between two paragraphs or names
_MAX_PARAGRAPHS = 40  # A longer text is a book or a chronicle, of which its opening says little.
_BYLINE = 3  # lines below a headline, which may give its date and category
_OPENING = 300  # characters
_NO_CHILDS_LINE = re.compile(r"@|\b19\d\d\b|\d{5}|\d ?(?:Uhr|h)\b|Mutter|Vater|\b(?:Text|Musik|Fotos?|Bericht):")
_CAPTION = re.compile(r"\bv\. ?l\.|[Vv]on links")
_SPEAKERS = re.compile(r"(?:Schüler|Klassen)sprecher[^.]*wählt|wählt[^.]*(?:Schüler|Klassen)sprecher")
_TEACHER = re.compile(r"[Ll]ehr|[Ll]eit(?:ung|er)|Betreu|Eltern|[Ss]ozial")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CHRONICLE_YEARS = 5
_HEADLINE = re.compile(r" \S+ | [a-z]")  # three words, or a verb


def reports_in(lines: list[Line], setting: Setting) -> Iterator[list[Entry]]:
    """Yield the lines of each report that name people, each with whom it speaks of."""
    for heading, part, names in _parts(lines, setting):
        paragraphs = [line.text for line in part if line.is_prose]
        if len(paragraphs) > _MAX_PARAGRAPHS or names < FEWEST_NAMES:
            continue
        lead = next((row for row, line in enumerate(part) if line.is_prose), 0)
        start = part[lead - 1 :] if lead > (_BYLINE if heading else 0) else part  # A menu may stand above.
        opening = " ".join([one.text for one in start if one.text.count(" ") > 1 and "\t" not in one.text][:2])[
            :_OPENING
        ]
        byline = group_of(" ".join(line.text for line in part[:lead])) if heading and lead <= _BYLINE else None
        is_council = bool(PUPILS_BODY.search(heading) or _SPEAKERS.search(opening))
        is_council = is_council and setting.is_school and not _TEACHER.search(heading)
        group = Group.PUPILS if is_council else group_of(heading)
        if (group or setting.group) is Group.ADULTS or len(
            set(_YEAR.findall(" ".join(paragraphs)))
        ) >= _CHRONICLE_YEARS:
            continue
        if group is Group.YOUNG and _HEADLINE.search(heading) and about_young(heading):
            group = Group.PUPILS  # A headline is about these people, and a bare "Jugend" only names a department.
        # Children whom only the opening mentions may be the first of many teams.
        is_titled = group is not None or setting.group is Group.PUPILS
        is_mixed = any(map(ADULT_TEAM.search, [heading, *([] if is_titled else paragraphs)]))
        if group is not Group.PUPILS and not GROWN_UP.search(f"{heading} {opening}"):
            is_aged = Group.PUPILS in (setting.group, byline)
            group = Group.PUPILS if is_aged else about_young(opening) or group or setting.group
        group = Group.YOUNG if group and is_mixed else group
        if not (group or setting.is_young or setting.is_school):
            if not any(map(young_in, paragraphs)):
                continue
            is_mixed = True
        is_young = not (is_mixed or GROWN_UP.search(heading) or any(GROWN_UP.search(line.text) for line in part))
        yield list(_entries(heading, part, group, is_young=is_young, is_council=is_council))


def _entries(
    heading: str, part: list[Line], group: Group | None, *, is_young: bool, is_council: bool
) -> Iterator[Entry]:
    """`is_young` says that those who take part in something are children."""
    is_adult = _TEACHER.search if is_council else names_adults
    takes_part = of_heading = is_council or TAKING_PART.search(heading) is not None
    under_adults = False
    for line, following in zip(part, [*part[1:], None], strict=True):
        text = line.text
        is_told = bool(TAKING_PART.search(text) or (group and BEING_THERE.search(text)))
        is_told = is_told or (group is Group.PUPILS and _CAPTION.search(text) is not None)
        takes_part = is_told or (of_heading if line.level else takes_part)
        is_sure = takes_part and (is_young or group is Group.PUPILS)
        if line.is_prose:
            under_adults = text.rstrip().endswith(":") and bool(is_adult(text.rpartition(". ")[2]))
            if people := people_in_prose(text):
                yield Entry(line, people, Group.PUPILS if is_sure else group, "")
            else:
                takes_part = is_told or of_heading
        elif not (is_sure and count_names(text) and (people := people_in(text, is_prose=False))):
            under_adults = bool(is_adult(text)) or (under_adults and not (line.level or is_told or young_in(text)))
        elif is_told or not under_adults:
            entry = Entry(line, with_roles(text, people), Group.PUPILS, "")
            role = following.text if following and following.text.count(" ") < 2 and ":" not in following.text else ""
            beside = f"{entry.beside} {role}"
            if not (is_adult(beside) or _NO_CHILDS_LINE.search(beside) or ADULT_TEAM.search(beside)):
                yield entry


def _parts(lines: list[Line], setting: Setting) -> Iterator[tuple[str, list[Line], int]]:
    """Yield each part with its heading and number of names. A subheading under one for children begins none."""
    heading, level, gap, names, has_inner = "", NEW_PART, 0, 0, False
    part: list[Line] = []
    for line in lines:
        is_inner = line.level is None or (line.level > level and has_inner and not names_adults(line.text))
        if not part and line.level and line.level > level and " " in line.text and young_in(heading) is Group.PUPILS:
            continue  # a headline's second line
        if not is_inner or gap > _MAX_GAP:
            yield heading, part, names
            part, gap, names = [], 0, 0
            heading, level = (line.text, line.level) if line.level and not is_inner else ("", NEW_PART)
            has_inner = bool(young_in(heading) or (setting.is_school and TAKING_PART.search(heading)))
        if is_inner or not line.level:
            part.append(line)
            names += (count := count_names(line.text))
            gap = 0 if line.is_prose or count else gap + 1
    yield heading, part, names
