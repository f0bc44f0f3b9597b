"""The table `visits`: each URL that the latest audit knows, its place in the queue, and what became of it."""

import sqlite3
from collections.abc import Iterator
from typing import Literal, NamedTuple

from schulcrawler.model import Budget, Reason, Role, Skip
from schulcrawler.store.hits import IS_CONTACT
from schulcrawler.store.messages import from_column, to_column

State = Literal["queued", "active", "read", "skipped", "redirected", "done"]

_BATCH = 1000
_ENTRY = "id, url, budget, depth, priority, suspect, state, reason, status, role, unlinked, charged"
# A page with no hits is asked for once more when the options or the watch list have changed.
_IS_TO_RECHECK = """
    FROM current_pages AS pages LEFT JOIN visits USING (key)
    WHERE (visits.id IS NULL OR state = 'queued' OR reason IN ('trap', 'image', 'action'))
    AND (EXISTS (SELECT 1 FROM hits WHERE page = pages.id) OR (
        visits.id IS NULL AND pages.budget IN ('page', 'image') AND json_extract(CAST(reading AS TEXT), '$.fingerprint')
        != (SELECT fingerprint FROM audits ORDER BY id DESC LIMIT 1)
    ))
"""
_HOLDS_CONTACT = f"EXISTS (SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = pages.id AND {IS_CONTACT})"
_HOLDS_UNSEEN_CONTACT = """EXISTS (
    SELECT 1 FROM hits INDEXED BY hits_by_page JOIN reported USING (kind, value)
    WHERE page = pages.id AND is_contact AND NOT EXISTS (
        SELECT 1 FROM hits AS now INDEXED BY hits_by_value
        WHERE now.kind = hits.kind AND now.value = hits.value AND now.audit = (SELECT max(id) FROM audits)
    )
)"""


class QueueEntry(NamedTuple):
    """One URL of the queue."""

    id: int
    url: str
    budget: Budget
    depth: int
    priority: int  # the lowest goes first
    is_suspect: bool  # only pages that repeat others link to it
    state: State
    reason: str | None
    status: int | None
    role: Role
    is_unlinked: bool  # no page has linked to it so far
    was_requested: bool


class Outcome(NamedTuple):
    """What became of one URL."""

    key: str
    url: str
    budget: Budget
    role: Role
    state: State
    skip: Skip | None  # also for a page that was read, but not whole


class Tally(NamedTuple):
    """How many URLs ended in the same way."""

    is_read: bool
    is_page: bool
    skip: Skip | None
    urls: int


