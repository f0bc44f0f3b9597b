"""Which private details a list gives away, in each layout."""

import unicodedata

import pytest

from schulcrawler.finders.kinds.person_list import beside_lists
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.readers.read import ReadAhead
from schulcrawler.readers.web.page import read_html
from tests.finders.person_lists.pages import (
    ADULT_BIRTHDAYS,
    AGELESS,
    BIRTHDAYS,
    IBANS,
    KNOWN,
    NAMES,
    OLDER,
    STREETS,
    YEAR,
    YOUNGER,
    items,
    lists_in,
    rows,
    table,
)


@pytest.mark.parametrize(
    ("heading", "cells", "detail"),
    [
        ("Geburtsdatum", BIRTHDAYS, "birth_date"),
        ("", BIRTHDAYS, "birth_date"),
        ("Jg.", [str(YEAR - 10 - row % 2) for row in range(6)], "birth_year"),
        ("Anschrift", STREETS, "home_address"),
        ("Allergien", ["Nüsse", "", "-", "", "keine", ""], "health"),
        ("Bemerkung", ["", "Asthma", "", "", "", ""], "health"),
        ("Konfession", ["ev", "rk", "isl", "ohne", "ev", "ev"], "religion"),
        ("Sonstiges", ["ev.", "kath.", "muslimisch", "", "ev.", "kath."], "religion"),
        ("Note", ["1", "2-", "3", "2", "5", "4"], "grades"),
        ("Fehltage", ["1", "0", "12", "2", "0", "4"], "absence"),
        ("Beitrag", IBANS, "bank_account"),
    ],
)
def test_a_column_counts_by_its_heading_or_its_content(heading, cells, detail):
    assert lists_in(table("Klasse 4a", {heading: cells})) == [(6, True, detail)]


@pytest.mark.parametrize(
    ("column", "detail"),
    [
        ({"Geb.": ADULT_BIRTHDAYS}, "birth_date"),
        ({"Adresse": STREETS}, "home_address"),
        ({"IBAN": IBANS}, "bank_account"),
    ],
)
def test_adults_with_private_details(column, detail):
    assert lists_in(table("Mitglieder", column)) == [(6, False, detail)]


def test_dates_of_birth_that_most_have_left_out():
    names = [*NAMES, *(f"{name}-Tarnow" for name in NAMES)]
    column = {"Geburtsdatum": [*ADULT_BIRTHDAYS[:5], *[""] * 7]}
    assert lists_in(table("Anmeldungen", column, names)) == [(12, False, "birth_date")]


def test_a_printed_table_has_no_cells():
    rows = [
        f"{n} {name} {day} {street} ev."
        for n, (name, day, street) in enumerate(zip(NAMES, BIRTHDAYS, STREETS, strict=True))
    ]
    text = "\n".join(["Liste 4a", "Nr. Name Geburtsdatum Anschrift Konfession", *rows])
    assert lists_in(Content("document", [Segment(text)])) == [(6, True, "birth_date", "home_address", "religion")]


def test_cards():
    cards = [f"<h3>{n}</h3><p>Geboren: {day}<p>Hobby: Lesen" for n, day in zip(NAMES, BIRTHDAYS, strict=True)]
    assert lists_in("<h1>Steckbriefe</h1>" + "".join(cards)) == [(6, True, "birth_date")]


def test_a_sheet_keeps_its_columns_where_cells_are_empty():
    rows = [
        f"{name.split()[-1]};{name.split()[0]};;{'Nüsse' * (row == 2)};Amselweg;{row + 1}"
        for row, name in enumerate(NAMES)
    ]
    body = "\r\n".join(["Nachname;Vorname;Note;Allergien;Straße;Nr.", *rows]).encode("cp1252")
    content = ReadAhead((), ReadOptions()).read(File(body, "https://schule.test/a.csv", "text/csv"))
    content.file_name = "klasse_4a.csv"
    assert lists_in(content) == [(6, True, "health", "home_address")]


def test_a_scans_gaps_need_not_match_its_headings():
    rows = [f"{name}\t{day} Am Anger\t{'Nüsse' * (day < '12')}" for name, day in zip(NAMES, BIRTHDAYS, strict=True)]
    text = unicodedata.normalize("NFD", "\n".join(["Name geb.\tStraße\tOrt\tAllergien", *rows]))
    assert lists_in(Content("document", [Segment(text, ocr=True)])) == [(6, True, "birth_date", "health")]


