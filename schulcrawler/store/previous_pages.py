"""The earlier readings of pages that have changed or gone. They are kept until the audit shows that this was no wall.

Such a row of `pages` is set aside under another key, so its hits and all else that refers to it stay with it.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from schulcrawler.model import Kind
from schulcrawler.model.readings import Notice, TextSignature
from schulcrawler.store.reported import IS_CERTAIN_CONTACT

_MARK = "earlier "  # No URL's key has a space.
IS_SET_ASIDE = f"(pages.key > '{_MARK}' AND pages.key < '{_MARK.strip()}!')"
OWN_KEY = f"iif({IS_SET_ASIDE}, substr(pages.key, {len(_MARK) + 1}), pages.key)"
_LAST_TOLD = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND status IN ('complete', 'partial'))"
_LAST_GOOD = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND is_good)"
_IS_NEW = (
    f"(pages.since > {_LAST_TOLD} AND NOT {IS_SET_ASIDE}"
    f" AND NOT EXISTS (SELECT 1 FROM pages AS aside WHERE aside.key = '{_MARK}' || pages.key))"
)
_LINKS = (
    f"SELECT {OWN_KEY}, json_extract(link.value, '$[0]')"
    " FROM pages, json_each(CAST(reading AS TEXT), '$.links') AS link"
)


class PageSummary(Struct, gc=False):
    """The part of a stored reading that pages are compared by."""

    content_type: str = ""
    text_digest: int = 0
    look: TextSignature | None = None  # An earlier release kept none.


class KnownPage(NamedTuple):
    """A page that earlier audits read, and what this one got at its URL."""

    id: int
    key: str
    is_start: bool
    is_page: bool  # and no asset
    before: PageSummary
    is_set_aside: bool
    state: str | None  # of its visit, if it has one
    status: int | None  # of the last answer, after any redirects
    reason: str | None
    leads_to: str | None  # the key at which its redirects ended
    after: PageSummary | None


def _sight(reading: bytes) -> PageSummary:
    try:
        return msgspec.json.decode(reading, type=PageSummary)
    except msgspec.DecodeError:
        return PageSummary()


def set_aside(db: sqlite3.Connection, key: str, audit: int) -> None:
    """What this audit has read itself is no earlier reading, and is deleted."""
    db.execute("DELETE FROM pages WHERE key = ? AND audit = ?", (key, audit))
    db.execute("UPDATE OR REPLACE pages SET key = ?1 || key WHERE key = ?2", (_MARK, key))


def restore_all(db: sqlite3.Connection) -> None:
    """For an audit that was never judged. What its report has told of stays, until the page is read again."""
    for old, key in db.execute(f"SELECT id, {OWN_KEY} FROM pages WHERE {IS_SET_ASIDE}").fetchall():
        told = db.execute(
            "UPDATE hits SET page = ?1 WHERE (page, audit) = (SELECT id, audit FROM pages WHERE key = ?2)"
            " AND EXISTS (SELECT 1 FROM reported"
            "  WHERE reported.kind = hits.kind AND reported.value = hits.value AND confidence IS NOT NULL)"
            " AND (kind, value) NOT IN (SELECT kind, value FROM hits WHERE page = ?1)",
            (old, key),
        )
        if told.rowcount:
            # The reading no longer accounts for all the hits, so it cannot stand in for the page.
            db.execute(
                "UPDATE pages SET reading = CAST(json_remove(CAST(reading AS TEXT), '$.fingerprint') AS BLOB)"
                " WHERE id = ?",
                (old,),
            )
        _restore(db, old, key)


def restore_page(db: sqlite3.Connection, key: str) -> None:
    """Bring back the reading that was set aside under this key, if one was."""
    if row := db.execute("SELECT id FROM pages WHERE key = ?", (_MARK + key,)).fetchone():
        _restore(db, row[0], key)


def _restore(db: sqlite3.Connection, old: int, key: str) -> None:
    # The new row has taken over what its reading could not have seen.
    for table in ("hits", "texts"):
        db.execute(
            f"UPDATE {table} SET page = ?1 WHERE page = (SELECT id FROM pages WHERE key = ?2)"
            " AND audit < (SELECT audit FROM pages WHERE key = ?2)",
            (old, key),
        )
    db.execute("DELETE FROM pages WHERE key = ?", (key,))
    db.execute("UPDATE pages SET key = ? WHERE id = ?", (key, old))


class PreviousPages:
    """The site as earlier audits knew it, beside what the running one has read. The caller commits."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._given = {"audit": audit}

    def known(self) -> Iterator[KnownPage]:
        """Those of the last good audit, and older ones that still count because they hold hits."""
        rows = self._db.execute(
            f"""
            SELECT pages.id, {OWN_KEY}, pages.depth = 0, pages.budget = 'page', pages.reading, {IS_SET_ASIDE},
                asked.state, answer.status, answer.reason, asked.leads_to, today.reading
            FROM pages LEFT JOIN visits AS asked ON asked.key = {OWN_KEY}
            LEFT JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key)
            LEFT JOIN pages AS today ON today.key = answer.key AND today.audit = :audit
            WHERE ({IS_SET_ASIDE} OR pages.since <= {_LAST_TOLD})
            AND (pages.audit >= {_LAST_GOOD} OR EXISTS (SELECT 1 FROM hits WHERE page = pages.id))
            ORDER BY pages.audit DESC, pages.id
            """,
            self._given,
        )
        for id_, key, is_start, is_page, before, is_aside, *visit, after in rows:
            state, status, reason, leads_to = visit
            sights = _sight(before), after and _sight(after)
            yield KnownPage(
                id_, key, is_start, is_page, sights[0], is_aside, state, status, reason, leads_to, sights[1]
            )

    def new(self) -> Iterator[tuple[str, PageSummary]]:
        """The key and sight of all that this audit read and no report has had before."""
        rows = self._db.execute(f"SELECT key, reading FROM pages WHERE audit = :audit AND {_IS_NEW}", self._given)
        return ((key, _sight(reading)) for key, reading in rows)

    def new_with_notice(self, notice: Notice) -> list[str]:
        rows = self._db.execute(
            "SELECT key FROM pages WHERE audit = :audit AND since = :audit"
            f" AND json_extract(CAST(reading AS TEXT), '$.look.notice') = :notice AND {_IS_NEW}",
            {**self._given, "notice": notice},
        )
        return [key for (key,) in rows]

    def count_new_waiting(self) -> int:
        """Unknown pages that the crawl did not get to."""
        statement = (
            "SELECT count(*) FROM visits WHERE state IN ('queued', 'active') AND budget = 'page'"
            " AND NOT EXISTS (SELECT 1 FROM pages WHERE pages.key = visits.key)"
        )
        return int(self._db.execute(statement).fetchone()[0])

    def sight(self, key: str) -> PageSummary | None:
        """What this audit read under a key."""
        statement = "SELECT reading FROM pages WHERE key = :key AND audit = :audit"
        row = self._db.execute(statement, {**self._given, "key": key}).fetchone()
        return _sight(row[0]) if row else None

    def links(self, source: str | None) -> Iterator[tuple[str, str]]:
        """The key of one page or of each that this audit read, with each URL of the site that it links to."""
        condition = "audit = :audit" + (" AND pages.key = :key" if source else "")
        return self._db.execute(f"{_LINKS} WHERE {condition}", {**self._given, "key": source})

    def earlier_links(self) -> Iterator[tuple[str, str]]:
        """The same for what has changed or gone, as it was before."""
        return self._db.execute(f"{_LINKS} WHERE {IS_SET_ASIDE}")

    def has_lost_contact(self, page: KnownPage, personal: Collection[Kind]) -> bool:
        row = self._db.execute(
            f"SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = :page AND {IS_CERTAIN_CONTACT}"
            " AND (kind, value) NOT IN (SELECT kind, value FROM hits JOIN pages ON pages.id = page WHERE key = :key)",
            {"page": page.id, "key": page.leads_to or page.key, "personal": json.dumps(list(personal))},
        )
        return row.fetchone() is not None

    def set_aside(self, key: str) -> None:
        """The page is gone."""
        set_aside(self._db, key, self._given["audit"])

    def delete_superseded(self) -> None:
        """The changes were real."""
        self._db.execute(f"DELETE FROM pages WHERE {IS_SET_ASIDE}")

    def restore(self, page: KnownPage) -> None:
        """What came in its place was not the page."""
        if page.is_set_aside:
            _restore(self._db, page.id, page.key)

    def discard(self, key: str) -> None:
        """A new page that belongs to a wall."""
        self._db.execute("DELETE FROM pages WHERE key = ?", (key,))
