"""Sorts and groups more records than memory should hold."""

import sqlite3
from collections.abc import Iterator


class Spool:
    """Records in named groups, each with a level: the lower, the graver. Close it when done."""

    def __init__(self) -> None:
        # With no name, SQLite keeps what exceeds its cache in a file that nobody else can open.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE records (name TEXT, label TEXT, level INT, is_new INT, weight INT, record BLOB)")
        self._db.execute("CREATE INDEX records_by_name ON records (name, level, is_new DESC, weight DESC)")

    def add(self, name: str, record: bytes, *, level: int, is_new: bool, weight: int, label: str = "") -> None:
        row = (name, label, level, is_new, weight, record)
        self._db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", row)

    def names(self) -> Iterator[tuple[str, int, bool]]:
        """Each group with its gravest level, and whether it holds news. By level, then news, weight and label."""
        yield from self._db.execute(
            "SELECT name, min(level), max(is_new) FROM records GROUP BY name"
            " ORDER BY 2, 3 DESC, sum(weight) DESC, min(label), name"
        )

    def records(self, name: str) -> Iterator[bytes]:
        """The records of one group, in the order of `names`."""
        rows = self._db.execute(
            "SELECT record FROM records WHERE name = ? ORDER BY level, is_new DESC, weight DESC, label, rowid", (name,)
        )
        return (record for (record,) in rows)

    def close(self) -> None:
        self._db.close()
