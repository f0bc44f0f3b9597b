"""What a page says of the children themselves counts for more than any word for adults around them."""

import pytest

from schulcrawler.model import Content, Segment
from tests.finders.person_lists.pages import (
    ADULT_BIRTHDAYS,
    AGELESS,
    KNOWN,
    OLDER,
    TEACHERS,
    YOUNGER,
    enumerated,
    items,
    lists_in,
    rows,
    table,
)

CLASSES = ["1a", "1b", "2a", "2b", "3a", "3b"]
DAYS = ["3.1988", "1.1971", "9.1994", "2.1980", "7.1999", "4.1975"]
FAMOUS = ["Albert Einstein", "Marie Curie", "Astrid Lindgren", "Pablo Picasso", "Sophie Scholl", "Nelson Mandela"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Zum Jubiläum sangen {} aus der Klasse 3a ein Lied für die Gäste.",
        "Wir danken {} aus der 6b für ihre Hilfe bei unserem großen Basar.",
        "Bei der Versammlung wurden die Kinder {} für das Sportabzeichen geehrt.",
        "Aus der Klasse 3b kümmern sich {} um die Beete hinter dem Haus.",
        "Die Schulleiterin überreichte {} eine Urkunde für das Sportfest.",
        "Die D-Jugend gewann in der Kreisliga mit 3:1. Für uns spielten an diesem Tag {}.",
    ],
)
def test_in_a_sentence(sentence):
    assert lists_in(f"<p>{sentence.format(enumerated(YOUNGER))}") == [(6, True)]


def test_a_word_for_children_in_another_paragraph_leaves_it_open():
    text = f"<p>Für uns trafen an diesem Tag {enumerated(YOUNGER)}.<p>Viele Kinder haben am Rand mit uns getrommelt."
    assert lists_in(text) == [(6, False)]


@pytest.mark.parametrize(
    "sentence", ["Wir danken den Eltern {} aus der 6b für ihre Hilfe.", "Wir danken {} aus der 6b für ihre Hilfe."]
)
def test_parents_of_a_class_are_thanked_too(sentence):
    assert lists_in(f"<p>{sentence.format(enumerated(OLDER))}") == []


@pytest.mark.parametrize(
    "markup",
    [
        items("Unsere Pausenhelfer", rows("{} (4a)", YOUNGER)),
        items("Unsere kleinen Künstler aus der 2a", AGELESS),
        items("Gedichte der Klasse 3b", YOUNGER),
        items("Die 2. Klasse", AGELESS),
        items("Jungen 15", AGELESS),
        items("Fachschaft Mathematik", rows("{} ({})", AGELESS, ["5a", "5b", "5c"] * 2)),
        f"<h1>Konzert der Klasse 6b</h1><p>Es spielten {enumerated(KNOWN)} ein Arrangement, das sie geübt hatten.",
        items("Schuelerinnen", OLDER),
        f"<p>Für uns liefen {enumerated(rows('{} ({})', AGELESS, [10, 11, 12] * 2))} über die kurze Strecke.",
        items("Unsere ABC-Schützen", AGELESS),
        items("Schulsanitätsdienst", rows("{} ({})", AGELESS, ["8a", "8a", "8b", "8b", "9a", "9a"])),
        items("Referate der Klasse 7a", rows("{}: Geschichte Roms", AGELESS)),
        items("Klasse 4a", rows("{}: {}", KNOWN, FAMOUS)),
        f"<h1>Klassenfoto 4a</h1><p>Klassenlehrerin {OLDER[1]} mit {enumerated(AGELESS)}",
        table("Anmeldungen", {"Klasse": list("123412")}, AGELESS),
        table("Warteliste", {"Alter": list("123123")}, AGELESS),
        items("Die Schnellsten", rows("Klasse {}: {}", CLASSES, YOUNGER)),
        items("Vereinsmeister", rows("U{}: {}", range(8, 14), TEACHERS)),
        items("Referate der Klasse 4a", rows("{}: {}", YOUNGER, FAMOUS)),
        table("Schwimmkurs", {"Alter": list("567567"), "Trainer": [OLDER[0]] * 6}, AGELESS),
        "<table><tr><th>Schüler<th>Instrument<th>Zeit" + "".join(rows("<tr><td>{}<td>Flöte<td>15 - 16 Uhr", AGELESS)),
    ],
)
def test_in_a_list(markup):
    assert lists_in(markup) == [(6, True)]


