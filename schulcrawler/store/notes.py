"""The working memory of the latest audit. It is stored so that the audit can be resumed."""

import sqlite3
from collections.abc import Iterable


class Notes:
    """Counted remarks under a topic, such as the texts that were seen or the hosts that were refused."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, topic: str, note: str | int) -> int:
        """Returns how often it was noted before."""
        statement = "INSERT INTO notes VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count - 1"
        return int(self._db.execute(statement, (topic, note)).fetchone()[0])

    def add_new(self, topic: str, notes: Iterable[int]) -> bool:
        """Notes those that were not noted before. True if there was one."""
        rows = [(topic, note) for note in sorted(notes)]
        return self._db.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?, 1)", rows).rowcount > 0

    def count(self, topic: str, note: str) -> int:
        row = self._db.execute("SELECT count FROM notes WHERE topic = ? AND note = ?", (topic, note)).fetchone()
        return int(row[0]) if row else 0

    def remove(self, topic: str, note: str) -> None:
        self._db.execute("DELETE FROM notes WHERE topic = ? AND note = ?", (topic, note))

    def all(self, topic: str) -> list[str]:
        return [note for (note,) in self._db.execute("SELECT note FROM notes WHERE topic = ? ORDER BY note", (topic,))]
