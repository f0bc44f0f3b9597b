"""An audit in a few figures: for the terminal, the exit status, notifications and the overview."""

from datetime import date
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from schulcrawler.finders.kinds import selectable_kinds
from schulcrawler.findings.records import Finding, Gone, RuleWarning
from schulcrawler.languages.wording import Message, Wording
from schulcrawler.model import Crawl, Kind, Severity
from schulcrawler.report.gist import Gist, is_overdue
from schulcrawler.system.errors import Exit

JSON_NAME = "report.json"
HTML_NAME = "report.html"
CSV_NAME = "findings.csv"
SHEET_NAME = "findings.xlsx"
SUMMARY_NAME = "summary.json"


class Counts(Struct, kw_only=True):
    """Findings by state. `new` and the severities count open findings only."""

    open: int = 0
    new: int = 0
    reopened: int = 0
    high: int = 0
    medium: int = 0
    low: int = 0
    accepted: int = 0
    low_confidence: int = 0
    fixed: int = 0
    not_rechecked: int = 0
    unchecked: int = 0  # URLs that are not accepted
    loaded_hosts: int = 0
    open_by_kind: dict[Kind, int] = {}
    inventory_by_kind: dict[Kind, int] = {}

    def add(self, finding: Finding) -> None:
        if not finding.is_contact:
            self.inventory_by_kind[finding.kind] = self.inventory_by_kind.get(finding.kind, 0) + 1
            self.loaded_hosts += finding.kind == "domain" and finding.loaded
        elif finding.accepted:
            self.accepted += 1
        elif finding.confidence == "low":
            self.low_confidence += 1
        else:
            self.open += 1
            self.open_by_kind[finding.kind] = self.open_by_kind.get(finding.kind, 0) + 1
            self.new += finding.change == "new"
            self.reopened += finding.reopened is not None
            self.high += finding.severity == "high"
            self.medium += finding.severity == "medium"
            self.low += finding.severity == "low"

    def add_gone(self, contact: Gone) -> None:
        if contact.confidence == "high":
            self.fixed += contact.change == "fixed"
            self.not_rechecked += contact.change == "not_rechecked"


class Highlight(Struct, kw_only=True):
    """An open finding in one line."""

    kind: Kind
    value: str
    severity: Severity
    is_new: bool
    page_count: int
    url: str


class Summary(Struct, kw_only=True):
    """Only `highlights` and `rule_warnings` hold contact data."""

    site: str
    name: str = ""  # what the owner calls it
    folder: str
    audit: int = 0
    started_at: str
    finished_at: str
    checked_at: str | None = None  # when "Check again" last amended the audit
    crawl: Crawl
    cause: dict[str, Any] | None = None  # `crawl.detail` as a code with fields, for any language
    counts: Counts
    standing: Counts | None = None  # with the findings that were not rechecked, if there are any
    standing_since: str | None = None  # when the oldest open one of those was last seen
    new_unchecked: int = 0
    pages_gone: int = 0  # those among `crawl.pages_not_read` that no longer exist
    tasks: int = 0
    urgent_tasks: int = 0
    worst_task: Gist | None = None
    due_days: list[date] = []  # of the urgent tasks
    outages: int = 0  # audits in a row that met an outage or a wall, up to this one
    outage_since: str | None = None
    endings: list[date] = []  # the last days of the decisions and rules that end within a month
    compared_with: str | None = None  # when the last audit that read anything began
    is_masked: bool = False
    skipped: dict[str, int] = {}  # URLs by reason, the most frequent first
    highlights: list[Highlight] = []
    rule_warnings: list[RuleWarning] = []
    unmasked_history: int = 0  # earlier reports in the clear, beside a masked one

    @property
    def last_known(self) -> Counts:
        """The counts of all that is not fixed, whether this audit saw it or not."""
        return self.standing or self.counts

    @property
    def overdue(self) -> int:
        return sum(map(is_overdue, self.due_days))

    @property
    def pages_unread(self) -> int:
        """The pages that may still exist, and were not read."""
        return max(0, self.crawl.pages_not_read - self.pages_gone)

    @property
    def is_first(self) -> bool:
        return self.compared_with is None and self.counts.new == self.counts.open

    @property
    def detail(self) -> str | None:
        """Why the crawl is not complete, in a form that `Wording.message` takes."""
        return Message.from_stored(self.cause) if self.cause else self.crawl.detail

    @property
    def report(self) -> Path:
        return Path(self.folder) / HTML_NAME

    def exit_status(self, fail_on: str) -> Exit:
        if self.crawl.status == "failed":
            return Exit.NO_AUDIT
        if fail_on == "never":
            return Exit.OK
        if self.counts.new if fail_on == "new" else self.counts.open:
            return Exit.FINDINGS
        return Exit.PARTIAL if self.crawl.status == "partial" or self.counts.unchecked else Exit.OK


def read_summary(folder: Path) -> Summary | None:
    """The summary of the latest report in a site's folder, or None if there is no readable one."""
    try:
        summary = msgspec.json.decode((folder / SUMMARY_NAME).read_bytes(), type=Summary)
    except (OSError, ValueError):
        return None
    # Another machine may have written it, under another mount point.
    summary.folder = str(folder)
    return summary


def unsought(summary: Summary, words: Wording) -> str:
    """Say in one line what an audit has not looked for."""
    crawl = summary.crawl
    left_out = [words(f"kind_plural.{kind}") for kind in selectable_kinds() if kind not in crawl.kinds]
    if crawl.ocr != "on":
        left_out.append(words("verdict.pictures"))
    elif count := summary.skipped.get("image"):
        left_out.append(words("verdict.some_pictures", count))
    left_out += (words(f"verdict.{never}") for never in ("faces", "passwords", "remarks"))
    return words("verdict.unsought", kinds=words.joined(left_out))