def test_a_street_may_follow_its_postcode():
    columns = {"PLZ": ["10999"] * 6, "Straße": [street.partition(",")[0] for street in STREETS]}
    assert lists_in(table("Mitglieder", columns)) == [(6, False, "home_address")]


def test_a_calendar_of_birthdays_needs_no_heading():
    years = (1994, 1986, 1964, 1991, 1995, 1970)
    rows = [f"1{day}.10.{year}\t{name}" for day, (year, name) in enumerate(zip(years, NAMES, strict=True))]
    assert lists_in(Content("document", [Segment("\n".join(rows))])) == [(6, False, "birth_date")]


@pytest.mark.parametrize(("names", "found"), [(OLDER, []), (NAMES, [(6, False)])])
def test_a_rota_gives_no_birthdays(names, found):
    rows = [
        "\t".join([name, *(f"1{day}.0{month}.{YEAR - 6}" for month in (1, 4, 7))]) for day, name in enumerate(names)
    ]
    assert lists_in(Content("document", [Segment("\n".join(rows))])) == found


@pytest.mark.parametrize(
    ("field", "cells", "detail"), [("Geburtsdatum", ADULT_BIRTHDAYS, "birth_date"), ("Privat", STREETS, "home_address")]
)
def test_details_count_however_far_apart_the_entries_are(field, cells, detail):
    idle = "<p>Dazu kommt noch ein langer Absatz, in dem es um nichts und um niemanden geht." * 9
    cards = (f"<p>{name}<p>{field}: {cell}{idle}" for name, cell in zip(NAMES, cells, strict=True))
    assert lists_in("".join(cards)) == [(6, False, detail)]


def test_scattered_homes_are_read_by_the_sites_region():
    idle = "<p>Dazu kommt noch ein langer Absatz, in dem es um nichts und um niemanden geht." * 9
    cards = (f"<p>{name}<p>Privat: Oberdorf {at}, 4690 Eichenau{idle}" for at, name in enumerate(NAMES, 1))
    (hit,) = scan(read_html("".join(cards), "https://schule.test/"), "person_list", ScanOptions(region="AT"))
    assert hit.listed.holds == ("home_address",)


@pytest.mark.parametrize("row", ["<tr><td>{}<td>{}<td>Finkenweg {}", "<p>| {} | {} | Finkenweg {} |"])
def test_streets_with_no_town_after_parts_of_names(row):
    hosts = [("Probe", "Familie"), ("Dorn", "Ole + Lena"), ("Oltrop", "Paul"), ("Sarnow", "Eva und Uwe")] * 2
    rows = [row.format(*host, number) for number, host in enumerate(hosts, 1)]
    page = read_html("<h1>Adventsfenster</h1><table>" + "".join(rows), "")
    homes = [hit.value for hit in scan(page, "postal_address", ScanOptions()) if hit.holder in ("private", "person")]
    assert homes == [f"Finkenweg {number}" for number in range(1, 9)]
    assert [found[1:] for found in lists_in(page)] == [(False, "home_address")]
    assert scan(read_html("<table>" + rows[3], ""), "postal_address", ScanOptions()) == []


def test_a_bus_list_gives_homes_whatever_its_streets_end_in():
    streets = ["Reetkamp 4", "Lüttje Twiete 9", "Kleine Chaussee 12", "Eichensteig 7", "Deichgraben 2", "Seeufer 1"]
    rows = (f"<tr><td>7:0{at}<td>{name}<td>{streets[at]}" for at, name in enumerate(AGELESS))
    assert lists_in("<h1>Tour 3</h1><table>" + "".join(rows)) == [(6, False, "home_address")]


def test_sponsors_give_their_firms_addresses():
    firms = ["Bäckerei", "Fahrschule", "Steuerbüro", "Zahnarztpraxis", "Tischlerei", "Autohaus"]
    rows = [f"{firm} {name}, {street}" for firm, name, street in zip(firms, AGELESS, STREETS, strict=True)]
    assert lists_in(items("Wir sagen Danke", rows)) == []
    assert lists_in(items("Wir sagen Danke", [row.partition(" ")[2] for row in rows])) == [(6, False, "home_address")]


def test_a_table_may_lie_on_its_side():
    rows = [["Name", *NAMES], ["Geburtstag", *BIRTHDAYS]]
    sheet = "\r\n".join(map(";".join, rows)).encode()
    content = ReadAhead((), ReadOptions()).read(File(sheet, "https://schule.test/a.csv", "text/csv"))
    page = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    assert lists_in(content) == lists_in(page) == [(6, True, "birth_date")]


