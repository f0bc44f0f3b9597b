"""Contacts that only the other pages of their site explain."""

from collections import Counter

import pytest

from schulcrawler.finders.holders.organisation import Organisation
from schulcrawler.finders.kinds.definition import Evidence
from schulcrawler.findings.severity import concern_about
from schulcrawler.model import Hit


@pytest.mark.parametrize(
    ("title", "phone_type", "holders", "severity"),
    [
        ("Musikverein Eichenau", "mobile", {"office": 9, "private": 1}, "high"),
        ("Musikverein Eichenau", "fixed", {"office": 9, "private": 1}, "low"),
        ("Musikverein Eichenau", "fixed", {"person": 1}, "high"),
        ("Grundschule Eichenau", "mobile", {"office": 9, "private": 1}, "low"),
        ("Grundschule Eichenau\nFörderverein e.V.", "fixed", {"person": 1}, "medium"),
    ],
)
def test_a_clubs_people_are_reached_at_home(title, phone_type, holders, severity):
    hit = Hit("phone", "+493023125100", "html", "text", "", "", phone_type=phone_type)
    evidence = Evidence(hit, Organisation("", "", [title]), holders=Counter(holders))
    assert concern_about(evidence).severity == severity
