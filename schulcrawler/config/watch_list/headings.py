"""Tells from a row of headings which columns hold the names."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from schulcrawler.config.watch_list.cells import Row
from schulcrawler.finders.characters import unaccented
from schulcrawler.languages.wording import Message
from schulcrawler.system.errors import UsageError

Role = Literal["given", "surname", "whole"]

_GIVEN = re.compile(r"vor(?:namen?|n)?|vname|(?:first|given|fore|christian)(?:names?)?|prenoms?")
_SURNAME = re.compile(r"(?:nach|familien|fam|zu|n)name|nachnamen|nachn|(?:last|family)(?:names?)?|surnames?|nom")
_CALLED = re.compile(r"rufname|preferred")
_NAME = re.compile(r"namen?|names|fullname|\w*(?:schueler|kind|kinder|pupil|student)name")
_PUPIL = re.compile(r"schueler\w*|kind(?:e[rs])?|sus|pupils?|students?|child|person(?:en)?|teilnehme\w+")
_STAFF = re.compile(r"lehrer\w*|lehrkra\w+|lehrperson\w*|mitarbeit\w+|kolleg\w+|teachers?|staff|employees?")
_OTHER_PERSON = re.compile(
    r"mutter|vater|eltern\w*|erz\w*|ber|sorgeber\w+|klassenle\w+|kl|mother|father|parents?|guardians?|schule|school"
)
_FILLER = re.compile(r"de[rs]|und|and|of|the|full|legal|voller|vollstaendiger|in|innen|[ens]")


class Columns(NamedTuple):
    """Where the names are: in two columns, or whole in one."""

    surname: str
    given: str | None = None
    called: str | None = None  # the given name that is in use, beside the official ones
    surname_first: bool | None = None  # what the heading of a whole name says


class _Heading(NamedTuple):
    """What one cell says of its column."""

    role: Role
    rank: int  # 0 for the person that the row is about; a teacher or parent beside them ranks lower
    surname_first: bool | None = None


def columns_by_headings(row: Row) -> Columns | None:
    """Return the columns of the names, if the row has such headings. Raises UsageError if several fit equally well."""
    headings = {column: heading for column, cell in row.items() if (heading := _heading(cell))}
    if not headings:
        return None
    best = min(heading.rank for heading in headings.values())
    by_role: dict[Role, list[str]] = defaultdict(list)
    for column, heading in headings.items():
        if heading.rank == best:
            by_role[heading.role].append(column)
    called = next((column for column, cell in row.items() if any(map(_CALLED.fullmatch, _words(cell)))), None)
    given = [column for column in by_role["given"] if column != called] or by_role["given"]
    surname = by_role["surname"] or by_role["whole"]
    if not given:
        surname = by_role["whole"] or surname
    for columns in (given, surname):
        if len(columns) > 1:
            raise UsageError(Message("watch_headings_repeated", others=", ".join(columns[:-1]), last=columns[-1]))
    if given and surname:
        return Columns(surname[0], given[0], called if called != given[0] else None)
    (column,) = surname or given
    return Columns(column, surname_first=headings[column].surname_first)


def is_heading(cell: str) -> bool:
    """Whether a cell is the heading of a name."""
    return _heading(cell) is not None


def _words(cell: str) -> list[str]:
    return re.findall("[a-z]+", unaccented(cell))


def _heading(cell: str) -> _Heading | None:
    """A heading consists of known words alone, so neither a title nor Tilda Kind is one."""
    roles: list[Role] = []
    rank = 0
    for word in _words(cell):
        if _GIVEN.fullmatch(word) or _CALLED.fullmatch(word):
            roles.append("given")
        elif _SURNAME.fullmatch(word):
            roles.append("surname")
        elif _NAME.fullmatch(word):
            # In "Name, Vorname" it is the surname, and in "first name" nothing of its own.
            is_own_word = not roles or re.search(r"(?i)vorname\W+name", cell)
            roles += ["whole"] if is_own_word else []
        elif _STAFF.fullmatch(word):
            rank = max(rank, 1)
        elif _OTHER_PERSON.fullmatch(word):
            rank = 2
        elif not (_PUPIL.fullmatch(word) or _FILLER.fullmatch(word)):
            return None
    if not roles:
        names_people = any(_PUPIL.fullmatch(word) or _STAFF.fullmatch(word) for word in _words(cell))
        return _Heading("whole", rank) if names_people else None
    if "given" in roles and len(set(roles)) > 1:
        return _Heading("whole", rank, surname_first=roles[0] != "given")
    return _Heading(roles[-1], rank)
