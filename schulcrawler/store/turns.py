"""The table `turns`: which pages of a large site were requested when, so that each audit reads others."""

from collections.abc import Iterator

from schulcrawler.model import LEFT_OVER, Coverage, Reason
from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.hits import IS_GUESS

_PAGES_A_FINDING = 3
_IS_UNANSWERED = f"coalesce(reason, '') IN ({', '.join(repr(str(one)) for one in (*LEFT_OVER, Reason.SITE_REPLACED))})"
_IS_WAITING = f"(budget = 'page' AND role = 'content' AND NOT suspect AND {_IS_UNANSWERED})"


class Turns(AuditQueries):
    """The memory of a site that does not fit the page limit."""

    def are_taken(self) -> bool:
        """Whether the site is being read in turns."""
        return self._db.execute("SELECT 1 FROM turns").fetchone() is not None

    def last_asked(self) -> dict[str, int]:
        """Return the audit that last requested each key."""
        statement = (
            "SELECT key, max(audit) FROM (SELECT key, audit FROM current_pages WHERE budget = 'page'"
            " UNION ALL SELECT key, asked_in FROM turns WHERE asked_in NOTNULL) GROUP BY key"
        )
        return dict(self._db.execute(statement))

    def urls(self) -> Iterator[tuple[str, int]]:
        """Yield the URL and the depth of each page that the turns have come across."""
        return self._db.execute("SELECT url, depth FROM turns WHERE NOT is_probe ORDER BY rowid")

    def pages_of_open_findings(self, most: int) -> list[tuple[str, int]]:
        """Return a few pages of each open finding: first one of each, and always those that were unread longest."""
        return self._db.execute(
            f"""
            SELECT url, depth FROM (
                SELECT url, depth, pages.audit, pages.id,
                    dense_rank() OVER (PARTITION BY kind, value ORDER BY pages.audit, pages.id) AS place
                FROM reported JOIN hits USING (kind, value) JOIN current_pages AS pages ON pages.id = page
                WHERE is_contact AND confidence = 'high' AND cover IS NOT 'accepted' AND budget = 'page' AND depth > 0
            ) WHERE place <= {_PAGES_A_FINDING} GROUP BY id ORDER BY min(place), audit, id LIMIT ?
            """,
            (most,),
        ).fetchall()

    def unread_longest(self, most: int) -> list[tuple[str, int]]:
        """Return the pages whose last request is the oldest."""
        statement = "SELECT url, depth FROM turns WHERE asked_in NOTNULL AND NOT is_probe ORDER BY asked_in LIMIT ?"
        return self._db.execute(statement, (most,)).fetchall()

    def record(self) -> None:
        """Record this audit's turn. Once an audit has left no page waiting, the turns are over."""
        is_limit_reached = "SELECT 1 FROM visits WHERE reason = 'page_limit' AND role = 'content'"
        if not self._db.execute(is_limit_reached).fetchone():
            if not self._db.execute(f"SELECT 1 FROM visits WHERE {_IS_UNANSWERED}").fetchone():
                self._db.execute("DELETE FROM turns")
            if not self.are_taken():
                return
        self._db.execute(
            f"""
            INSERT INTO turns SELECT key, url, depth, role = 'probe', iif({_IS_UNANSWERED}, NULL, ?) FROM visits
            WHERE {_IS_WAITING} OR (budget = 'page' AND (charged OR state IN ('read', 'redirected'))) ORDER BY id
            ON CONFLICT DO UPDATE SET depth = excluded.depth, asked_in = coalesce(excluded.asked_in, asked_in)
            """,
            (self._audit,),
        )
        # What a rule leaves out needs no turn.
        self._db.execute(
            "DELETE FROM turns WHERE key IN"
            f" (SELECT key FROM visits WHERE state = 'skipped' AND NOT charged AND NOT {_IS_UNANSWERED})"
        )

    def coverage(self, pages_read: int) -> Coverage:
        """Return how many of the known pages this audit and earlier ones have read, and since when."""
        earlier, never, since = self._db.execute(
            "SELECT count(read_at), count(*) FILTER (WHERE read_at IS NULL AND asked_in IS NULL),"
            " coalesce(min(read_at), (SELECT started_at FROM audits WHERE id = ?)) FROM visits"
            f" LEFT JOIN current_pages ON current_pages.key = visits.key AND NOT {IS_GUESS}"
            " LEFT JOIN turns ON turns.key = visits.key WHERE reason = 'page_limit' AND role = 'content'",
            (self._audit,),
        ).fetchone()
        return Coverage(pages_read + earlier, pages_read + earlier + never, since)