class Queue:
    """The queue of the latest audit. The caller commits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def entry(self, key: str) -> QueueEntry | None:
        """Return the entry with this key."""
        row = self._db.execute(f"SELECT {_ENTRY} FROM visits WHERE key = ?", (key,)).fetchone()
        return row and QueueEntry._make(row)

    def put(
        self,
        key: str,
        url: str,
        budget: str,
        depth: int,
        priority: int,
        is_suspect: bool,
        refusal: Skip | None,
        role: Role,
        is_unlinked: bool,
    ) -> None:
        """Queue a URL, or record its refusal. `is_unlinked` counts for a new entry only."""
        self._db.execute(
            "INSERT INTO visits (key, url, budget, depth, priority, suspect, state, reason, role, unlinked,"
            " detail) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT (key) DO UPDATE"
            " SET budget = ?3, depth = ?4, priority = ?5, suspect = ?6, state = ?7, reason = ?8, detail = ?11,"
            " role = ?9",
            (
                key,
                url,
                budget,
                depth,
                priority,
                is_suspect,
                "skipped" if refusal else "queued",
                refusal and refusal.reason,
                role,
                is_unlinked,
                refusal and to_column(refusal.detail),
            ),
        )

    def mark_linked(self, entry: int) -> None:
        self._db.execute("UPDATE visits SET unlinked = 0 WHERE id = ?", (entry,))

    def renew_token(self, entry: int, url: str) -> None:
        """Queue a download under its latest URL."""
        self._db.execute(
            "UPDATE visits SET url = ?, state = 'queued', reason = NULL, detail = NULL, status = NULL WHERE id = ?",
            (url, entry),
        )

    def postpone(self, entry: int, priority: int) -> None:
        self._db.execute("UPDATE visits SET priority = ? WHERE id = ?", (priority, entry))

    def note_redirect(self, source: int, target: str) -> None:
        self._db.execute("UPDATE visits SET leads_to = ? WHERE id = ?", (target, source))

    def id_of(
        self, key: str, url: str, budget: Budget, depth: int, role: Role = "content", *, is_unlinked: bool = False
    ) -> int:
        """Return the entry of a URL that was reached without queueing, and make one if there is none."""
        row = self._db.execute(
            "INSERT INTO visits (key, url, budget, depth, priority, suspect, state, role, unlinked)"
            " VALUES (?, ?, ?, ?, 0, 0, 'active', ?, ?) ON CONFLICT (key) DO UPDATE SET key = key RETURNING id",
            (key, url, budget, depth, role, is_unlinked),
        ).fetchone()
        return int(row[0])

    def head(self, budget: Budget) -> QueueEntry | None:
        """Return the entry that goes next."""
        row = self._db.execute(
            f"SELECT {_ENTRY} FROM visits WHERE state = 'queued' AND budget = ? ORDER BY priority, depth, id LIMIT 1",
            (budget,),
        ).fetchone()
        return row and QueueEntry._make(row)

    def take(self, entry: int) -> None:
        """Mark an entry as requested."""
        self._db.execute("UPDATE visits SET state = 'active', charged = 1 WHERE id = ?", (entry,))

    def refund(self, entry: int) -> None:
        """Count an entry against its limit no longer."""
        self._db.execute("UPDATE visits SET charged = 0 WHERE id = ?", (entry,))

    def close(
        self,
        entry: int,
        url: str,
        state: State,
        *,
        why: Skip | None = None,
        status: int | None = None,
        content_type: str | None = None,
        moved_to: str | None = None,
    ) -> None:
        """Record an entry's outcome."""
        self._db.execute(
            "UPDATE visits SET url = ?, state = ?, reason = ?, detail = ?, status = ?, content_type = ?, moved_to = ?,"
            " leads_to = NULL WHERE id = ?",
            (url, state, why and why.reason, why and to_column(why.detail), status, content_type, moved_to, entry),
        )

    def unfinished(self) -> Iterator[QueueEntry]:
        """Yield what is queued or in flight. The caller may close each entry as it comes."""
        statement = f"SELECT {_ENTRY} FROM visits WHERE id > ? AND state IN ('queued', 'active') LIMIT {_BATCH}"
        last = 0
        while rows := self._db.execute(statement, (last,)).fetchall():
            yield from map(QueueEntry._make, rows)
            last = rows[-1][0]

    def spent(self) -> dict[Budget, int]:
        """Count the requests under each limit."""
        return dict(self._db.execute("SELECT budget, sum(charged) FROM visits GROUP BY budget"))

    def waiting(self) -> dict[Budget, int]:
        """Count the queued URLs under each limit."""
        return dict(self._db.execute("SELECT budget, count(*) FROM visits WHERE state = 'queued' GROUP BY budget"))

    def tallies(self) -> Iterator[Tally]:
        """Count the URLs by outcome. A skip keeps its detail only where the verdict depends on it."""
        rows = self._db.execute(
            "SELECT state = 'read', budget = 'page', reason,"
            " CASE WHEN reason IN ('trap', 'unreadable', 'asset_limit', 'off_site') THEN detail END, status, count(*)"
            " FROM visits WHERE state IN ('read', 'skipped') GROUP BY 1, 2, 3, 4, 5"
        )
        for is_read, is_page, reason, detail, status, count in rows.fetchall():
            yield Tally(
                bool(is_read), bool(is_page), reason and Skip(Reason(reason), from_column(detail), status), count
            )

    def first_skip(self, reason: Reason | None = None) -> Skip | None:
        """Return the first skip with this reason or, with none, the first of a page."""
        row = self._db.execute(
            "SELECT reason, detail, status FROM visits WHERE state = 'skipped'"
            " AND CASE WHEN ?1 IS NULL THEN budget = 'page' ELSE reason = ?1 END ORDER BY id",
            (reason,),
        ).fetchone()
        return Skip(Reason(row[0]), from_column(row[1]), row[2]) if row else None

    def urls_with(self, reason: Reason) -> list[str]:
        return [url for (url,) in self._db.execute("SELECT url FROM visits WHERE reason = ? ORDER BY url", (reason,))]

    def unread_apis(self) -> list[str]:
        rows = self._db.execute(
            "SELECT url FROM visits WHERE budget = 'api' AND state = 'skipped' AND reason != 'excluded' ORDER BY url"
        )
        return [url for (url,) in rows]

    def holds_contact(self, key: str) -> bool:
        """Whether a contact stands on the page, by what earlier audits found."""
        statement = f"SELECT 1 FROM current_pages AS pages WHERE key = ? AND {_HOLDS_CONTACT}"
        return self._db.execute(statement, (key,)).fetchone() is not None

    def outcome(self, key: str) -> Outcome | None:
        """Return what became of a URL, after its redirects."""
        return next(self._outcomes("asked.key = ?", key), None)

    def refusals(self) -> Iterator[Outcome]:
        """Yield the outcomes that another audit would not change, and those of URLs that may be cloud shares."""
        reasons = "('robots', 'off_site', 'unreadable', 'too_large')"
        return self._outcomes(f"asked.leads_to IS NULL AND (asked.reason IN {reasons} OR asked.key LIKE ?)", "%/s/%")

    def _outcomes(self, condition: str, parameter: str) -> Iterator[Outcome]:
        rows = self._db.execute(
            "SELECT answer.key, answer.url, answer.budget, answer.role, answer.state, answer.reason, answer.detail,"
            " answer.status FROM visits AS asked"
            f" JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key) WHERE {condition}",
            (parameter,),
        )
        for *entry, reason, detail, status in rows.fetchall():
            yield Outcome._make((*entry, reason and Skip(Reason(reason), from_column(detail), status)))

    def forget(self, key: str) -> None:
        """Delete the entry of a URL that nothing leads to any more."""
        self._db.execute("DELETE FROM visits WHERE key = ?", (key,))

    def skips(self) -> list[Skip]:
        """Return each pair of reason and status for which a URL was skipped."""
        rows = self._db.execute("SELECT DISTINCT reason, status FROM visits WHERE state = 'skipped'")
        return [Skip(Reason(reason), status=status) for reason, status in rows]

    def requeue_active(self) -> None:
        self._db.execute("UPDATE visits SET state = 'queued', charged = 0 WHERE state = 'active'")

    def requeue_suspects(self) -> None:
        """Put back a start page that has changed, each URL whose contact seems gone, and their redirects' targets."""
        self._db.execute(
            f"""
            WITH suspects AS MATERIALIZED (
                SELECT key, leads_to FROM visits WHERE key IN (
                    SELECT key FROM pages
                    WHERE (depth = 0 AND audit < (SELECT max(id) FROM audits)) OR {_HOLDS_UNSEEN_CONTACT}
                )
            )
            UPDATE visits SET state = 'queued', charged = 0, reason = NULL, status = NULL, moved_to = NULL,
                leads_to = NULL
            WHERE (state IN ('read', 'redirected') OR status IN (404, 410))
            AND key IN (SELECT key FROM suspects UNION SELECT leads_to FROM suspects)
            """
        )

    def requeue(self, skip: Skip, postponed_by: int) -> None:
        self._db.execute(
            "UPDATE visits SET state = 'queued', charged = 0, reason = NULL, detail = NULL, status = NULL,"
            " priority = priority + ? WHERE state = 'skipped' AND reason = ? AND status IS ?",
            (postponed_by, skip.reason, skip.status),
        )

    def count_known_urls(self) -> int:
        """Count the URLs that earlier audits have read."""
        return int(self._db.execute("SELECT count(*) FROM current_pages").fetchone()[0])

    def count_pages_to_recheck(self) -> int:
        statement = f"SELECT count(*) {_IS_TO_RECHECK} AND pages.budget = 'page'"
        return int(self._db.execute(statement).fetchone()[0])

    def to_recheck(self) -> Iterator[tuple[str, str, Budget, int, bool]]:
        """Yield the key, URL, budget and depth of each known page to read again, and whether it has a contact."""
        statement = (
            f"SELECT pages.id, pages.key, pages.url, pages.budget, pages.depth, {_HOLDS_CONTACT} {_IS_TO_RECHECK}"
            f" AND pages.id > ? ORDER BY pages.id LIMIT {_BATCH}"
        )
        last = 0
        while rows := self._db.execute(statement, (last,)).fetchall():
            yield from (row[1:] for row in rows)
            last = rows[-1][0]
