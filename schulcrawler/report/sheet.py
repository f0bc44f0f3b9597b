"""The lines of the printed sheet. They hold no contact."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from schulcrawler.languages.wording import Wording
from schulcrawler.report.gist import age
from schulcrawler.report.rows import TaskRow, linker
from schulcrawler.report.tasks import TaskList
from schulcrawler.report.unchecked_tasks import UncheckedTask

MAX_LINES = 14  # with the longest verdict, on A4 and on Letter
_PATH_LENGTH = 44


class Line(NamedTuple):
    """One task."""

    severity: str
    what: str
    page: str
    others: int
    age: str
    is_overdue: bool
    todo: str


class Sheet(NamedTuple):
    """The gravest tasks, and how many fold into the closing line."""

    lines: list[Line]
    left: int
    left_urgent: int


def sheet_of(
    site: str,
    tasks: TaskList,
    rows: Sequence[TaskRow],
    unchecked: Sequence[UncheckedTask],
    without_contacts: Callable[[str], str],
    words: Wording,
) -> Sheet:
    """Return the sheet. As on the screen, what was not read follows the urgent tasks."""
    link = linker(site, words)

    def path(url: str) -> str:
        text = link(without_contacts(url)).striptags()
        return text if len(text) <= _PATH_LENGTH else f"{text[:8]}…{text[9 - _PATH_LENGTH :]}"

    lines = [
        Line(task.severity, row.what, path(task.pages[0]), task.page_count - 1, row.age, row.gist.is_overdue, row.todo)
        for row in rows[:MAX_LINES]
        for task in [row.task]
    ]
    for _, cause, host, urls in unchecked[:MAX_LINES]:
        what, todo = words(f"unchecked.{cause}", len(urls), host=host), words(f"unchecked_short.{cause}")
        since = age(min(url.first_seen for url in urls), words)
        lines.append(Line("unchecked", what, path(urls[0].url), len(urls) - 1, since, False, todo))
    lines = sorted(lines, key=lambda line: (line.severity != "high", line.severity != "unchecked"))[:MAX_LINES]
    urgent = sum(line.severity == "high" for line in lines)
    return Sheet(lines, tasks.counts.total() + len(unchecked) - len(lines), tasks.counts["high"] - urgent)
