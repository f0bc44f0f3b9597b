"""Going on with an audit that was cut off."""

from schulcrawler.crawl.frontier.priority import LAST
from schulcrawler.model.outcomes import DENIALS, LEFT_OVER, Reason
from schulcrawler.store.database import Store
from schulcrawler.store.queue import Queue


def is_cut_off(store: Store, max_pages: int) -> bool:
    """The last audit left work that this run may do. Otherwise `resume` would repeat its report for ever."""
    if store.has_unfinished_audit():
        return True
    queue = store.queue
    reasons = {skip.reason for skip in queue.skips()} & LEFT_OVER - {Reason.DEPTH_LIMIT}
    if max_pages and queue.spent().get("page", 0) >= max_pages:
        reasons.discard(Reason.PAGE_LIMIT)
    return bool(reasons)


def requeue(queue: Queue) -> None:
    """Put back what was in flight, left over, or lost to an outage or a firewall."""
    queue.requeue_active()
    # A wall that has since come down left too few pages to be told by.
    queue.requeue_suspects()
    for skip in queue.skips():
        is_open = skip.leaves_gap or skip.reason is Reason.ASSET_LIMIT or skip.status in DENIALS
        if is_open and skip.reason is not Reason.DEPTH_LIMIT:
            # What failed goes last, or it would end the audit at the same spot again.
            queue.requeue(skip, 0 if skip.reason in LEFT_OVER else LAST)
