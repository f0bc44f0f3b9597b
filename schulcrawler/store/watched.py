"""The watch list of the latest audit. "Check again" needs it, and so does a masked report that is written again."""

import sqlite3
from collections.abc import Iterable

from schulcrawler.finders.full_names.name import FullName
from schulcrawler.store.hits import Hits


def load(db: sqlite3.Connection) -> list[FullName]:
    """Return the people on the list."""
    return [FullName(*row) for row in db.execute("SELECT given, surname FROM watched")]


def save(db: sqlite3.Connection, audit: int, names: Iterable[FullName]) -> None:
    """Replace the list, and forget the findings of people who have left it, or they would be called fixed."""
    with db:
        db.execute("DELETE FROM watched")
        if db.executemany("INSERT INTO watched (given, surname) VALUES (?, ?)", names).rowcount > 0:
            Hits(db, audit).delete_unwatched_names()
            db.execute(
                "DELETE FROM reported WHERE kind = 'name'"
                " AND value NOT IN (SELECT given || ' ' || surname FROM watched)"
            )
