"""The watch list of the latest audit. A masked report that is written again needs it, and has no options at hand."""

import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from schulcrawler.finders.full_names.name import FullName

if TYPE_CHECKING:
    from schulcrawler.store.database import Store


def load(db: sqlite3.Connection) -> list[FullName]:
    return [FullName(*row) for row in db.execute("SELECT given, surname FROM watched")]


def save(store: "Store", names: Iterable[FullName]) -> None:
    """Somebody who has left the list is forgotten. Left behind, they would pass for fixed."""
    with store.db as db:
        db.execute("DELETE FROM watched")
        if db.executemany("INSERT INTO watched (given, surname) VALUES (?, ?)", names).rowcount > 0:
            for table in ("hits", "reported"):
                db.execute(
                    f"DELETE FROM {table} WHERE kind = 'name'"
                    " AND value NOT IN (SELECT given || ' ' || surname FROM watched)"
                )
