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
        ("Musikverein Eichenau", "fixed", {"work": 3, "private": 1}, "medium"),
        ("Musikverein Eichenau", "fixed", {"work": 2, "private": 1}, "high"),
        ("Grundschule Eichenau", "mobile", {"office": 9, "private": 1}, "low"),
        ("Grundschule Eichenau\nFörderverein e.V.", "fixed", {"person": 1}, "medium"),
    ],
)
def test_a_clubs_people_are_reached_at_home(title, phone_type, holders, severity):
    hit = Hit("phone", "+493023125100", "html", "text", "", "", phone_type=phone_type)
    evidence = Evidence(hit, Organisation("", "", [title]), holders=Counter(holders))
    assert concern_about(evidence).severity == severity


@pytest.mark.parametrize(("title", "severity"), [("Grundschule Eichenau", "low"), ("Musikverein Eichenau", "high")])
def test_a_schools_number_stays_its_own_when_its_head_calls_it_hers(title, severity):
    hit = Hit("phone", "+493023125100", "html", "text", "", "", phone_type="fixed")
    evidence = Evidence(hit, Organisation("", "", [title]), is_in_imprint=True, holders=Counter(["office", "private"]))
    assert concern_about(evidence).severity == severity


@pytest.mark.parametrize(
    ("holders", "severity"),
    [
        ({"person": 2, "unknown": 1}, "high"),
        ({"person": 1, "unknown": 9}, "medium"),
        ({"person": 1, "office": 1}, "info"),
        ({"private": 1, "office": 2}, "high"),
        ({"private": 1, "office": 9}, "medium"),
    ],
)
def test_an_address_on_which_pages_disagree(holders, severity):
    hit = Hit("postal_address", "Amselweg 4", "html", "text", "", "")
    assert concern_about(Evidence(hit, holders=Counter(holders))).severity == severity


@pytest.mark.parametrize(("local", "is_own"), [("ehgv2007", True), ("ehgv-post", True), ("ehnr", False), ("tp", False)])
def test_a_mailbox_may_abbreviate_the_organisation(local, is_own):
    assert Organisation("Eichenauer Heimat- und Geschichtsverein", "", []).is_named_in(f"{local}@gmx.de") == is_own


def test_a_mailbox_may_part_the_organisations_name():
    assert Organisation("Zwergenbude e.V.", "", []).is_named_in("zwergen.bude@gmx.de")


@pytest.mark.parametrize(("street", "severity"), [("Amselweg 4", "high"), ("Am Sportplatz 1", "medium")])
def test_a_chairs_name_does_not_make_the_clubs_ground_a_home(street, severity):
    hit = Hit("postal_address", f"{street}, 10999 Berlin", "html", "text", "", "")
    assert concern_about(Evidence(hit, holders=Counter(office=2, private=1))).severity == severity
