"""Pages that held contacts are asked for again: one that nothing links to any more is still public."""

from math import inf

from schulcrawler.crawl.frontier import FIRST, Frontier
from schulcrawler.store.database import Store
from schulcrawler.store.pages import Lead

_RESERVED_SHARE = 5
_PENDING = """
    FROM pages LEFT JOIN visits USING (key)
    WHERE EXISTS (SELECT 1 FROM hits WHERE page = pages.id)
    AND (visits.id IS NULL OR state = 'queued' OR reason = 'trap')
"""


class Rechecks:
    """They come last, so that an unchanged site is read in the same order as the first time.

    Under a page limit they may take the last fifth of it.
    """

    def __init__(self, store: Store, frontier: Frontier, max_pages: int) -> None:
        self._db = store.db
        self._frontier = frontier
        self._due_at = max_pages // _RESERVED_SHARE if max_pages else -inf
        self._are_queued = False

    def queue_if_due(self) -> None:
        if not self._are_queued and self._frontier.pages_to_spend <= self._due_at:
            pending = self._db.execute(f"SELECT count(*) {_PENDING} AND pages.budget = 'page'").fetchone()[0]
            self._due_at = min(self._due_at, pending)
            if self._frontier.pages_to_spend <= pending:
                self.queue()

    def queue(self) -> bool:
        """False if that was done before."""
        if self._are_queued:
            return False
        self._are_queued = True
        statement = f"""
            SELECT pages.id, pages.url, pages.budget, pages.depth,
                EXISTS (SELECT 1 FROM hits INDEXED BY hits_by_page WHERE page = pages.id AND kind IN ('email', 'phone'))
            {_PENDING} AND pages.id > ? ORDER BY pages.id LIMIT 1000
        """
        last = 0
        while rows := self._db.execute(statement, (last,)).fetchall():
            for _, url, budget, depth, is_personal in rows:
                self._frontier.add(Lead(url, budget), depth, turn=FIRST + (1 if is_personal else 2))
            last = rows[-1][0]
        return True
