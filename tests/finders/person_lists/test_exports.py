"""The tables that a school's office makes: its headings, its codes for classes, and who else stands in a row."""

import pytest

from schulcrawler.model import Content, Segment
from tests.finders.person_lists.pages import AGELESS, BIRTHDAYS, IBANS, OLDER, YOUNGER, items, lists_in, table

GIVEN = [name.split()[0] for name in YOUNGER]


def document(*lines):
    return Content(
        "document", [Segment("\n".join(line if isinstance(line, str) else "\t".join(line) for line in lines))]
    )


@pytest.mark.parametrize("title", ["3a 2026/27", "3a Schuljahr 2026/27", "3AHIT 2026/27", "5a – Frau Sarnow"])
def test_a_class_with_its_year_or_its_teacher(title):
    assert lists_in(document(title, *AGELESS)) == [(6, True)]


@pytest.mark.parametrize(("code", "expected"), [("5.2", 1), ("05G1", 1), ("BFW24", 1), ("Q2", 1), ("M40", 0)])
def test_codes_for_classes(code, expected):
    assert lists_in(table("Import", {"Klasse/Information": [code] * 6}, AGELESS)) == [(6, True)] * expected


def test_the_main_subjects_by_their_letters():
    marks = list("123456")
    assert lists_in(table("Klasse 9a", {"d": ["", *marks[1:]], "M": marks, "E": marks}, AGELESS)) == [
        (6, True, "grades")
    ]
    assert lists_in(table("Stundenverteilung", {"D": marks, "M": marks, "E": marks}, OLDER)) == []


@pytest.mark.parametrize("children", [YOUNGER, GIVEN])
def test_who_pays_for_a_child_is_not_counted(children):
    rows = zip(OLDER, children, IBANS, strict=True)
    assert lists_in(document(["Kontoinhaber", "Kind", "IBAN"], *rows)) == [(6, True, "bank_account")]


def test_children_side_by_side():
    rows = ["Name des Kindes", *AGELESS], ["Geburtsdatum", *BIRTHDAYS]
    assert lists_in(document("Ferien", *rows)) == [(6, True, "birth_date")]


def test_rare_names_count_in_a_grid_of_names():
    rare = ["Oltrop Xiaolin", "Okafor Chidera", "Sarnow Tevita"]
    rows = [YOUNGER[:3], YOUNGER[3:], rare]
    assert lists_in(document("Klasse 2a", ["Zi. 101", "Zi. 102", "Zi. 103"], *rows)) == [(9, True)]


def test_dates_are_birthdays_by_the_title_and_not_against_their_heading():
    dates = [f"20{year}-09-01" for year in (18, 12, 13, 21, 10, 15)]
    assert lists_in(table("Geburtstagsliste", {"Datum": dates}, OLDER)) == [(6, False, "birth_date")]
    assert lists_in(table("Vorstand", {"Eintritt": dates}, OLDER)) == []


@pytest.mark.parametrize(
    "content",
    [
        document(
            "Unsere Klassen", "Klasse\tSchüler\tLeitung", *(f"{at}a\t2{at}\t{one}" for at, one in enumerate(AGELESS, 1))
        ),
        document(
            "Arbeiten Jahrgang 7", "Klasse\tFach\tName", *(f"7a\tDeutsch\t{one}" for one in [*OLDER[:3], *AGELESS])
        ),
        document("Angebote", "AG\tWer?\tFür wen?", *(f"Schach\t{one}\tKlasse 3" for one in AGELESS)),
        table("Vorstandssitzung", {"entschuldigt": ["x", "x", "", "", "", ""]}, OLDER),
        items("Helferliste Schulfest der 2a", OLDER),
        document("Speiseplan", "Tag\tGericht\tAllergene", *(f"Montag\t{one}\tGluten" for one in AGELESS)),
    ],
    ids=["head count", "subjects", "for whom", "excused", "helpers", "dishes"],
)
def test_no_list_of_pupils(content):
    assert lists_in(content) == []


def test_a_header_is_above_a_list_and_a_footer_no_part_of_it():
    margins = Segment("Klasse 2b", location="header"), Segment("Imke Sarnow", location="footer")
    assert lists_in(Content("document", [Segment("\n".join(AGELESS)), *margins])) == [(6, True)]


def test_a_letterhead_does_not_hide_the_title():
    header = Segment("Grundschule Eichenau\nSchulleitung", location="header")
    assert lists_in(Content("document", [Segment("\n".join(["Unsere Schulanfänger", *AGELESS])), header])) == [
        (6, True)
    ]


@pytest.mark.parametrize("heading", ["Geburtsdatum (Stichtag 30.06.)", "Datum"])
def test_days_of_birth_under_an_unusual_heading(heading):
    dates = [f"1{at}.0{at + 1}.19{year}" for at, year in enumerate((41, 56, 36, 51, 46, 61))]
    assert lists_in(table("Unsere Jubilare", {heading: dates}, OLDER)) == [(6, False, "birth_date")]


def test_a_class_after_the_name_is_a_pupils_whatever_the_subject():
    columns = {"Klasse": ["9a"] * 6, "Fach": ["Deutsch"] * 6}
    assert lists_in(table("Nachprüfungen", columns, [*OLDER[:3], *AGELESS[:3]])) == [(6, True)]


@pytest.mark.parametrize(
    "title", ["2. Klasse Frau Sarnow", "1./2. Klasse", "Telefonliste der 2. Klasse", "Telefonalarm Kiga Au"]
)
def test_a_class_with_no_letter(title):
    assert lists_in(items(title, AGELESS)) == [(6, True)]


def test_an_austrian_insurance_number_gives_the_day_of_birth():
    numbers = [f"471{at} 1{at}0317" for at in range(6)]
    assert lists_in(table("Schitag", {"SV-Nummer": numbers}, AGELESS)) == [(6, False, "birth_date")]


def test_a_few_initials_among_full_names_count():
    names = [*YOUNGER[:4], "L. Huber", "M. Huber"]
    assert lists_in(table("E-Jugend", {"Position": ["Abwehr"] * 6}, names)) == [(6, True)]


@pytest.mark.parametrize(
    "page",
    [
        items("Torschützenliste 2. Klasse Süd", AGELESS),
        items("Dienstplan Kindergarten", AGELESS),
        table("Lizenzen", {"DSV-Nr.": list("123456"), "gültig bis": ["31.12.2027"] * 6}, AGELESS),
    ],
    ids=["league", "rota", "licences"],
)
def test_adults_beside_words_that_schools_use_too(page):
    assert lists_in(page) == []


def test_a_class_in_one_line_of_a_header():
    header = Segment("Grundschule Eichenau\nKlassenliste 3b\nSchuljahr 2026/27", location="header")
    assert lists_in(Content("document", [Segment("\n".join(AGELESS)), header])) == [(6, True)]
