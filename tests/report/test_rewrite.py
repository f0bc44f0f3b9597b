"""Reports that are written again from the store."""

import fcntl
import threading
from contextlib import closing
from datetime import date

import pytest

from schulcrawler.config.options import AcceptRule
from schulcrawler.model import Doubt
from schulcrawler.report.write import rewrite
from schulcrawler.store.database import STORE_NAME, Store
from schulcrawler.store.read_only import NoReportError
from tests.report.audits import DOWN, GONE, hit
from tests.store.folders import state_of

TILDA = "t.probe@example.org"
NAMES = ("report.json", "report.html", "findings.csv", "summary.json")
RULES = (
    AcceptRule(value="info@*", reason="Imprint", pages=("/",)),
    AcceptRule(value="niemand@*", reason="Unused"),
    AcceptRule(value="neu@*", reason="Expired", until=date(2020, 1, 1)),
)


def two_weeks(school, **options):
    school.audit({"/": ["info@example.org", "alt@example.org", "example.net"], "/b": [TILDA]})
    pages = {"/": ["info@example.org", "neu@example.org", hit("+493023125100", doubt=Doubt.NO_LABEL)], "/b": DOWN}
    return school.audit(pages, rules=RULES, **options)


def take_reports(school):
    texts = list(map(school.text, NAMES))
    for name in NAMES:
        (school.folder / name).unlink()
    return texts


@pytest.mark.parametrize("options", [{}, {"mask": True, "language": "de"}])
def test_the_files_come_out_the_same_and_nothing_else_is_touched(school, options):
    summary = two_weeks(school, **options)
    assert set(school.changes.values()) == {"new", "known", "fixed", "not_rechecked"}
    written, history = list(map(school.text, NAMES)), state_of(school.folder / "history")
    store = (school.folder / STORE_NAME).read_bytes()
    assert rewrite(school.folder) == summary
    assert take_reports(school) == written
    rewrite(school.folder)
    assert take_reports(school) == written
    assert (state_of(school.folder / "history"), (school.folder / STORE_NAME).read_bytes()) == (history, store)


def test_a_failed_audit_still_fixes_nothing(school):
    school.audit({"/": [TILDA]})
    summary = school.audit({"/": GONE})
    assert (rewrite(school.folder), school.changes) == (summary, {TILDA: "not_rechecked"})


def test_what_was_fixed_stays_so_when_the_audit_before_is_purged(school):
    school.audit({"/": [TILDA]})
    school.let_days_pass(7)
    summary = school.audit({"/": []}, keep_days=1)
    assert (rewrite(school.folder), school.changes) == (summary, {TILDA: "fixed"})


@pytest.mark.parametrize("resume", [False, True])
def test_during_and_after_audits_that_never_report(school, resume):
    two_weeks(school)
    written = take_reports(school)
    for _ in range(2):
        with closing(Store(school.folder, "another label")) as store:
            store.begin("test", resume=resume)
            with store.db:
                store.db.execute("DELETE FROM pages")
            rewrite(school.folder)
            assert take_reports(school) == written
    rewrite(school.folder)
    assert take_reports(school) == written
    assert {path.stat().st_mode & 0o077 for path in school.folder.iterdir()} == {0}


def test_it_waits_for_a_report_that_is_being_written(school):
    two_weeks(school)
    written = take_reports(school)
    thread = threading.Thread(target=rewrite, args=(school.folder,))
    with (school.folder / ".report.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        thread.start()
        thread.join(0.3)
        assert not (school.folder / "report.json").exists()
    thread.join()
    assert take_reports(school) == written


def test_with_no_finished_audit_nothing_is_written(school):
    with closing(Store(school.folder, "site")) as store:
        store.begin("test")
    with pytest.raises(NoReportError):
        rewrite(school.folder)
    assert not [path for path in school.folder.iterdir() if any(name in path.name for name in NAMES)]


def test_the_store_keeps_no_secret(school):
    school.audit({"/": [TILDA]}, notify=("json://geheim123@localhost/",))
    assert not [path for path in school.folder.iterdir() if b"geheim123" in path.read_bytes()]