@pytest.mark.parametrize("heading", ["Lesepaten der Klasse 4a", "Lesetipps für Klasse 3"])
def test_helpers_and_authors_of_a_class_may_be_adults(heading):
    assert lists_in(items(heading, OLDER)) == []


@pytest.mark.parametrize(
    ("markup", "detail"),
    [
        (items("Geburtstage im März", rows("{}.03. {} (60 Jahre)", range(11, 17), OLDER)), "birth_date"),
        (table("Geburtstagsliste", {"Datum": ADULT_BIRTHDAYS}, OLDER), "birth_date"),
        (items("Kader", rows("{}, 14.0{}", OLDER, DAYS)), "birth_date"),
        (table("Mathearbeit", {"Punkte": ["34"] * 6, "Ergebnis": list("231523")}, AGELESS), "grades"),
        (table("Fahrten", {"Treffpunkt": ["Kirche"] * 6, "Wohnadresse": rows("Egg {}", range(1, 7))}), "home_address"),
    ],
)
def test_the_title_of_a_list_heads_its_column(markup, detail):
    assert lists_in(markup) == [(6, False, detail)]


def test_a_column_may_only_count_the_pupils():
    markup = "<table><tr><th>Klasse<th>Lehrerin<th>Schüler" + "".join(
        rows("<tr><td>{}<td>{}<td>21", range(6), TEACHERS)
    )
    assert lists_in(markup) == []


def test_an_archive_of_news_gives_no_dates_of_birth():
    assert lists_in("".join(rows("<p>{} steht im Finale<p>1{}.06.2018", TEACHERS, range(6)))) == []


def test_the_days_of_records_are_no_birthdays():
    assert lists_in(items("Bestleistungen", rows("{}, 14.0{}, 5,20 m", OLDER, DAYS))) == []


@pytest.mark.parametrize(
    "plan", ["Erkrankt: Frau Probe, Herr Dorn", "Stunde\tGrund\tLehrkraft\n1\tkrank\tFrau Probe\n2\tKur\tHerr Dorn"]
)
def test_a_plan_may_give_the_reason_first(plan):
    assert lists_in(Content("document", [Segment(f"Vertretungsplan\n{plan}")])) == [(2, False, "absence", "health")]


@pytest.mark.parametrize(
    ("title", "headings", "row", "names", "expected"),
    [
        ("Liste", "", "Name<td>{1}<td>Allergie<td>Asthma", OLDER, (6, False, "health")),
        ("Klasse 3b", "", "Name<td>{1}<td>Konfession<td>katholisch", KNOWN, (6, True, "religion")),
        ("Liste", "<tr><td>2026<td>Name<td>Fehltage", "{0}<td>{1}<td>4", OLDER, (6, False, "absence")),
        ("Sprechzeiten Klasse 4a", "", "15:{0}0<td>{1}", KNOWN, (6, True)),
        ("Sprechstunden Klasse 4a", "<tr><td>Zeit<td>Name", "15:{0}0<td>{1}", KNOWN, (6, True)),
        ("Klasse 4a", "<tr><td>Kind<td>Zuname<td>Lehrerin", "{0}<td>{1}<td>Frau Rehbock", KNOWN, (6, True)),
    ],
    ids=["labels", "labels of a class", "year in the corner", "appointments", "headed appointments", "numbered"],
)
def test_a_list_may_resemble_headings_or_staff(title, headings, row, names, expected):
    entries = "".join(f"<tr><td>{row.format(*pair)}" for pair in enumerate(names))
    assert lists_in(f"<h1>{title}</h1><table>{headings}{entries}") == [expected]
