"""Pupils and the adults around them, as a school's own pages and files name them."""

import pytest

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.page import read_html
from tests.finders.person_lists.pages import AGELESS, OLDER, TEACHERS, YOUNGER, enumerated, items, lists_in, table


@pytest.mark.parametrize("title", ["Wintersportwoche 7b", "Klassenfahrt 6a", "Sitzplan 9c"])
def test_a_class_may_follow_its_outing(title):
    assert lists_in(table(title, {"Zimmer": ["Adler", "Gams"] * 3}, AGELESS)) == [(6, True)]


def test_the_division_into_classes_names_pupils():
    names = ["Probe, Merle", "Dorn, Omar", "Oltrop, Amelie", "Feldner, Til", "Sarnow, Lina", "Rehbock, Vincent"]
    rows = "\n".join(["Unsere neuen Fünfer", "5.1 – Frau Roloff – Raum D04", *names])
    assert lists_in(Content("document", [Segment(rows)], file_name="klasseneinteilung5.pdf")) == [(6, True)]


@pytest.mark.parametrize("above", ["<nav><p>Ergebnisse</nav><h1>Unsere Klassen</h1>", "<p>Start<p>Unsere Klassen"])
def test_a_menu_makes_no_contest_of_the_class_teachers(above):
    rows = (f"<li>Klasse {at // 2 + 1}{'ab'[at % 2]}: {name}" for at, name in enumerate(TEACHERS))
    assert lists_in(f"{above}<ul>{''.join(rows)}") == []


def test_older_people_beside_an_age_group_look_after_it():
    groups = [f"Bären (3-6 Jahre): {one} und {other}" for one, other in zip(OLDER[::2], OLDER[1::2], strict=True)]
    hours = [f"Turnen {at + 4}-10 Jahre: Di 17 Uhr, {name}" for at, name in enumerate(TEACHERS)]
    assert (lists_in(items("Unsere Gruppen", groups)), lists_in(items("Angebote", hours))) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        f"Herzlichen Glückwunsch an {enumerated(YOUNGER)}!",
        f"Es spielten: {YOUNGER[0]} (Tor), {', '.join(YOUNGER[1:])}",
        f"Hintere Reihe: Trainer Uwe Albers, {', '.join(YOUNGER[:3])}<br>Vordere Reihe: {', '.join(YOUNGER[3:])}",
    ],
)
@pytest.mark.parametrize("heading", ["Unsere Minis", "D-Junioren"])
def test_labels_and_remarks_are_not_counted(heading, text):
    assert lists_in(f"<h1>{heading}</h1><p>{text}") == [(6, True)]


def test_young_names_on_a_kindergartens_page_are_a_task():
    page = f"<title>Kita Regenbogen</title><h1>Die Igel</h1><p>Bei uns spielen Milan Roloff, {enumerated(YOUNGER)}."
    assert [count for count, *_ in lists_in(read_html(page, "https://kita.test/"))] == [7]


def on_a_schools_site(markup, path="/seite.html"):
    page = read_html(f"<title>Grundschule Eichenau</title>{markup}", f"https://schule.test{path}")
    hits = scan(page, "person_list", ScanOptions(path=path))
    return [len(hit.listed.people) for hit in hits if not hit.doubt]


@pytest.mark.parametrize(
    "markup",
    [
        f"<h1>2a</h1><p>In der 2a unterrichten außerdem: {', '.join(TEACHERS)}",
        f"<h1>Tag der offenen Tür</h1><p>Er ist für Viertklässler. Es beraten Sie {enumerated(YOUNGER)}.",
        f"<h1>Schülerrat</h1><p>Die Klassensprecher werden begleitet von {enumerated(YOUNGER)}.",
        f"<h1>Neu bei uns</h1><p>In diesem Jahr machen {enumerated(YOUNGER)} ihr FSJ bei uns und helfen den Kindern.",
        items("Dienstjubiläen", [f"{name}, 10 Jahre" for name in TEACHERS]),
        "<h1>Jahrgangsleitungen</h1>"
        + "".join(f"<h2>Jahrgang {at + 5}</h2><p>{TEACHERS[at]}, {YOUNGER[at]}" for at in range(4)),
        "<h1>Ausstellung der 9c</h1><p>Die Schüler der 9c haben Plakate über Sophie Scholl, Hans Scholl, Anne Frank, "
        "Georg Elser, Dietrich Bonhoeffer und Janusz Korczak gestaltet.",
    ],
)
def test_adults_whom_a_page_on_children_names(markup):
    assert on_a_schools_site(markup) == []


def test_a_schools_team_is_its_staff():
    markup = items("Wir stellen uns vor", YOUNGER)
    assert (on_a_schools_site(markup), on_a_schools_site(markup, "/team.html")) == ([6], [])


def test_the_author_of_a_report_is_not_counted():
    text = f"<p>Die Schüler der 4a {enumerated(YOUNGER)} haben am Freitag in der vollen Aula vorgelesen."
    assert on_a_schools_site(f"<h1>Vorlesetag</h1><p>Geschrieben von Derya Roloff<p>Kategorie: Allgemein{text}") == [6]


