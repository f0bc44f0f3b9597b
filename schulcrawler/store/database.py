"""Opens the SQLite file of a site for an audit, and hands out the classes that query its tables."""

import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from schulcrawler.finders.full_names.name import FullName
from schulcrawler.languages.wording import Message
from schulcrawler.store import last_report
from schulcrawler.store.audits import AuditRow
from schulcrawler.store.check_again import ReopenedPages
from schulcrawler.store.checks import refuse_damage, refuse_emptied, refuse_later_format, require_sqlite, unusable
from schulcrawler.store.copies import Copies
from schulcrawler.store.lock import store_lock
from schulcrawler.store.migrations import upgrade_in_place
from schulcrawler.store.notes import Notes
from schulcrawler.store.pages import Pages
from schulcrawler.store.previous_pages import PreviousPages
from schulcrawler.store.queue import Queue
from schulcrawler.store.reported import Reported
from schulcrawler.store.results import Results
from schulcrawler.store.texts import PictureTexts, update_index
from schulcrawler.store.turns import Turns
from schulcrawler.store.unread_pages import UncheckedUrls, UnreadPages
from schulcrawler.system.clock import is_within, now
from schulcrawler.system.errors import AuditError, cannot_write
from schulcrawler.system.files import make_database_folder, make_private_folder, open_private, remove
from schulcrawler.system.paths import state_folder

STORE_NAME = "store.sqlite"
DAYS_TO_RESUME = 6  # A weekly job must not report the pages of last week.


class Audit:
    """One audit of a site, and the store's tables as it sees them. It keeps its id when it is resumed."""

    def __init__(self, store: "Store", number: int, started_at: str, fingerprint: str, *, is_resumed: bool) -> None:
        self.id, self.started_at, self.fingerprint, self.is_resumed = number, started_at, fingerprint, is_resumed
        self.row = AuditRow(store.db, number)
        self.pages = Pages(store.db, number)
        self.results = Results(store.db, number)
        self.reported = Reported(store.db, number)
        self.previous_pages = PreviousPages(store.db, number)
        self.reopened_pages = ReopenedPages(store.db, number)
        self.unread_pages = UnreadPages(store.db, number)
        self.unchecked = UncheckedUrls(store.db, number)
        self.turns = Turns(store.db, number)
        self.copies = Copies(store.db, number)
        self.picture_texts = PictureTexts(store.db, number, store.commit)


class Store:
    """The store in a site's folder, locked against a second audit until it is closed."""

    def __init__(self, folder: Path, label: str) -> None:
        require_sqlite()
        self.folder = folder
        self._holds_commits = False
        path = folder / STORE_NAME
        with ExitStack() as opened:
            try:
                make_database_folder(folder)
                opened.enter_context(store_lock(folder, label))
            except OSError as error:
                raise cannot_write(folder, error) from None
            try:
                refuse_emptied(path)
                # SQLite gives its side files the permissions of this one.
                os.close(open_private(path, os.O_CREAT | os.O_RDWR))
                self.db = sqlite3.connect(path)
                opened.callback(self.db.close)
                refuse_later_format(self.db, path)
                refuse_damage(self.db, path)
                self._prepare(label)
            except (OSError, sqlite3.Error) as error:
                raise unusable(path, error) from None
            self._opened = opened.pop_all()
        self.queue, self.notes = Queue(self.db), Notes(self.db)

    def _prepare(self, label: str) -> None:
        self.db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            " PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 4000"
        )
        upgrade_in_place(self.db, self.folder)
        last_report.upgrade_snapshot(self.folder)
        self.db.execute("PRAGMA foreign_keys = ON")
        with self.db:
            if not self.db.execute("UPDATE site SET label = ?", (label,)).rowcount:
                self.db.execute("INSERT INTO site (label, id_key) VALUES (?, ?)", (label, _user_key()))

    def begin(self, fingerprint: str, *, resume: bool = False) -> Audit:
        """Start an audit, or go on with the last one if asked to and its results still hold."""
        last_report.take_snapshot(self.db, self.folder)
        last = self.db.execute("SELECT id, started_at, fingerprint FROM audits ORDER BY id DESC").fetchone()
        with self.db:
            if resume and last and last[2] == fingerprint and is_within(DAYS_TO_RESUME, last[1]):
                self.db.execute("UPDATE audits SET finished_at = NULL, status = NULL WHERE id = ?", last[:1])
                return Audit(self, last[0], last[1], fingerprint, is_resumed=True)
            self.db.execute("DELETE FROM visits")
            self.db.execute("DELETE FROM notes")
            row = self.db.execute(
                "INSERT INTO audits (started_at, fingerprint) VALUES (?, ?) RETURNING id, started_at",
                (now(), fingerprint),
            ).fetchone()
            Pages(self.db, row[0]).restore_all()
            return Audit(self, row[0], row[1], fingerprint, is_resumed=False)

    def amend(self, fingerprint: str) -> Audit:
        """Go on with the last audit in one transaction, which only its report commits."""
        if not (report := last_report.load(self.db)):
            raise AuditError(Message("audit_first", cause=Message("last_audit_unfinished", folder=self.folder)))
        self._holds_commits = True
        return Audit(self, report.audit, report.started_at, fingerprint, is_resumed=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """The transaction of a report. It is committed only once the block has put that report on disk."""
        self.commit()  # A failed report must not take back what the crawl stored.
        with self.db:
            yield
        remove(self.folder / last_report.SNAPSHOT_NAME)

    def save_report(self, report: last_report.LastReport, counts: Struct) -> None:
        """Mark the audit as reported. The caller commits."""
        last_report.save(self.db, report, counts)

    def save_watch_list(self, audit: Audit, names: Iterable[FullName]) -> None:
        """Replace the stored watch list, and commit."""
        with self.db:
            self.db.execute("DELETE FROM watched")
            if self.db.executemany("INSERT INTO watched (given, surname) VALUES (?, ?)", names).rowcount > 0:
                audit.pages.hits.delete_unwatched_names()

    def update_text_index(self) -> None:
        """Index the new texts, and commit."""
        update_index(self.db)

    def has_unfinished_audit(self) -> bool:
        """Whether the last audit was killed before it wrote a report."""
        last = self.db.execute("SELECT status FROM audits ORDER BY id DESC LIMIT 1").fetchone()
        return last is not None and last[0] is None

    def commit(self) -> None:
        """Commit, unless this is a "Check again", which only its report commits."""
        if not self._holds_commits:
            self.db.commit()

    def close(self) -> None:
        """Close the file, and free the lock."""
        self._opened.close()


def _user_key() -> bytes:
    """The secret that a new store starts with: one for each user, so that ids agree across `out` folders."""
    key = secrets.token_bytes(32)
    with suppress(OSError, RuntimeError):
        folder = state_folder()
        make_private_folder(folder)
        with suppress(FileExistsError), open(folder / "id.key", "xb", opener=open_private) as file:
            file.write(key)
        return (folder / "id.key").read_bytes() or key
    return key
