"""Looks for a value in the earlier reports of a site."""

from collections.abc import Callable, Collection
from itertools import chain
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


class _Gone(Struct, gc=False):
    kind: Kind
    value: str
    last_seen: str | None = None
    urls: list[str] = []


class _Report(Struct):
    started_at: str
    findings: list[_Finding]
    gone: list[_Gone] = []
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
            for finding in () if report.masked else chain[_Finding | _Gone](report.findings, report.gone):
                if (key := (finding.kind, finding.value)) in passed or not (key in found or matches(*key)):
                    passed.add(key)
                    continue
                seen_at, urls = _sighting(finding, report.started_at)
                value = found.setdefault(key, EarlierValue(*key, seen_at or report.started_at, report.started_at))
                value.urls = list(dict.fromkeys([*value.urls, *urls]))
                value.last_seen = seen_at or value.last_seen
                value.reports.append(path.name)
        except (OSError, ValueError):
            unread.append(path.name)
    return list(found.values()), unread


def _sighting(finding: _Finding | _Gone, started_at: str) -> tuple[str | None, list[str]]:
    """When and where, as far as the report says."""
    if isinstance(finding, _Gone):
        return finding.last_seen, finding.urls
    places = msgspec.json.decode(finding.occurrences, type=list[_Place])
    return started_at, [place.copy_of or place.url for place in places]
