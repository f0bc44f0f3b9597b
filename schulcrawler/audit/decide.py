"""Records or takes back a decision, and writes the site's reports again. `accept` and the review page both end here."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path

from schulcrawler.findings.choosing import Chooser, ReportedContact, contacts_on
from schulcrawler.findings.decisions import Decision, add_decision, remove_decision
from schulcrawler.languages.wording import Message
from schulcrawler.report.overview import SiteResult, refresh_overview
from schulcrawler.report.summary import Summary
from schulcrawler.report.write import rewrite
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system import clock
from schulcrawler.system.errors import AuditError, UsageError


def choose(folder: Path, values: Sequence[str] = (), pages: Sequence[str] = ()) -> list[ReportedContact]:
    """Return the contacts with these values or ids or, with none, all on these pages. No match is a UsageError."""
    with open_last_report(folder) as (report, results):
        for glob in pages:
            if not (contacts := contacts_on(results, [glob])):
                raise UsageError(f"the last report has no contact on a page that matches '{glob}'")
        if len(pages) != 1:
            contacts = contacts_on(results, pages)
    if not values:
        return contacts if pages else []
    chooser = Chooser(contacts, report.crawl.region)
    meant = {value: chooser.meant_by(value) for value in values}
    if unknown := [f"'{value}'" for value, found in meant.items() if not found]:
        where = f"on {', '.join(pages)}" if pages else "in the last report"
        raise UsageError(f"no contact {where} matches {', '.join(unknown)}, so nothing was accepted")
    return list(dict.fromkeys(contact for found in meant.values() for contact in found))


def decide(
    folder: Path,
    contacts: Iterable[ReportedContact],
    reason: str,
    *,
    until: date | None = None,
    pages: Sequence[str] = (),
) -> tuple[Decision, Summary]:
    """Accept contacts, and write the reports again."""
    decision = decision_about(contacts, reason, until=until, pages=pages, no_contact=False)
    return decision, record(folder, [decision])


def record(folder: Path, decisions: Sequence[Decision]) -> Summary:
    """Record decisions, and write the reports again. If that fails, as on a full disk, none of them holds."""
    with ExitStack() as undoing:
        for decision in decisions:
            add_decision(folder, decision)
            undoing.callback(_take_back, folder, decision)
        summary = write_again(folder)
        undoing.pop_all()
    return summary


def _take_back(folder: Path, decision: Decision) -> None:
    try:
        remove_decision(folder, decision.id)
    except AuditError as error:
        raise AuditError(Message("decision_holds", cause=error.message, id=decision.id)) from None
    with suppress(AuditError):  # The reports may have been written before the overview failed.
        rewrite(folder)


def decision_about(
    contacts: Iterable[ReportedContact], reason: str, *, until: date | None, pages: Sequence[str], no_contact: bool
) -> Decision:
    """Return a decision, which holds on `pages` alone if there are any. Raises UsageError if it is not valid."""
    values = tuple(sorted({contact.value for contact in contacts}))
    reason = " ".join(reason.encode(errors="replace").decode().split())
    if not values:
        raise UsageError("no contact was chosen")
    if not reason:
        raise UsageError("a reason is needed; it says in the report why the contact may stay")
    if until and until < clock.today():
        raise UsageError(f"the end {until} lies in the past")
    return Decision(reason=reason, no_contact=no_contact, until=until, pages=tuple(pages), values=values)


def undo(folder: Path, decision_id: str) -> tuple[Decision, Summary]:
    """Take back a decision, and write the reports again."""
    return remove_decision(folder, decision_id), write_again(folder)


def write_again(folder: Path) -> Summary:
    """Write a site's reports and its row in the overview again."""
    summary = rewrite(folder)
    with open_last_report(folder) as (report, _):
        language = report.options.language
    result = SiteResult(summary.site, summary, None, summary.exit_status("never"))
    refresh_overview(folder.absolute().parent, result, language, is_audit=False)
    return summary
