"""The text of each page, and the index that tells in which texts two words stand close together."""

import sqlite3
from collections.abc import Iterable

import msgspec

from schulcrawler.finders.full_names.spelling import fold
from schulcrawler.finders.passages import Passage
from schulcrawler.store.database import Store
from schulcrawler.system.unpacking import zstd

_decode = msgspec.json.Decoder(list[Passage]).decode


def packed(passages: list[Passage]) -> bytes:
    return zstd.compress(msgspec.json.encode(passages), 1)


def unpacked(stored: bytes) -> list[Passage]:
    return _decode(zstd.decompress(stored))


def save(
    db: sqlite3.Connection, page: int, audit: int, passages: Iterable[Passage], *, is_whole: bool, is_rendered: bool
) -> None:
    """Replace a page's text. As with its hits, what this reading could not have seen stays. The caller commits."""
    groups: dict[bool, list[Passage]] = {}
    for passage in passages:
        groups.setdefault(passage.source == "rendered", []).append(passage)
    new = {packed(group): by_browser for by_browser, group in groups.items()}
    old = db.execute("SELECT id, is_rendered, passages FROM texts WHERE page = ?", (page,)).fetchall()
    for text, by_browser, stored in old:
        if new.pop(stored, None) is not None:
            db.execute("UPDATE texts SET audit = ? WHERE id = ?", (audit, text))
        elif is_whole and (is_rendered or not by_browser):
            db.execute("DELETE FROM texts WHERE id = ?", (text,))
    db.executemany(
        "INSERT INTO texts (page, audit, is_rendered, passages) VALUES (?, ?, ?, ?)",
        [(page, audit, by_browser, stored) for stored, by_browser in new.items()],
    )


def update_index(store: Store) -> None:
    """Index the texts that an audit has added. In one go, that takes a fraction of the time that it does page by page.

    FTS5 only marks a deleted text, and keeps its words until it next merges them. So the index is built anew if any
    text is gone, and SQLite overwrites the old one.
    """
    db = store.db
    indexed_to, has_gone_texts = db.execute("SELECT indexed_to, has_gone_texts FROM text_index_state").fetchone()
    with db:
        if has_gone_texts:
            db.execute("INSERT INTO text_index (text_index) VALUES ('delete-all')")
        rows = db.execute("SELECT id, passages FROM texts WHERE id > ?", (0 if has_gone_texts else indexed_to,))
        db.executemany(
            "INSERT INTO text_index (rowid, words) VALUES (?, ?)",
            ((text, fold("\n".join(passage.text for passage in unpacked(stored)))) for text, stored in rows),
        )
        db.execute(
            "UPDATE text_index_state SET indexed_to = (SELECT coalesce(max(id), 0) FROM texts), has_gone_texts = 0"
        )
    if has_gone_texts:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds what was deleted.
