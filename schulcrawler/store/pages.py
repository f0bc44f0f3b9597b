"""The table `pages`. Every write to it is here, and the caller commits.

When a page has changed or gone, its row is only marked as superseded, since the answer may have been a wall's.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator

import msgspec

from schulcrawler.finders.passages import Passage
from schulcrawler.model import Budget, Hit, Kind, Reading
from schulcrawler.readers.formats import category_by_name
from schulcrawler.store import texts
from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.hits import AWAITING_TURN, IS_CONTACT, Hits
from schulcrawler.system.clock import now

# Without its fingerprint, a reading is not reused after a 304.
_NOT_REUSABLE = "reading = CAST(json_remove(CAST(reading AS TEXT), '$.fingerprint') AS BLOB)"
# The pages that audits are still trying to read.
AWAITED = f"{AWAITING_TURN} UNION SELECT current_pages.id FROM misses CROSS JOIN current_pages USING (key)"
_IS_EARLIER = "(audit < :audit OR is_reopened)"


def _decoded(stored: bytes) -> Reading | None:
    try:
        return msgspec.json.decode(stored, type=Reading)
    except msgspec.DecodeError:
        return None  # Another version's reading would not be reused anyway.


def _outline(reading: Reading) -> tuple[object, ...]:
    """A page has changed if its text, its format or its links to pages and files have."""
    links = {link.url for link in reading.links if link.budget == "page"}
    return reading.text_digest, reading.signature and reading.signature.source, links


class Pages(AuditQueries):
    """The stored pages with their hits and texts, as one audit writes them."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        super().__init__(db, audit)
        self.hits = Hits(db, audit)

    def reading(self, key: str) -> Reading | None:
        """Return the last reading of a page."""
        row = self._db.execute("SELECT reading FROM current_pages WHERE key = ?", (key,)).fetchone()
        return row and _decoded(row[0])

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
        unscanned: Collection[Kind] = (),
        passages: Iterable[Passage] = (),
    ) -> None:
        """Replace a page's hits and text. What this reading could not have seen stays, as do the `unscanned` kinds."""
        db, reading = self._db, msgspec.structs.replace(reading, downloaded_at=now())
        old, is_earlier, stored = db.execute(
            f"SELECT id, {_IS_EARLIER}, reading FROM current_pages WHERE key = :key", {"audit": self._audit, "key": key}
        ).fetchone() or (None, False, b"")
        if is_earlier and _outline(_decoded(stored) or Reading()) != _outline(reading):
            self.supersede(key)
        page = db.execute(
            "INSERT INTO pages (key, url, budget, depth, audit, since, read_at, reading)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7) ON CONFLICT (key) WHERE NOT is_superseded DO UPDATE"
            " SET url = ?2, budget = ?3, depth = ?4, audit = ?5, read_at = ?6, reading = ?7, is_reopened = 0"
            " RETURNING id",
            (key, url, budget, depth, self._audit, reading.downloaded_at, msgspec.json.encode(reading)),
        ).fetchone()[0]
        texts.save(db, page, self._audit, passages, old_page=old, is_whole=is_whole, is_rendered=reading.is_rendered)
        self.hits.save(page, hits, old_page=old, reading=reading, is_whole=is_whole, unscanned=unscanned)

    def confirm(self, key: str, url: str) -> list[Hit]:
        """Carry the hits and the text of an unchanged page over into this audit, and return the hits."""
        page, audit = self._db.execute("SELECT id, audit FROM current_pages WHERE key = ?", (key,)).fetchone()
        self._db.execute(
            "UPDATE pages SET url = ?, audit = ?, read_at = ? WHERE id = ?", (url, self._audit, now(), page)
        )
        self._db.execute("UPDATE texts SET audit = ? WHERE page = ? AND audit = ?", (self._audit, page, audit))
        return self.hits.confirm(page, audit)

    def supersede(self, key: str) -> None:
        """Mark a page's row as changed or gone. A row that this audit has made itself is deleted."""
        given = {"key": key, "audit": self._audit}
        self._db.execute(f"DELETE FROM pages WHERE key = :key AND NOT is_superseded AND NOT {_IS_EARLIER}", given)
        self._db.execute("UPDATE OR REPLACE pages SET is_superseded = 1 WHERE key = :key AND NOT is_superseded", given)

    def supersede_moved(self) -> None:
        """Mark the pages that have moved for good, once their new URL has been read or is gone too."""
        moved = self._db.execute(
            "SELECT old.key FROM visits old JOIN current_pages USING (key) JOIN visits new ON new.key = old.moved_to"
            " WHERE (new.state = 'read' AND new.reason IS NULL)"
            " OR (new.reason = 'http_error' AND new.status IN (404, 410))"
        )
        for (key,) in moved.fetchall():
            self.supersede(key)

    def restore(self, key: str) -> None:
        """Bring back a page's superseded row, if it has one, in place of its new one."""
        if self._db.execute("SELECT 1 FROM pages WHERE key = ? AND is_superseded", (key,)).fetchone():
            self.delete(key)
            self._db.execute("UPDATE pages SET is_superseded = 0 WHERE key = ? AND is_superseded", (key,))

    def restore_all(self) -> None:
        """Restore the pages after an audit that ended before wall detection. Keep hits that were already reported."""
        for page, key in self._db.execute("SELECT id, key FROM pages WHERE is_superseded").fetchall():
            if self.hits.move_reported(key, page):
                self._db.execute(f"UPDATE pages SET {_NOT_REUSABLE} WHERE id = ?", (page,))
            self.restore(key)

    def delete(self, key: str) -> None:
        """Delete a page's current row."""
        self._db.execute("DELETE FROM pages WHERE key = ? AND NOT is_superseded", (key,))

    def delete_superseded(self) -> None:
        """Delete the superseded rows, once it is clear that no wall caused the changes."""
        self._db.execute("DELETE FROM pages WHERE is_superseded")

    def delete_passed_over(self) -> None:
        """Delete the pages that sampling or the rule for actions has left out. Neither skips one with a contact."""
        self._db.execute(
            "DELETE FROM pages WHERE id IN (SELECT current_pages.id FROM visits CROSS JOIN current_pages USING (key)"
            " WHERE state = 'skipped' AND reason IN ('repeats', 'action'))"
            f" AND NOT EXISTS (SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = pages.id AND {IS_CONTACT})"
        )

    def hold_at(self, key: str, url: str, depth: int, hits: Iterable[Hit], *, source: int) -> None:
        """Let hits of the page `source` stand at a URL that was not read. Only a reading of that URL removes them."""
        seen_in, read_at = self._db.execute("SELECT audit, read_at FROM pages WHERE id = ?", (source,)).fetchone()
        guess = Reading(is_guess=True, content_type="" if category_by_name(url) else "text/html")
        (page,) = self._db.execute(
            "INSERT INTO pages (key, url, budget, depth, audit, since, read_at, reading)"
            " VALUES (?1, ?2, 'page', ?3, ?4, ?4, ?5, ?6)"
            f" ON CONFLICT (key) WHERE NOT is_superseded DO UPDATE SET {_NOT_REUSABLE} RETURNING id",
            (key, url, depth, min(seen_in, self._audit - 1), read_at, msgspec.json.encode(guess)),
        ).fetchone()
        self.hits.add_unseen(page, hits, seen_in)

    def outdated_texts(self, fingerprint: str) -> Iterator[tuple[int, int, list[Passage]]]:
        """Yield the texts that were read under other options or another watch list, each after its page and audit."""
        rows = self._db.execute(
            "SELECT page, texts.audit, passages FROM current_pages JOIN texts ON page = current_pages.id"
            " WHERE texts.audit < ? AND json_extract(CAST(reading AS TEXT), '$.fingerprint') IS NOT ?",
            (self._audit, fingerprint),
        )
        return ((page, audit, texts.unpacked(stored)) for page, audit, stored in rows)

    def reopen(self, key: str) -> None:
        """Let this audit read a page again and compare it, as if an earlier audit had read it."""
        # Some servers answer 304 after a change too.
        self._db.execute(
            f"UPDATE pages SET is_reopened = 1, since = min(since, ? - 1), {_NOT_REUSABLE}"
            " WHERE key = ? AND NOT is_superseded",
            (self._audit, key),
        )

    def undo_reopening(self, key: str) -> None:
        """Give a reopened page the reading that it had."""
        self.restore(key)
        self._db.execute("UPDATE pages SET is_reopened = 0 WHERE key = ? AND NOT is_superseded", (key,))

    def close_reopened(self) -> None:
        """Let the reopened pages that could not be read keep the readings that they had."""
        self._db.execute("UPDATE pages SET is_reopened = 0 WHERE is_reopened AND NOT is_superseded")

    def purge(self, last_audit: int) -> None:
        """Delete the pages, hits and texts that no audit after this one has seen, unless they are still awaited."""
        for table, page in (("hits", "page"), ("texts", "page"), ("pages", "id")):
            self._db.execute(f"DELETE FROM {table} WHERE audit <= ? AND {page} NOT IN ({AWAITED})", (last_audit,))