def test_private_details_count_whatever_the_names():
    names = ["Clara Schumann", "Paul Klee", *YOUNGER[:4]]
    assert lists_in(table("Klasse 2b", {"Allergie": ["Nüsse"] * 6}, names)) == [(6, True, "health")]


def test_a_month_and_year_of_birth_show_children():
    born = [f"0{month}/{YEAR - 3}" for month in range(1, 7)]
    assert lists_in(table("Eichenau", {"geboren": born}, AGELESS)) == [(6, True, "birth_year")]


def test_a_mothers_column_holds_no_children():
    lines = "".join(f"<tr><td>{mother}<td>{child}" for mother, child in zip(OLDER, YOUNGER, strict=True))
    assert lists_in(f"<h1>Turnen</h1><table><tr><td>Mami<td>Kind{lines}") == [(6, True)]


def test_the_column_for_a_middle_name_may_be_empty():
    cells = "".join(rows("<tr><td>{}<td>{}", [name.replace(" ", "<td><td>") for name in KNOWN], BIRTHDAYS))
    page = f"<h1>Liste</h1><table><tr><td>Vorname<td>Zweitname<td>Nachname<td>Geburtsdatum{cells}</table>"
    assert lists_in(page) == [(6, True, "birth_date")]


def test_inns_that_are_named_after_people_are_no_list():
    cells = "".join(rows("<tr><td>Die Pfeile<td>{}<td>{}", KNOWN, STREETS))
    page = "<h1>Dartliga</h1><table><tr><td>Mannschaft<td>{}<td>Anschrift" + cells
    assert lists_in(page.format("Name")) == [(6, False, "home_address")]
    assert lists_in(page.format("Spiellokal")) == []


@pytest.mark.parametrize(("count", "holder"), [(2, "private"), (9, "unknown")])
def test_a_list_explains_no_more_addresses_than_it_has_people(count, holder):
    others = "".join(f"<h2>Eintrag</h2><p>Am Anger {number}, 01067 Dresden" for number in range(1, count + 1))
    content = read_html(table("Klasse 4a", {"Anschrift": STREETS}) + others, "https://schule.test/")
    lists, addresses = (scan(content, kind, ScanOptions()) for kind in ("person_list", "postal_address"))
    assert {hit.holder for hit in beside_lists(lists, addresses) if "Dresden" in hit.value} == {holder}


@pytest.mark.parametrize(
    ("upper", "lower", "values", "detail"),
    [
        ("Note", "schriftlich<td>mündlich", "1<td>2", "grades"),
        ("Fehlstunden", "entsch.<td>unentsch.", "10<td>2", "absence"),
        ("Angaben", "Konfession<td>Nationalität", "rk<td>deutsch", "religion"),
    ],
)
def test_a_heading_may_take_two_rows(upper, lower, values, detail):
    entries = "".join(f"<tr><td>{name}<td>{values}" for name in OLDER)
    page = f"<h1>Kurs</h1><table><tr><td rowspan=2>Name<td colspan=2>{upper}<tr><td>{lower}{entries}"
    assert lists_in(page) == [(6, False, detail)]


def test_headings_that_look_like_a_name():
    entries = "".join(f"<tr><td>{name}<td>2<td>1<td>4" for name in OLDER)
    assert lists_in(f"<table><tr><td>Name<td>Fehltage Sep<td>Okt<td>Nov{entries}") == [(6, False, "absence")]


def test_children_side_by_side_with_their_medicines():
    lines = [["Name", *AGELESS], ["Alter", *"898989"], ["Medikamente", *["Cetirizin"] * 6]]
    page = "<h1>Zelt 3</h1><table>" + "".join("<tr><td>" + "<td>".join(line) for line in lines)
    assert lists_in(page) == [(6, True, "health")]


@pytest.mark.parametrize(
    ("heading", "are_children"),
    [
        ("Telefon der Eltern", True),
        ("Erziehungsberechtigte", True),
        ("Abholberechtigt", True),
        ("Handy Mutter", True),
        ("Mutter", False),
        ("Elternzeit", False),
        ("Vertritt die Eltern in", False),
        ("Eltern von Kind", False),
    ],
)
def test_a_column_for_their_parents(heading, are_children):
    assert ((6, True) in lists_in(table("Liste", {heading: ["ja"] * 6}, AGELESS))) is are_children


