"""Reads a few pages of the last audit again, to see whether a fix has worked."""

from collections import deque
from collections.abc import Iterable

from schulcrawler.audit.session import AuditSession
from schulcrawler.config.scope import parse_stored
from schulcrawler.crawl.visit import Visit
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason
from schulcrawler.store.queue import QueueEntry
from schulcrawler.system.errors import AuditError


class NotCheckedError(Exception):
    """Some of the pages were not read, so the last audit stays as it was."""

    def __init__(self, reasons: dict[str, str]) -> None:
        self.reasons = reasons  # by URL


class CheckAgain:
    """A `VisitSource` that amends the last audit with `plan.only_pages`, all at once or not at all.

    It follows no link. It reads one more page as a control, since it takes two pages to show a wall.
    """

    is_sequential = True

    def __init__(self, session: AuditSession) -> None:
        self._session = session
        self._reopened = session.audit.reopened_pages
        keys = self._reopened.keys_behind(session.plan.only_pages)
        if not keys:
            raise AuditError(Message("audit_first", cause=Message("pages_unknown")))
        self._control_page = self._reopened.another_page(keys) if session.site.can_have_walls else None
        self._keys = [self._control_page, *keys] if self._control_page else keys
        self._waiting = deque(self._entries().values())
        for key in self._keys:
            self._reopened.reopen(key)

    def _entries(self) -> dict[str, QueueEntry]:
        return {key: entry for key in self._keys if (entry := self._session.store.queue.entry(key))}

    def seed(self, files: Iterable[str] | None) -> None:
        """The pages to read are already known."""

    def next(self, *, is_idle: bool) -> Visit | None:
        if not self._waiting:
            return None
        entry = self._waiting.popleft()
        return Visit.of(entry, parse_stored(entry.url))

    def progress(self) -> tuple[int, int]:
        left = sum(entry.state == "active" for entry in self._entries().values())
        return len(self._keys) - left, left

    def close(self) -> None:
        """Raises `NotCheckedError` unless each page has a new reading, or is gone."""
        entries = self._entries().items()
        if reasons := {entry.url: reason for key, entry in entries if (reason := self._reason_if_unread(key, entry))}:
            raise NotCheckedError(reasons)
        if self._control_page:
            self._session.audit.pages.undo_reopening(self._control_page)
        self._reopened.remember_lost_values()

    def _reason_if_unread(self, key: str, entry: QueueEntry) -> str | None:
        is_read = self._reopened.is_read_anew(key) and not entry.reason
        may_be_gone = key != self._control_page and entry.reason != Reason.SITE_REPLACED
        if is_read or (may_be_gone and self._reopened.is_gone(key)):
            return None
        cause = self._session.stop.cause
        return entry.reason or (cause.reason if cause else Reason.NOT_RECHECKED)
