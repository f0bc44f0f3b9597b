"""Who is a child in a result list, which gives years of birth with no heading and stays online for years."""

import re
from collections.abc import Iterable, Sequence

from schulcrawler.finders.person_lists.ages import BORN_IN, is_childs_year, names_adults
from schulcrawler.finders.person_lists.details import full_year
from schulcrawler.finders.person_lists.entries import Entry
from schulcrawler.system import clock

_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")  # What is older is history.
_DATE = re.compile(r"\.(?<=\d\.)(?:[01]?\d\.(?=20)|(?<=[0-3]\d\.)[01]\d\.| ?\w{3,9} (?=20))(20\d\d|[0-3]\d)\b")
_AFTER_NAME = re.compile(r"(?:\s[^\W\d]+)?[\s,(]+((?:19|20)\d\d(?![\w.:])|\d\d(?=\s+[^\W\d]{2}))(\s+[^\W\d]{2})?")
_IN_BRACKETS = re.compile(r" \(((?:19|20)\d\d)\)")
_CATEGORY = re.compile(r"\t(?:Schüler(?:in|innen)?|Jugend|Kinder|Knaben|Buben|Jungen|Mädchen)(?: [mwI1-4]|\t|\Z)")
_MOST = 0.8  # of the rows


def year_of_event(titles: Iterable[str], text: str) -> int:
    """Return the latest year of the titles and of the dates in the text, or else this year."""
    now = clock.today().year
    years = _YEAR.findall(BORN_IN.sub("", "\n".join(titles))) + _DATE.findall(text)
    return max((year for year in map(full_year, years) if 2000 <= year <= now), default=now)


def years_after_names(rows: Sequence[Entry], then: int) -> list[int | None]:
    """Return the years that follow the names, if they are those of children of one age, or stand before a club."""
    columns = rows[0].columns.split()
    pattern = _IN_BRACKETS if columns and "Jahr" not in columns else _AFTER_NAME
    found = [pattern.match(row.line.text, row.people[0].end) if row.is_ranked else None for row in rows]
    years = [full_year(one[1]) if one else None for one in found]
    young, most = [year for year in years if year and is_childs_year(year, then)], _MOST * len(rows)
    has_clubs = not columns and sum(bool(one and one[2] and len(one[1]) == 4) for one in found) >= most
    return years if has_clubs or (len(young) >= most and len(set(young)) <= 2 + len(young) // 3) else []


def started_as_child(row: Entry, year: int | None, then: int | None) -> bool:
    """By the row's year or category, also under "Damen". Beside a coach or a horse, the year may be another's."""
    is_young = is_childs_year(born, then) if (born := year or row.born) else _CATEGORY.search(row.line.text)
    columns = row.columns.replace("Familie", "")  # for which somebody starts, as for a club
    return bool(is_young) and row.is_ranked and not names_adults(columns) and "Pferd" not in columns
