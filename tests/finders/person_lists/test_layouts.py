"""A list of children, in any mix of the ways in which sites set its heading and its names."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.page import read_html
from tests.finders.person_lists.pages import AGELESS, OLDER, YOUNGER, items, lists_in, rows, table

PEOPLE = [
    ("Mia", "Probe"),
    ("Yusuf", "Dorn"),
    ("Jan", "Oltrop"),
    ("Sarah", "Feldner"),
    ("Ben", "Çelik"),
    ("Amira", "Lenz"),
]
PARAGRAPH = "<p>Hier sehen Sie, wer in diesem Jahr mit dabei ist und sich auf die gemeinsame Zeit freut.</p>"
GROUPS = st.sampled_from(["Klasse 3a", "3a", "U12", "Entlassschüler", "Wölflinge", "Schulsanitätsdienst"])
HEADINGS = st.sampled_from(["<h2>{}</h2>", "<p><b>{}</b></p>", "<p>{}:</p>"])
FORMS = st.sampled_from(["{0} {1}".format, "{1}, {0}".format, lambda *name: " ".join(name).upper()])
LAYOUTS = st.sampled_from([("<li>", ""), ("<h4>", "</h4>"), ("", "; "), ("", " / "), ("", " • "), ("", "<br>")])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(GROUPS, HEADINGS, st.sampled_from(["", PARAGRAPH]), FORMS, LAYOUTS)
def test_it_is_found_whole(group, heading, paragraph, form, layout):
    names = "".join(form(*person).join(layout) for person in PEOPLE)
    assert lists_in(f"<h1>Aktuelles</h1>{heading.format(group)}{paragraph}<div>{names}</div>") == [(6, True)]


def test_a_seating_plan_has_each_given_name_above_its_surname():
    rows = ("<tr>" + "".join(f"<td>{given}<br>{surname}" for given, surname in PEOPLE[at : at + 3]) for at in (0, 3))
    assert lists_in(f"<h1>Klasse 3a</h1><table>{''.join(rows)}</table>") == [(6, True)]


@pytest.mark.parametrize("heading", ["<p><b>Kollegium</b></p>", "<h2>OGS-Team</h2>", "<h2>Personalrat</h2>"])
def test_young_staff_stay_staff_below_a_paragraph(heading):
    names = items("", [*YOUNGER[:3], *AGELESS[3:]]).partition("</h2>")[2]
    page = f"<h1>Grundschule Eichenau</h1>{{}}{PARAGRAPH}{names}<footer>© Grundschule Eichenau</footer>"
    assert (lists_in(page.format(heading)), lists_in(page.format(""))) == ([], [(6, True)])


def test_a_line_in_bold_does_not_outweigh_the_paragraph_below_it():
    names = items("", YOUNGER).partition("</h2>")[2]
    told = "<p>Beim Schwimmfest waren wir mit sechs Kindern aus der Klasse 4a dabei und holten Gold."
    assert lists_in(f"<h1>Schwimmfest</h1><p>von Redaktion{told}{names}") == [(6, True)]


def test_a_role_in_a_short_sentence_about_children_heads_no_list():
    told = "<p>Schulleiterin Sarnow überreichte sechs Achtklässlern ihre Ausweise."
    assert lists_in(f"<h1>Buslotsen</h1>{told}<p>Unser Bild zeigt {', '.join(YOUNGER)}.<footer>© Grundschule Au") == [
        (6, True)
    ]


@pytest.mark.parametrize(
    "lead_in",
    [
        "<p>Diese Lehrkräfte unterrichten unsere Kinder.",
        "<p><b>Jugendzeltlager</b><p>Ohne alle, die für uns gekocht und das Lager aufgebaut haben, ginge es nicht:",
    ],
)
def test_a_sentence_may_announce_adults_instead(lead_in):
    assert lists_in(f"<h1>Aktuelles</h1>{lead_in}<ul><li>{'<li>'.join(AGELESS)}</ul>") == []


@pytest.mark.parametrize(
    ("seconds", "found"), [([surname for _, surname in PEOPLE], [(6, True)]), (["Katze", "Hamster", "Pony"] * 2, [])]
)
def test_a_printed_seating_plan_has_a_line_for_each_part_of_a_name(seconds, found):
    lines = [word for (given, _), second in zip(PEOPLE, seconds, strict=True) for word in (given, second)]
    assert lists_in(Content("document", [Segment("\n".join(["Klasse 3a", "Tafel", *lines]))])) == found


def test_the_names_beside_an_isbn_are_authors():
    rows = (f"Fach {at}\tBand 7\t{name}\t978-3-00-00000{at}-0" for at, name in enumerate(AGELESS))
    text = "\n".join(["Gymnasium Eichenau", "Lernmittel Klassenstufe 7", "Fach\tTitel\tAutor/in\tISBN", *rows])
    assert lists_in(Content("document", [Segment(text)])) == []


@pytest.mark.parametrize(
    ("heading", "sentence", "found"),
    [
        ("Kreisfinale", "Schulleiterin Heike Sarnow überreichte die Urkunden an {}.", [(6, True)]),
        ("Firmenlauf", "Mit dabei waren in diesem Jahr {}, die alle großen Spaß hatten.", []),
    ],
)
def test_names_of_no_generation_in_a_schools_report(heading, sentence, found):
    names = ", ".join(" ".join(person) for person in PEOPLE)
    assert lists_in(f"<h1>{heading}</h1><p>{sentence.format(names)}<footer>© Gesamtschule Eichenau") == found


@pytest.mark.parametrize("form", ["{0[0]}. {1}", "{1}, {0[0]}.", "{0} {1[0]}."])
def test_a_name_may_be_half_an_initial(form):
    people = ["Emma Koch", "Ole Ebert", "Mia Becker", "Paul Weber", "Lena Oltrop", "Nora Fischer"]
    names = [form.format(*person.split()) for person in people]
    assert lists_in(table("Klasse 3a", {"Note": list("123456")}, names)) == [(6, True, "grades")]
    assert lists_in(items("Schüler der Klasse 3a", names)) == [(6, True)]
    assert lists_in(items("Kollegium", names)) == []


@pytest.mark.parametrize(("heading", "form"), [("Nachname<td>Vorname", "{1}<td>{0}"), ("Benutzername", "{0}.{1}")])
def test_an_export_may_have_them_in_small_letters(heading, form):
    cells = "".join(f"<tr><td>{form.format(*name.lower().split())}<td>x7k" for name in YOUNGER)
    assert lists_in(f"<h1>Klasse 3a</h1><table><tr><td>{heading}<td>Passwort{cells}</table>") == [(6, True)]


def test_surnames_and_given_names_that_take_turns():
    people = zip(["Koch", "Ebert", "Becker", "Weber", "Schulz", "Fischer"], YOUNGER, strict=True)
    boxes = "".join(f"<div><div>{surname}</div><div>{name.split()[0]}</div></div>" for surname, name in people)
    assert lists_in(f"<h1>Klasse 3a</h1>{boxes}") == [(6, True)]


def test_initials_beside_a_class_are_its_teachers():
    cells = "".join(
        f"<tr><td>{at}a<td>M. {name}" for at, name in enumerate(["Koch", "Ebert", "Becker", "Weber", "Fischer"], 1)
    )
    assert lists_in(f"<h1>Klasseneinteilung</h1><table><tr><td>Klasse<td>KL{cells}</table>") == []


@pytest.mark.parametrize(
    ("heading", "names", "count"), [("Klasse 3a", AGELESS, 1), ("Kollegium", AGELESS, 0), ("Klasse 3a", OLDER, 0)]
)
def test_a_caption_in_an_attribute_has_its_pages_heading(heading, names, count):
    assert lists_in(f"<h1>{heading}</h1><img src=a.jpg alt='{', '.join(names)}'>") == [(6, True)] * count


@pytest.mark.parametrize("hiding", ["", " hidden"])
@pytest.mark.parametrize("tab", ['<button role="tab" aria-controls="{}">', "<a data-bs-toggle=tab href='#{}'>"])
@pytest.mark.parametrize(
    ("titles", "found"),
    [
        (("Klasse 3a", "Kollegium"), [(6, True)]),
        (("Kollegium", "Klasse 3a"), []),
        (("Klasse 3a (2026/27)", "Lehrer"), [(6, True)]),
    ],
)
def test_a_tab_is_read_under_its_own_title(hiding, tab, titles, found):
    bar = "".join(f"<li>{tab.format(f'p{at}')}{title}</a></button>" for at, title in enumerate(titles))
    names = "".join(f"<li>{name}" for name in AGELESS)
    panels = f"<div id=p0{hiding}><ul>{names}</ul></div><div id=p1><p>Folgt in Kürze.</p></div>"
    assert lists_in(f"<ul>{bar}</ul>{panels}") == found


@pytest.mark.parametrize(("names", "found"), [(YOUNGER, [(6, False)]), (OLDER, [])])
def test_a_frame_with_nothing_but_numbered_names_is_read_as_a_document(names, found):
    assert lists_in("<table>" + "".join(rows("<tr><td>{}<td>{}", range(1, 7), names)) + "</table>") == found


@pytest.mark.parametrize("panel", ['<div style="display:none">', "<div hidden>"])
@pytest.mark.parametrize(
    ("heading", "title", "found"),
    [
        ("Aktuelles", "Klasse 3a", [(6, True)]),
        ("Aktuelles", "Trainer der E-Jugend", []),
        ("Elternvertreter", "Klasse 3a", []),
        ("Klasse 3a", "Menü", []),
    ],
)
def test_a_closed_accordion_is_read_under_its_title(panel, heading, title, found):
    names = "".join(f"<li>{name}" for name in AGELESS)
    assert lists_in(f"<h1>{heading}</h1><div><a>{title}</a></div>\n{panel}<ul>{names}</ul></div>") == found


def test_spaces_part_the_columns_of_a_typed_list():
    typed = (f"{at:<4}{name.split()[1]:<10}{name.split()[0]}" for at, name in enumerate(AGELESS, 1))
    assert lists_in("<h2>Klasse 3a</h2><pre>Nr. Name      Vorname\n" + "\n".join(typed)) == [(6, True)]


def test_a_name_that_wraps_after_its_comma_is_whole():
    wrapped = (f"{at}\t{name.split()[1]},\n{name.split()[0]}" for at, name in enumerate(AGELESS, 1))
    page = Segment("\n".join(["Klasse 3a", "Nr.\tName, Vorname", *wrapped]), location="page 1")
    assert lists_in(Content("document", [page])) == [(6, True)]


def test_a_heading_row_that_divides_another_keeps_the_columns_of_both():
    upper = "<tr><th colspan=2>Kind<th rowspan=2>Geburtsdatum<th colspan=2>Anschrift"
    lower = "<tr><th>Name<th>Vorname<th>Straße<th>Ort"
    page = read_html(f"<table>{upper}{lower}<tr><td>Probe<td>Tilda<td>14.03.2017<td>Amselweg 4<td>Au", "")
    assert [hit.value for hit in scan(page, "birth_date", ScanOptions())] == ["2017-03-14"]


@pytest.mark.parametrize("titles", [("Spieler", "Kreisklasse"), ("1", "2")])
def test_a_tab_leaves_the_heading_above_it_in_force(titles):
    bar = "".join(f'<div role="tab" aria-controls="p{at}">{title}</div>' for at, title in enumerate(titles))
    names = "".join(f"<li>{name}" for name in AGELESS)
    assert lists_in(f"<h3>E-Jugend</h3>{bar}<div id=p0><ul>{names}</ul></div><div id=p1></div>") == [(6, True)]
