"""`schulcrawler accept`: contacts that a site publishes on purpose."""

import re
from argparse import Namespace
from contextlib import suppress
from datetime import date
from pathlib import Path

from schulcrawler.audit.decide import Effect, choose, decide, decision_about, places_of, restore, undo
from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS, Options
from schulcrawler.config.scope import Site
from schulcrawler.extract.inputs import Inputs
from schulcrawler.extract.options import ExtractOptions
from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.scan import ScanOptions
from schulcrawler.findings.acceptance import page_path
from schulcrawler.findings.choosing import Chooser, ReportedContact, contacts_on
from schulcrawler.findings.decisions import FILE_NAME, Decision, load_decisions
from schulcrawler.findings.masking import mask_value
from schulcrawler.languages.wording import Message
from schulcrawler.report.sections import Sections
from schulcrawler.report.summary import Summary, read_summary
from schulcrawler.search.lookup import site_folders
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system.desktop import command_line
from schulcrawler.system.errors import AuditError, Exit, UsageError
from schulcrawler.system.paths import user_path
from schulcrawler.system.printable import complain, say


def main(parser: Parser, arguments: list[str]) -> Exit:
    """Record or take back a decision."""
    add = parser.add_argument
    add("values", nargs="*", default=[], metavar="VALUE", help="A contact in any spelling, a glob, or a finding's id.")
    add(
        "--page",
        action="append",
        default=[],
        metavar="GLOB",
        help="Accept on this page only; with no VALUE, all there.",
    )
    add("--from", dest="files", action="append", default=[], metavar="FILE", help="Accept the contacts in this file.")
    add("--reason", metavar="TEXT", help="Why they may stay. The report shows it.")
    add("--until", metavar="DATE", help="The last day on which this holds, as 2027-07-31.")
    add("--undo", metavar="ID", help=f"Take back a decision. {FILE_NAME} in the site's folder lists them.")
    add("--restore", metavar="ID", help="Bring back a decision that was taken back since the last audit.")
    add("--by", default="", metavar="NAME", help="Who decides, for the record. Default: this account's name.")
    add("--site", metavar="SITE", help="Its URL, host, name or folder. Needed only where --out holds several sites.")
    add("--out", type=user_path, default=DEFAULTS["out"], metavar="DIR", help="The folder of reports.")
    given = parser.read(arguments)
    has_choice = bool(given.values or given.page or given.files)
    if has_choice + bool(given.undo) + bool(given.restore) != 1:
        parser.error("name the contacts by VALUE, --page or --from, or else give --undo or --restore")
    if has_choice and given.reason is None:
        parser.error("--reason is missing; it says in the report why the contacts may stay")
    until = typed_day("--until", given.until) if given.until else None
    folder = site_folder(given.out, given.site)
    if given.undo:
        _take_back(folder, given.undo)
    elif given.restore:
        effect = restore(folder, [given.restore])
        say(f"The decision holds again. No longer open: {effect.changed:,}.")
        _say_state(effect.summary)
    else:
        contacts, absent = _contacts(folder, given)
        places = places_of(folder, [(contacts, given.page)]) if given.page else {one.value: set() for one in contacts}
        decision = decision_about(places, given.reason, until=until, by=given.by)
        effect = decide(folder, [decision])
        _say_decision(decision, contacts, folder, effect)
        if absent:
            where = "there" if given.page else "on the site"
            say(f"Not found {where}, so not recorded: {_count(absent, 'contact')} of the file.")
        _say_state(effect.summary)
        say(f"To take it back: {_command('--undo', decision, folder)}")
    return Exit.OK


def _take_back(folder: Path, decision_id: str) -> None:
    if all(decision.id != decision_id for decision in load_decisions(folder)):
        raise UsageError(f"there is no decision '{decision_id}' in {folder / FILE_NAME}")
    removed, effect = undo(folder, [decision_id])
    for decision in removed:
        say(f"Took back the decision of {decision.date} on {_count(len(decision.values))}: {decision.reason}")
        if effect.unchanged:
            say(f"Still accepted by another decision or a rule: {_count(effect.unchanged)}.")
        _say_state(effect.summary)
        say(f"To bring it back: {_command('--restore', decision, folder)}")


def _command(option: str, decision: Decision, folder: Path) -> str:
    return command_line(
        ["schulcrawler", "accept", option, decision.id, "--site", folder.name, "--out", str(folder.parent)]
    )


