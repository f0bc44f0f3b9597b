"""What a list says of the contacts in it, and what the site says of a list."""

import pytest
from msgspec.structs import replace

from schulcrawler.check.rating import rated_in
from schulcrawler.finders.holders.organisation import Organisation
from schulcrawler.finders.kinds.definition import Evidence, ScanOptions
from schulcrawler.finders.kinds.person_list import beside_lists
from schulcrawler.finders.scan import scan
from schulcrawler.findings.severity import concern_about
from schulcrawler.model import Content, Copy, Segment
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from schulcrawler.readers.web.page import read_html
from tests.finders.person_lists.pages import IBANS, OLDER, STREETS, YOUNGER, items, lists_in, table

NUMBERS = [f"030 2312511{at}" for at in range(6)]


def urgent_in(page):
    rated = rated_in(read_html(page, "https://schule.test/"), ScanOptions())
    return {one.hit.raw for one in rated if one.concern.severity == "high" and not one.hit.listed}


def test_the_numbers_in_a_list_of_children_are_homes_and_their_teachers_is_not():
    page = table("Klasse 2a", {"Telefon": NUMBERS}) + "<p>Ansprechpartnerin: Imke Sarnow, 030 23125120</p>"
    assert urgent_in(page) == set(NUMBERS)


def test_so_are_those_in_its_rows_of_a_sheet():
    rows = [f"{name},{number},3" for name, number in zip(OLDER, NUMBERS, strict=True)]
    sheet = "\n".join(["Name,Telefon,Fehltage", *rows, "", "Fragen an Imke Sarnow,030 23125120"])
    rated = rated_in(read(File(sheet.encode(), "a.csv")), ScanOptions())
    assert {one.hit.raw for one in rated if one.concern.value == "home_number"} == set(NUMBERS)


def test_a_list_says_nothing_of_another_item_in_its_collection():
    def hits(page, url, kind):
        return [replace(hit, copy=Copy(url)) for hit in scan(read_html(page, url), kind, ScanOptions())]

    lists = hits(items("Klasse 2a"), "https://schule.test/a", "person_list")
    lists += hits(items("Klasse 2b", YOUNGER), "https://schule.test/b", "person_list")
    numbers = hits("<p>Xiaolin Oltrop und Derya Çelik: 030 23125100", "https://schule.test/b", "phone")
    assert [hit.holder for hit in beside_lists(lists, numbers)] == ["person"]


def test_a_number_in_the_sentence_after_their_names_is_not_theirs():
    assert urgent_in(f"<h1>Klasse 2a</h1><p>{', '.join(YOUNGER)}. Rückfragen unter 030 23125100") == set()


def test_a_street_in_a_list_of_homes_is_one_whatever_it_is_called():
    streets = [*STREETS[:5], "Zum Sportplatz 1, 10999 Berlin"]
    assert urgent_in(table("Klasse 2a", {"Anschrift": streets})) == set(streets)


@pytest.mark.parametrize(
    ("title", "severity"), [("Grundschule Eichenau", "high"), ("Musikschule Eichenau", "medium"), ("TSV Au", "medium")]
)
def test_young_names_in_a_schools_document_are_its_pupils(title, severity):
    content = Content("document", [Segment("\n".join(["Zimmerverteilung", *YOUNGER]))])
    (hit,) = scan(content, "person_list", ScanOptions())
    assert concern_about(Evidence(hit, Organisation("", "", [title]), listed=hit.listed)).severity == severity


def test_years_of_birth_outweigh_young_given_names():
    page = table("Ergebnisse Volkslauf", {"Jg.": [str(year) for year in range(1988, 1994)]}, YOUNGER)
    assert lists_in(read_html(f"<title>Gymnasium Eichenau</title>{page}", "https://schule.test/")) == []


def test_parents_and_teachers_have_a_class_beside_them_too():
    classes = {"Kind in": ["6b", "7b", "8c", "7a", "8c", "9c"]}
    assert lists_in(table("Cafeteria", classes, [*OLDER[:5], "Derya Çelik"])) == []
    assert lists_in(table("Cafeteria", classes, YOUNGER)) == [(6, True)]


def test_a_column_of_names_needs_no_heading():
    rows = [f"{name}\t1{at}\t9\t{at + 1}" for at, name in enumerate(YOUNGER)]
    content = Content("document", [Segment("\n".join(["Mathematik", "\tBsp 1\tBsp 2\tNote", *rows]))])
    assert lists_in(content) == [(6, False, "grades")]


def test_a_group_of_an_iban_is_no_year_of_birth():
    accounts = [iban.replace("0000", "2020", 1) for iban in IBANS]
    assert lists_in(table("Mitglieder", {"Konto": accounts}, OLDER)) == [(6, False, "bank_account")]
