"""Why a store cannot be opened, each in one line."""

import sqlite3
from contextlib import closing
from pathlib import Path

from schulcrawler.languages.wording import Message
from schulcrawler.store.migrations import FORMAT, format_of
from schulcrawler.system.errors import AuditError

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# What a build of SQLite may leave out, and a statement that needs it.
_FEATURES = {"JSON functions": "SELECT json('1')", "FTS5": "CREATE VIRTUAL TABLE words USING fts5(word)"}
_OF_A_REPORT = ("report.json", "summary.json", "history")


def require_sqlite() -> None:
    """Raise `AuditError` if this Python's SQLite is too old or lacks a feature."""
    found = sqlite3.sqlite_version
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise AuditError(Message("old_sqlite", found=found, needed=".".join(map(str, OLDEST_SQLITE))))
    with closing(sqlite3.connect(":memory:")) as db:
        for feature, statement in _FEATURES.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                raise AuditError(Message("sqlite_lacks", found=found, feature=feature)) from None


def refuse_later_format(db: sqlite3.Connection, path: Path) -> None:
    """Raise `AuditError` for a store of a later release."""
    if (found := format_of(db)) > FORMAT:
        raise AuditError(Message("newer_store", path=path, format=found))


def refuse_emptied(path: Path) -> None:
    """Raise `AuditError` for an empty file beside reports. SQLite would take it for a new database."""
    if path.exists() and not path.stat().st_size and any(path.with_name(name).exists() for name in _OF_A_REPORT):
        raise AuditError(Message("emptied_store", path=path))


def refuse_damage(db: sqlite3.Connection, path: Path) -> None:
    """Check the whole file, since damage that no query runs into may still drop a contact."""
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def is_damage(error: BaseException) -> bool:
    """Whether an error means a damaged store. SQLite has no code for a row that is not the JSON that we wrote."""
    is_garbled = isinstance(error, sqlite3.Error) and str(error).startswith(("malformed JSON", "Could not decode"))
    return is_garbled or getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))


def damaged(path: Path) -> AuditError:
    """Return the error for a damaged store."""
    return AuditError(Message("damaged_store", path=path))


def unusable(path: Path, error: OSError | sqlite3.Error) -> AuditError:
    """Return the error for a store that cannot be opened."""
    if is_damage(error):
        return damaged(path)  # SQLite's own words may quote a row.
    return AuditError(Message("unusable_store", path=path, why=getattr(error, "strerror", None) or error))
