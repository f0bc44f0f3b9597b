"""Opens a store for reading. It takes no lock and changes nothing in the site's folder."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from schulcrawler.languages.wording import Message
from schulcrawler.store import last_report
from schulcrawler.store.checks import refuse_later_format, require_sqlite, unusable
from schulcrawler.store.database import STORE_NAME
from schulcrawler.store.last_report import SNAPSHOT_NAME, LastReport
from schulcrawler.store.migrations import FORMAT, format_of, upgrade
from schulcrawler.store.results import Results
from schulcrawler.system.errors import AuditError
from schulcrawler.system.paths import sqlite_uri

_COPY_ATTEMPTS = 3
_LOG_HEADER_BYTES = 32


class NoReportError(AuditError):
    """The store holds no audit that has written a report."""


class StoreChangedError(AuditError):
    """An audit wrote to the store's main file while it was being read. The caller may try again."""

    def __init__(self, path: Path) -> None:
        super().__init__(Message("store_changed", path=path))


@contextmanager
def open_last_report(folder: Path) -> Iterator[tuple[LastReport, Results]]:
    """Yield the last report of a site and its results, even if a later audit is running or was killed."""
    store, snapshot = folder / STORE_NAME, folder / SNAPSHOT_NAME
    # The store is tried twice, since a running audit may end and remove the snapshot at any moment.
    for path in (store, snapshot, store):
        with ExitStack() as opened:
            try:
                db = opened.enter_context(open_read_only(path))
            except AuditError:
                if path == snapshot and not snapshot.exists():
                    continue
                raise
            if report := last_report.load(db):
                yield report, Results(db, report.audit)
                return
    raise NoReportError(Message("no_report", folder=folder))


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield one state of a store, in today's format. A failure, also of the block's queries, raises AuditError."""
    with _open_unmigrated(path) as db, ExitStack() as opened:
        current = _upgraded_copy(db, path.parent, opened) if format_of(db) < FORMAT else db
        current.execute("PRAGMA query_only = ON")
        yield current


def is_outdated(folder: Path) -> bool:
    """Whether the store in this folder needs a migration."""
    with _open_unmigrated(folder / STORE_NAME) as db:
        return format_of(db) < FORMAT


@contextmanager
def _open_unmigrated(path: Path) -> Iterator[sqlite3.Connection]:
    require_sqlite()
    try:
        with ExitStack() as opened:
            try:
                db = _connect(path.resolve(), opened)
            except OSError as error:
                raise unusable(path, error) from None
            refuse_later_format(db, path)
            yield db
    except sqlite3.Error as error:
        raise unusable(path, error) from None


def _connect(path: Path, opened: ExitStack) -> sqlite3.Connection:
    """A plain read-only connection would create or rewrite the write-ahead log and its index, the -shm file."""
    log = path.with_name(f"{path.name}-wal")
    for _ in range(_COPY_ATTEMPTS):
        if not _header_of(log):
            opened.enter_context(_unchanged(path))
            return _begin(path, "immutable=1&mode=ro", opened)
        # An audit is running or was killed. SQLite reads a log only where it may write the index, so both are copied.
        with suppress(StoreChangedError, FileNotFoundError), ExitStack() as attempt:
            scratch = Path(attempt.enter_context(TemporaryDirectory(prefix="schulcrawler-")))
            with _unchanged(path):
                log_copy = shutil.copyfile(log, scratch / log.name)
                copy = shutil.copyfile(path, scratch / path.name)
            # The header changes when the audit starts to overwrite the log from its beginning.
            if _header_of(log_copy) == _header_of(log):
                opened.enter_context(attempt.pop_all())
                return _begin(copy, "mode=ro", opened)
    raise StoreChangedError(path)


def _header_of(log: Path) -> bytes:
    with suppress(FileNotFoundError), log.open("rb") as file:
        return file.read(_LOG_HEADER_BYTES)
    return b""


def _begin(path: Path, parameters: str, opened: ExitStack) -> sqlite3.Connection:
    db = opened.enter_context(closing(sqlite3.connect(sqlite_uri(path, parameters), uri=True)))
    db.execute("BEGIN")
    format_of(db)  # The first read fixes the state that all later ones see.
    return db


@contextmanager
def _unchanged(path: Path) -> Iterator[None]:
    """Raise StoreChangedError if the file is written to during the block."""
    before = path.stat()
    try:
        yield
    finally:
        # A file that was removed or replaced stays whole for whoever has it open.
        with suppress(FileNotFoundError):
            after = path.stat()
            if after.st_ino == before.st_ino and after.st_mtime_ns != before.st_mtime_ns:
                raise StoreChangedError(path)


def _upgraded_copy(db: sqlite3.Connection, folder: Path, opened: ExitStack) -> sqlite3.Connection:
    # SQLite keeps an unnamed database in memory, and what exceeds the cache in a file that nobody else can open.
    copy = opened.enter_context(closing(sqlite3.connect("")))
    copy.execute("PRAGMA cache_size = -65536")  # KB
    db.backup(copy)
    upgrade(copy, folder)
    return copy
