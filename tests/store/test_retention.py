from schulcrawler.model import Reason, Skip
from tests.report.audits import DOWN

TILDA = "t.probe@example.org"


def is_stored(school, text):
    return any(text.encode() in path.read_bytes() for path in school.folder.glob("store.sqlite*"))


def test_an_old_contact_stays_while_its_page_is_asked_for_and_is_else_purged_and_never_called_fixed(school):
    school.audit({"/": ["info@example.org"], "/alt": [TILDA]})
    for outcome in (DOWN, DOWN, DOWN, DOWN, Skip(Reason.EXCLUDED)):
        assert is_stored(school, TILDA)
        school.let_days_pass(31)
        school.audit({"/": ["info@example.org"], "/alt": outcome}, keep_days=30)
    assert school.changes == {"info@example.org": "known", TILDA: "not_rechecked"}
    assert not is_stored(school, TILDA)
    school.audit({"/": ["info@example.org"], "/alt": DOWN}, keep_days=30)
    assert school.changes == {"info@example.org": "known"}


def test_a_fixed_contact_leaves_the_store_with_the_next_audit(school):
    for page in ([TILDA], [], []):
        school.audit({"/": page})
    assert not is_stored(school, TILDA)


def test_zero_keeps_for_ever(school):
    school.audit({"/alt": [TILDA]})
    school.let_days_pass(4000)
    school.audit({"/": []}, keep_days=0)
    assert is_stored(school, TILDA)


def test_only_our_own_old_reports_are_deleted(school):
    school.audit({"/": []})
    school.audit({"/": []})
    history = school.folder / "history"
    recent = {path.name for path in history.iterdir()}
    for name in ("2020-01-06T050000Z-1.json", "2020-01-06T050000Z-1.html", "2020-notes.txt"):
        (history / name).touch()
    school.audit({"/": []})
    kept = {path.name for path in history.iterdir()}
    assert recent < kept
    assert {name for name in kept if name.startswith("2020")} == {"2020-notes.txt"}
