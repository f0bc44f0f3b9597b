"""Tells a site's webmasters of its new tasks, reminds them of overdue ones, and says when a fix has worked."""

from contextlib import closing
from typing import NamedTuple

from schulcrawler.config.plans import Plan
from schulcrawler.crawl.robots import Robots
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.languages.wording import wording
from schulcrawler.report.html_report import site_name, site_title
from schulcrawler.report.letter import Paragraph, Writer, letter
from schulcrawler.report.sections import Sections
from schulcrawler.report.selection import collect
from schulcrawler.report.tasks import Tasks
from schulcrawler.report.unchecked_tasks import unchecked_tasks
from schulcrawler.runner.endpoints import send_mail
from schulcrawler.runner.told import Recipient, ToldTask, editing_told
from schulcrawler.store.read_only import open_last_report
from schulcrawler.store.sightings import Sighting
from schulcrawler.system import clock

MAX_TASKS = 50  # new ones in one mail, and again overdue ones


class _OpenTask(NamedTuple):
    paragraph: Paragraph
    findings: list[set[str]]  # the keys of each finding's sightings
    gravest: list[list[str]]

    def as_told(self, known: set[str] | None = None) -> ToldTask:
        """With `known`, leave out the findings that have not been told."""
        keys = sorted(key for own in self.findings if known is None or own & known for key in own)
        return ToldTask(self.paragraph.title, keys, self.gravest)


class _SiteState(NamedTuple):
    name: str
    tasks: list[_OpenTask]
    gone: set[str]  # the lives that are confirmed gone


def write_to_webmasters(plan: Plan) -> bool:
    """Send each webmaster what they have not been told. Return False if a mail was not taken. Raises AuditError."""
    state, is_sent = _state_of(plan), True
    for address in plan.options.webmaster:
        with editing_told(plan.folder) as told:
            mail, after = _next_mail(plan, state, told.of(address))
            if not mail or send_mail(plan.options.mail, address, *mail):
                told.set(address, after)
            else:
                is_sent = False
    return is_sent


def _next_mail(plan: Plan, state: _SiteState, before: Recipient) -> tuple[tuple[str, str] | None, Recipient]:
    """The mail, if there is anything to say, and what its recipient will know once it is sent."""
    known = {key for task in before.tasks for key in task.keys}
    untold = [task for task in state.tasks if not all(keys & known for keys in task.findings)]
    new = untold[:MAX_TASKS]
    overdue = [task for task in state.tasks if task.paragraph.is_overdue and task not in new and before.is_reminder_due]
    standing = {life for task in state.tasks for lives in task.gravest for life in lives}
    fixed = [
        task.title
        for task in before.tasks
        if all(map(standing.isdisjoint, task.gravest)) and any(map(state.gone.issuperset, task.gravest))
    ]
    is_reminder = bool(overdue) or (before.is_reminder_due and any(task.paragraph.is_overdue for task in new))
    told = (task.as_told(None if task in new else known) for task in state.tasks)
    after = Recipient(clock.today() if is_reminder else before.reminded_on, [task for task in told if task.keys])
    if not (new or overdue or fixed):
        return None, after
    new_texts, reminders = ([task.paragraph for task in tasks[:MAX_TASKS]] for tasks in (new, overdue))
    left = len(untold) - len(new) + len(overdue) - len(reminders)
    return letter(state.name, new_texts, reminders, fixed, left, wording(plan.options.language)), after


def _state_of(plan: Plan) -> _SiteState:
    words = wording(plan.options.language)
    with (
        open_last_report(plan.folder) as (report, results),
        closing(Tasks(results, due_days=plan.options.due_days)) as tasks,
    ):
        report.options.mask = False  # Links must work. `Writer` masks what it quotes.
        sections = Sections(report, results, load_decisions(plan.folder))
        unchecked = collect(sections, tasks).unchecked
        writer, found = Writer(words, sections.without_contacts, results.visible_text), []
        for task in tasks.all():
            rows = [(entry.finding.severity, own) for entry in task.entries if (own := tasks.sightings_of(entry))]
            gravest = [[row.life for row in own] for severity, own in rows if severity == task.severity]
            found.append(_OpenTask(writer.task(task), [_keys(own) for _, own in rows], gravest))
        for unread in unchecked_tasks(unchecked, report.site):
            keys = [_keys(own) for url in unread.urls if (own := results.sightings.standing(url.id))]
            # That a URL is unchecked no longer does not mean that anything was fixed.
            found.append(
                _OpenTask(writer.unchecked(unread, report.crawl.robots_lines or Robots().invitation()), keys, [])
            )
        gone = {row.life for row in results.sightings.ended() if row.ending == "gone"}
        name = site_title(plan.options.name, sections.without_contacts(report.site), words)
    if plan.options.name and "://" in report.site:
        name += f" ({site_name(report.site).partition('/')[0]})"
    # An audit that failed has dated nothing, so what it alone saw waits for the next.
    return _SiteState(name, [task for task in found if task.findings], gone)


def _keys(rows: list[Sighting]) -> set[str]:
    """A finding that is open again, or has become urgent, is news again."""
    return {f"{row.life} {row.open_since}" for row in rows}
