"""Looks for a value in the earlier reports of a site."""

from collections.abc import Callable, Collection
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from schulcrawler.model import Kind


class _Finding(Struct, gc=False):
    kind: Kind
    value: str
    occurrences: Raw


class _Place(Struct):
    url: str
    copy_of: str | None = None


class _Report(Struct):
    started_at: str
    findings: list[_Finding]
    masked: bool = False


class EarlierValue(Struct):
    """A value that is no longer on the site, and that earlier reports still hold."""

    kind: Kind
    value: str
    first_seen: str
    last_seen: str
    urls: list[str] = []
    reports: list[str] = []  # the names of the files in history/


def earlier_values(
    folder: Path, matches: Callable[[str, str], bool], current: Collection[tuple[Kind, str]]
) -> tuple[list[EarlierValue], list[str]]:
    """Return the matching values that only history/ holds, and the reports that could not be read."""
    found: dict[tuple[Kind, str], EarlierValue] = {}
    passed, unread = set(current), []
    for path in sorted((folder / "history").glob("*.json")):
        try:
            report = msgspec.json.decode(path.read_bytes(), type=_Report)
            for finding in () if report.masked else report.findings:
                if (key := (finding.kind, finding.value)) in passed or not (key in found or matches(*key)):
                    passed.add(key)
                    continue
                value = found.setdefault(key, EarlierValue(*key, report.started_at, report.started_at))
                places = msgspec.json.decode(finding.occurrences, type=list[_Place])
                value.urls = list(dict.fromkeys([*value.urls, *(place.copy_of or place.url for place in places)]))
                value.last_seen = report.started_at
                value.reports.append(path.name)
        except (OSError, ValueError):
            unread.append(path.name)
    return list(found.values()), unread
