import pytest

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
        (hit("tilda.erfunden@gmx.de"), "high", Concern.PRIVATE_PROVIDER),
        (hit("t.probe@example.net", holder="private"), "high", Concern.PRIVATE_MAILBOX),
        (hit("t.probe@example.org", holder="private"), "medium", Concern.PERSONAL_ADDRESS),
        (number("Tilda Probe, Amselweg 4, {}"), "high", Concern.HOME_NUMBER),
        (hit("+491713920001", phone_type="mobile", holder="work"), "medium", Concern.PERSONAL_NUMBER),
        (hit("+491713920001", phone_type="mobile", holder="office"), "low", Concern.OFFICE_NUMBER),
        (hit("t.probe@example.org", place="comment"), "medium", Concern.PERSONAL_ADDRESS),
        (number("Frau Probe: {}", place="comment"), "medium", Concern.PERSONAL_NUMBER),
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


@pytest.mark.parametrize(
    "where",
    [
        {"place": "comment"},
        {"place": "hidden", "source": "document"},
        {"place": "attribute", "location": "data-author"},
    ],
)
def test_a_contact_is_out_of_sight_only_if_no_page_shows_it(school, where):
    unseen, shown = hit("t.probe@example.org", **where), hit("e.probe@example.org", **where)
    school.audit({"/": [unseen, shown], "/kollegium": [shown.value]})
    assert [school.finding(one.value).get("out_of_sight", False) for one in (unseen, shown)] == [True, False]


@pytest.mark.parametrize(("people", "code"), [(MANY_PEOPLE - 1, "personal_address"), (MANY_PEOPLE, "list_of_people")])
def test_a_document_that_lists_many_people(school, people, code):
    listed = [hit(f"t.probe@netz{index}.example.org", source="document") for index in range(people)]
    staff = [hit(f"e.probe{index}@example.org", source="document") for index in range(20)]
    school.audit({"/liste.pdf": [*listed, hit("info@example.org", source="document")], "/kollegium.pdf": staff})
    assert {school.finding(entry.value)["severity_code"] for entry in listed} == {code}
    assert school.finding("info@example.org")["severity"] == "low"
    assert (school.finding(staff[0].value)["severity"], school.finding(staff[0].value)["severity_code"]) == (
        "medium",
        "staff_list",
    )


def test_a_sheet_of_numbers_that_was_stored_with_no_holders_is_still_a_list(school):
    numbers = [f"+4930231{index}5100" for index in range(MANY_PEOPLE)]
    school.audit({"/liste.xlsx": [hit(value, source="document", context=value) for value in numbers]})
    assert {school.finding(value)["severity_code"] for value in numbers} == {"list_of_people"}


def test_a_footer_number_stays_a_switchboard_when_one_page_names_a_person(school):
    school.audit({f"/{index}": [number("Tel. {}")] for index in range(12)} | {"/x": [number("Frau Probe: {}")]})
    assert school.finding(NUMBER)["severity"] == "low"


@pytest.mark.parametrize(
    ("holders", "severity"), [("office office private", "low"), ("office private", "high"), ("unknown work", "medium")]
)
def test_pages_that_disagree(school, holders, severity):
    school.audit({f"/{index}": [number("{}", holder=holder)] for index, holder in enumerate(holders.split())})
    assert school.finding(NUMBER)["severity"] == severity


@pytest.mark.parametrize(
    ("holders", "severity"),
    [("office office private", "high"), ("office office office private", "medium"), ("office person", "info")],
)
def test_pages_that_disagree_on_a_street(school, holders, severity):
    street = "Amselweg 4, 10999 Berlin"
    school.audit({f"/{at}": [hit(street, kind="postal_address", holder=one)] for at, one in enumerate(holders.split())})
    assert school.finding(street)["severity"] == severity


@pytest.mark.parametrize(("location", "code"), [("page 3", "personal_address"), ("B12", "list_of_people")])
def test_among_private_mailboxes_one_at_a_firm_is_private_only_in_their_sheet(school, location, code):
    addresses = [*(f"t.probe-erfunden{at}@gmx.de" for at in range(MANY_PEOPLE)), "ole.dorn@example.org"]
    school.audit({"/heft.pdf": [hit(one, source="document", location=location) for one in addresses]})
    assert school.finding(addresses[-1])["severity_code"] == code
