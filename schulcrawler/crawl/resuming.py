"""Going on with an audit that was cut off."""

from schulcrawler.model.outcomes import DENIALS, LEFT_OVER, Reason, Skip
from schulcrawler.store.database import Store

_LAST = 10**10


def is_cut_off(store: Store, max_pages: int) -> bool:
    """The last audit left work that this run may do. Otherwise `resume` would repeat its report for ever."""
    last = store.db.execute("SELECT status FROM audits ORDER BY id DESC LIMIT 1").fetchone()
    if last is None or last[0] is None:
        return last is not None
    spent = store.db.execute("SELECT total(charged) FROM visits WHERE budget = 'page'").fetchone()[0]
    reasons = {reason for (reason,) in store.db.execute("SELECT DISTINCT reason FROM visits")} & LEFT_OVER
    reasons.discard(Reason.DEPTH_LIMIT)
    if max_pages and spent >= max_pages:
        reasons.discard(Reason.PAGE_LIMIT)
    return bool(reasons)


def requeue(store: Store) -> None:
    """Put back what was in flight, left over, or lost to an outage or a firewall."""
    store.db.execute("UPDATE visits SET state = 'queued', charged = 0 WHERE state = 'active'")
    outcomes = store.db.execute("SELECT DISTINCT reason, status FROM visits WHERE state = 'skipped'").fetchall()
    for reason, status in outcomes:
        is_open = Skip(Reason(reason), status=status).leaves_gap or reason == Reason.ASSET_LIMIT
        if (is_open or status in DENIALS) and reason != Reason.DEPTH_LIMIT:
            # What failed goes last, or it would end the audit at the same spot again.
            later = 0 if reason in LEFT_OVER else _LAST
            store.db.execute(
                "UPDATE visits SET state = 'queued', charged = 0, reason = NULL, detail = NULL, status = NULL,"
                " turn = turn + ? WHERE state = 'skipped' AND reason = ? AND status IS ?",
                (later, reason, status),
            )
    store.db.commit()
