"""The tables `misses` and `unchecked`: known pages that audits have failed to read, and URLs that none can read."""

import json
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from schulcrawler.model import Kind, Reason, Skip
from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.hits import IS_CERTAIN_CONTACT, IS_GUESS
from schulcrawler.store.messages import from_column, to_column

UnreadCause = Literal["closed", "outage"]  # closed to every visitor, or unread for any other cause

AUDITS_TO_LAST = 3
DAYS_TO_LAST = 14
_LEEWAY = 2 / 24  # in days; a weekly job starts a little earlier or later, and an hour so in spring


class UnreadPage(NamedTuple):
    """A page that holds hits or lies behind a wall, and that this audit did not read whole."""

    id: int | None
    key: str
    url: str
    is_redirected: bool
    answered_at: str | None  # the URL at which its redirects ended
    was_never_read: bool  # its hits have perhaps moved there
    skip: Skip | None  # where its redirects ended; None if that was read, or if it was never asked for


class UnreadPages(AuditQueries):
    """What one audit has missed, and for how long that has been so."""

    def unread_pages(self) -> list[UnreadPage]:
        """Return the pages that hold earlier hits or lie behind a wall, and that this audit did not read whole."""
        rows = self._db.execute(
            f"""
            WITH unread (id, key, url) AS (
                SELECT pages.id, key, pages.url FROM current_pages AS pages LEFT JOIN visits USING (key)
                WHERE NOT (state IS 'read' AND reason IS NULL) AND reason IS NOT :walled
                AND EXISTS (SELECT 1 FROM hits WHERE page = pages.id AND hits.audit < :audit)
                UNION ALL
                SELECT pages.id, key, visits.url FROM visits LEFT JOIN current_pages AS pages USING (key)
                WHERE reason = :walled
            )
            SELECT unread.*, asked.leads_to NOTNULL, answer.url,
                (SELECT {IS_GUESS} FROM pages WHERE id = unread.id),
                answer.reason, answer.detail, answer.status
            FROM unread LEFT JOIN visits AS asked USING (key)
            LEFT JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key)
            """,
            {"audit": self._audit, "walled": Reason.SITE_REPLACED},
        )
        return [
            UnreadPage._make((*page, reason and Skip(Reason(reason), from_column(detail), status)))
            for *page, reason, detail, status in rows
        ]

    def contacts_on(self, page: UnreadPage) -> Iterator[tuple[Kind, str, str]]:
        """Yield the certain contacts of its last whole reading, each with the page that it counts for."""
        return self._db.execute(
            "SELECT kind, value, coalesce(copy_of, :url) FROM hits INDEXED BY hits_by_page"
            f" WHERE page = :page AND audit < :audit AND {IS_CERTAIN_CONTACT}",
            {"page": page.id, "url": page.url, "audit": self._audit},
        )

    def has_lasted(self, key: str) -> bool:
        """Whether a page has been closed for long enough that this is the site's new state, counting this audit."""
        count, days = self._db.execute(
            "SELECT count(*) + 1, (SELECT julianday(started_at) FROM audits WHERE id = ?1) - julianday(min(started_at))"
            " FROM misses WHERE audit < ?1 AND key = ?2 AND hindrance = 'closed'",
            (self._audit, key),
        ).fetchone()
        return bool(count >= AUDITS_TO_LAST and days >= DAYS_TO_LAST - _LEEWAY)

    def record(self, causes: dict[str, UnreadCause], *, is_complete_list: bool) -> None:
        """Record the unread pages. With `is_complete_list`, reset the count of all others."""
        self._db.execute("DELETE FROM misses WHERE audit = ?", (self._audit,))
        self._db.executemany(
            "INSERT INTO misses (key, hindrance, audit, started_at)"
            " SELECT ?, ?, id, started_at FROM audits WHERE id = ?",
            ((key, cause, self._audit) for key, cause in causes.items()),
        )
        if is_complete_list:
            self._db.execute(
                "DELETE FROM misses WHERE key NOT IN (SELECT key FROM misses WHERE audit = ?)", (self._audit,)
            )
        # The first and the latest few are all that `has_lasted` needs.
        self._db.execute(
            "DELETE FROM misses WHERE (key, audit) IN (SELECT key, audit FROM (SELECT key, audit,"
            " row_number() OVER (earliest ORDER BY audit) AS from_first,"
            " row_number() OVER (earliest ORDER BY audit DESC) AS from_last"
            " FROM misses WINDOW earliest AS (PARTITION BY key, hindrance)) WHERE from_first > 1 AND from_last > ?)",
            (AUDITS_TO_LAST,),
        )


class UncheckedUrl(NamedTuple):
    """A URL that may hold personal data, and that an audit cannot read."""

    key: str
    url: str
    skip: Skip
    linked_from: str | None = None
    is_new: bool = True


class UncheckedUrls(AuditQueries):
    """The table `unchecked`."""

    def all(self) -> list[UncheckedUrl]:
        """Return the rows, sorted by URL."""
        statement = "SELECT key, url, reason, detail, linked_from, since = ? FROM unchecked ORDER BY url"
        return [
            UncheckedUrl(key, url, Skip(Reason(reason), from_column(detail)), linked_from, bool(is_new))
            for key, url, reason, detail, linked_from, is_new in self._db.execute(statement, (self._audit,))
        ]

    def replace(self, urls: Collection[UncheckedUrl]) -> None:
        """Make these the rows. One that was there before keeps its age."""
        keys = json.dumps([one.key for one in urls])
        self._db.execute("DELETE FROM unchecked WHERE key NOT IN (SELECT value FROM json_each(?))", (keys,))
        self._db.executemany(
            "INSERT INTO unchecked VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
            " ON CONFLICT DO UPDATE SET url = ?2, reason = ?3, detail = ?4, linked_from = ?5",
            [(key, url, skip.reason, to_column(skip.detail), page, self._audit) for key, url, skip, page, _ in urls],
        )
