"""What a text's title, its file's name and its path say about the people in it."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.characters import as_shown
from schulcrawler.finders.holders.cues import is_prose
from schulcrawler.finders.holders.layout import Layout, title_of_document
from schulcrawler.finders.holders.organisation import SCHOOL
from schulcrawler.finders.passages import is_header
from schulcrawler.finders.person_lists.ages import ADULT_TEAM, Group, group_of, is_about_class, names_age, young_in
from schulcrawler.finders.person_lists.cues import PLAINLY_CHILDREN, Signs, signs_of
from schulcrawler.model import Content

# A file may be named after a team of any age, such as "Die wilden Jungen".
_NICKNAMES = re.compile(r"\b(?:Buben|Jungen|Mädchen|Boys|Girls|Kids)\b")
_SCHOOL_LIFE = re.compile(r"nsere[rms]? (?:\w*[Ss]chule|Gymnasium)|Schulleit|Schulleben|Kollegium")
_TEAM_PAGE = re.compile(r"/(?:unser-)?team(?:\.\w+|/)?\Z", re.IGNORECASE)  # A school's is its staff.
_TEAM_TITLE = re.compile(r"Unser Team(?! [a-z])")
_ROLL = re.compile("Schulanfänger|Klassenliste|Schülerliste")
MAX_HEADING_LENGTH, _LONGEST_HEADER = 120, 40
LETTERHEAD, _TOP = 4, 500  # lines and characters, in which a document has its title


class Setting(NamedTuple):
    """What holds for the whole of a text."""

    group: Group | None  # whom it announces
    announcement: str  # the title with its class, or the name of the file and sheet, if that is what announces them
    signs: Signs
    is_web_page: bool


def setting_of(text: str, name: str, path: str, *, is_web_page: bool) -> Setting:
    """`name` is that of the file and sheet."""
    top = text[:_TOP].lstrip().split("\n")[: 1 if is_web_page else LETTERHEAD]
    lines = [line for line in top if len(line) <= MAX_HEADING_LENGTH and "\t" not in line]
    title = top[1] if not is_web_page and title_of_document(text.lstrip().split("\n")) else top[0]
    name, folders = (_NICKNAMES.sub("", as_title(one)) for one in (name, unquote(path)))
    of_path = group_of(folders)
    of_title = group_of(title) if len(title) <= MAX_HEADING_LENGTH and not is_prose(title) else None
    # A web page's title also names the site, so a word such as "Kinder" says little there.
    own = None if is_web_page and of_title is Group.YOUNG else of_title
    own = own or (Group.PUPILS if not is_web_page and is_about_class(title.strip()) else None)
    is_grown_up = not young_in(folders) and any(ADULT_TEAM.match(as_title(one)) for one in path.split("/"))
    footer = [line for line in text[-_TOP:].split("\n") if is_web_page and "©" in line]
    is_school = any(map(SCHOOL.search, lines + footer)) or _SCHOOL_LIFE.search(text) is not None
    is_team = _TEAM_PAGE.fullmatch(path) or _TEAM_TITLE.match(title)
    is_grown_up |= bool(is_school and is_team and not PLAINLY_CHILDREN.search(text))
    return Setting(
        own or group_of(name) or (of_path if of_path is Group.PUPILS else Group.ADULTS if is_grown_up else None),
        title if own and is_about_class(title) else name if not own and group_of(name) else "",
        signs_of("title", *lines)
        | ({"title age": 1} if own is Group.PUPILS else {})
        | signs_of("path", name, folders)
        | {"site school": is_school, "site any": 1},
        is_web_page,
    )


def title_of_class(content: Content) -> str:
    """Return the class that a page's main heading names for its pictures' captions, or a document's header."""
    if content.outline:
        titles = [line for row, line in enumerate(_shown(content)) if not row or content.outline.headings.get(row) == 1]
    else:
        lines = (line for one in content.segments if is_header(one) for line in one.text.split("\n"))
        titles = [line for line in lines if len(line) <= _LONGEST_HEADER]
    short = (title for title in titles if len(title) <= MAX_HEADING_LENGTH)
    return next((title for title in short if names_age(title) or _ROLL.search(title)), "")


def is_class_panel(title: str, page: Content) -> bool:
    """Whether a closed accordion's title names a class or an age group, under no heading that announces adults."""
    layout = Layout("\n".join(_shown(page)), page.outline.headings if page.outline else None)
    row = next((row for row, line in enumerate(layout.lines) if title in line), 0)
    above = (layout.lines[at] for at in layout.title_rows(row)[:-1])
    return group_of(title) is Group.PUPILS and Group.ADULTS not in map(group_of, above)


def _shown(page: Content) -> list[str]:
    return next((one.text for one in page.segments if one.place == "text" and not one.kinds), "").split("\n")


def as_title(name: str) -> str:
    """Return a file's name or a path as words."""
    return re.sub(r"[\W_]+", " ", as_shown(name)).title().strip()
