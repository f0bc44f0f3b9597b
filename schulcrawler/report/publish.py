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
from schulcrawler.config.plans import CONNECTION_SECRETS, portable
from schulcrawler.config.scope import Site
from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.findings.changes import settle
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.model.outcomes import Crawl
from schulcrawler.report import history
from schulcrawler.report.contents import Contents
from schulcrawler.report.csv_report import CsvReport
from schulcrawler.report.html_report import html_report
from schulcrawler.report.json_report import Head, JsonReport
from schulcrawler.report.sheet import Sheet
from schulcrawler.report.summary import CSV_NAME, HTML_NAME, JSON_NAME, SHEET_NAME, SUMMARY_NAME, Summary
from schulcrawler.report.survey import summary_of, survey, trend_of
from schulcrawler.report.tasks import Tasks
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
                options=_report_options(options),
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


def _report_options(options: Options) -> ReportOptions:
    shaping = msgspec.convert(options, ReportOptions, from_attributes=True)
    shaping.of_audit = portable(options)
    shaping.secrets_used = tuple(name for name in CONNECTION_SECRETS if getattr(options, name))
    return shaping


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
    data = JsonReport(drafts[JSON_NAME], head)
    with closing(Tasks(results, contents.shown)) as tasks, closing(Sheet(wording(report.options.language))) as sheet:
        digest = survey(contents, data, CsvReport(drafts[CSV_NAME]), tasks, sheet)
        digest.tasks = tasks.worst()
        sheet.write(drafts[SHEET_NAME], contents.shown(report.options.name) or head.site, head.started_at)
    data.section("gone", (gone for gone, _ in contents.gone()))
    data.section("pages", contents.pages())
    data.section("skipped", (replace(one, detail=one.detail and str(one.detail)) for one in contents.skipped()))
    data.section("rule_warnings", contents.rule_warnings())
    data.finish(digest.counts)
    summary = summary_of(report, contents, digest, folder)
    drafts[HTML_NAME].write(html_report(summary, digest, trend_of(report, results, digest), report.options.language))
    return summary


def _write_summary(summary: Summary, keep_since: str, drafts: Drafts) -> None:
    if summary.is_masked:
        summary.unmasked_history = history.count_unmasked(Path(summary.folder), keep_since)
    drafts[SUMMARY_NAME].write(msgspec.json.encode(summary))
