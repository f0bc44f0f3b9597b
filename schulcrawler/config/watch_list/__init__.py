"""Reads the option `watch`: a list of people, as a school keeps it. No message quotes a name, since logs show them."""

from typing import NamedTuple

from schulcrawler.config.watch_list.cells import sheets_of
from schulcrawler.config.watch_list.table import read_sheet
from schulcrawler.finders.full_names.name import FullName
from schulcrawler.finders.full_names.spelling import spellings_of
from schulcrawler.languages.wording import Message
from schulcrawler.system.errors import UsageError
from schulcrawler.system.paths import user_path


class WatchList(NamedTuple):
    """The people in a file, each once, and what the user should know about how it was read."""

    names: list[FullName]
    notices: list[str]


def read_watch_list(path: str) -> WatchList:
    """Return the people in a file. Raises UsageError if it cannot be read, holds no names, or is ambiguous."""
    names: dict[str, FullName] = {}
    notices, where = [], path
    try:
        for sheet in sheets_of(user_path(path)):
            where = path + (f", sheet '{sheet.name}'" if sheet.name else "")
            found, remarks = read_sheet(sheet)
            for name in found:
                names.setdefault(spellings_of(str(name))[1], name)
            notices += [f"watch list {where}: {remark}" for remark in remarks]
    except UsageError as error:
        raise UsageError(Message("bad_watch_list", path=where, problem=error)) from None
    if not names:
        advice = "give a given name and a surname on each line, or columns with headings such as Vorname and Nachname"
        raise UsageError(Message("bad_watch_list", path=path, problem=f"it holds no full name; {advice}"))
    return WatchList(sorted(names.values()), notices)
