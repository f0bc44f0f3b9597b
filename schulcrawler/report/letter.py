"""The words of a mail to a site's webmaster: enough to act on, with no contact and no watched name."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from schulcrawler.config.scope import FOLDER_ORIGIN
from schulcrawler.findings.records import Occurrence
from schulcrawler.languages.wording import Wording
from schulcrawler.report import gist
from schulcrawler.report.rows import task_row, todo_of
from schulcrawler.report.tasks import Task
from schulcrawler.report.unchecked_tasks import UncheckedTask
from schulcrawler.system.printable import printable

_PLACES = 5
_THIRDS = ("top", "middle", "bottom")
_SHARED_PAGES = 3  # as examples of what a template puts on every page


class Paragraph(NamedTuple):
    """One task."""

    title: str  # what and on which page, for saying later that it is fixed
    text: str
    is_urgent: bool = False
    is_overdue: bool = False


class Writer:
    """Words the tasks of one site."""

    def __init__(self, words: Wording, without_contacts: Callable[[str], str], text_of: Callable[[str], str]) -> None:
        """`text_of` gives the visible text at a URL."""
        self._words, self._mask, self._text_of = words, without_contacts, text_of

    def task(self, task: Task) -> Paragraph:
        """Say what stands there, on which pages, where on them, what to do and by when."""
        words, row = self._words, task_row(task, self._words)
        what, todo = row.what.replace("\xa0", " "), todo_of(task, words)
        others: Counter[str] = Counter()
        for (kind, severity, is_mobile), count in task.tally.items():
            if kind != "person_list" if task.person_list else severity != task.severity:
                others[gist.count_name(kind, severity, is_mobile=is_mobile)] += count
        pages = task.pages[:_SHARED_PAGES] if task.is_shared else task.pages
        copies = dict.fromkeys(one.url for one in _occurrences(task) if one.only_in)
        reopened = dict.fromkeys(entry.finding.reopened for entry in task.entries if entry.finding.reopened)
        remarks = [*row.remarks, *(words(f"task_remark.{why}") for why in reopened)]
        lines = [
            f"{words('letter.urgent')}: {what}" if task.severity == "high" else what,
            *self._links([*pages, *list(copies)[:_SHARED_PAGES]], task.page_count - len(pages)),
            *([words("letter.also", what=gist.counted(others.items(), words))] if others else []),
            words("letter.where", places="; ".join(self._places(task))),
            *([words("letter.note", remarks="; ".join(remarks))] if remarks else []),
            words(
                "letter.todo", todo=words(f"letter_todo.{todo}") if todo in words.tables["letter_todo"] else row.todo
            ),
            *([words("letter.evidence")] if row.gist.place == "list" and task.severity == "high" else []),
            self._deadline(row.gist),
        ]
        title = f"{what}\n   {self._url(task.pages[0])}"
        return Paragraph(title, "\n   ".join(map(printable, lines)), task.severity == "high", row.gist.is_overdue)

    def unchecked(self, task: UncheckedTask, robots_lines: Sequence[str]) -> Paragraph:
        """Ask for a look at what the audit could not read."""
        words, urls = self._words, [one.url for one in task.urls]
        what = words(f"unchecked.{task.cause}", len(urls), host=task.host)
        lines = [
            f"{words('unchecked.tag')}: {what}",
            *self._links(urls[: 4 * _PLACES], len(urls) - 4 * _PLACES),
            words("letter.todo", todo=words("letter_todo.unchecked")),
            *([words("letter.robots"), *robots_lines] if task.cause == "robots" else []),
            words("letter.no_deadline"),
        ]
        return Paragraph(f"{what}\n   {self._url(urls[0])}", "\n   ".join(map(printable, lines)))

    def _places(self, task: Task) -> Iterator[str]:
        """Each kind of place, with its cells, its pages in a PDF, or its part of a web page."""
        words, text = self._words, self._text_of(task.pages[0])
        places: dict[str, dict[str, None]] = {}
        for one in _occurrences(task):
            is_file = one.source in ("document", "asset") and not one.copy_of
            place: str = "file" if is_file and one.place in ("text", "link") else one.place
            place = "picture" if one.ocr else "properties" if is_file and place == "metadata" else place
            details = places.setdefault(words(f"letter_place.{place}"), {})
            if one.location and one.location != one.place:
                details[self._mask(words.location(one.location))] = None
            elif place == "text" and one.raw and (start := text.find(one.raw)) >= 0:
                details[words(f"letter_place.{_THIRDS[len(_THIRDS) * start // len(text)]}")] = None
        for name, details in places.items():
            listed = ", ".join(list(details)[:_PLACES]) + (" …" if len(details) > _PLACES else "")
            yield f"{name} ({listed})" if listed else name

    def _url(self, url: str) -> str:
        return printable(self._mask(url).removeprefix(FOLDER_ORIGIN))

    def _links(self, urls: Sequence[str], further: int) -> Iterator[str]:
        yield from map(self._url, urls)
        if further > 0:
            yield self._words("letter.further_pages", further)
        if any(self._mask(url) != url for url in urls):
            yield self._words("letter.masked")

    def _deadline(self, task: gist.Gist) -> str:
        words = self._words
        if not task.due_on:
            return words("letter.at_once" if task.severity == "high" else "letter.no_deadline")
        key = "letter.was_due" if task.is_overdue else "letter.today" if task.place == "list" else "letter.due"
        return words(key, date=words.date(task.due_on), age=gist.age(task.open_since, words))


def _occurrences(task: Task) -> Iterator[Occurrence]:
    return (one for entry in task.entries for one in entry.finding.occurrences)


def letter(
    site: str, new: Sequence[Paragraph], overdue: Sequence[Paragraph], fixed: Sequence[str], left: int, words: Wording
) -> tuple[str, str]:
    """Return the subject and the body. `left` tasks wait for the next mail."""
    groups = {"overdue": [one.text for one in overdue], "new": [one.text for one in new], "fixed": list(fixed)}
    headings = {name: words(f"letter.{name}", len(texts)) for name, texts in groups.items() if texts}
    parts = [words("letter.greeting"), words("letter.intro" if new or overdue else "letter.thanks", site=site)]
    for name, heading in headings.items():
        parts += [f"{heading}\n{'-' * len(heading)}", *(f"{n}) {text}" for n, text in enumerate(groups[name], 1))]
    parts += [words("letter.left", left)] if left else []
    parts += [words("letter.outro")] if new or overdue else []
    key = "letter.subject_urgent" if any(one.is_urgent for one in (*new, *overdue)) else "letter.subject"
    return words(key, site=site, what=", ".join(headings.values())), "\n\n".join([*parts, words("letter.signature")])
