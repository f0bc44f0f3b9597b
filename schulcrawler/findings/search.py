"""Looks for a value, or part of one, in the stores of audited sites."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from schulcrawler.findings.spelling import folded, spellings, unaccented
from schulcrawler.store.database import STORE_NAME, open_for_reading
from schulcrawler.system.errors import AuditError, UsageError


class Sighting(NamedTuple):
    kind: str
    value: str
    url: str
    last_seen: str | None  # set if the latest audit did not read the page


class SearchedSite(NamedTuple):
    label: str
    status: str | None  # of its latest audit; None if that has not ended
    audited_at: str
    sightings: Iterator[Sighting]


def site_folders(out: Path) -> list[Path]:
    """The sites in `out`, or `out` itself if it is one site's folder."""
    try:
        folders = [path for path in (out, *sorted(out.iterdir())) if _may_be_site(path)]
    except (FileNotFoundError, NotADirectoryError):
        folders = []
    except OSError as error:
        raise AuditError(f"cannot open {out}: {error.strerror}") from None
    if not folders:
        raise UsageError(f"there are no audits in {out}; name the folder of reports with --out")
    return folders


def _may_be_site(path: Path) -> bool:
    try:
        return any(entry.name in (STORE_NAME, "report.json") for entry in path.iterdir())
    except PermissionError:
        return True  # It has to be named as unsearched, not passed over.
    except (FileNotFoundError, NotADirectoryError):
        return False


@contextmanager
def searching(folder: Path, text: str) -> Iterator[SearchedSite]:
    """Raises AuditError if the store cannot be read, also while its sightings are gone through."""
    try:
        with closing(open_for_reading(folder / STORE_NAME)) as db:
            (label,) = db.execute("SELECT label FROM site").fetchone()
            latest = db.execute("SELECT id, started_at, status FROM audits ORDER BY id DESC").fetchone()
            audit, started_at, status = latest or (0, "", None)
            (region,) = db.execute("SELECT max(note) FROM notes WHERE topic = 'region'").fetchone()
            yield SearchedSite(label, status, started_at, _sightings(db, audit, _matcher(text, region or "DE")))
    except sqlite3.Error as error:
        raise AuditError(f"cannot read the store {folder / STORE_NAME}: {error}") from None


def _matcher(text: str, region: str) -> Callable[[str], bool]:
    needles = spellings(text, region)
    # A site of another region holds a national number under its own country code.
    needles |= {needle.lstrip("0") for needle in needles if re.fullmatch(r"0\d{7,}", needle)}
    needles |= set(map(unaccented, needles))
    names = unaccented(text).replace(",", " ").split() if re.fullmatch(r"[^\W\d]+(?:[ ,-]+[^\W\d]+)+", text) else []

    def matches(value: str) -> bool:
        value = unaccented(folded(value))
        return any(needle in value for needle in needles) or (bool(names) and all(name in value for name in names))

    return matches


def _sightings(db: sqlite3.Connection, audit: int, matches: Callable[[str], bool]) -> Iterator[Sighting]:
    for kind, value in db.execute("SELECT DISTINCT kind, value FROM hits ORDER BY kind = 'domain', kind, value"):
        if not matches(value):
            continue
        pages = db.execute(
            "SELECT url, max(hits.audit), coalesce(started_at, read_at) FROM hits JOIN pages ON pages.id = page"
            " LEFT JOIN audits ON audits.id = hits.audit WHERE kind = ? AND value = ? GROUP BY url ORDER BY url",
            (kind, value),
        )
        for url, seen_in, seen_at in pages:
            yield Sighting(kind, value, url, None if seen_in == audit else seen_at)
