"""The pages that earlier audits knew, beside what the running audit got at their URLs. Wall detection reads this."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from schulcrawler.model import Kind, Notice, TextSignature
from schulcrawler.store.hits import IS_CERTAIN_CONTACT

_LAST_REPORTED = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND status IN ('complete', 'partial'))"
_LAST_GOOD = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND is_good)"
_NEW_PAGES = f"""
    FROM current_pages AS new WHERE audit = :audit AND since > {_LAST_REPORTED}
    AND NOT EXISTS (SELECT 1 FROM pages WHERE key = new.key AND is_superseded)
"""
_LINKS = (
    "SELECT pages.key, json_extract(link.value, '$[0]') FROM pages, json_each(CAST(reading AS TEXT), '$.links') AS link"
)


class PageSummary(Struct, gc=False):
    """The part of a stored reading that pages are compared by."""

    content_type: str = ""
    text_digest: int = 0
    signature: TextSignature | None = msgspec.field(name="look", default=None)  # Release 0.1.0 kept none.


class KnownPage(NamedTuple):
    """A page that earlier audits read, and what this one got at its URL."""

    before: PageSummary
    after: PageSummary | None
    id: int
    key: str
    is_start: bool
    is_page: bool  # a page or a document, and no asset
    is_superseded: bool
    state: str | None  # of its visit, if it has one
    status: int | None  # of the last answer, after any redirects
    reason: str | None
    leads_to: str | None  # the key at which its redirects ended


def _summary_of(reading: bytes) -> PageSummary:
    try:
        return msgspec.json.decode(reading, type=PageSummary)
    except msgspec.DecodeError:
        return PageSummary()


class PreviousPages:
    """Queries that compare the running audit with earlier ones. Nothing here writes."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._given = {"audit": audit}

    def known(self) -> Iterator[KnownPage]:
        """Yield the pages of the last good audit, and older ones that still hold hits."""
        rows = self._db.execute(
            f"""
            SELECT pages.reading, today.reading, pages.id, pages.key, pages.depth = 0, pages.budget = 'page',
                pages.is_superseded, asked.state, answer.status, answer.reason, asked.leads_to
            FROM pages LEFT JOIN visits AS asked ON asked.key = pages.key
            LEFT JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key)
            LEFT JOIN current_pages AS today ON today.key = answer.key
                AND today.audit = :audit AND NOT today.is_reopened
            WHERE (pages.is_superseded OR pages.since <= {_LAST_REPORTED})
            AND (pages.audit >= {_LAST_GOOD} OR EXISTS (SELECT 1 FROM hits WHERE page = pages.id))
            ORDER BY pages.audit DESC, pages.id
            """,
            self._given,
        )
        for before, after, *columns in rows:
            yield KnownPage(_summary_of(before), after and _summary_of(after), *columns)

    def new(self) -> Iterator[tuple[str, PageSummary]]:
        """Yield the key and summary of each page that this audit read and that no report has had before."""
        rows = self._db.execute(f"SELECT key, reading {_NEW_PAGES}", self._given)
        return ((key, _summary_of(reading)) for key, reading in rows)

    def new_with_notice(self, notice: Notice) -> list[str]:
        """Return the keys of the new pages that show such a notice."""
        rows = self._db.execute(
            f"SELECT key {_NEW_PAGES} AND since = :audit"
            " AND json_extract(CAST(reading AS TEXT), '$.look.notice') = :notice",
            {**self._given, "notice": notice},
        )
        return [key for (key,) in rows]

    def count_new_waiting(self) -> int:
        """Count the unknown pages that the crawl did not get to."""
        statement = (
            "SELECT count(*) FROM visits WHERE state IN ('queued', 'active') AND budget = 'page'"
            " AND NOT EXISTS (SELECT 1 FROM current_pages WHERE key = visits.key)"
        )
        return int(self._db.execute(statement).fetchone()[0])

    def summary(self, key: str) -> PageSummary | None:
        """Return what this audit read under a key."""
        statement = "SELECT reading FROM current_pages WHERE key = :key AND audit = :audit"
        row = self._db.execute(statement, {**self._given, "key": key}).fetchone()
        return _summary_of(row[0]) if row else None

    def links(self, source: str | None) -> Iterator[tuple[str, str]]:
        """Yield the key of one page, or of each that this audit read, with each URL of the site that it links to."""
        condition = "audit = :audit AND NOT is_superseded" + (" AND pages.key = :key" if source else "")
        return self._db.execute(f"{_LINKS} WHERE {condition}", {**self._given, "key": source})

    def superseded_links(self) -> Iterator[tuple[str, str]]:
        """Yield the same for the pages that have changed or gone, as they were before."""
        return self._db.execute(f"{_LINKS} WHERE is_superseded")

    def has_lost_contact(self, page: KnownPage, personal: Collection[Kind]) -> bool:
        """Whether the page held a certain contact that its URL no longer shows."""
        row = self._db.execute(
            f"SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = :page AND {IS_CERTAIN_CONTACT} AND (kind, value)"
            " NOT IN (SELECT kind, value FROM hits JOIN current_pages ON current_pages.id = page WHERE key = :key)",
            {"page": page.id, "key": page.leads_to or page.key, "personal": json.dumps(list(personal))},
        )
        return row.fetchone() is not None
