"""What was read in pictures, kept so that the same picture is read once."""

import sqlite3
from collections.abc import Callable

import msgspec

from schulcrawler.model import Content, Hit

IS_OCR = "(json_extract(CAST(hit AS TEXT), '$.ocr') IS NOT NULL)"


class PictureTexts:
    """The texts of pictures, as one audit uses them. One that no audit has used for `keep_days` is purged."""

    def __init__(self, db: sqlite3.Connection, audit: int, commit: Callable[[], None]) -> None:
        self._db = db
        self._audit = audit
        self._commit = commit

    def get(self, key: str) -> Content | None:
        rows = self._db.execute("UPDATE pictures SET audit = ? WHERE key = ? RETURNING content", (self._audit, key))
        return next((msgspec.json.decode(content, type=Content) for (content,) in rows.fetchall()), None)

    def put(self, key: str, content: Content) -> None:
        """Committed at once, so that an audit that is cut off inside a long scan goes on from there."""
        self._db.execute("REPLACE INTO pictures VALUES (?, ?, ?)", (key, self._audit, msgspec.json.encode(content)))
        self._commit()

    def addresses(self) -> list[tuple[int, Hit]]:
        """This audit's addresses that were read from pixels, each after the number of its row."""
        query = f"SELECT rowid, hit FROM hits WHERE kind = 'email' AND audit = ? AND {IS_OCR}"
        return [(row, msgspec.json.decode(hit, type=Hit)) for row, hit in self._db.execute(query, (self._audit,))]

    def addresses_in_real_text(self) -> list[str]:
        """Also those on pages that this audit did not reach, so that a doubt does not come and go."""
        rows = self._db.execute(f"SELECT DISTINCT value FROM hits WHERE kind = 'email' AND NOT {IS_OCR}")
        return [value for (value,) in rows]

    def replace_hit(self, row: int, hit: Hit) -> None:
        self._db.execute("UPDATE hits SET hit = ? WHERE rowid = ?", (msgspec.json.encode(hit), row))
