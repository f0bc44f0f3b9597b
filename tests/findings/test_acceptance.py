from datetime import date, timedelta

import pytest

from schulcrawler.config.options import AcceptRule
from tests.report.audits import DOWN

INFO = "info@example.org"


def accept(value, **fields):
    return [AcceptRule(value=value, reason="Required in the imprint", **fields)]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Info@Example.org", INFO),
        ("info [at] example [dot] org", INFO),
        ("mailto:info@example.org", INFO),
        ("Sekretariat <info@example.org>", INFO),
        ("info@*", INFO),
        ("*@example.org", INFO),
        ("info@xn--bcher-kva.example", "info@bücher.example"),
        ("030 / 23 125-100", "+493023125100"),
        ("+49 (0)30 23125100", "+493023125100"),
        ("0049 30 23125100", "+493023125100"),
        ("(030) 23125*", "+493023125100"),
        ("030*", "+493023125100"),
        ("https://plan:geheim@example.org", "https://plan:***@example.org/"),
    ],
)
def test_any_spelling_is_accepted(school, written, value):
    summary = school.audit({"/": [value]}, rules=accept(written))
    assert school.finding(value)["accept_reason"] == "Required in the imprint"
    assert (summary.counts.open, summary.rule_warnings) == (0, [])


@pytest.mark.parametrize(
    ("written", "value"),
    [(INFO, "tilda.info@example.org"), ("example.org", INFO), ("030 2312510", "+493023125100"), ("[a-z]*", INFO)],
)
def test_a_part_is_not_the_value(school, written, value):
    summary = school.audit({"/": [value]}, rules=accept(written))
    assert summary.counts.open == 1
    assert [warning.problem for warning in summary.rule_warnings] == ["unused"]


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("/impressum*", "/impressum.html"),
        ("impressum", "/impressum/"),
        ("/impressum/*", "/impressum/"),
        ("https://example.org/über-uns/", "/%C3%BCber-uns"),
        ("/index.php?id=7", "/index.php?id=7"),
        ("/", "/"),
    ],
)
def test_found_elsewhere_too_it_stays_open(school, glob, path):
    rules = accept(INFO, pages=(glob,))
    assert school.audit({path: [INFO]}, rules=rules).counts.open == 0
    assert school.audit({path: [INFO], "/kollegium": [INFO]}, rules=rules).counts.open == 1


def test_rules_add_up(school):
    rules = accept(INFO, pages=("/a",)) + accept(INFO, pages=("/b",))
    assert school.audit({"/a": [INFO], "/b": [INFO]}, rules=rules).counts.accepted == 1


def test_a_replacement_on_the_same_page_is_open(school):
    rules = accept(INFO, pages=("/impressum",))
    school.audit({"/impressum": [INFO]}, rules=rules)
    assert school.audit({"/impressum": ["t.probe@example.net"]}, rules=rules).counts.new == 1


def test_a_rule_holds_through_its_last_day(school):
    assert school.audit({"/": [INFO]}, rules=accept(INFO, until=date.today())).counts.open == 0
    yesterday = date.today() - timedelta(days=1)
    assert school.audit({"/": [INFO]}, rules=accept(INFO, until=yesterday)).counts.open == 1
    assert school.report["rule_warnings"] == [{"problem": "expired", "value": INFO, "until": yesterday.isoformat()}]


def test_a_partial_audit_calls_no_rule_unused(school):
    assert school.audit({"/": [], "/impressum": DOWN}, rules=accept(INFO)).rule_warnings == []
