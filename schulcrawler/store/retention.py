"""Forgets what is older than `keep_days`."""

from collections.abc import Callable
from datetime import datetime, timedelta

from schulcrawler.store.database import Audit, Store
from schulcrawler.store.pages import AWAITED
from schulcrawler.system.clock import days_ago

_LEAP_OF_THE_CLOCK = timedelta(days=300)


def cutoff(store: Store, audit: Audit, keep_days: int) -> str:
    """Return the time before which nothing is kept, or "" to keep everything.

    Only a good audit deletes anything, and the good one before it is kept whatever its age.
    """
    is_good, previous, last_good = store.db.execute(
        "SELECT is_good, (SELECT started_at FROM audits WHERE id < ?1 ORDER BY id DESC),"
        " (SELECT started_at FROM audits WHERE id < ?1 AND is_good ORDER BY id DESC) FROM audits WHERE id = ?1",
        (audit.id,),
    ).fetchone()
    if not (is_good and 0 < keep_days < 100_000):
        return ""
    # After such a gap the clock may be wrong, which only the next audit can show.
    if previous and datetime.fromisoformat(audit.started_at) - datetime.fromisoformat(previous) > _LEAP_OF_THE_CLOCK:
        return ""
    return min(days_ago(keep_days), last_good or audit.started_at)


def purge(store: Store, audit: Audit, before: str, on_purged: Callable[[], None]) -> None:
    """Drop what only audits older than `before` saw. `on_purged` runs in the same transaction."""
    db = store.db
    (last,) = db.execute(
        "SELECT max(id) FROM audits WHERE id < ? AND coalesce(finished_at, started_at) < ?", (audit.id, before)
    ).fetchone()
    if last is None:
        return
    with db:
        # A contact whose last page is deleted is deleted too, or it would be called fixed.
        # One that is fixed belongs to this audit's report, and goes with the next audit.
        db.execute(
            "DELETE FROM reported WHERE confidence IS NOT NULL AND (seen_in <= ?1 OR (SELECT max(audit) FROM hits"
            " WHERE hits.kind = reported.kind AND hits.value = reported.value) <= ?1)"
            f" AND (kind, value) NOT IN (SELECT kind, value FROM hits WHERE page IN ({AWAITED}))",
            (last,),
        )
        audit.pages.purge(last)
        db.execute("DELETE FROM pictures WHERE audit <= ?", (last,))
        db.execute("DELETE FROM audits WHERE id <= ?", (last,))
        on_purged()
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds what was deleted.