def test_a_class_may_follow_the_menus_cell():
    content = f"1a<p>Klassenvorständin: Derya Roloff<p>{', '.join(AGELESS)}"
    assert on_a_schools_site(f"<table><tr><td>Start<br>Links<td>{content}</table>") == [6]


@pytest.mark.parametrize(("title", "found"), [("Schwimmen 3a", [(6, True)]), ("Staffel 3a", []), ("Herren 1b", [])])
def test_a_documents_title_may_end_in_its_class(title, found):
    assert lists_in(Content("document", [Segment("\n".join([title, *AGELESS]))])) == found


@pytest.mark.parametrize("surnames", [("Schubert", "Schubert"), ("Funke", "Scholl")])
def test_pupils_may_have_famous_surnames(surnames):
    names = [f"Lotte {surnames[0]}", f"Jannis {surnames[1]}", *YOUNGER[:4]]
    assert on_a_schools_site(items("Klasse 2b", names)) == [6]


@pytest.mark.parametrize("path", ["/team.html", "/fussball/team.html"])
def test_a_team_may_be_of_children(path):
    assert on_a_schools_site(f"<h1>Das Team</h1><p>Diese Kinder spielen für uns: {', '.join(YOUNGER)}", path) == [6]


def test_pupils_who_teach_are_pupils():
    assert on_a_schools_site(items("Schüler unterrichten Senioren", [f"{name}, Klasse 9a" for name in YOUNGER])) == [6]


FEW_YOUNG = [
    "Jonas Probe",
    "Elif Dorn",
    "Anna Oltrop",
    "David Feldner",
    "Marie Sarnow",
    "Amir Ostwald",
    "Eva Rehbock",
    "Lara Wendrich",
]


@pytest.mark.parametrize(
    ("frame", "names", "found"),
    [
        ("<title>Grundschule Eichenau</title>{}", FEW_YOUNG, [(8, True)]),
        ("<title>Plan</title>{}<footer>© Kita Eichenau</footer>", FEW_YOUNG, [(8, True)]),
        ("<title>Grundschule Eichenau</title>{}", [*FEW_YOUNG, "Heike Probe", "Uwe Dorn"], []),
        ("<title>TSV Eichenau</title>{}", FEW_YOUNG, []),
    ],
)
def test_at_a_school_a_list_with_young_names_and_no_older_ones_is_of_pupils(frame, names, found):
    assert lists_in(read_html(frame.format(items("Putzplan", names)), "https://schule.test/")) == found


def test_a_pupil_with_an_older_given_name_is_mentioned_again():
    names = enumerated([*YOUNGER[:4], "Thomas Sarnow"])
    report = f"<p>Unsere Gruppe besteht aus {names}, und wir besuchen alle die 11. Jahrgangsstufe des Gymnasiums."
    assert lists_in(f"{report}<p>Die Platine hat dann Thomas Sarnow für uns in einer Woche gelötet.") == [(5, True)]


def at_school(markup):
    return lists_in(read_html(f"<title>Grundschule Eichenau</title>{markup}", "https://schule.test/"))


MOSTLY_YOUNG = [*YOUNGER[:3], *AGELESS[:3]]


@pytest.mark.parametrize(
    "markup",
    [
        f"<h1>Die Schülerlotsen aus Klasse 8</h1><p>Das Bild zeigt {enumerated(AGELESS)}.",
        f"<h1>Bushelden</h1><p>Das Bild zeigt {enumerated(MOSTLY_YOUNG)} mit Hausmeister Uwe Albers.",
        "<h1>Tutoren</h1><p>Die Tutoren aus den neunten Klassen helfen den Neuen in der ersten Zeit."
        + "".join(f"<p>5{letter}: {YOUNGER[at]} und {YOUNGER[at + 3]}" for at, letter in enumerate("abc")),
    ],
)
def test_pupils_have_offices_and_adults_beside_them(markup):
    assert at_school(markup) == [(6, True)]


@pytest.mark.parametrize(("cell", "found"), [("030 23125 10{}", [(6, True)]), ("hilft {}-mal", [])])
def test_given_names_count_beside_their_parents_numbers(cell, found):
    lines = (f"<tr><td>{name.split()[0]}<td>{cell.format(at)}" for at, name in enumerate(YOUNGER))
    assert at_school(f"<h1>Klasse 1b</h1><table><tr><th>Kind<th>Eltern{''.join(lines)}</table>") == found


def test_a_group_for_dyslexia_tells_of_health():
    assert at_school(items("LRS-Förderung Jahrgang 5", YOUNGER)) == [(6, True, "health")]


def test_a_town_and_the_name_in_the_next_cell_are_no_person():
    columns = {"Ort": ["Eichenau"] * 6, "Pate": ["Mia", "Ole", "Paul", "Emma", "Finn", "Lina"]}
    assert at_school(table("Klasse 4a", columns, YOUNGER)) == [(6, True)]
