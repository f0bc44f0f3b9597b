"""The pages that earlier audits knew, beside what the running audit got at their URLs. Wall detection reads this."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec import Struct

from schulcrawler.model import Hit, Notice, SiteLink, TextSignature
from schulcrawler.store.hits import IS_CERTAIN_CONTACT, IS_GUESS, STANDS, decode_hit

_LAST_REPORTED = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND status IN ('complete', 'partial'))"
_LAST_GOOD = "(SELECT coalesce(max(id), 0) FROM audits WHERE id < :audit AND is_good)"
_NEW_PAGES = f"""
    FROM current_pages AS new WHERE audit = :audit AND since > {_LAST_REPORTED}
    AND NOT EXISTS (SELECT 1 FROM pages WHERE key = new.key AND is_superseded)
"""
_PAGES_OF_A_FOOTER = 5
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


class Loss(NamedTuple):
    """A superseded page, with the contacts that its URL no longer shows."""

    page: int
    key: str
    url: str
    was_never_read: bool  # the contacts had only perhaps moved there
    hits: list[Hit]


class _Linking(Struct, gc=False):
    links: list[SiteLink] = []


def _links_in(reading: bytes) -> list[SiteLink]:
    return msgspec.json.decode(reading, type=_Linking).links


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
        """Yield the pages of the last good audit, and older ones that have changed or still hold hits."""
        rows = self._db.execute(
            f"""
            SELECT pages.reading, today.reading, pages.id, pages.key, pages.depth = 0, pages.budget = 'page',
                pages.is_superseded, asked.state, answer.status, answer.reason, asked.leads_to
            FROM pages LEFT JOIN visits AS asked ON asked.key = pages.key
            LEFT JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key)
            LEFT JOIN current_pages AS today ON today.key = answer.key
                AND today.audit = :audit AND NOT today.is_reopened
            WHERE (pages.is_superseded OR pages.since <= {_LAST_REPORTED})
            AND (pages.is_superseded OR pages.audit >= {_LAST_GOOD}
                OR EXISTS (SELECT 1 FROM hits WHERE page = pages.id))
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

    def answers(self) -> Iterator[tuple[str, str, PageSummary]]:
        """Yield each page or document that this audit got whole: the key asked for, the key that answered, and it."""
        rows = self._db.execute(
            "SELECT asked.key, answer.key, reading FROM visits AS asked"
            " CROSS JOIN visits AS answer ON answer.key = coalesce(asked.leads_to, asked.key)"
            " CROSS JOIN current_pages ON current_pages.key = answer.key"
            " WHERE asked.budget = 'page' AND answer.state = 'read' AND answer.reason IS NULL"
        )
        return ((asked, key, _summary_of(reading)) for asked, key, reading in rows)

    def new_with_notice(self, notice: Notice) -> list[str]:
        """Return the keys of the new pages that show such a notice."""
        rows = self._db.execute(
            f"SELECT key {_NEW_PAGES} AND since = :audit"
            " AND json_extract(CAST(reading AS TEXT), '$.look.notice') = :notice",
            {**self._given, "notice": notice},
        )
        return [key for (key,) in rows]

    def unheard_of(self) -> set[str]:
        """Return the keys of the content that no earlier report or turn has had, whether it was read or is waiting."""
        rows = self._db.execute(
            "SELECT key FROM visits WHERE role = 'content' AND budget = 'page' AND key NOT IN (SELECT key FROM turns)"
            f" AND (key IN (SELECT key {_NEW_PAGES})"
            " OR (state IN ('queued', 'active') AND key NOT IN (SELECT key FROM current_pages)))",
            self._given,
        )
        return {key for (key,) in rows}

    def summary(self, key: str) -> PageSummary | None:
        """Return what this audit read under a key."""
        statement = "SELECT reading FROM current_pages WHERE key = :key AND audit = :audit"
        row = self._db.execute(statement, {**self._given, "key": key}).fetchone()
        return _summary_of(row[0]) if row else None

    def links(self, source: str | None) -> Iterator[tuple[str, str]]:
        """Yield the key of one page, or of each that this audit read, with each URL that it links to."""
        condition = "audit = :audit AND NOT is_superseded" + (" AND pages.key = :key" if source else "")
        return self._db.execute(f"{_LINKS} WHERE {condition}", {**self._given, "key": source})

    def superseded_links(self) -> Iterator[tuple[str, str]]:
        """Yield the same for the pages that have changed or gone, as they were before."""
        return self._db.execute(f"{_LINKS} WHERE is_superseded")

    def standing_links(self, *, of_unvisited_too: bool) -> Iterator[tuple[str, str, list[SiteLink]]]:
        """Yield the key, the URL and the links of each stored page, by its last reading."""
        rows = self._db.execute(
            "SELECT key, url, reading FROM current_pages WHERE ? OR key IN (SELECT key FROM visits) ORDER BY depth, id",
            (of_unvisited_too,),
        )
        return ((key, url, _links_in(reading)) for key, url, reading in rows)

    def targets(self, key: str, *, before: bool) -> list[str] | None:
        """Return the pages and files that a page links to, or linked to `before` it changed, if it has such a row."""
        statement = "SELECT id, reading FROM pages WHERE key = ? AND " + ("" if before else "NOT ") + "is_superseded"
        if not (row := self._db.execute(statement, (key,)).fetchone()):
            return None
        urls = [link.url for link in _links_in(row[1]) if link.budget in ("page", "data") and link.via != "probe"]
        # Readings of release 0.2.0 have no links to other hosts, but its hits do.
        statement = "SELECT value FROM hits INDEXED BY hits_by_page WHERE page = ?1 AND kind = 'url'"
        statement += " AND audit <= (SELECT audit FROM pages WHERE id = ?1)"  # not those of an interrupted audit
        return urls + [url for (url,) in self._db.execute(statement, row[:1])] if before else urls

    def is_new(self, key: str) -> bool:
        """Whether this audit has read a page that no report has had before."""
        return bool(self._db.execute(f"SELECT 1 {_NEW_PAGES} AND key = :key", {**self._given, "key": key}).fetchone())

    def losses(self, dropped: Collection[str]) -> Iterator[Loss]:
        """Yield the changed, gone and `dropped` pages with the certain contacts that they lose. A footer's is none."""
        rows = self._db.execute(
            f"""
            SELECT pages.id, key, url, {IS_GUESS}, hit
            FROM pages CROSS JOIN hits INDEXED BY hits_by_page ON page = pages.id
            WHERE (is_superseded OR key IN (SELECT value FROM json_each(:dropped)))
            AND {IS_CERTAIN_CONTACT} AND {STANDS}
            AND (SELECT count(*) FROM (
                SELECT DISTINCT page FROM hits AS other INDEXED BY hits_by_value
                CROSS JOIN current_pages ON current_pages.id = other.page
                WHERE other.kind = hits.kind AND other.value = hits.value AND other.audit = :audit LIMIT :many
            )) < :many ORDER BY pages.id
            """,
            {**self._given, "many": _PAGES_OF_A_FOOTER, "dropped": json.dumps(list(dropped))},
        )
        for (page, key, url, is_guess), lost in groupby(rows.fetchall(), lambda row: row[:4]):
            yield Loss(page, key, url, is_guess, [decode_hit(hit) for *_, hit in lost])

    def has_lost_contact(self, page: KnownPage) -> bool:
        """Whether the page held a certain contact that its URL no longer shows."""
        row = self._db.execute(
            f"SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = :page AND {IS_CERTAIN_CONTACT} AND (kind, value)"
            " NOT IN (SELECT kind, value FROM hits JOIN current_pages ON current_pages.id = page WHERE key = :key)",
            {"page": page.id, "key": page.leads_to or page.key},
        )
        return row.fetchone() is not None
