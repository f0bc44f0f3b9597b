"""A task in words: what it is, and the one thing to do."""

from collections import Counter
from typing import NamedTuple

from schulcrawler.findings.records import Finding
from schulcrawler.report.spots import Spot, advice_for, spots_of
from schulcrawler.report.tasks import Task, is_shown
from schulcrawler.report.wording import Wording

_NAMED_GROUPS = 3  # More would not be read.
_LIST_LENGTH = 8


class TaskRow(NamedTuple):
    """A task as the templates show it."""

    task: Task
    what: str
    remarks: list[str]
    todo: str
    entries: list[tuple[Finding, list[Spot]]]


def task_row(task: Task, words: Wording) -> TaskRow:
    entries = [(entry.finding, spots_of(entry.finding, words)) for entry in task.entries]
    what = words(f"task_place.{_place(task)}", task.page_count, what=_contents(task, words))
    remarks = [words(f"task_remark.{name}") for name in _remarks(task)]
    return TaskRow(task, what, remarks, words(f"todo.{_todo(task, words)}"), entries)


def _contents(task: Task, words: Wording) -> str:
    """Such as "12 private email addresses and 12 mobile numbers", the gravest first."""
    groups: Counter[str] = Counter()
    for (kind, severity, is_mobile), count in task.tally.items():
        name = "mobile" if is_mobile and severity == "high" else f"{kind}_{severity}"
        groups[f"task_count.{name}" if name in words.tables["task_count"] else f"open_count.{kind}"] += count
    named = list(groups.items())[: _NAMED_GROUPS if len(groups) <= _NAMED_GROUPS else _NAMED_GROUPS - 1]
    parts = [words(key, count) for key, count in named]
    if rest := task.size - sum(count for _, count in named):
        parts.append(words("task_count.further", rest))
    return words("tasks.and", first=", ".join(parts[:-1]), last=parts[-1]) if parts[1:] else parts[0]


def _place(task: Task) -> str:
    source = task.worst.occurrences[0].source
    private = sum(count for (_, severity, _), count in task.tally.items() if severity == "high")
    if private >= _LIST_LENGTH and task.page_count == 1:
        return "list"
    return source if source in ("document", "asset") else "page"


def _remarks(task: Task) -> list[str]:
    return [] if task.is_shown else ["unseen"]


def _todo(task: Task, words: Wording) -> str:
    finding = task.worst
    # A link or a script that repeats what the page shows goes with it, so the visible place decides.
    occurrence = max(finding.occurrences, key=lambda one: (is_shown(one), one.place == "text"))
    advice = advice_for(finding, occurrence)
    if advice == "password":
        return advice
    if finding.kind in words.tables["todo"] and task.severity == "high" and _place(task) != "list":
        return finding.kind
    if is_shown(occurrence) and task.severity != "high":
        return f"decide_{task.severity}"
    if advice == "document":
        return "delete_file" if _place(task) == "list" else "document"
    if advice in ("text", "link") and task.page_count > 1:
        return "everywhere"
    return advice
