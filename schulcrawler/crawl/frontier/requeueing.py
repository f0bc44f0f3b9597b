"""What goes back into the queue: pages that held contacts, and what a cut-off audit has left."""

from math import inf

from schulcrawler.crawl.frontier.frontier import Frontier
from schulcrawler.crawl.frontier.priority import LAST, RECHECKS
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model import DENIALS, INDIRECT, LEFT_OVER, Reason, SiteLink
from schulcrawler.store.database import Store
from schulcrawler.store.queue import Queue

_RESERVED_SHARE = 5


class Rechecks:
    """The pages that held contacts. One that nothing links to any more is still public.

    They come after the other content and before the generated URLs, so that an unchanged site is read in the same
    order as the first time. Under a page limit they may take the last fifth of it.
    """

    def __init__(self, queue: Queue, frontier: Frontier, max_pages: int) -> None:
        self._queue = queue
        self._frontier = frontier
        self._due_at = max_pages // _RESERVED_SHARE if max_pages else -inf
        self._are_queued = False

    def queue_if_due(self) -> None:
        """Queue them if the page limit would otherwise leave no room for them."""
        if not self._are_queued and self._frontier.pages_to_spend <= self._due_at:
            pending = self._queue.count_pages_to_recheck()
            self._due_at = min(self._due_at, pending)
            if self._frontier.pages_to_spend <= pending:
                self.queue()

    def queue(self) -> bool:
        """Queue them, and return whether that was still to do."""
        if self._are_queued:
            return False
        self._are_queued = self._frontier.admits_generated = True
        for url, budget, depth, is_personal in self._queue.to_recheck(personal_kinds()):
            self._frontier.add(
                SiteLink(url, budget, budget == "image", via=INDIRECT), depth, priority=RECHECKS - is_personal
            )
        return True


def is_cut_off(store: Store, max_pages: int) -> bool:
    """Whether the last audit left work that this run may do. Otherwise `resume` would repeat its report for ever."""
    if store.has_unfinished_audit():
        return True
    queue = store.queue
    reasons = {skip.reason for skip in queue.skips()} & LEFT_OVER - {Reason.DEPTH_LIMIT}
    if max_pages and queue.spent().get("page", 0) >= max_pages:
        reasons.discard(Reason.PAGE_LIMIT)
    return bool(reasons)


def requeue_unfinished(queue: Queue) -> None:
    """Put back what was in flight, left over, or lost to an outage or a firewall."""
    queue.requeue_active()
    # A maintenance page may have hit too few pages to be detected. Fetch again those that lost a contact.
    queue.requeue_suspects()
    for skip in queue.skips():
        is_open = skip.leaves_gap or skip.reason is Reason.ASSET_LIMIT or skip.status in DENIALS
        if is_open and skip.reason is not Reason.DEPTH_LIMIT:
            # What failed goes last, or it would end the audit at the same spot again.
            queue.requeue(skip, 0 if skip.reason in LEFT_OVER else LAST)
