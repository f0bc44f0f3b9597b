"""Pages that held contacts are requested again: one that nothing links to any more is still public."""

from math import inf

from schulcrawler.crawl.frontier.frontier import Frontier
from schulcrawler.crawl.frontier.priority import RECHECKS
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model.readings import INDIRECT, SiteLink
from schulcrawler.store.queue import Queue

_RESERVED_SHARE = 5


class Rechecks:
    """The pages that only the store still knows of.

    They come after the other content and before the machinery, so that an unchanged site is read in the same order as
    the first time. Under a page limit they may take the last fifth of it.
    """

    def __init__(self, queue: Queue, frontier: Frontier, max_pages: int) -> None:
        self._queue = queue
        self._frontier = frontier
        self._due_at = max_pages // _RESERVED_SHARE if max_pages else -inf
        self._are_queued = False

    def queue_if_due(self) -> None:
        if not self._are_queued and self._frontier.pages_to_spend <= self._due_at:
            pending = self._queue.count_pages_to_recheck()
            self._due_at = min(self._due_at, pending)
            if self._frontier.pages_to_spend <= pending:
                self.queue()

    def queue(self) -> bool:
        """False if that was done before."""
        if self._are_queued:
            return False
        self._are_queued = self._frontier.admits_machinery = True
        for url, budget, depth, is_personal in self._queue.to_recheck(personal_kinds()):
            self._frontier.add(
                SiteLink(url, budget, budget == "image", via=INDIRECT), depth, priority=RECHECKS - is_personal
            )
        return True
