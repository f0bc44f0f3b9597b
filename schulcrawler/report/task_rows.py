"""A task in words: what it is, and the one thing to do."""

import re
from collections import Counter
from typing import NamedTuple

from schulcrawler.findings.records import Finding, is_shown, may_be_seen
from schulcrawler.languages.wording import Wording
from schulcrawler.report.occurrence_rows import OccurrenceRow, advice_for, may_be_misread, occurrence_rows
from schulcrawler.report.tasks import Task

_LIST_LENGTH = 8


class TaskRow(NamedTuple):
    """A task as the templates show it."""

    task: Task
    what: str
    remarks: list[str]
    todo: str
    entries: list[tuple[Finding, list[OccurrenceRow]]]


def task_row(task: Task, words: Wording) -> TaskRow:
    """Word a task."""
    entries = [(entry.finding, occurrence_rows(entry.finding, words)) for entry in task.entries]
    place = _place(task)
    what = words(f"task_place.{place}", task.page_count, what=_gravest(task, words))
    remarks = [words(f"task_remark.{name}") for name in _remarks(task)]
    # The most frequent advice of the worst findings is given, so that one odd address does not decide it.
    todos = Counter(_todo(task, finding, words) for finding, _ in entries if finding.severity == task.severity)
    todo = "password" if "password" in todos else todos.most_common(1)[0][0]
    # A figure must not end a line.
    return TaskRow(task, re.sub(r"(?<=\d) ", "\xa0", what), remarks, words(f"todo.{todo}"), entries)


def _gravest(task: Task, words: Wording) -> str:
    """Such as "12 private email addresses and 12 mobile numbers". Lesser findings are left out."""
    groups: Counter[str] = Counter()
    for (kind, severity, is_mobile), count in task.tally.items():
        if severity == task.severity:
            name = "mobile" if is_mobile and severity == "high" else f"{kind}_{severity}"
            groups[f"task_count.{name}" if name in words.tables["task_count"] else f"open_count.{kind}"] += count
    *first, last = (words(key, count) for key, count in groups.items())
    return words("tasks.and", first=", ".join(first), last=last) if first else last


def _place(task: Task) -> str:
    first = task.worst.occurrences[0]
    source = "html" if first.copy_of else first.source
    if task.severity == "high" and task.size - task.lesser >= _LIST_LENGTH and task.page_count == 1:
        return "list"
    if source == "asset" and first.ocr:
        return "picture"
    return source if source in ("document", "asset") else "page"


def _remarks(task: Task) -> list[str]:
    only_in = {occurrence.only_in for entry in task.entries for occurrence in entry.finding.occurrences}
    remarks = ["unlinked"] if task.is_unlinked else []
    if any(all(map(may_be_misread, entry.finding.occurrences)) for entry in task.entries):
        remarks.append("ocr")
    if None not in only_in:
        return [*remarks, *sorted(map(str, only_in))]
    return remarks if task.is_shown else [*remarks, "unseen"]


def _todo(task: Task, finding: Finding, words: Wording) -> str:
    # A link or a script that repeats what the page shows goes with it, so the visible place decides.
    occurrence = max(finding.occurrences, key=lambda one: (is_shown(one), one.place == "text"))
    advice = advice_for(finding, occurrence)
    if advice == "password":
        return advice
    if occurrence.only_in:
        return f"only_in_{occurrence.only_in}"
    if finding.kind in words.tables["todo"] and task.severity == "high" and _place(task) != "list":
        return finding.kind
    if may_be_seen(occurrence) and not finding.out_of_sight and task.severity != "high":
        return f"decide_{task.severity}"
    if advice == "document":
        return "delete_file" if _place(task) == "list" or task.is_unlinked else "document"
    if advice in ("text", "link") and _place(task) == "list":
        return "delete_list"
    if advice in ("text", "link") and task.page_count > 1:
        return "everywhere"
    return advice
