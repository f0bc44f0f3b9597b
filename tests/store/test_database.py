import sqlite3
from contextlib import closing

import pytest

from schulcrawler.store import checks
from schulcrawler.store.database import STORE_NAME, Store
from schulcrawler.store.migrations import FORMAT
from schulcrawler.system.errors import AuditError
from tests.support.in_process import invoke


def test_a_store_of_a_later_format_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = (tmp_path / STORE_NAME).read_bytes()
    with pytest.raises(AuditError, match="newer schulcrawler"):
        Store(tmp_path, "site")
    assert (tmp_path / STORE_NAME).read_bytes() == before


def test_a_damaged_store_is_named_and_not_overwritten(tmp_path):
    (tmp_path / STORE_NAME).write_text("kaputt " * 100)
    with pytest.raises(AuditError, match=f"{STORE_NAME}.*move it away"):
        Store(tmp_path, "site")
    assert (tmp_path / STORE_NAME).read_text() == "kaputt " * 100


def test_the_key_for_ids_is_the_users_and_stays_with_the_store(tmp_path, monkeypatch):
    def key(name):
        with closing(Store(tmp_path / name, "site")) as store:
            return store.begin("one").results.id_key

    first = key("a")
    assert key("b") == first
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "somebody else"))
    assert key("a") == first != key("c")


def test_an_audit_is_resumed_only_under_the_same_fingerprint(tmp_path):
    with closing(Store(tmp_path, "site")) as store:
        first = store.begin("one")
        assert store.begin("one", resume=True).id == first.id
        assert not store.begin("two", resume=True).is_resumed


def test_an_old_sqlite_gets_one_line(school, tmp_path, monkeypatch):
    school.audit({"/": []})
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(AuditError, match=r"has SQLite 3\.34\.1, but schulcrawler needs 3\.35 or later"):
        Store(tmp_path / "new", "site")
    assert not (tmp_path / "new").exists()
    run = invoke("search", "probe", "--out", tmp_path)
    assert (run.exit_code, run.stderr.count("\n"), "3.35" in run.stderr) == (3, 1, True)


def test_an_sqlite_built_without_a_feature_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.setitem(checks._FEATURES, "time travel", "SELECT next_week()")
    with pytest.raises(AuditError, match="without time travel, which schulcrawler needs"):
        Store(tmp_path, "site")
