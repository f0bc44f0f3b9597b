"""Why a store cannot be opened, each in one line."""

import sqlite3
from contextlib import closing
from pathlib import Path

from schulcrawler.store.migrations import FORMAT, format_of
from schulcrawler.system.errors import AuditError

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# What a build of SQLite may leave out, and a statement that needs it.
_FEATURES = {"JSON functions": "SELECT json('1')", "FTS5": "CREATE VIRTUAL TABLE words USING fts5(word)"}


def require_sqlite() -> None:
    found, advice = f"this Python has SQLite {sqlite3.sqlite_version}", "use a newer Python or system"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise AuditError(f"{found}, but schulcrawler needs {'.'.join(map(str, OLDEST_SQLITE))} or later; {advice}")
    with closing(sqlite3.connect(":memory:")) as db:
        for feature, statement in _FEATURES.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                raise AuditError(f"{found} without {feature}, which schulcrawler needs; {advice}") from None


def refuse_later_format(db: sqlite3.Connection, path: Path) -> None:
    if (found := format_of(db)) > FORMAT:
        raise AuditError(f"{path} was written by a newer schulcrawler (store format {found}); upgrade to open it")


def unusable(path: Path, error: OSError | sqlite3.Error) -> AuditError:
    is_damaged = getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT")
    advice = "; restore it from a backup, or move it away to start afresh" if is_damaged else ""
    return AuditError(f"cannot open the store {path}: {getattr(error, 'strerror', None) or error}{advice}")
