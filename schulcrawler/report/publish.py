"""Writes the reports of an audit, and records that the owner has been told."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import BinaryIO

import msgspec

from schulcrawler.config.options import AcceptRule, Options
from schulcrawler.config.scope import Site
from schulcrawler.findings.records import Gone
from schulcrawler.model.outcomes import Crawl
from schulcrawler.report import history
from schulcrawler.report.contents import Contents
from schulcrawler.report.csv_report import CsvReport
from schulcrawler.report.digest import Digest
from schulcrawler.report.html_report import html_report
from schulcrawler.report.json_report import Head, JsonReport, Skipped
from schulcrawler.report.summary import CSV_NAME, HTML_NAME, JSON_NAME, SUMMARY_NAME, Summary
from schulcrawler.report.trend import recent_audits
from schulcrawler.store.database import Audit, Store, now
from schulcrawler.store.retention import cutoff, purge_store
from schulcrawler.system.files import replacing
from schulcrawler.system.version import VERSION


def publish(
    store: Store, audit: Audit, site: Site, options: Options, rules: Sequence[AcceptRule], crawl: Crawl
) -> Summary:
    """If this fails, the last report stays, and the next one tells what this one would have told."""
    db, folder, keep_since = store.db, store.folder, cutoff(options.keep_days)
    db.commit()  # A failure below must not take back what the crawl stored.
    with db, ExitStack() as drafts:
        # They take their places in reverse, so a new summary means that the other files are new too.
        names = (SUMMARY_NAME, CSV_NAME, HTML_NAME, JSON_NAME)
        files = {name: drafts.enter_context(replacing(folder / name)) for name in names}
        contents = Contents(store, audit.id, rules, crawl, mask=options.mask)
        head = Head(
            schema_version=1,
            tool_version=VERSION,
            site=contents.shown(site.label),
            started_at=audit.started_at,
            finished_at=now(),
            masked=options.mask,
            crawl=contents.crawl(),
        )
        digest = _write_data(contents, head, files[JSON_NAME], files[CSV_NAME])
        db.execute(
            "UPDATE audits SET finished_at = ?, status = ?, counts = ? WHERE id = ?",
            (head.finished_at, crawl.status, msgspec.json.encode(digest.counts).decode(), audit.id),
        )
        audits = recent_audits(db)
        summary = Summary(
            site=head.site,
            folder=str(folder),
            audit=audit.id,
            started_at=head.started_at,
            finished_at=head.finished_at,
            crawl=head.crawl,
            counts=digest.counts,
            compared_with=max((past.started_at for past in audits[:-1] if past.status != "failed"), default=None),
            is_masked=options.mask,
            skipped={reason.value: count for reason, count in digest.skipped_counts.most_common()},
            highlights=digest.highlights(),
            rule_warnings=contents.rule_warnings(),
        )
        files[HTML_NAME].write(html_report(summary, digest, audits, options.language))
        history.archive(folder, audit)
        summary.unmasked_history = history.count_unmasked(folder, keep_since) if options.mask else 0
        files[SUMMARY_NAME].write(msgspec.json.encode(summary))
        # A full disk has to show before the first file is replaced.
        for file in files.values():
            file.flush()
            os.fsync(file.fileno())
    history.prune(folder, keep_since)
    with db:
        has_purged = purge_store(db, audit.id, keep_since)
    if has_purged:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds what was deleted.
    return summary


def _write_data(contents: Contents, head: Head, json_file: BinaryIO, csv_file: BinaryIO) -> Digest:
    """One pass over the store fills report.json, findings.csv and the digest."""
    report, digest = JsonReport(json_file, head), Digest()
    outlets = (report, CsvReport(csv_file), digest)
    for finding, further in contents.findings():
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
            yield entry

    report.section("gone", gone())
    report.section("pages", contents.pages())
    report.section("skipped", skipped())
    report.section("rule_warnings", contents.rule_warnings())
    report.finish(digest.counts)
    return digest
