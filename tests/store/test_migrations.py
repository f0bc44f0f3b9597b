import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from schulcrawler.store import migrations
from schulcrawler.store.database import STORE_NAME, Audit, Store
from schulcrawler.store.migrations import FORMAT, format_of, migrations_in
from schulcrawler.system.errors import AuditError
from tests.store.folders import released_folder
from tests.support.product import ROOT

# A cache of one page sends the unfinished transaction to the disk, as a large store would.
KILL = """
import os, signal

def migrate(db, folder):
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM hits")
    db.execute("CREATE TABLE filler AS SELECT randomblob(1000000)")
    os.kill(os.getpid(), signal.SIGKILL)
"""
OPEN_WITH = """
import sys
from pathlib import Path
from schulcrawler.store import database, migrations

folder, added = map(Path, sys.argv[1:])
migrations.__path__.append(str(added.parent))
migrations.MIGRATIONS.append(added)
database.Store(folder, "site")
"""


def contents(folder):
    with closing(sqlite3.connect(folder / STORE_NAME)) as db:
        return format_of(db), list(db.iterdump())


def schema(folder):
    with closing(Store(folder, "site")) as store:
        return format_of(store.db), sorted(store.db.execute("SELECT name, sql FROM sqlite_master"))


@pytest.fixture
def folder(tmp_path):
    return released_folder("weeks", tmp_path)


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", list(migrations.MIGRATIONS))
    monkeypatch.setattr(migrations, "__path__", [*migrations.__path__, str(tmp_path)])

    def add(name, text):
        path = tmp_path / f"{len(migrations.MIGRATIONS) + 1:04}_{name}"
        path.write_text(text)
        migrations.MIGRATIONS.append(path)
        return path

    return add


def test_a_new_store_and_an_upgraded_one_are_alike(folder, tmp_path):
    assert schema(folder) == schema(tmp_path / "new")
    assert schema(folder)[0] == FORMAT


def test_a_kill_leaves_the_old_format_and_the_next_start_upgrades_it(folder, add_migration):
    before = contents(folder)
    run = subprocess.run([sys.executable, "-c", OPEN_WITH, folder, add_migration("kill.py", KILL)], cwd=ROOT)
    assert run.returncode == -signal.SIGKILL
    assert (folder / f"{STORE_NAME}-wal").stat().st_size > 500_000
    assert contents(folder) == before
    migrations.MIGRATIONS.pop()
    assert schema(folder)[0] == FORMAT


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("typo.sql", "DELETE FROM hits; DELETE FROM nowhere;"),
        ("commit.sql", "DELETE FROM hits; COMMIT;"),
        ("script.py", "def migrate(db, folder): db.executescript('DELETE FROM hits')"),
    ],
)
def test_a_migration_that_fails_or_commits_takes_back_all_of_them(folder, add_migration, name, text):
    before = contents(folder)
    add_migration(name, text)
    with pytest.raises(AuditError, match=STORE_NAME):
        Store(folder, "site")
    assert contents(folder) == before


def test_sql_and_python_run_in_order(folder, add_migration):
    add_migration(
        "table.sql",
        """-- One; two.
        CREATE TABLE words (word TEXT);
        CREATE TRIGGER echo AFTER UPDATE ON words BEGIN INSERT INTO words VALUES ('a;b'); END;
        INSERT INTO words VALUES ('no semicolon after me')  -- the end""",
    )
    add_migration("fill.py", "def migrate(db, folder): db.execute('UPDATE words SET word = ?', (folder.name,))")
    with closing(Store(folder, "site")) as store:
        assert store.db.execute("SELECT word FROM words").fetchall() == [("schule.test",), ("a;b",)]
        assert format_of(store.db) == FORMAT + 2


def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it(folder, add_migration):
    add_migration(
        "copy.sql",
        "DROP VIEW current_pages; CREATE TABLE new AS SELECT * FROM pages; DROP TABLE pages;"
        " ALTER TABLE new RENAME TO pages",
    )
    with closing(Store(folder, "site")) as store:
        assert store.db.execute("SELECT count(*) FROM hits").fetchone()[0] > 20


def test_what_a_migration_removes_leaves_the_files_at_once(folder, add_migration):
    add_migration("forget.sql", "DELETE FROM hits; DELETE FROM reported")
    assert b"t.probe@" in (folder / STORE_NAME).read_bytes()
    with closing(Store(folder, "site")):
        assert not [path for path in folder.glob(f"{STORE_NAME}*") if b"t.probe@" in path.read_bytes()]


@pytest.mark.parametrize("second", ["0001_b.py", "0003_b.sql", "2_b.sql"])
def test_numbers_have_no_gap_and_no_double(tmp_path, second):
    for name in ("0001_a.sql", second):
        (tmp_path / name).touch()
    with pytest.raises(RuntimeError, match=f"{second} must have the number 0002"):
        migrations_in(tmp_path)


def outline(db):
    """Each table's columns, and the other objects' SQL, without comments or spacing."""
    objects = db.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOTNULL").fetchall()
    return {
        name: db.execute("SELECT * FROM pragma_table_info(?)", (name,)).fetchall()
        + db.execute("SELECT * FROM pragma_foreign_key_list(?)", (name,)).fetchall()
        if kind == "table"
        else sql.split()
        for kind, name, sql in objects
    }


def test_schema_sql_shows_what_the_migrations_make(tmp_path):
    with closing(Store(tmp_path, "site")) as store, closing(sqlite3.connect(":memory:")) as shown:
        shown.executescript((ROOT / "schulcrawler/store/schema.sql").read_text())
        assert outline(shown) == outline(store.db)


def test_the_pages_that_a_killed_audit_had_set_aside_are_superseded_and_come_back(tmp_path):
    folder = shutil.copytree(ROOT / "tests/released/0.2.0/killed/schule.test", tmp_path / "site")
    on_staff_page = "SELECT value FROM hits JOIN current_pages ON id = page WHERE key = 'schule.test/kollegium'"
    with closing(Store(folder, "site")) as store:
        superseded = store.db.execute("SELECT key FROM pages WHERE is_superseded ORDER BY key").fetchall()
        assert superseded == [("schule.test/",), ("schule.test/kollegium",)]
        assert ("ehemalig@example.org",) not in store.db.execute(on_staff_page).fetchall()
        assert Audit(store, 2, "", "", is_resumed=True).row.facts() == ("http://schule.test/", "DE", None, "WordPress")
        store.begin("another")
        assert ("ehemalig@example.org",) in store.db.execute(on_staff_page).fetchall()
        assert not store.db.execute("PRAGMA foreign_key_check").fetchall()
    with closing(sqlite3.connect(folder / "store.sqlite.reported")) as snapshot:
        assert format_of(snapshot) == FORMAT
