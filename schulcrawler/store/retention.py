"""Forgets what is older than `keep_days`."""

import sqlite3
from datetime import UTC, datetime, timedelta

from schulcrawler.store.database import timestamp


def cutoff(keep_days: int) -> str:
    """The time before which nothing is kept; empty, which sorts first, if everything is."""
    return timestamp(datetime.now(UTC) - timedelta(days=keep_days)) if 0 < keep_days < 100_000 else ""


def purge_store(db: sqlite3.Connection, audit: int, before: str) -> bool:
    """Drop what only audits older than `before` saw. True if there were any. The caller commits."""
    (last,) = db.execute(
        "SELECT max(id) FROM audits WHERE id < ? AND coalesce(finished_at, started_at) < ?", (audit, before)
    ).fetchone()
    if last is None:
        return False
    # A contact whose last page is forgotten goes with it: left behind, it would pass for fixed.
    db.execute(
        "DELETE FROM reported WHERE seen_in <= ?1 OR (SELECT max(audit) FROM hits"
        " WHERE hits.kind = reported.kind AND hits.value = reported.value) <= ?1",
        (last,),
    )
    db.execute("DELETE FROM hits WHERE audit <= ?", (last,))
    db.execute("DELETE FROM pages WHERE audit <= ?", (last,))
    db.execute("DELETE FROM audits WHERE id <= ?", (last,))
    return True
