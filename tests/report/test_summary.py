import msgspec

from schulcrawler.model import Doubt
from schulcrawler.report.summary import Counts
from tests.report.audits import hit


def test_counts_by_kind_agree_with_the_named_fields(school):
    login = hit("https://plan:***@example.org/", has_password=True)
    doubted = hit("+493023125101", doubt=Doubt.NO_LABEL)
    found = ["a@example.org", "b@example.org", "+493023125100", doubted, login, "https://example.net/", "example.net"]
    counts = school.audit({"/": found}).counts
    assert counts.open_by_kind == {"email": 2, "phone": 1, "url": 1}
    assert counts.inventory_by_kind == {"url": 1, "domain": 1}
    assert (counts.emails, counts.phones, counts.passwords, counts.urls, counts.domains) == (2, 1, 1, 1, 1)
    finding = school.finding(doubted.value)
    assert finding["confidence_code"] == "no_label"
    assert finding["confidence_reason"] == "Nothing marks these digits as a phone number"


def test_the_counts_of_0_1_0_are_known_by_kind_too():
    counts = msgspec.json.decode(b'{"open": 3, "emails": 2, "phones": 0, "passwords": 1, "domains": 4}', type=Counts)
    assert (counts.open_by_kind, counts.inventory_by_kind) == ({"email": 2, "url": 1}, {"domain": 4})
