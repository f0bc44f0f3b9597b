"""Writes the reports of an audit: for the first time when it ends, and again from the store on request."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from datetime import date
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from schulcrawler.config.options import AcceptRule, Options
from schulcrawler.config.scope import Site
from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.findings.changes import settle
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.findings.records import Gone
from schulcrawler.model.outcomes import Crawl
from schulcrawler.report import history
from schulcrawler.report.contents import Contents
from schulcrawler.report.csv_report import CsvReport
from schulcrawler.report.digest import Digest
from schulcrawler.report.html_report import html_report
from schulcrawler.report.json_report import Head, JsonReport, Skipped
from schulcrawler.report.sheet import Sheet
from schulcrawler.report.summary import CSV_NAME, HTML_NAME, JSON_NAME, SHEET_NAME, SUMMARY_NAME, Summary
from schulcrawler.report.tasks import Tasks
from schulcrawler.report.trend import Point, earlier_points
from schulcrawler.report.wording import wording
from schulcrawler.store.database import Audit, Store, now
from schulcrawler.store.last_report import LastReport, ReportOptions
from schulcrawler.store.read_only import is_outdated, open_last_report
from schulcrawler.store.results import Results
from schulcrawler.store.retention import cutoff, purge
from schulcrawler.store.texts import update_index
from schulcrawler.system.errors import AuditError
from schulcrawler.system.files import replacing
from schulcrawler.system.locks import locked
from schulcrawler.system.version import VERSION

Drafts = Mapping[str, BinaryIO]


def publish(
    store: Store, audit: Audit, site: Site, options: Options, rules: Sequence[AcceptRule], crawl: Crawl
) -> Summary:
    """Settle an audit's changes and report them.

    If this fails, the last report stays, and the next one tells what this one would have told.
    """
    folder, results = store.folder, store.results(audit)
    with _report_lock(folder):
        with store.reporting(), _drafts(folder) as drafts:
            crawl = settle(store, audit, crawl, Acceptance(rules, crawl.region, date.today(), load_decisions(folder)))
            keep_since = cutoff(store, audit, options.keep_days)
            report = LastReport(
                audit=audit.id,
                site=site.label,
                started_at=audit.started_at,
                finished_at=now(),
                compared_with=results.compared_with(),
                crawl=crawl,
                options=msgspec.convert(options, ReportOptions, from_attributes=True),
                rules=tuple(rules),
            )
            summary = _write_reports(report, results, folder, drafts)
            store.save_report(report, summary.counts)
            history.archive(folder, audit)
            _write_summary(summary, keep_since, drafts)
        history.prune(folder, keep_since)
        purge(store, audit, keep_since)
        update_index(store)
    return summary


def rewrite(folder: Path) -> Summary:
    """Write a site's last report again, also while an audit runs. Its changes and the history stay as they are."""
    if is_outdated(folder):
        # Migrations learn from the report files of their time, which are about to be replaced.
        with open_last_report(folder) as (report, _):
            label = report.site
        Store(folder, label).close()
    try:
        # The store is closed first, since a reading can turn out to be void when it ends.
        with _report_lock(folder), _drafts(folder) as drafts, open_last_report(folder) as (report, results):
            summary = _write_reports(report, results, folder, drafts)
            _write_summary(summary, "", drafts)
    except OSError as error:
        raise AuditError(f"cannot write to {folder}: {error.strerror}") from None
    return summary


def _report_lock(folder: Path) -> AbstractContextManager[None]:
    """Writers of reports wait for each other, so that an older report never replaces a newer one."""
    return locked(folder / ".report.lock")


@contextmanager
def _drafts(folder: Path) -> Iterator[Drafts]:
    # They take their places in reverse, so a new summary means that the other files are new too.
    names = (SUMMARY_NAME, SHEET_NAME, CSV_NAME, HTML_NAME, JSON_NAME)
    with ExitStack() as stack:
        drafts = {name: stack.enter_context(replacing(folder / name)) for name in names}
        yield drafts
        # A full disk has to show before the first file is replaced.
        for draft in drafts.values():
            draft.flush()
            os.fsync(draft.fileno())


def _write_reports(report: LastReport, results: Results, folder: Path, drafts: Drafts) -> Summary:
    contents = Contents(report, results, load_decisions(folder))
    head = Head(
        schema_version=1,
        tool_version=VERSION,
        site=contents.shown(report.site),
        started_at=report.started_at,
        finished_at=report.finished_at,
        masked=report.options.mask,
        crawl=contents.crawl(),
    )
    with closing(Tasks(results, contents.shown)) as tasks, closing(Sheet(wording(report.options.language))) as sheet:
        digest = _write_data(contents, head, drafts, tasks, sheet)
        digest.tasks = tasks.worst()
        sheet.write(drafts[SHEET_NAME], contents.shown(report.options.name) or head.site, head.started_at)
    summary = summary_of(report, contents, digest, folder)
    drafts[HTML_NAME].write(html_report(summary, digest, trend_of(report, results, digest), report.options.language))
    return summary


def summary_of(report: LastReport, contents: Contents, digest: Digest, folder: Path) -> Summary:
    return Summary(
        site=contents.shown(report.site),
        name=contents.shown(report.options.name),
        folder=str(folder),
        audit=report.audit,
        started_at=report.started_at,
        finished_at=report.finished_at,
        crawl=contents.crawl(),
        cause=contents.detail(report.crawl.detail).as_stored() if report.crawl.detail else None,
        counts=digest.counts,
        compared_with=report.compared_with,
        is_masked=report.options.mask,
        skipped={reason.value: count for reason, count in digest.skipped_counts.most_common()},
        highlights=digest.highlights(),
        rule_warnings=contents.rule_warnings(),
    )


def trend_of(report: LastReport, results: Results, digest: Digest) -> list[Point]:
    return [*earlier_points(results), Point(report.started_at, report.crawl.status, digest.counts)]


def _write_summary(summary: Summary, keep_since: str, drafts: Drafts) -> None:
    if summary.is_masked:
        summary.unmasked_history = history.count_unmasked(Path(summary.folder), keep_since)
    drafts[SUMMARY_NAME].write(msgspec.json.encode(summary))


def _write_data(contents: Contents, head: Head, drafts: Drafts, tasks: Tasks, sheet: Sheet) -> Digest:
    """One pass over the store fills report.json, findings.csv, the digest, the tasks and the sheet."""
    report, digest = JsonReport(drafts[JSON_NAME], head), Digest()
    outlets = (report, CsvReport(drafts[CSV_NAME]), digest, tasks)
    for finding, further in contents.findings():
        sheet.add(finding)
        for outlet in outlets:
            outlet.add(finding)
        for occurrences in further:
            for outlet in outlets:
                outlet.extend(occurrences)

    def gone() -> Iterator[Gone]:
        for entry, is_contact in contents.gone():
            if is_contact:
                digest.add_gone(entry)
            yield entry

    def skipped() -> Iterator[Skipped]:
        for entry in contents.skipped():
            digest.add_skipped(entry)
            yield replace(entry, detail=str(entry.detail)) if entry.detail else entry  # JSON takes the English

    digest.unlinked = contents.unlinked()
    report.section("gone", gone())
    report.section("pages", contents.pages())
    report.section("skipped", skipped())
    report.section("rule_warnings", contents.rule_warnings())
    report.finish(digest.counts)
    return digest
