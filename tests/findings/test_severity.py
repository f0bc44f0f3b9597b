import pytest

from schulcrawler.finders.people import is_private_provider, is_role_address
from schulcrawler.findings.severity import MANY_PEOPLE
from schulcrawler.model import Concern
from tests.report.audits import hit

NUMBER = "+493023125100"


def number(context, **fields):
    return hit(NUMBER, raw="030 23125100", context=context.format("030 23125100"), **fields)


@pytest.mark.parametrize(
    ("found", "severity", "concern"),
    [
        (hit("https://plan:***@example.org/", has_password=True), "high", Concern.PASSWORD),
        (hit("+491713920001", phone_type="mobile"), "high", Concern.MOBILE),
        (hit("t.probe@example.org", place="comment"), "high", Concern.OUT_OF_SIGHT),
        (hit("t.probe@example.org", place="hidden", source="document"), "high", Concern.OUT_OF_SIGHT),
        (hit("t.probe@example.org", place="attribute", location="data-author"), "high", Concern.OUT_OF_SIGHT),
        (number("Frau Probe: {}", place="comment"), "high", Concern.OUT_OF_SIGHT),
        (hit("t.probe@example.org", place="link", disguise="entities"), "medium", Concern.PERSONAL_ADDRESS),
        (number("Tilda Probe, Tel. {}"), "medium", Concern.PERSONAL_NUMBER),
        (number("{} (T. Probe)"), "medium", Concern.PERSONAL_NUMBER),
        (number("t.probe@example.org, {}"), "medium", Concern.PERSONAL_NUMBER),
        (number("Sekretariat 030 23125101, Herr Muster {}"), "medium", Concern.PERSONAL_NUMBER),
        (hit("sekretariat@example.org", place="script"), "low", Concern.ROLE_ADDRESS),
        (number("Sekretariat (Frau Probe): {}"), "low", Concern.OFFICE_NUMBER),
        (number("Tel. {}, Frau Probe 030 23125101"), "low", Concern.OFFICE_NUMBER),
        (number("Maria Muster Schule, Tel. {}"), "low", Concern.OFFICE_NUMBER),
        (number("Förderverein e. V. Berlin, {}"), "low", Concern.OFFICE_NUMBER),
        (number("Frau Probe, Fax {}", phone_type="fax"), "low", Concern.OFFICE_NUMBER),
        (hit("https://example.net/"), "info", None),
    ],
)
def test_severity_and_reason(school, found, severity, concern):
    school.audit({"/": [found]})
    finding = school.finding(found.value)
    assert (finding["severity"], finding.get("severity_code")) == (severity, concern)
    assert finding.get("severity_reason") == (concern and concern.sentence)


@pytest.mark.parametrize(("people", "severity"), [(MANY_PEOPLE - 1, "medium"), (MANY_PEOPLE, "high")])
def test_a_document_that_lists_many_people(school, people, severity):
    listed = [hit(f"eltern{index}.probe@example.org", source="document") for index in range(people)]
    staff = [f"lehrer{index}.muster@example.org" for index in range(20)]
    school.audit({"/liste.pdf": [*listed, hit("info@example.org", source="document")], "/kollegium": staff})
    assert {school.finding(entry.value)["severity"] for entry in listed} == {severity}
    assert school.finding("info@example.org")["severity"] == "low"
    assert school.finding(staff[0])["severity"] == "medium"


def test_a_footer_number_stays_a_switchboard_when_one_page_names_a_person(school):
    school.audit({f"/{index}": [number("Tel. {}")] for index in range(12)} | {"/x": [number("Frau Probe: {}")]})
    assert school.finding(NUMBER)["severity"] == "low"


@pytest.mark.parametrize(
    "local", ["info", "schulbüro", "no-reply", "it-support", "förderverein", "info.nord", "oberstufenleitung", "104711"]
)
def test_role_addresses(local):
    assert is_role_address(f"{local}@example.org")


@pytest.mark.parametrize("local", ["t.probe", "prb", "murat", "hr.probe", "tilda.info", "tilda.probe.schule", "infoth"])
def test_personal_addresses(local):
    assert not is_role_address(f"{local}@example.org")


def test_private_providers():
    assert all(is_private_provider(f"@{host}") for host in ("gmx.at", "web.de", "yahoo.co.uk", "t-online.de"))
    assert not any(is_private_provider(f"@{host}") for host in ("example.org", "gmx.example.org", "live.example.de"))
    assert Concern.PRIVATE_PROVIDER.severity == "high"
