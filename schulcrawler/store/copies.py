"""The queries that settle, at the end of a crawl, which hits are copies and which URLs nothing links to."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from schulcrawler.model import Hit, Kind
from schulcrawler.model.copies import OnlyIn
from schulcrawler.model.outcomes import LEFT_OVER

_BATCH = 1000
_decode = msgspec.json.Decoder(Hit).decode
_IS_SEEN_NOW = """EXISTS (
    SELECT 1 FROM hits AS now INDEXED BY hits_by_value
    WHERE now.kind = hits.kind AND now.value = hits.value AND now.audit = :audit
)"""
_CUT_BUDGETS = (
    "SELECT DISTINCT budget FROM visits WHERE role = 'content' AND reason IN (SELECT value FROM json_each(?))"
)


class CopiedHit(NamedTuple):
    """A hit that names a page of which it is a copy."""

    id: int
    hit: Hit
    is_page: bool  # its URL was requested as a page, and not as a feed or a collection


class Original(NamedTuple):
    """The page that a copy names, after its redirects."""

    key: str
    url: str
    is_settled: bool  # it was read whole or is gone, so what it does not hold stands only in the copy


class Copies:
    """The copies among the hits of one audit. The caller commits."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._audit = audit

    def copied_hits(self) -> Iterator[CopiedHit]:
        statement = (
            "SELECT hits.rowid, hit, budget = 'page' FROM hits CROSS JOIN pages ON pages.id = page WHERE hits.rowid > ?"
            f""" AND hits.audit = ? AND instr(hit, CAST('"copy":{{' AS BLOB)) ORDER BY hits.rowid LIMIT {_BATCH}"""
        )
        last = 0
        while rows := self._db.execute(statement, (last, self._audit)).fetchall():
            yield from (CopiedHit(number, _decode(hit), bool(is_page)) for number, hit, is_page in rows)
            last = rows[-1][0]

    def original(self, key: str) -> Original | None:
        row = self._db.execute(
            "SELECT key, url, (state = 'read' AND reason IS NULL) OR coalesce(status, 0) IN (404, 410) FROM visits"
            " WHERE key = (SELECT coalesce(leads_to, key) FROM visits WHERE key = ?)",
            (key,),
        ).fetchone()
        return Original(row[0], row[1], bool(row[2])) if row else None

    def key_ending_in(self, path: str) -> str | None:
        """Of the pages that were read, the one with the shortest such key."""
        row = self._db.execute(
            "SELECT key FROM visits WHERE state = 'read' AND substr(key, -length(?1)) = ?1 ORDER BY length(key)",
            (path,),
        ).fetchone()
        return str(row[0]) if row else None

    def hits_on(self, key: str) -> list[Hit]:
        rows = self._db.execute(
            "SELECT hit FROM hits INDEXED BY hits_by_page"
            " WHERE page = (SELECT id FROM pages WHERE key = ?) AND audit = ?",
            (key, self._audit),
        )
        return [_decode(hit) for (hit,) in rows]

    def pages_holding(self, kind: Kind, value: str, prefix: str) -> list[str]:
        """The URLs that begin with `prefix`, less those that are copies as a whole."""
        rows = self._db.execute(
            "SELECT url, hit FROM hits INDEXED BY hits_by_value CROSS JOIN pages ON pages.id = page"
            " WHERE kind = ? AND value = ? AND hits.audit = ? AND instr(url, ?) = 1 ORDER BY length(url), url",
            (kind, value, self._audit, prefix),
        )
        return [url for url, hit in rows if not (copy := _decode(hit).copy) or copy.kind == "claimed"]

    def hits_in_copies_of(self, url: str) -> list[Hit]:
        rows = self._db.execute("SELECT hit FROM hits WHERE copy_of = ? AND audit = ?", (url, self._audit))
        return [_decode(hit) for (hit,) in rows]

    def reset(self) -> None:
        """An unchanged page keeps its hits, but the page that they repeat may have changed."""
        self._db.execute(
            "UPDATE hits SET copy_of = NULL, only_in = NULL WHERE copy_of IS NOT NULL AND audit = ?", (self._audit,)
        )

    def assign(self, number: int, page: str, only_in: OnlyIn | None) -> None:
        self._db.execute("UPDATE hits SET copy_of = ?, only_in = ? WHERE rowid = ?", (page, only_in, number))

    def correct(self, number: int, hit: Hit) -> None:
        self._db.execute(
            "UPDATE hits SET value = ?, hit = ? WHERE rowid = ?", (hit.value, msgspec.json.encode(hit), number)
        )

    def pass_on(self, kind: Kind, value: str, copy: str, page: str) -> None:
        """`copy` has turned out to repeat `page`, so its own copies do too."""
        self._db.execute(
            "UPDATE hits INDEXED BY hits_by_original SET copy_of = ? WHERE copy_of = ? AND kind = ? AND value = ?",
            (page, copy, kind, value),
        )

    def url_of(self, number: int) -> str:
        statement = "SELECT url FROM hits JOIN pages ON pages.id = page WHERE hits.rowid = ?"
        return str(self._db.execute(statement, (number,)).fetchone()[0])

    def forget_unread(self) -> None:
        """Earlier hits of copies that were not read now must not keep a contact from being fixed."""
        given = {"audit": self._audit}
        left_out = "SELECT pages.id FROM visits CROSS JOIN pages USING (key) WHERE state = 'skipped' AND {}"
        # The sampler leaves out no URL that alone held a contact.
        self._db.execute(f"DELETE FROM pages WHERE id IN ({left_out.format('reason = ?')})", ("repeats",))
        self._db.execute(
            f"DELETE FROM hits WHERE page IN ({left_out.format('reason = :action')}) AND {_IS_SEEN_NOW}",
            {**given, "action": "action"},
        )
        # A CMS denies the copies of a page that was unpublished.
        self._db.execute(
            f"DELETE FROM hits WHERE page IN ({left_out.format('status IN (401, 403)')})"
            " AND copy_of IN (SELECT url FROM visits WHERE status IN (404, 410))"
        )

    def settle_unlinked(self) -> None:
        """A link may stand on a page that was not read. If an API gave its text, that is known for documents."""
        db = self._db
        cut_budgets = {budget for (budget,) in db.execute(_CUT_BUDGETS, (msgspec.json.encode(LEFT_OVER).decode(),))}
        has_api = db.execute("SELECT 1 FROM notes WHERE topic = 'given'").fetchone() is not None
        db.execute("UPDATE visits SET unlinked = 0 WHERE key IN (SELECT leads_to FROM visits WHERE NOT unlinked)")
        # A page shows a picture in one of its sizes, such as name-300x200.jpg.
        for number, key in db.execute("SELECT id, key FROM visits WHERE unlinked AND budget = 'image'").fetchall():
            stem = key.rpartition(".")[0].removesuffix("-scaled")
            db.execute(
                "UPDATE visits SET unlinked = 0 WHERE id = ?1 AND EXISTS (SELECT 1 FROM visits"
                " WHERE key > ?2 || '-' AND key < ?2 || '.' AND key GLOB '*[0-9]x[0-9]*' AND NOT unlinked)",
                (number, stem),
            )
        db.execute(
            "UPDATE visits SET unlinked = 0 WHERE unlinked AND NOT (role = 'content' AND budget IN ('page', 'image')"
            " AND (state = 'read' OR coalesce(reason, '') IN ('unreadable', 'too_large'))"
            " AND url NOT IN (SELECT note FROM notes WHERE topic = 'listing')"
            " AND (? OR (? AND coalesce(content_type, '') NOT LIKE '%html%')))",
            ("page" not in cut_budgets, has_api and "api" not in cut_budgets),
        )