def test_a_day_before_its_month_is_no_short_year():
    emigrants = rows("{}, geb. am {}. Juni 1834", OLDER, range(14, 20))
    assert lists_in(items("Auswanderer", emigrants)) == []


GRADES = "".join(f"<tr><td>{name}<td>{at + 1}" for at, name in enumerate(AGELESS))


@pytest.mark.parametrize("top", ["<main>", "<h1><img src=logo.png></h1>"])
def test_a_table_keeps_its_headings_at_the_top_of_a_page(top):
    assert lists_in(f"{top}<table><tr><th>Name<th>Note{GRADES}</table>") == [(6, False, "grades")]


def test_a_row_with_no_known_name_is_no_new_heading_row():
    names = [*AGELESS[:3], "Chance Probe", *AGELESS[3:]]
    assert lists_in(table("Liste", {"Konfession": ["ev"] * 7}, names)) == [(6, False, "religion")]


@pytest.mark.parametrize(
    ("field", "detail"), [("Fehltage: 3", "absence"), ("Note: 2,3", "grades"), ("Konf.: ev", "religion")]
)
def test_a_label_in_each_line_is_as_good_as_a_column(field, detail):
    assert lists_in(items("Liste", [f"{name}, Gruppe: A, {field}" for name in AGELESS])) == [(6, False, detail)]


def test_a_column_of_birthdays_needs_no_year():
    days = [f"1{at}.0{at + 1}." for at in range(6)]
    assert lists_in(table("Mitglieder", {"Geburtstag": days}, AGELESS)) == [(6, False, "birth_date")]


@pytest.mark.parametrize(
    "markup",
    [
        table("Kuchenliste", {"Kuchen": ["Nusskuchen, glutenfrei", "Waffeln"] * 3}, OLDER),
        table("Mitglieder", {"Geburtsdatum": [""] * 6, "Eintritt": [f"01.0{at + 1}.2019" for at in range(6)]}, OLDER),
        items("Kurse", [f"{OLDER[0]}, Gesundheitssport: montags", *OLDER[1:]]),
        "<h1>Jugend</h1>" + "".join(rows("<h4>{}</h4>", AGELESS)),
    ],
)
def test_what_only_looks_like_a_detail_or_a_roll(markup):
    assert lists_in(markup) == []


def test_a_heading_row_of_wrapped_words_is_no_row_of_seats():
    page = table("Liste", {"Geburts-<br>datum": BIRTHDAYS}).replace("Name", "Spieler-<br>name")
    assert lists_in(page) == [(6, True, "birth_date")]


@pytest.mark.parametrize(("heading", "holds"), [("Thema", ()), ("Schwerpunkt", ("health",))])
def test_the_topic_of_a_pupils_talk_is_not_their_illness(heading, holds):
    cells = ["Diabetes", "Asthma", "Auge", "Blut", "Haut", "Ohr"]
    assert lists_in(table("Klasse 9a", {heading: cells})) == [(6, True, *holds)]


@pytest.mark.parametrize(
    ("title", "found"), [("Kader 1. Herren", [(6, False, "birth_date")]), ("Unsere verstorbenen Mitglieder", [])]
)
def test_a_roster_may_be_in_the_order_of_age_as_a_chronicle_is_in_that_of_time(title, found):
    cells = "".join(f"<tr><td>{name}<td>{day}" for name, day in zip(OLDER, ADULT_BIRTHDAYS, strict=True))
    assert lists_in(f"<h1>{title}</h1><table>{cells}</table>") == found


def test_a_street_that_begins_like_a_date_does_not_hide_unheaded_births():
    days = [ADULT_BIRTHDAYS[at] for at in (3, 0, 5, 1, 4, 2)]
    entries = zip(OLDER, days, ["Am Hang 7, 10999 Berlin", *STREETS[1:]], strict=True)
    cells = "".join("<tr><td>" + "<td>".join(entry) for entry in entries)
    assert lists_in(f"<h1>Liste</h1><table>{cells}</table>") == [(6, False, "birth_date", "home_address")]


def test_an_account_that_wraps_in_a_narrow_column_is_one():
    entries = (f"{name}, {account[:9]}\n{account[10:]}" for name, account in zip(OLDER, IBANS, strict=True))
    page = Segment("\n".join(["Mitglieder", *entries]), location="page 1")
    assert lists_in(Content("document", [page])) == [(6, False, "bank_account")]
