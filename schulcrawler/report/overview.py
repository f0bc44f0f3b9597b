"""One page and one JSON file over all the sites of a run. They hold counts, and no contact data."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from msgspec import Struct

from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason
from schulcrawler.report.html_report import site_name
from schulcrawler.report.json_report import PublishedCounts, published
from schulcrawler.report.summary import Counts, Summary
from schulcrawler.report.templating import render
from schulcrawler.system.clock import now
from schulcrawler.system.errors import Exit, worst
from schulcrawler.system.files import make_private_folder, replacing

Status = Literal["failed", "partial", "complete"]


class SiteResult(Struct, frozen=True):
    """How one site's audit ended. With an `error`, or without a `summary`, it counts as failed."""

    label: str
    summary: Summary | None
    cause: dict[str, Any] | None  # the error, as a stored `Message`
    status: Exit
    rest: float = 0  # the seconds for which its host wants to be left alone
    name: str = ""
    unread: dict[str, str] = {}  # of "Check again": the reason for each URL that was not read

    @property
    def error(self) -> Message | None:
        return Message.from_stored(self.cause) if self.cause else None


class SiteRow(Struct, kw_only=True):
    """One site in overview.json."""

    site: str
    name: str | None = None
    status: Status
    exit_status: Exit
    reason: Reason | None = None
    error: str | None = None
    report: str | None = None
    finished_at: str | None = None
    pages_read: int = 0
    pages_not_read: int = 0
    counts: PublishedCounts | None = None
    cause: dict[str, Any] | None = None  # `error` as a code with fields, for any language

    @property
    def problem(self) -> str | None:
        """The error, in a form that `Wording.message` takes."""
        return Message.from_stored(self.cause) if self.cause else self.error


class Totals(Struct, kw_only=True):
    """The sums over all sites."""

    sites: int
    complete: int
    partial: int
    failed: int
    open: int
    high: int
    new: int


class Overview(Struct, kw_only=True):
    """The contents of overview.json."""

    schema_version: int = 1
    written_at: str
    exit_status: Exit
    totals: Totals
    sites: list[SiteRow]


def write_overview(out: Path, results: Sequence[SiteResult], language: str) -> Path:
    """Write overview.json and overview.html, and return the path of the latter."""
    return _write(out, [row_of(result, out) for result in results], now(), language)


def refresh_overview(out: Path, summary: Summary, language: str) -> None:
    """Bring a site's counts up to date, if the overview shows this very audit of it."""
    try:
        overview = msgspec.json.decode((out / "overview.json").read_bytes(), type=Overview)
    except (OSError, msgspec.DecodeError):
        return
    link = quote(os.path.relpath(summary.report, out))
    for row in overview.sites:
        if row.report == link and (row.finished_at or "") >= summary.started_at:
            row.counts = published(summary.counts)
            _write(out, overview.sites, overview.written_at, language)


def overview_of(rows: list[SiteRow], written_at: str) -> Overview:
    """Return the overview of these sites, the most urgent first."""
    rows = sorted(rows, key=_urgency)
    status = worst(row.exit_status for row in rows)
    return Overview(written_at=written_at, exit_status=status, totals=_totals(rows), sites=rows)


def _write(out: Path, rows: list[SiteRow], written_at: str, language: str) -> Path:
    overview = overview_of(rows, written_at)
    make_private_folder(out)
    with replacing(out / "overview.html") as page, replacing(out / "overview.json") as data:
        page.write(render("overview.html", language, overview=overview, site_name=site_name))
        data.write(msgspec.json.format(msgspec.json.encode(overview)) + b"\n")
    return out / "overview.html"


def row_of(result: SiteResult, out: Path) -> SiteRow:
    """Return a site's row in the overview."""
    summary, error = result.summary, str(result.error) if result.cause else None
    if summary is None:
        # A report in its folder would be an old one, so there is no link.
        name = result.name or None
        return SiteRow(
            site=result.label, name=name, status="failed", exit_status=result.status, error=error, cause=result.cause
        )
    return SiteRow(
        site=summary.site if summary.is_masked else result.label,
        name=summary.name or None,
        status="failed" if result.error else summary.crawl.status,
        exit_status=result.status,
        reason=summary.crawl.reason,
        error=error,
        report=quote(os.path.relpath(summary.report, out)),
        finished_at=summary.finished_at,
        pages_read=summary.crawl.pages_read,
        pages_not_read=summary.crawl.pages_not_read,
        counts=published(summary.counts),
        cause=result.cause,
    )


def _urgency(row: SiteRow) -> tuple[bool, int, int, bool, str]:
    counts = row.counts or Counts()
    return row.status != "failed", -counts.high, -counts.open, row.status == "complete", row.site


def _totals(rows: list[SiteRow]) -> Totals:
    statuses = [row.status for row in rows]
    counts = [row.counts for row in rows if row.counts and row.status != "failed"]
    return Totals(
        sites=len(rows),
        complete=statuses.count("complete"),
        partial=statuses.count("partial"),
        failed=statuses.count("failed"),
        open=sum(site.open for site in counts),
        high=sum(site.high for site in counts),
        new=sum(site.new for site in counts),
    )
