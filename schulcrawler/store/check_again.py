"""Reopens single pages of the last audit, so that they can be read again as a part of it."""

import json
import sqlite3
from collections.abc import Collection

from schulcrawler.store.previous_pages import restore_page
from schulcrawler.store.reported import HAS_CURRENT_HIT

_BEFORE_ALL_AUDITS = 0


class ReopenedPages:
    """Pages whose readings count as an earlier audit's, so they are compared and replaced. The caller commits."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._audit = audit

    def keys_behind(self, urls: Collection[str]) -> list[str]:
        """Those of these pages, and of the copies that repeat their contacts."""
        rows = self._db.execute(
            "WITH given AS (SELECT value FROM json_each(?))"
            " SELECT key FROM pages JOIN visits USING (key)"
            " WHERE pages.url IN given OR pages.id IN (SELECT page FROM hits WHERE copy_of IN given) ORDER BY pages.id",
            (json.dumps(list(urls)),),
        )
        return [key for (key,) in rows]

    def another_page(self, keys: Collection[str]) -> str | None:
        """The key of the page nearest to the start that was read and is none of these."""
        row = self._db.execute(
            "SELECT key FROM visits JOIN pages USING (key) WHERE state = 'read' AND reason IS NULL AND role = 'content'"
            " AND visits.budget = 'page' AND key NOT IN (SELECT value FROM json_each(?))"
            " ORDER BY content_type != 'text/html', visits.depth, visits.id LIMIT 1",
            (json.dumps(list(keys)),),
        ).fetchone()
        return row[0] if row else None

    def reopen(self, key: str) -> None:
        self._move(key, self._audit, _BEFORE_ALL_AUDITS)
        # Some servers answer 304 after a change too.
        self._db.execute(
            "UPDATE pages SET since = min(since, ?1 - 1),"
            " reading = CAST(json_remove(CAST(reading AS TEXT), '$.fingerprint') AS BLOB) WHERE key = ?2",
            (self._audit, key),
        )
        self._db.execute("UPDATE visits SET state = 'active', reason = NULL, detail = NULL WHERE key = ?", (key,))

    def is_read_anew(self, key: str) -> bool:
        return self._audit_of(key) == self._audit

    def is_gone(self, key: str) -> bool:
        return self._audit_of(key) is None

    def _audit_of(self, key: str) -> int | None:
        row = self._db.execute("SELECT audit FROM pages WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put_back(self, key: str) -> None:
        """The page keeps the reading that it had."""
        restore_page(self._db, key)
        self._move(key, _BEFORE_ALL_AUDITS, self._audit)

    def _move(self, key: str, source: int, target: int) -> None:
        for table, page in (("hits", "page"), ("texts", "page"), ("pages", "id")):
            self._db.execute(
                f"UPDATE {table} SET audit = ? WHERE audit = ? AND {page} = (SELECT id FROM pages WHERE key = ?)",
                (target, source, key),
            )

    def remember_lost_values(self) -> None:
        """This audit's report has told of them, so they are fixed even if no earlier audit saw them."""
        self._db.execute(
            "UPDATE reported SET earlier = coalesce(earlier, confidence)"
            f" WHERE seen_in = :audit AND NOT {HAS_CURRENT_HIT}",
            {"audit": self._audit},
        )
