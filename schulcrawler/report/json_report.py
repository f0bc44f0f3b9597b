"""report.json: its shape, and a writer that never holds more than one entry."""

from collections.abc import Iterable
from typing import Any, BinaryIO, Literal

import msgspec
from msgspec import Struct
from msgspec.json import encode

from schulcrawler.finders.kinds import KINDS, all_concerns
from schulcrawler.findings.records import Finding, Gone, Occurrence, RuleWarning
from schulcrawler.model.outcomes import Crawl, Reason
from schulcrawler.report.summary import Counts


class Page(Struct, omit_defaults=True, gc=False):
    """A page, document or asset that was read."""

    url: str
    status: int | None
    content_type: str | None
    asset: bool = False
    reason: Reason | None = None
    unlinked: bool = False  # public, but no page links to it


class Skipped(Struct, omit_defaults=True, gc=False):
    """A URL that was not read."""

    url: str
    reason: Reason
    detail: str | None = None
    status: int | None = None


class Head(Struct, kw_only=True):
    schema_version: Literal[1]
    tool_version: str
    site: str
    started_at: str
    finished_at: str
    masked: bool
    crawl: Crawl


class Report(Head, kw_only=True):
    """The result of one schulcrawler audit."""

    findings: list[Finding]
    gone: list[Gone]
    pages: list[Page]
    skipped: list[Skipped]
    rule_warnings: list[RuleWarning]
    counts: Counts


def schema() -> dict[str, Any]:
    """What report.schema.json holds."""
    document: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(Report),
    }
    # The records hold these as plain strings, because the kinds' modules supply the values.
    finding, gone = (document["$defs"][name]["properties"] for name in ("Finding", "Gone"))
    finding["kind"] = gone["kind"] = {"enum": sorted(KINDS)}
    finding["severity_reason"]["anyOf"][0] = {"enum": sorted(concern.sentence for concern in all_concerns())}
    finding["severity_code"]["anyOf"][0] = {"enum": sorted(concern.value for concern in all_concerns())}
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
        self._write(b'\n  ],\n  "counts": %s\n}\n' % encode(counts))
