import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from schulcrawler.store.database import STORE_NAME, Store
from schulcrawler.store.migrations import FORMAT
from schulcrawler.store.read_only import NoReportError, StoreChangedError, open_last_report, open_read_only
from schulcrawler.system.errors import AuditError
from tests.store.folders import released_folder, state_of
from tests.support.in_process import invoke
from tests.support.product import ROOT

TILDA = "t.probe@example.org"
# Holds the audit's lock, with one change committed to the log and another still open.
AUDIT = """
import sys
from pathlib import Path
from schulcrawler.store.database import Store

store = Store(Path(sys.argv[1]), "site")
store.begin("next week")
with store.db:
    store.db.execute("UPDATE hits SET value = 'committed@example.org'")
store.db.execute("DELETE FROM hits")
print(flush=True)
sys.stdin.read()
"""


def reported(folder):
    with open_last_report(folder) as (_, results):
        return {value for value, *_ in results.hits("email")}


@pytest.fixture
def running_audit(school):
    school.audit({"/": [TILDA]})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", AUDIT, school.folder], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline()
        yield process


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_reading_writes_nothing(tmp_path, is_upgraded):
    folder = released_folder("weeks", tmp_path)
    if is_upgraded:
        Store(folder, "site").close()
    before = state_of(folder)
    assert TILDA in reported(folder)
    assert TILDA in invoke("search", "probe", "--out", tmp_path).stdout
    assert state_of(folder) == before


def test_the_log_that_a_killed_release_left_is_read_and_left_alone(tmp_path):
    folder = released_folder("killed", tmp_path)
    before = state_of(folder)
    assert "sekretariat@example.org" in invoke("search", "sekretariat", "--out", tmp_path).stdout
    with pytest.raises(NoReportError, match="no finished audit"):
        reported(folder)
    assert state_of(folder) == before


@pytest.mark.parametrize("state", ["running", "killed", "killed, and copied without the log's index"])
def test_beside_an_audit_the_last_report_stands_and_search_sees_what_is_committed(school, running_audit, state):
    if state != "running":
        running_audit.kill()
        running_audit.wait()
    if "index" in state:
        (school.folder / f"{STORE_NAME}-shm").unlink()
    before = state_of(school.folder)
    assert reported(school.folder) == {TILDA}
    assert "committed@example.org" in invoke("search", "example.org", "--out", school.folder).stdout
    assert state_of(school.folder) == before


def test_the_index_of_another_machines_log_is_not_used(school, running_audit):
    """A network file system may show any earlier state of it. Here it is that of an empty log."""
    with closing(sqlite3.connect(school.folder.parent / "other.sqlite")) as other:
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); PRAGMA wal_checkpoint(TRUNCATE)")
        stale = (school.folder.parent / "other.sqlite-shm").read_bytes()
    with (school.folder / f"{STORE_NAME}-shm").open("r+b") as index:
        index.write(stale)
    assert "committed@example.org" in invoke("search", "example.org", "--out", school.folder).stdout
    assert reported(school.folder) == {TILDA}


@pytest.mark.parametrize("is_checkpointed_first", [False, True])
def test_a_copy_that_an_audit_disturbs_is_made_again(school, monkeypatch, is_checkpointed_first):
    """The audit either moves its log into the main file, or has done so and starts the log again."""
    school.audit({"/": [TILDA]})
    copy_file = shutil.copyfile
    with closing(Store(school.folder, "site")) as store:

        def copy_beside_audit(source, target):
            monkeypatch.setattr(shutil, "copyfile", copy_file)
            copy_file(source, target)
            store.db.executescript("UPDATE site SET label = 'second'")
            if not is_checkpointed_first:
                store.db.execute("PRAGMA wal_checkpoint")
            return target

        if is_checkpointed_first:
            store.db.execute("PRAGMA wal_checkpoint")
        monkeypatch.setattr(shutil, "copyfile", copy_beside_audit)
        with open_read_only(school.folder / STORE_NAME) as db:
            store.db.executescript("UPDATE site SET label = 'third'; PRAGMA wal_checkpoint")
            assert db.execute("SELECT label FROM site").fetchone() == ("second",)


def test_a_reader_cannot_write(school):
    school.audit({"/": [TILDA]})
    with pytest.raises(AuditError, match="readonly"), open_read_only(school.folder / STORE_NAME) as db:
        db.execute("DELETE FROM hits")


def test_a_reader_holds_up_no_audit_and_learns_that_its_reading_is_void(school):
    school.audit({"/": [TILDA]})
    with pytest.raises(StoreChangedError, match="try again"), open_last_report(school.folder):
        school.audit({"/": []})
    assert school.changes == {TILDA: "fixed"}


def test_a_reader_of_the_snapshot_is_not_disturbed_when_the_audit_ends(school, running_audit):
    running_audit.kill()
    running_audit.wait()
    with open_last_report(school.folder) as (_, results):
        school.audit({"/": ["neu@example.org"]})
        assert [value for value, *_ in results.hits("email")] == [TILDA]
    assert reported(school.folder) == {"neu@example.org"}
    assert [path.name for path in school.folder.glob(f"{STORE_NAME}*")] == [STORE_NAME]


def test_a_later_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(AuditError, match="newer schulcrawler"):
        reported(tmp_path)


def test_a_missing_store_is_named_and_not_created(tmp_path):
    with pytest.raises(AuditError, match=f"{STORE_NAME}: No such file"):
        reported(tmp_path)
    assert not list(tmp_path.iterdir())
