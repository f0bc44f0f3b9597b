"""The steps of an audit that follow the crawl."""

from collections.abc import Sequence

import msgspec

from schulcrawler.changes.classify import classify
from schulcrawler.config.options import AcceptRule, Options
from schulcrawler.config.plans import CONNECTION_SECRETS, portable
from schulcrawler.config.scope import Site
from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.model.outcomes import Crawl
from schulcrawler.report import history
from schulcrawler.report.summary import Summary
from schulcrawler.report.write import report_drafts, report_lock, write_reports, write_summary
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.last_report import LastReport, ReportOptions
from schulcrawler.store.retention import cutoff, purge
from schulcrawler.store.texts import update_index
from schulcrawler.system import clock
from schulcrawler.system.clock import now


def publish(
    store: Store, audit: Audit, site: Site, options: Options, rules: Sequence[AcceptRule], crawl: Crawl
) -> Summary:
    """Settle an audit's changes and report them.

    If this fails, the last report stays, and the next one tells what this one would have told.
    """
    folder, results = store.folder, store.results(audit)
    with report_lock(folder):
        with store.reporting(), report_drafts(folder) as drafts:
            crawl = classify(
                store, audit, crawl, Acceptance(rules, crawl.region, clock.today(), load_decisions(folder))
            )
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
            summary = write_reports(report, results, folder, drafts)
            store.save_report(report, summary.counts)
            history.archive(folder, audit)
            write_summary(summary, keep_since, drafts)
        history.prune(folder, keep_since)
        purge(store, audit, keep_since)
        update_index(store)
    return summary


def _report_options(options: Options) -> ReportOptions:
    shaping = msgspec.convert(options, ReportOptions, from_attributes=True)
    shaping.of_audit = portable(options)
    shaping.secrets_used = tuple(name for name in CONNECTION_SECRETS if getattr(options, name))
    return shaping
