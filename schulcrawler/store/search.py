"""The queries behind a search. They cover all that is stored, whichever audit saw it."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Sighting(NamedTuple):
    """A page that holds a value."""

    kind: str
    value: str
    url: str
    last_seen: str | None  # set if the latest audit did not read the page


class StoredSite:
    """A site's label, the state of its latest audit, and its stored values."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.label: str = db.execute("SELECT coalesce(max(label), '') FROM site").fetchone()[0]
        self.region: str | None = db.execute("SELECT max(note) FROM notes WHERE topic = 'region'").fetchone()[0]
        latest = db.execute("SELECT id, started_at, status FROM audits ORDER BY id DESC").fetchone()
        self._audit: int = latest[0] if latest else 0
        self.audited_at: str = latest[1] if latest else ""
        self.status: str | None = latest[2] if latest else None

    def sightings(self, matches: Callable[[str], bool]) -> Iterator[Sighting]:
        values = self._db.execute("SELECT DISTINCT kind, value FROM hits ORDER BY kind = 'domain', kind, value")
        for kind, value in values:
            if not matches(value):
                continue
            pages = self._db.execute(
                "SELECT url, max(hits.audit), coalesce(started_at, read_at) FROM hits JOIN pages ON pages.id = page"
                " LEFT JOIN audits ON audits.id = hits.audit WHERE kind = ? AND value = ? GROUP BY url ORDER BY url",
                (kind, value),
            )
            for url, seen_in, seen_at in pages:
                yield Sighting(kind, value, url, None if seen_in == self._audit else seen_at)
