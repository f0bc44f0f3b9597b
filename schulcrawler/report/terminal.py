"""The few lines that end an audit. Only a terminal gets to see values: anything else may be a log."""

import sys
from collections.abc import Iterator
from pathlib import Path

from schulcrawler.report.printable import printable
from schulcrawler.report.summary import Summary

__all__ = ["print_summary", "printable"]


def print_summary(summary: Summary, *, next_step: str | None = None) -> None:
    for line in _lines(summary, next_step):
        print(printable(line), file=sys.stdout)


def _lines(summary: Summary, next_step: str | None) -> Iterator[str]:
    crawl = summary.crawl
    yield f"Audit of {summary.site}: {crawl.status}. {crawl.detail or crawl.reason or ''}"
    yield f"{summary.counts.open} open findings, {crawl.pages_read} pages read"
    yield f"Report: {Path(summary.report)}"
    if next_step:
        yield f"Next: {next_step}"
