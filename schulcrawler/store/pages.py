"""The store's record of each page: its hits, and what stands in for it while it is unchanged."""

import json
import sqlite3
from collections.abc import Collection, Iterable

import msgspec

from schulcrawler.finders.passages import Passage
from schulcrawler.model import Hit
from schulcrawler.model.readings import Budget, Reading
from schulcrawler.store import texts
from schulcrawler.store.database import Store
from schulcrawler.store.previous_pages import set_aside
from schulcrawler.system.clock import now

# An earlier hit that a reading could not have seen. Another region may not know a national number.
_IS_OUT_OF_SIGHT = """(
    NOT :is_whole OR (source = 'rendered' AND NOT :is_rendered) OR kind IN (SELECT value FROM json_each(:unscanned))
    OR (NOT :has_read_pictures AND json_extract(CAST(hit AS TEXT), '$.ocr') IS NOT NULL)
    OR (kind = 'phone' AND audit IN (SELECT id FROM audits WHERE region != :region)
        AND json_extract(CAST(hit AS TEXT), '$.raw') NOT LIKE '+%')
)"""
_IS_FOUND_AGAIN = (
    "(kind, value) IN (SELECT kind, value FROM hits INDEXED BY hits_by_page WHERE page = :new AND rowid > :last)"
)


class Pages:
    """The stored pages, as one audit writes them. The caller commits."""

    def __init__(self, store: Store, audit: int) -> None:
        self._db = store.db
        self._audit = audit

    def reading(self, key: str) -> Reading | None:
        row = self._db.execute("SELECT reading FROM pages WHERE key = ?", (key,)).fetchone()
        try:
            return row and msgspec.json.decode(row[0], type=Reading)
        except msgspec.DecodeError:
            return None  # Another version's reading would not be reused anyway.

    def save(
        self,
        key: str,
        url: str,
        budget: Budget,
        depth: int,
        reading: Reading,
        hits: Iterable[Hit],
        *,
        is_whole: bool,
        unscanned: Collection[str] = (),
        passages: Iterable[Passage] = (),
    ) -> None:
        """Replace a page's hits and text. What this reading could not have seen stays, as do the `unscanned` kinds.

        If the text is another, the earlier reading is only set aside: the new one may be a wall's.
        """
        db, reading = self._db, msgspec.structs.replace(reading, downloaded_at=now())
        old, is_another_text = db.execute(
            "SELECT id, audit < ? AND (json_extract(CAST(reading AS TEXT), '$.text_digest') IS NOT ?"
            " OR json_extract(CAST(reading AS TEXT), '$.look.source') IS NOT ?) FROM pages WHERE key = ?",
            (self._audit, reading.text_digest or None, reading.signature and reading.signature.source, key),
        ).fetchone() or (None, False)
        if is_another_text:
            set_aside(db, key, self._audit)
        last_hit = old and db.execute("SELECT coalesce(max(rowid), 0) FROM hits").fetchone()[0]
        page = db.execute(
            "INSERT INTO pages (key, url, budget, depth, audit, since, read_at, reading)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7)"
            " ON CONFLICT (key) DO UPDATE SET url = ?2, budget = ?3, depth = ?4, audit = ?5, read_at = ?6, reading = ?7"
            " RETURNING id",
            (key, url, budget, depth, self._audit, reading.downloaded_at, msgspec.json.encode(reading)),
        ).fetchone()[0]
        texts.save(db, page, self._audit, passages, is_whole=is_whole, is_rendered=reading.is_rendered)
        rows = [(page, hit.kind, hit.value, hit.source, msgspec.json.encode(hit), self._audit) for hit in hits]
        db.executemany("INSERT INTO hits (page, kind, value, source, hit, audit) VALUES (?, ?, ?, ?, ?, ?)", rows)
        if old is None:
            return
        if is_another_text:
            db.execute(
                "UPDATE texts SET page = ? WHERE page = ? AND (NOT ? OR (is_rendered AND NOT ?))",
                (page, old, is_whole, reading.is_rendered),
            )
        stays = f"{_IS_OUT_OF_SIGHT} AND NOT {_IS_FOUND_AGAIN}"
        db.execute(
            f"UPDATE hits INDEXED BY hits_by_page SET page = :new WHERE page = :old AND {stays}"
            if is_another_text
            else f"DELETE FROM hits INDEXED BY hits_by_page WHERE page = :old AND rowid <= :last AND NOT ({stays})",
            {
                "old": old,
                "new": page,
                "last": last_hit,
                "is_whole": is_whole,
                "is_rendered": reading.is_rendered,
                "has_read_pictures": reading.has_read_pictures,
                "unscanned": json.dumps(list(unscanned)),
                "region": reading.region,
            },
        )

    def confirm(self, key: str, url: str) -> list[Hit]:
        """Carry the hits and the text of a page's last reading over into this audit."""
        page, audit = self._db.execute("SELECT id, audit FROM pages WHERE key = ?", (key,)).fetchone()
        self._db.execute(
            "UPDATE pages SET url = ?, audit = ?, read_at = ? WHERE id = ?", (url, self._audit, now(), page)
        )
        self._db.execute("UPDATE texts SET audit = ? WHERE page = ? AND audit = ?", (self._audit, page, audit))
        rows = self._db.execute(
            "UPDATE hits SET audit = ? WHERE page = ? AND audit = ? RETURNING hit", (self._audit, page, audit)
        )
        try:
            return [msgspec.json.decode(hit, type=Hit) for (hit,) in rows.fetchall()]
        except msgspec.DecodeError:
            raise sqlite3.DatabaseError("malformed JSON") from None  # as SQLite itself would say

    def forget(self, key: str) -> None:
        """The page is gone."""
        set_aside(self._db, key, self._audit)

    def forget_moved(self) -> None:
        """A page that moved for good is gone once its new address has been read, or is gone too."""
        moved = self._db.execute(
            "SELECT old.key FROM visits old JOIN pages USING (key) JOIN visits new ON new.key = old.moved_to"
            " WHERE (new.state = 'read' AND new.reason IS NULL)"
            " OR (new.reason = 'http_error' AND new.status IN (404, 410))"
        )
        for (key,) in moved.fetchall():
            self.forget(key)
