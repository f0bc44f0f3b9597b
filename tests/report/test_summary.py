from schulcrawler.model import Doubt
from tests.report.audits import hit


def test_counts_by_kind_agree_with_the_named_fields(school):
    login = hit("https://plan:***@example.org/", has_password=True)
    doubted = hit("+493023125101", doubt=Doubt.NO_LABEL)
    found = ["a@example.org", "b@example.org", "+493023125100", doubted, login, "https://example.net/", "example.net"]
    counts = school.audit({"/": found}).counts
    assert counts.open_by_kind == {"email": 2, "phone": 1, "url": 1}
    assert counts.inventory_by_kind == {"url": 1, "domain": 1}
    assert [school.report["counts"][name] for name in ("emails", "phones", "passwords", "urls", "domains")] == [
        2,
        1,
        1,
        1,
        1,
    ]
    finding = school.finding(doubted.value)
    assert finding["confidence_code"] == "no_label"
    assert finding["confidence_reason"] == "Nothing marks these digits as a phone number"
