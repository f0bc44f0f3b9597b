"""report.json: its shape, and a writer that never holds more than one entry."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, BinaryIO, Literal

import msgspec
from msgspec import Struct
from msgspec.json import encode

from schulcrawler.finders.kinds import KINDS, all_concerns
from schulcrawler.findings.records import Finding, Gone, Occurrence, RuleWarning, Unchecked
from schulcrawler.model import Crawl, Reason
from schulcrawler.report.summary import Counts


class Page(Struct, omit_defaults=True, gc=False):
    """A page, document or asset that was read."""

    url: str
    status: int | None
    content_type: str | None
    asset: bool = False
    reason: Reason | None = None
    unlinked: bool = False  # public, but no page links to it
    last_modified: str | None = None  # by the CMS or the server


class Skipped(Struct, omit_defaults=True, gc=False):
    """A URL that was not read."""

    url: str
    reason: Reason
    detail: str | None = None
    status: int | None = None


class PublishedCounts(Counts, kw_only=True):
    """Findings by state. `new`, the severities, `emails`, `phones` and `passwords` count open findings only."""

    emails: int = 0
    phones: int = 0
    passwords: int = 0
    urls: int = 0
    domains: int = 0


def published(counts: Counts) -> PublishedCounts:
    """Add the five counts that are named after kinds, which report.json, overview.json and Scrapy's stats have."""
    opened, listed = Counter(counts.open_by_kind), Counter(counts.inventory_by_kind)
    return PublishedCounts(
        **msgspec.structs.asdict(counts),
        emails=opened["email"],
        phones=opened["phone"],
        passwords=opened["url"],
        urls=listed["url"],
        domains=listed["domain"],
    )


class Head(Struct, kw_only=True):
    """The fields of report.json that precede the findings."""

    schema_version: Literal[1]
    tool_version: str
    site: str
    started_at: str
    finished_at: str
    checked_at: str | None = None
    masked: bool
    crawl: Crawl


class Report(Head, kw_only=True):
    """The result of one schulcrawler audit."""

    findings: list[Finding]
    gone: list[Gone]
    pages: list[Page]
    skipped: list[Skipped]
    unchecked: list[Unchecked] = []
    rule_warnings: list[RuleWarning]
    counts: PublishedCounts


def schema() -> dict[str, Any]:
    """Return what report.schema.json holds."""
    document: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(Report),
    }
    # The records hold these as plain strings, because the kinds' modules supply the values.
    finding, gone = (document["$defs"][name]["properties"] for name in ("Finding", "Gone"))
    finding["kind"] = gone["kind"] = {"enum": sorted(KINDS)}
    finding["change"] = {"enum": ["known", "new"]}
    concerns = {concern.value: concern.sentence for concern in all_concerns()}
    # Only reports of release 0.1.0 give this one, and they must still fit the schema.
    concerns["out_of_sight"] = "A personal contact in a place that the page does not show"
    finding["severity_reason"]["anyOf"][0] = {"enum": sorted(concerns.values())}
    finding["severity_code"]["anyOf"][0] = {"enum": sorted(concerns)}
    return document


class JsonReport:
    """Writes a `Report` in the order of its fields, one entry a line."""

    def __init__(self, file: BinaryIO, head: Head) -> None:
        self._write = file.write
        self._write(msgspec.json.format(encode(head), indent=2).removesuffix(b"\n}") + b',\n  "findings": [')
        self._ending = b""  # of the last finding, which stays open for further occurrences

    def add(self, finding: Finding) -> None:
        self._write(self._ending + (b",\n    " if self._ending else b"\n    ") + encode(finding).removesuffix(b"]}"))
        self._ending = b"]}"

    def extend(self, occurrences: list[Occurrence]) -> None:
        self._write(b"," + encode(occurrences)[1:-1])

    def section(self, name: str, entries: Iterable[Struct]) -> None:
        self._write(self._ending + b'\n  ],\n  "%s": [' % name.encode())
        self._ending, separator = b"", b"\n    "
        for entry in entries:
            self._write(separator + encode(entry))
            separator = b",\n    "

    def finish(self, counts: Counts) -> None:
        self._write(b'\n  ],\n  "counts": %s\n}\n' % encode(published(counts)))
