"""The watch list of the latest audit. A second look needs it, and so does a masked report that is written again."""

import sqlite3
from collections.abc import Iterable

from schulcrawler.finders.full_names.name import FullName


def load(db: sqlite3.Connection) -> list[FullName]:
    return [FullName(*row) for row in db.execute("SELECT given, surname FROM watched")]


def save(db: sqlite3.Connection, names: Iterable[FullName]) -> None:
    """Somebody who has left the list is forgotten. Left behind, they would pass for fixed."""
    with db:
        db.execute("DELETE FROM watched")
        if db.executemany("INSERT INTO watched (given, surname) VALUES (?, ?)", names).rowcount > 0:
            for table in ("hits", "reported"):
                db.execute(
                    f"DELETE FROM {table} WHERE kind = 'name'"
                    " AND value NOT IN (SELECT given || ' ' || surname FROM watched)"
                )
