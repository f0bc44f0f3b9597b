"""Reopens single pages of the last audit, so that they can be read again as a part of it."""

import json
from collections.abc import Collection

from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.pages import Pages


class ReopenedPages(AuditQueries):
    """The pages that one "Check again" reads."""

    def keys_behind(self, urls: Collection[str]) -> list[str]:
        """Return the keys of these pages, and of the copies that repeat their contacts."""
        rows = self._db.execute(
            "WITH given AS (SELECT value FROM json_each(?))"
            " SELECT key FROM current_pages AS pages JOIN visits USING (key)"
            " WHERE pages.url IN given OR pages.id IN (SELECT page FROM hits WHERE copy_of IN given) ORDER BY pages.id",
            (json.dumps(list(urls)),),
        )
        return [key for (key,) in rows]

    def another_page(self, keys: Collection[str]) -> str | None:
        """Return the key of the page nearest to the start that was read and is none of these."""
        row = self._db.execute(
            "SELECT key FROM visits JOIN current_pages USING (key) WHERE state = 'read' AND reason IS NULL"
            " AND role = 'content' AND visits.budget = 'page' AND key NOT IN (SELECT value FROM json_each(?))"
            " ORDER BY content_type != 'text/html', visits.depth, visits.id LIMIT 1",
            (json.dumps(list(keys)),),
        ).fetchone()
        return row[0] if row else None

    def reopen(self, key: str) -> None:
        """Take back a page's outcome, so that it can be read again."""
        Pages(self._db, self._audit).reopen(key)
        self._db.execute("UPDATE visits SET state = 'active', reason = NULL, detail = NULL WHERE key = ?", (key,))

    def is_read_anew(self, key: str) -> bool:
        """Whether a reopened page has a new reading."""
        return self._is_reopened(key) == 0

    def is_gone(self, key: str) -> bool:
        """Whether a reopened page has gone or moved."""
        return self._is_reopened(key) is None

    def _is_reopened(self, key: str) -> int | None:
        row = self._db.execute("SELECT is_reopened FROM current_pages WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def last_entry(self) -> int:
        """Return the id of the newest entry of the queue."""
        return int(self._db.execute("SELECT max(id) FROM visits").fetchone()[0])

    def end(self) -> None:
        """Forget the links that were not followed, and let the values that have gone count as fixed."""
        self._db.execute("DELETE FROM visits WHERE state = 'queued'")
        # That holds even for those that only this audit's report has shown.
        self._db.execute(
            "UPDATE reported SET earlier = coalesce(earlier, confidence) WHERE seen_in = :audit AND NOT EXISTS ("
            " SELECT 1 FROM hits JOIN current_pages ON current_pages.id = page"
            " WHERE hits.kind = reported.kind AND hits.value = reported.value AND hits.audit = :audit)",
            {"audit": self._audit},
        )
