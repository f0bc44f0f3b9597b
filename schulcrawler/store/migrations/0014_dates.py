"""Gives findings their dates, and recovers them from the reports that the site's folder has kept."""

import hmac
import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_STATEMENTS = (
    "ALTER TABLE reported ADD COLUMN first_seen TEXT",
    "ALTER TABLE reported ADD COLUMN last_seen TEXT",
    "ALTER TABLE reported ADD COLUMN urls TEXT",
    "ALTER TABLE reported ADD COLUMN fixed_at TEXT",
    "ALTER TABLE audits ADD COLUMN checked_at TEXT",
    "ALTER TABLE audits ADD COLUMN is_outage INTEGER NOT NULL DEFAULT 0",
    "UPDATE audits SET is_outage = 1 WHERE status = 'failed'",
    """CREATE TABLE sightings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    finding TEXT,
    sighting BLOB NOT NULL
)""",
    "CREATE INDEX sightings_by_finding ON sightings (finding)",
    # This much is known with no report.
    """UPDATE reported SET (first_seen, last_seen, urls) = (
    SELECT min(coalesce((SELECT started_at FROM audits WHERE audits.id = hits.audit), read_at)),
        max(coalesce((SELECT started_at FROM audits WHERE audits.id = hits.audit), read_at)),
        json_group_array(DISTINCT coalesce(copy_of, url))
    FROM hits JOIN pages ON pages.id = page WHERE hits.kind = reported.kind AND hits.value = reported.value)""",
)
Entry = dict[str, Any]


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    """Replay the kept reports, the oldest first."""
    for statement in _STATEMENTS:
        db.execute(statement)
    if not (site := db.execute("SELECT id_key FROM site").fetchone()):
        return
    replay = _Replay(site[0], db)
    for report in _reports(folder):
        with suppress(KeyError, TypeError, AttributeError):  # A damaged report costs its dates, and not the store.
            replay.add(report)
    replay.save(db)


def _reports(folder: Path) -> Iterator[Entry]:
    for path in (*sorted((folder / "history").glob("*.json")), folder / "report.json"):
        with suppress(OSError, ValueError):
            yield json.loads(path.read_bytes())


class _Replay:
    def __init__(self, key: bytes, db: sqlite3.Connection) -> None:
        self._key = key
        self._values = {self._id(*row): row for row in db.execute("SELECT kind, value FROM reported")}
        self._dates: dict[str, Entry] = {}  # by finding
        self._standing: dict[str, dict[str, Entry]] = {}  # by finding and page
        self._ended: list[Entry] = []
        self._count = 0

    def _id(self, kind: str, value: str) -> str:
        return hmac.digest(self._key, f"{kind}\n{value}".encode(), "sha256")[:8].hex()

    def add(self, report: Entry) -> None:
        if report["crawl"]["status"] == "failed":
            return
        at, read = report["started_at"], {page["url"] for page in report["pages"]}
        read |= {page["url"] for page in report["skipped"] if page.get("status") in (404, 410)}
        for finding in report["findings"]:
            pages = list(dict.fromkeys(one.get("copy_of") or one["url"] for one in finding["occurrences"]))
            dates = self._dates.get(finding["id"], {})
            first_seen = at if dates.get("fixed_at") else dates.get("first_seen", at)
            self._dates[finding["id"]] = {"first_seen": first_seen, "last_seen": at, "urls": pages[:20]}
            if finding["severity"] != "info" and finding["confidence"] == "high":
                self._see(finding, pages, read, at)
        for gone in report["gone"]:
            if gone["change"] == "fixed":
                self._dates.get(gone["id"], {})["fixed_at"] = at
                for row in self._standing.pop(gone["id"], {}).values():
                    self._ended.append(row | {"ended_at": at, "ending": "gone"})

    def _see(self, finding: Entry, pages: list[str], read: set[str], at: str) -> None:
        rows = self._standing.setdefault(finding["id"], {})
        left = [rows.pop(url) for url in list(rows) if url in read and url not in pages]
        for url in pages:
            if url not in rows:
                self._count += 1
                name = f"{self._count:x}"
                origin = left.pop(0) if left else {"life": name, "first_seen": at, "open_since": at}
                contact = next((row["contact"] for row in (origin, *rows.values()) if "contact" in row), name)
                if "url" in origin:
                    self._ended.append(origin | {"ended_at": at, "ending": "moved"})
                rows[url] = origin | {"contact": contact, "url": url, "page": self._id("page", url)}
            row = rows[url]
            row |= {"kind": finding["kind"], "severity": finding["severity"], "last_seen": at}
            row["open_since"] = None if finding["accepted"] else row["open_since"] or at
            if finding["accepted"]:
                row["accepted"] = {"reason": finding.get("accept_reason") or ""}
        self._ended += [row | {"ended_at": at, "ending": "gone"} for row in left]

    def save(self, db: sqlite3.Connection) -> None:
        db.executemany(
            "UPDATE reported SET first_seen = min(coalesce(first_seen, ?1), ?1), last_seen = coalesce(last_seen, ?2),"
            " urls = iif(last_seen ISNULL, ?3, urls), fixed_at = iif(confidence ISNULL, ?4, NULL)"
            " WHERE kind = ?5 AND value = ?6",
            (
                (one["first_seen"], one["last_seen"], json.dumps(one["urls"]), one.get("fixed_at"), *self._values[id_])
                for id_, one in self._dates.items()
                if id_ in self._values
            ),
        )
        standing = [(id_, row) for id_, rows in self._standing.items() for row in rows.values()]
        # An empty id marks a row that has ended, and whose texts the next audit has still to mask.
        rows = [*(("", row) for row in self._ended), *standing]
        db.executemany(
            "INSERT INTO sightings (finding, sighting) VALUES (?, ?)",
            ((id_, json.dumps(row).encode()) for id_, row in rows),
        )
