"""Reading a few pages of the last audit again, to see whether a fix has worked."""

from collections import deque
from collections.abc import Iterable

from schulcrawler.audit.running import RunningAudit
from schulcrawler.audit.watch_list import WatchList
from schulcrawler.changes.walls.restore import WallUndoing
from schulcrawler.config.scope import parse_stored
from schulcrawler.crawl.visit import Visit
from schulcrawler.model.outcomes import Reason
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.queue import QueueEntry
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system.errors import AuditError


class CheckAgain(RunningAudit):
    """Amends the last audit with `plan.only_pages`, all at once or not at all. It follows no link.

    One more page is read as a witness, since only two pages can show that a wall stands in for the site.
    """

    unread: dict[str, str]  # the reason for each URL that was not read; the audit then stays as it was

    def load_watch_list(self) -> None:
        """That of the last audit. With today's, a name would come or go on pages that are not read."""
        with open_last_report(self.plan.folder) as (_, results):
            self.watch = WatchList(results.watched())

    def _stored_audit(self, store: Store, fingerprint: str) -> Audit:
        return store.amend(fingerprint)

    def _begin(self, store: Store, fingerprint: str) -> None:
        super()._begin(store, fingerprint)
        self.frontier.is_closed = True
        self._reopened = store.reopened_pages(self.stored)
        self._keys = self._reopened.keys_behind(self.plan.only_pages)
        if not self._keys:
            raise AuditError("the last audit did not read these pages, so audit the whole site first")
        self._control_page = None if self.site.folder else self._reopened.another_page(self._keys)
        self._all_keys = [*filter(None, [self._control_page]), *self._keys]
        self._waiting = deque(self._entries().values())
        for key in self._all_keys:
            self._reopened.reopen(key)

    def _entries(self) -> dict[str, QueueEntry]:
        return {key: entry for key in self._all_keys if (entry := self._queue.entry(key))}

    def standing(self) -> tuple[int, int]:
        left = len(self._waiting) + len(self.visits)
        return len(self._all_keys) - left, left

    def seed(self, files: Iterable[str] | None) -> None:
        """The pages to read are already known."""

    def next_visit(self) -> Visit | None:
        if self.visits or not self._waiting:
            return None
        entry = self._waiting.popleft()
        self.visits[entry.id] = Visit.of(entry, parse_stored(entry.url))
        return self.visits[entry.id]

    def _report(self) -> None:
        self.pages.forget_moved()
        if not (self.site.folder or self.stop.cause):
            WallUndoing(self._store, self.stored, self.site, self.frontier).run()
        self.unread = {
            entry.url: why for key, entry in self._entries().items() if (why := self._why_unread(key, entry))
        }
        if self.unread:
            return
        if self._control_page:
            self._reopened.put_back(self._control_page)
        self._reopened.remember_lost_values()
        self._publish()

    def _why_unread(self, key: str, entry: QueueEntry) -> str | None:
        """None if the page has a new reading, or is gone."""
        is_read = self._reopened.is_read_anew(key) and not entry.reason
        is_gone = self._reopened.is_gone(key) and key != self._control_page and entry.reason != Reason.SITE_REPLACED
        if is_read or is_gone:
            return None
        return entry.reason or (self.stop.cause.reason if self.stop.cause else Reason.NOT_RECHECKED)
