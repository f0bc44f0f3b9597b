"""What a text's title, its file's name and its path say about the people in it."""

import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.characters import as_shown
from schulcrawler.finders.holders.cues import is_prose
from schulcrawler.finders.holders.layout import Layout, title_of_document
from schulcrawler.finders.holders.organisation import SCHOOL
from schulcrawler.finders.passages import is_header
from schulcrawler.finders.person_lists.ages import ADULT_TEAM, Group, group_of, is_about_class, names_age, young_in
from schulcrawler.finders.person_lists.cues import PLAINLY_CHILDREN, Signs, names_older, signs_of
from schulcrawler.model import Content, Segment

# A file may be named after a team of any age, such as "Die wilden Jungen".
_NICKNAMES = re.compile(r"\b(?:Buben|Jungen|Mädchen|Boys|Girls|Kids)\b")
_SCHOOL_LIFE = re.compile(
    r"nsere[rms]? (?:\w*[Ss]chule|Gymnasium)|Schulleit|Schulleben|Kollegium|SMV\b|SV-(?:Sitzung|Lehrer)"
    r"|Schüler(?:rat|vertretung|parlament)"
)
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
    is_title = len(title) <= MAX_HEADING_LENGTH and not (is_prose(title) or title.startswith(("Name\t", "Vorname\t")))
    of_title = group_of(title) if is_title else None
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


class FileTitles:
    """What the rest of a file says of one of its texts."""

    def __init__(self, content: Content) -> None:
        self._content = content

    def title_of(self, first: Segment, sheet: str, text: str) -> str | None:
        """None for a closed accordion that is no class's. That is also part of the page's hidden text."""
        content = self._content
        if content.outline and first.place == "hidden" and first.label:
            return first.label if self._is_class_panel(first.label) else None
        title = as_title(f"{content.file_name.rpartition('.')[0]} {sheet}")
        is_of_class = (first.place == "attribute" or not content.outline) and self._class and not names_older(text)
        return f"{title} {self._class}".strip() if is_of_class else title

    @cached_property
    def _class(self) -> str:
        """The class that a page's main heading names for its pictures' captions, or a document's header."""
        if self._content.outline:
            titles = [line for row, line in enumerate(self._page.lines) if not row or self._page.headings.get(row) == 1]
        else:
            lines = (line for one in self._content.segments if is_header(one) for line in one.text.split("\n"))
            titles = [line for line in lines if len(line) <= _LONGEST_HEADER]
        short = (title for title in titles if len(title) <= MAX_HEADING_LENGTH)
        return next((title for title in short if names_age(title) or _ROLL.search(title)), "")

    @cached_property
    def _page(self) -> Layout:
        shown = next((one.text for one in self._content.segments if one.place == "text" and not one.kinds), "")
        return Layout(shown, self._content.outline.headings if self._content.outline else None)

    def _is_class_panel(self, title: str) -> bool:
        """Whether it names a class or an age group, under no heading that announces adults."""
        if group_of(title) is not Group.PUPILS:
            return False
        lines = self._page.lines
        row = next((row for row, line in enumerate(lines) if title in line), 0)
        return all(group_of(lines[at]) is not Group.ADULTS for at in self._page.title_rows(row)[:-1])


def as_title(name: str) -> str:
    """Return a file's name or a path as words."""
    return re.sub(r"[\W_]+", " ", as_shown(name)).title().strip()
