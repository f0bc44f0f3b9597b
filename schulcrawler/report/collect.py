"""Goes through an audit's results once, for the report files and for the review page alike."""

from pathlib import Path
from typing import Protocol

from schulcrawler.findings.records import Finding, Occurrence
from schulcrawler.report.sections import Sections
from schulcrawler.report.selection import Selection
from schulcrawler.report.summary import Summary
from schulcrawler.report.trend import Point, earlier_points
from schulcrawler.store.last_report import LastReport
from schulcrawler.store.results import Results


class Outlet(Protocol):
    """Takes each finding, and then the batches of its further occurrences."""

    def add(self, finding: Finding) -> None: ...
    def extend(self, occurrences: list[Occurrence]) -> None: ...


def collect(contents: Sections, *outlets: Outlet) -> Selection:
    digest = Selection()
    outlets = (*outlets, digest)
    for finding, further in contents.findings():
        for outlet in outlets:
            outlet.add(finding)
        for occurrences in further:
            for outlet in outlets:
                outlet.extend(occurrences)
    for gone, is_contact in contents.gone():
        if is_contact:
            digest.add_gone(gone)
    for entry in contents.skipped():
        digest.add_skipped(entry)
    digest.unlinked = contents.unlinked()
    return digest


def summary_of(report: LastReport, contents: Sections, digest: Selection, folder: Path) -> Summary:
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


def trend_of(report: LastReport, results: Results, digest: Selection) -> list[Point]:
    return [*earlier_points(results), Point(report.started_at, report.crawl.status, digest.counts)]
