"""A decision does what was ticked, says what it has changed, and can be undone."""

from datetime import date, timedelta

from schulcrawler.findings.decisions import load_decisions
from tests.support.clock import clock_ahead
from tests.support.in_process import invoke

TILDA, EMIL = "t.probe@example.org", "e.muster@example.org"


def accept(school, *arguments):
    return invoke("accept", "--out", school.folder, *arguments).stdout


def test_each_value_holds_on_the_pages_where_it_stood(school):
    school.audit({"/ag/chor": [TILDA], "/ag/band": [EMIL]})
    accept(school, "--page", "/ag/*", "--reason", "Agreed")
    assert school.audit({"/ag/chor": [TILDA], "/ag/band": [EMIL]}).counts.open == 0
    school.audit({"/ag/chor": [TILDA], "/ag/band": [EMIL, TILDA], "/ag/neu": [EMIL]})
    kept_open = [school.finding(value)["kept_open_by"].removeprefix(school.origin) for value in (TILDA, EMIL)]
    assert kept_open == ["/ag/band", "/ag/neu"]


def test_a_decision_of_the_first_format_keeps_its_meaning(school):
    school.audit({"/a": [TILDA, EMIL], "/b": [TILDA], "/c": ["info@example.org"]})
    old = f'version = 1\n[[decision]]\nid = "x"\nreason = "Alt"\npages = ["/a", "/b"]\nvalues = ["{TILDA}", "{EMIL}"]'
    (school.folder / "accepted.toml").write_text(old)
    assert "Open findings now: 0" in accept(school, "--page", "/c", "--reason", "Neu")


def test_taking_back_says_what_stays_accepted_and_can_be_undone(school):
    school.audit({"/a": [TILDA], "/b": [EMIL]})
    accept(school, TILDA, "--reason", "One")
    accept(school, "--page", "/*", "--reason", "Both", "--by", "D. Schutz")
    before = load_decisions(school.folder)
    assert "Still accepted by another decision or a rule: 1 finding." in accept(school, "--undo", before[1].id)
    assert "No longer open: 1." in accept(school, "--restore", before[1].id)
    assert (load_decisions(school.folder), before[1].by) == (before, "D. Schutz")


def test_a_renewed_decision_leaves_no_warning(school):
    school.audit({"/a": [TILDA], "/b": [EMIL]})
    accept(school, "--page", "/*", "--reason", "Agreed", "--until", date.today() + timedelta(days=5))
    with clock_ahead(10):
        for page, warnings in (("/a", 1), ("/b", 0)):
            accept(school, "--page", page, "--reason", "Agreed again")
            assert len(school.report["rule_warnings"]) == warnings
