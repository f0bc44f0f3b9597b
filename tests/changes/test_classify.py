from schulcrawler.model import Doubt, Reason, Skip
from tests.report.audits import DOWN, GONE, hit

TILDA = "t.probe@example.org"
DOUBTED = hit(TILDA, doubt=Doubt.IDENTIFIER)


def test_five_weeks(school):
    weeks = [
        ([TILDA], "new"),
        ([hit(TILDA, raw="t.probe [at] example.org", disguise="bracketed")], "known"),
        (DOWN, "not_rechecked"),
        ([TILDA], "known"),
        ([], "fixed"),
    ]
    ids = set()
    for page, expected in weeks:
        school.audit({"/": [], "/kollegium": page})
        assert school.changes == {TILDA: expected}
        ids |= {entry["id"] for entry in school.report["findings"] + school.report["gone"]}
    assert len(ids) == 1


def test_fixed_is_said_once_and_a_return_is_new(school):
    school.audit({"/": [TILDA]})
    assert school.audit({"/": []}).counts.fixed == 1
    school.audit({"/": []})
    assert school.changes == {}
    school.audit({"/": [TILDA]})
    assert school.changes == {TILDA: "new"}


def test_a_return_right_after_the_fix_is_new(school):
    for page in ([TILDA], [], [TILDA]):
        school.audit({"/": page})
    assert school.changes == {TILDA: "new"}


def test_moving_is_no_change(school):
    school.audit({"/a": [TILDA], "/b": []})
    school.audit({"/a": [], "/b": [TILDA]})
    assert school.changes == {TILDA: "known"}


def test_fixed_needs_every_page(school):
    school.audit({"/a": [TILDA], "/b": [TILDA]})
    school.audit({"/a": [], "/b": Skip(Reason.ROBOTS)})
    assert school.changes == {TILDA: "not_rechecked"}
    school.audit({"/a": [], "/b": GONE})
    assert school.changes == {TILDA: "fixed"}


def test_a_site_that_answers_only_404_has_fixed_nothing(school):
    school.audit({"/": [TILDA]})
    school.audit({"/": GONE})
    assert school.changes == {TILDA: "not_rechecked"}
    school.audit({"/": [TILDA]})
    assert school.changes == {TILDA: "known"}


def test_a_doubt_that_becomes_certain_is_new(school):
    school.audit({"/": [DOUBTED]})
    school.audit({"/": [DOUBTED], "/b": [TILDA]})
    assert (school.finding(TILDA)["confidence"], school.finding(TILDA)["change"]) == ("high", "new")
    assert "confidence_reason" not in school.finding(TILDA)


def test_an_outage_of_the_certain_page_brings_nothing_new(school):
    for page in ([TILDA], DOWN, [TILDA]):
        summary = school.audit({"/": [DOUBTED], "/b": page})
    assert (summary.counts.open, summary.counts.new) == (1, 0)


def test_a_resumed_audit_reports_as_an_uninterrupted_one(school):
    waiting = Skip(Reason.INTERRUPTED)
    school.audit({"/a": ["moved@example.org", "removed@example.org"], "/b": []})
    school.audit({"/a": ["added@example.org"], "/b": waiting})
    assert school.changes["moved@example.org"] == "fixed"
    school.audit({"/b": ["moved@example.org"]}, resume=True)
    assert school.changes == {"added@example.org": "new", "moved@example.org": "known", "removed@example.org": "fixed"}
    assert len(list(school.folder.glob("history/*.json"))) == 1


def test_links_change_without_counting_as_contacts(school):
    school.audit({"/": ["https://example.net/a"]})
    counts = school.audit({"/": ["https://example.net/b"]}).counts
    assert school.changes == {"https://example.net/a": "fixed", "https://example.net/b": "new"}
    assert (counts.new, counts.fixed, counts.inventory_by_kind["url"]) == (0, 0, 1)