def typed_day(option: str, typed: str) -> date:
    """Return the date that was given for an option."""
    # With dots the day comes first everywhere. With slashes it may be either.
    dotted = re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", typed.strip())
    try:
        return date(*map(int, reversed(dotted.groups()))) if dotted else date.fromisoformat(typed.strip())
    except ValueError:
        raise UsageError(f"{option} cannot be '{typed}'; give a date such as 2027-07-31 or 31.07.2027") from None


def _contacts(folder: Path, given: Namespace) -> tuple[list[ReportedContact], int]:
    """The contacts to accept, and how many of the files' are not among the findings."""
    contacts = choose(folder, given.values, given.page) if given.values or not given.files else []
    if not given.files:
        return contacts, 0
    with open_last_report(folder) as (report, results):
        chooser = Chooser(contacts_on(results, given.page), report.crawl.region)
    absent = 0
    for name in given.files:
        values = _values_in(name, report.crawl.kinds, report.crawl.region)
        if not (found := chooser.with_values(values)):
            what = (
                f"none of its {_count(len(values), 'contact')} is among the findings"
                if values
                else "it holds no contact"
            )
            raise UsageError(f"{name}: {what}, so nothing was accepted")
        contacts += found
        absent += len(values) - len(found)
    return list(dict.fromkeys(contacts)), absent


def _values_in(name: str, kinds: tuple[str, ...], region: str) -> set[str]:
    # Only a value that the audit has found too is accepted, so a doubtful reading does no harm.
    personal = tuple(kind for kind in kinds if KINDS[kind].is_personal)
    inputs = Inputs(
        ExtractOptions(personal, ScanOptions(region=region), uncertain=True), lambda _, why: complain(f"{name}: {why}")
    )
    values = {result.value for result in inputs.search(name)}
    if inputs.has_gaps:
        raise AuditError(Message("nothing_accepted"))
    return values


def _say_decision(decision: Decision, contacts: list[ReportedContact], folder: Path, effect: Effect) -> None:
    summary = effect.summary
    with open_last_report(folder) as (report, results):
        sections = Sections(report, results, load_decisions(folder))
        batches = map(sections.shown_findings, sections.unmasked_findings()) if decision.pages else ()
        kept_open = {found.id: found.kept_open_by for batch in batches for found in batch if found.kept_open_by}
    further = f" and {len(decision.pages) - 5:,} more" if decision.pages[5:] else ""
    where = f" on {', '.join(decision.pages[:5])}{further}" if decision.pages else ""
    until = f" until {decision.until}" if decision.until else ""
    say(f"Accepted {_count(len(contacts))} of {summary.site}{sections.shown(where)}{until}:")
    for contact in contacts:
        value = mask_value(contact.kind, contact.value) if summary.is_masked else contact.value
        page = kept_open.get(contact.id)
        remark = f"  (stays open, as it is also on {page_path(page) or '/'})" if page else ""
        say(f"  {contact.severity:<7}{value}{remark}")
    if any(contact.id in kept_open for contact in contacts):
        say(f"No longer open: {effect.changed:,}. Kept open by another page: {effect.unchanged:,}.")
        say("To accept a contact on every page, give it as a VALUE with no --page.")


def _say_state(summary: Summary) -> None:
    say(f"Open findings now: {summary.counts.open:,}. Report: {summary.report}")


def _count(count: int, noun: str = "finding") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def site_folder(out: Path, typed: str | None) -> Path:
    """Return the folder that --site means: by its name, the site's start in any spelling, or what reports call it."""
    folders = site_folders(out)
    names = ", ".join(folder.name for folder in folders)
    if typed is None:
        if len(folders) > 1:
            raise UsageError(f"{out} holds several sites; name one with --site: {names}")
        return folders[0]
    wanted = _folder_names(typed.strip(), folders[0].parent)
    matches = [folder for name in wanted for folder in folders if folder.name == name][:1]
    matches = matches or [folder for folder in folders if typed.strip().casefold() in _labels(folder)]
    if len(matches) != 1:
        raise UsageError(f"--site '{typed}' names {'several' if matches else 'none'} of the sites in {out}: {names}")
    return matches[0]


def _folder_names(typed: str, out: Path) -> list[str]:
    """The narrowest first: a URL with a path may stand for a site with `within`."""
    names = [Path(typed).name] if "://" not in typed else []
    with suppress(UsageError):
        site = Site(Options(start=typed))
        if not site.folder and site.start.path != "/":
            names.append(Site(Options(start=typed, within=site.start.path)).folder_in(out).name)
        names.append(site.folder_in(out).name)
    return names


def _labels(folder: Path) -> set[str]:
    summary = read_summary(folder)
    return {summary.site.casefold(), summary.name.casefold()} - {""} if summary else set()
