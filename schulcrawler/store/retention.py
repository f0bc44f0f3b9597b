"""Forgets what is older than `keep_days`."""

from datetime import UTC, datetime, timedelta

from schulcrawler.store.database import Audit, Store, timestamp


def cutoff(keep_days: int) -> str:
    """The time before which nothing is kept; empty, which sorts first, if everything is."""
    return timestamp(datetime.now(UTC) - timedelta(days=keep_days)) if 0 < keep_days < 100_000 else ""


def purge(store: Store, audit: Audit, before: str) -> None:
    """Drop what only audits older than `before` saw."""
    db = store.db
    (last,) = db.execute(
        "SELECT max(id) FROM audits WHERE id < ? AND coalesce(finished_at, started_at) < ?", (audit.id, before)
    ).fetchone()
    if last is None:
        return
    with db:
        # A contact whose last page is forgotten goes with it: left behind, it would pass for fixed.
        # One that is fixed belongs to this audit's report, and goes with the next audit.
        db.execute(
            "DELETE FROM reported WHERE confidence IS NOT NULL AND (seen_in <= ?1 OR (SELECT max(audit) FROM hits"
            " WHERE hits.kind = reported.kind AND hits.value = reported.value) <= ?1)",
            (last,),
        )
        db.execute("DELETE FROM hits WHERE audit <= ?", (last,))
        db.execute("DELETE FROM texts WHERE audit <= ?", (last,))
        db.execute("DELETE FROM pictures WHERE audit <= ?", (last,))
        db.execute("DELETE FROM pages WHERE audit <= ?", (last,))
        db.execute("DELETE FROM audits WHERE id <= ?", (last,))
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds what was deleted.
