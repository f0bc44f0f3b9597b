"""Opens a store for reading: with no lock against an audit, and without changing a byte in its folder."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from schulcrawler.store import last_report
from schulcrawler.store.checks import refuse_later_format, require_sqlite, unusable
from schulcrawler.store.database import STORE_NAME
from schulcrawler.store.last_report import SNAPSHOT_NAME, LastReport
from schulcrawler.store.lock import is_written_here
from schulcrawler.store.migrations import FORMAT, format_of, upgrade
from schulcrawler.store.results import Results
from schulcrawler.system.errors import AuditError


class NoReportError(AuditError):
    """The store holds no audit that has written a report."""


class StoreChangedError(AuditError):
    """An audit began and wrote to the store's main file during the reading, which may simply be repeated."""


@contextmanager
def open_last_report(folder: Path) -> Iterator[tuple[LastReport, Results]]:
    """The last report of a site and the results behind it, even if a later audit is running or was killed."""
    store, snapshot = folder / STORE_NAME, folder / SNAPSHOT_NAME
    # The store comes up twice, since a running audit may end and remove the snapshot at any moment.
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
    raise NoReportError(f"the store in {folder} holds no finished audit; audit the site, or wait for its audit to end")


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """One state of a store, in today's format. Any failure, also in the block's queries, is an AuditError."""
    with _open_as_it_is(path) as db, ExitStack() as opened:
        current = _upgraded_copy(db, path.parent, opened) if format_of(db) < FORMAT else db
        current.execute("PRAGMA query_only = ON")
        yield current


def is_outdated(folder: Path) -> bool:
    with _open_as_it_is(folder / STORE_NAME) as db:
        return format_of(db) < FORMAT


@contextmanager
def _open_as_it_is(path: Path) -> Iterator[sqlite3.Connection]:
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
    log, index = (path.with_name(path.name + ending) for ending in ("-wal", "-shm"))
    if log.exists() and index.exists() and is_written_here(path.parent):
        # An audit is running, or was killed. This fails if it is just starting or has just ended.
        with suppress(sqlite3.OperationalError):
            return _begin(path, "mode=ro&readonly_shm=1", opened)
    # Both ways below take no lock, so they check afterwards that no audit got in between.
    opened.enter_context(_unchanged(path))
    with suppress(FileNotFoundError):
        if log.stat().st_size:
            # The index is another machine's, or a backup lacks it. SQLite builds one only where it may write.
            scratch = Path(opened.enter_context(TemporaryDirectory(prefix="schulcrawler-")))
            shutil.copyfile(log, scratch / log.name)
            return _begin(shutil.copyfile(path, scratch / path.name), "mode=ro", opened)
    return _begin(path, "immutable=1&mode=ro", opened)


def _begin(path: Path, parameters: str, opened: ExitStack) -> sqlite3.Connection:
    db = opened.enter_context(closing(sqlite3.connect(f"{path.as_uri()}?{parameters}", uri=True)))
    db.execute("BEGIN")
    format_of(db)  # The first read fixes the state that all later ones see.
    return db


@contextmanager
def _unchanged(path: Path) -> Iterator[None]:
    before = path.stat()
    try:
        yield
    finally:
        # A file that was removed or replaced stays whole for whoever has it open.
        with suppress(FileNotFoundError):
            after = path.stat()
            if after.st_ino == before.st_ino and after.st_mtime_ns != before.st_mtime_ns:
                raise StoreChangedError(f"an audit changed {path} while it was being read; try again")


def _upgraded_copy(db: sqlite3.Connection, folder: Path, opened: ExitStack) -> sqlite3.Connection:
    # With no name, SQLite keeps a database in memory, and what exceeds its cache in a file that nobody else can open.
    copy = opened.enter_context(closing(sqlite3.connect("")))
    copy.execute("PRAGMA cache_size = -65536")  # KB
    db.backup(copy)
    upgrade(copy, folder)
    return copy
