"""Which lists of people are findings, and how many they name."""

from unicodedata import normalize

import pytest

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.page import read_html
from tests.finders.person_lists.pages import (
    ADULT_BIRTHDAYS,
    AGELESS,
    BIRTHDAYS,
    IBANS,
    KNOWN,
    NAMES,
    STREETS,
    YEAR,
    enumerated,
    items,
    lists_in,
    table,
)

ROLES = ["Vorsitzende", "Kassenwart", "Schriftführerin", "Jugendwart", "Beisitzer", "Beisitzerin"]


def report(heading, opening="Es war ein langer und sehr heißer Tag.", names=NAMES):
    paragraphs = (f"<p>Dann war es {name} aus Lindenau, über den sich alle freuten." for name in names)
    return f"<h1>{heading}</h1><p>{opening}{''.join(paragraphs)}"


def teams(heading, label="p", beside=""):
    return f"<h2>{heading}</h2>" + "".join(
        f"<{label}>U1{at}:</{label}><p>{NAMES[at]}{beside}<p>{NAMES[at + 1]}{beside}" for at in (0, 2, 4)
    )


CHILDREN = {
    "a match report": report("U13 siegt im Derby", names=KNOWN),
    "a news item": report("Lesewettbewerb", "Am Montag lasen die Besten der Klassen 6 um die Wette.", KNOWN),
    "a report with its coach": report("U13 siegt", "Da war auch Trainer Jost Wendrich noch guter Dinge.", KNOWN)
    + "<p>Am Ende war Jost Wendrich mit allen sehr zufrieden.",
    "a goalkeeper": report("U13 siegt", "Wir hielten es lange dank des Torwarts Tilda Probe offen.", KNOWN[1:]),
    "scorers below a report": report("U13 siegt", names=KNOWN[:4]) + f"<p>Tore: {', '.join(KNOWN[4:])}",
    "a headline": report("Erfolge bei Jugend forscht", names=KNOWN),
    "a lettered age group": report("Turnier", "Bei den Schülerinnen B ging es am Ende sehr knapp zu.", KNOWN),
    "an opening set as a heading": "<h4>Aus den Klassenstufen 7 bis 10 waren in diesem Jahr wieder viele dabei.</h4>"
    "<h3>Sechs von ihnen kamen am Ende mit Preisen heim.</h3>" + "".join(f"<p>{name} 7/2" for name in NAMES),
    "subheadings": report("U13 siegt", names=KNOWN[:3]) + report("Finale", names=KNOWN[3:]).replace("h1", "h2"),
    "a few of each age group": teams("Sieger"),
    "a class": items("Klasse 4a"),
    "an age group": items("Unsere U12"),
    "a word for them": items("Unsere Schulanfänger"),
    "with their teacher": items("Klasse 4a").replace("<ul>", "<p>Klassenlehrerin: Frau Wendrich</p><ul>"),
    "below their coach": "<h1>E-Jugend</h1><p>Trainer:<p>Jost Wendrich<p>Spieler:<p>" + "<p>".join(NAMES),
    "a column of classes": table("Lesewettbewerb", {"Klasse": ["5a", "5b", "6a", "6a", "6c", "5a"]}),
    "a column of teachers": table("Sieger", {"Klasse": ["5a"] * 6, "Lehrkraft": ["Frau Wendrich"] * 6}),
    "surnames first": items("Klasse 4a", [f"{name.split()[-1]}, {name.split()[0]}" for name in NAMES]),
    "two cells": table("Klasse 4a", {"Vorname": [name.split()[0] for name in NAMES]}, [n.split()[-1] for n in NAMES]),
    "a caption": f"<figure><img src=a.jpg><figcaption>Die Klasse 1b, von links: {enumerated()}</figcaption></figure>",
    "a paragraph": f"<p>Am Freitag fuhren die Schüler {enumerated()} mit dem Bus nach Lindenau zum Turnier.</p>",
    "classes in brackets": f"<p>Es haben in diesem Jahr gewonnen: {enumerated([f'{n} (6b)' for n in NAMES])}.</p>",
    "an alternative text": f"<img src=a.jpg alt='Klasse 2c: {enumerated()}'>",
    "numbered classes": "<p>Aus den Klassenstufen 7 bis 10 waren in diesem Jahr wieder viele dabei.</p>"
    + "".join(f"<p>{name} 7/2" for name in NAMES),
    "a label each": "".join(f"<p>Mädchen: {place}. {name}" for place, name in enumerate(NAMES, 1)),
    "a team's code": items("Die F2 gewinnt das Turnier"),
    "young musicians": items("Unsere Jungmusiker"),
    "a coach among them": f"<h2>E-Jugend</h2><p>{', '.join([*NAMES[:2], 'Trainer Jost Wendrich', *NAMES[2:]])}",
    "a teacher first": f"<h2>Klasse 4a</h2><p>Von links: Lehrerin Imke Sarnow, {', '.join(NAMES)}",
    "a coach in brackets": f"<h2>U12</h2><p>{', '.join(NAMES)}, Jost Wendrich (Trainer)",
    "the winners of each age group": "".join(
        table(f"U1{at}", {"Platz": ["1", "2"]}, NAMES[at : at + 2]) for at in (0, 2, 4)
    ),
    "a long line below a label": f"<p>Klasse 4a<p>Hintere Reihe, von links nach rechts: {', '.join(NAMES)}",
    "a comment": f"<p>Leer</p><!-- {items('Klasse 4a')} -->",
}


@pytest.mark.parametrize("html", CHILDREN.values(), ids=CHILDREN)
def test_children(html):
    assert lists_in(html) == [(6, True)]


def test_an_age_group_outweighs_the_years_of_an_old_list():
    assert lists_in(table("Rangliste U14", {"Jg": ["1997"] * 6})) == [(6, True, "birth_year")]


def test_years_of_birth_alone_make_children():
    assert lists_in(table("50 m Brust", {"Jahrgang": [str(YEAR - 10)] * 6})) == [(6, True, "birth_year")]


HARMLESS = {
    "the men's report": report("Sieg im Derby", names=KNOWN),
    "men from the youth": report("Sieg", "Die Herren traten mit viel Hilfe aus der A-Jugend an.", KNOWN),
    "politicians": report("Mehr Geld für Kinder", names=[f"{name} (SPD)" for name in KNOWN]),
    "two news items": report("U13 siegt", names=KNOWN[:3]) + report("Sommerfest", names=KNOWN[3:]),
    "coaches with numbers": teams("Kontakte", beside=" (0171 3920011)"),
    "coaches with hours": teams("Fußball", beside="<br>Montag 17 – 18 Uhr"),
    "coaches under subheadings": teams("Unsere Trainer", "h3"),
    "staff": table("Kollegium", {"Klasse": ["1a", "1b", "2a", "2b", "3a", "4a"], "Fächer": ["ev. Religion"] * 6}),
    "class teachers": items("Klassenleitungen der Klassen 5 bis 7", [f"{name} 5a" for name in NAMES]),
    "addressed": items("Klasse 4a", [f"Frau {name.split()[-1]}" for name in NAMES]),
    "a board": table("Jugend", {"Amt": ROLES}),
    "a board on cards": "<h1>Jugend</h1>" + "".join(f"<p>{n}<p>{role}" for n, role in zip(NAMES, ROLES, strict=True)),
    "parents": items("Klassenpflegschaft", [f"5a {name}" for name in NAMES]),
    "coaches": items("Trainer der E-Jugend"),
    "adults' results": table("Stadtlauf", {"Jahrgang": [f"19{70 + row}" for row in range(6)], "Zeit": ["41:10"] * 6}),
    "champions": table("Vereinsmeister", {"Jahr": [str(YEAR - 5 - row) for row in range(6)]}),
    "authors": f"<p>Die Klasse 5b las in diesem Jahr viele Bücher von {enumerated()} und war begeistert.</p>",
    "book tips": items("Lesestoff", [f"{name}, Das Moor, ab 10 Jahre" for name in AGELESS]),
    "a cast": items("Es spielen"),
    "given names": items("Klasse 4a", ["Tilda", "Ole", "Derya", "Jonas", "Lena", "Paul"]),
    "a timetable": items("Angebote für Kinder", [f"15 – 16 Uhr: Turnen – {name}" for name in NAMES]),
    "a team's name": "<table><tr><td>1<td>270<td>Jugend forscht" + "".join(f"<tr><td>90<td>{n}" for n in NAMES),
    "a questionnaire": "<h1>Jugend</h1><table>" + "".join(f"<tr><td>Mein Vorbild:<td>{name}" for name in NAMES),
    "coaches by team": "<table><tr><td>Mannschaft<td>Trainer"
    + "".join(f"<tr><td>F-Jugend:<br>U9<td>{n}" for n in NAMES),
    "a parents' match": "<h1>Jugend</h1><p>Ergebnis des Elternturniers:<p>" + "<p>".join(NAMES),
    "a chart of books": "<h1>Beliebte Kinderbücher</h1>" + "".join(f"<p>{name}<p>Wir Kinder vom See" for name in NAMES),
    "mixed age groups": f"<p>Im Lager der U16 und der U23 waren auch {enumerated()} mit dabei.</p>",
    "a schedule": "<table>" + "".join(f"<tr><td>{day} 10:00<td>{n}" for day, n in zip(BIRTHDAYS, NAMES, strict=True)),
    "four": items("Klasse 4a", NAMES[:4]),
    "an empty column": table("Mitglieder", {"Allergien": [""] * 6}),
    "firms": table("Praktikum", {"Betrieb": STREETS}),
    "the dead": table("Gedenken", {"Geboren": [f"{day} † 1999" for day in ADULT_BIRTHDAYS]}),
    "below a menu": "<nav><a href=a>Klasse 1a</a></nav><main><p>" + "<p>".join(NAMES) + "</main>",
    "the club's account": items("Turnierleitung", NAMES[:5]).replace(NAMES[3], f"{NAMES[3]}<li>Konto: {IBANS[0]}"),
    "a chronicle": f"<p>Den Verein prägten {enumerated(AGELESS)}. {'Es ging stets bergauf. ' * 25}Die B-Jugend kam.",
    "the women's team": items("Die D1 steigt auf"),
    "coaches in a line": f"<h2>E-Jugend</h2><p>Trainer {', '.join(NAMES)}",
    "a programme": "<p>Kinder- und Jugendchor"
    + "".join(f'<p>"Lied {at}" von {name} / arr. Uwe Sarnow' for at, name in enumerate(AGELESS)),
    "an organisation chart": "<h1>Turnierteams</h1>"
    + "".join(f"<p>U1{at}<p>Uwe {name}<p>Dirk {name}<p>Jan {name}" for at, name in enumerate(("Probe", "Dorn", "Au"))),
    "composers": "<p>Die Klassen 5 bis 7 spielen:<table>"
    + "".join(f"<tr><td>{name}<td>Menuett" for name in ["Clara Schumann", "Edvard Grieg", *AGELESS[:4]]),
    "courses": "<h1>Wahlunterricht</h1>" + "".join(f"<p>Robotik (Kl. 5–7): {name}" for name in KNOWN),
    "firms with their people": "<table><tr><th>Betrieb<th>Ansprechperson<th>Anschrift"
    + "".join(f"<tr><td>Autohaus Nord<td>{n}<td>Werkstraße {at}" for at, n in enumerate(AGELESS, 1)),
    "a plan in the menu": "<p>Vertretungsplan<h1>Aktuelles</h1><p>Frau Probe ist noch in Elternzeit.",
    "one remark": "<p>Tilda Probe aus der Klasse 4a hat eine Nussallergie und ist heute krank.</p>",
}


@pytest.mark.parametrize("html", HARMLESS.values(), ids=HARMLESS)
def test_no_task(html):
    assert lists_in(html) == []


def test_people_who_may_be_children_are_not_called_so():
    older = ["Uwe Sarnow", "Heike Wendrich", "Petra Korthals", "Jürgen Molzahn", "Gisela Tarnow", "Horst Dorn"]
    pages = (items("Unsere Talente", [*KNOWN[:2], *AGELESS, *older[:count]]) for count in range(7))
    found = (scan(read_html(html, "https://schule.test/"), "person_list", ScanOptions()) for html in pages)
    assert list(dict.fromkeys(hits[0].listed.are_children for hits in found if hits)) == [True, False]


def test_older_people_with_their_numbers_lead_the_team():
    names = ["Uwe Probe", "Jürgen Dorn", "Derya Çelik", "Heike Oltrop", "Daniel Feldner"]
    assert lists_in(items("E-Jugend", [f"{name}<br>Handy: 0171 3920011" for name in names])) == []


@pytest.mark.parametrize("row", ["<li>{}", "<tr><td>{}<td>Klavier", "<tr><td>Menuett<td>{}, Klavier"])
def test_names_that_no_list_has_count_like_the_others(row):
    names = ["Emma Probe", "Yohana Tekleab", "Finn Dorn", "Senait Okbamar", "Mia Oltrop", "Kavya Sivanesh"]
    page = "<title>Grundschule Eichenau</title><h1>Unsere Jüngsten</h1><table>" + "".join(map(row.format, names))
    assert lists_in(read_html(page, "https://schule.test/")) == [(6, True)]


def test_boys_and_girls_of_a_year():
    assert lists_in(items("Knaben 2016", AGELESS[:3]) + items("Mädchen 2016", AGELESS[3:])) == [(6, True)]


@pytest.mark.parametrize("nearest", ["Bei Frau Sarnow", "Ubbo Tjarks", "Fragen: 030 23125100"])
def test_a_list_is_shown_by_the_nearest_heading_that_names_nobody(nearest):
    page = read_html(
        f"<h1>Schulleben</h1><h2>Klasse 3b</h2><h3>{nearest}</h3><p>{enumerated()}", "https://schule.test/"
    )
    assert [hit.context for hit in scan(page, "person_list", ScanOptions())] == ["Klasse 3b"]


@pytest.mark.parametrize(
    "heading",
    ["Künstler\xa0aus der \xa02a", "Klasse\u202f2a", "KÜNSTLER AUS DER 2A", "⚽ Die 2. Klasse:", "1AHIT\u200b"],
)
def test_a_heading_counts_however_an_editor_has_set_it(heading):
    assert lists_in(items(heading, AGELESS)) == [(6, True)]


def test_accents_apart_hide_no_list_in_a_caption_or_under_a_files_name():
    caption = normalize("NFD", "Klasse 4a: Jörn Müller, Sören Bäcker, Özlem Gül, Björn Köhler, Zoë Schäfer")
    assert lists_in(read_html(f'<img alt="{caption}">', "https://schule.test/")) == [(5, True)]
    sheet = Content("document", [Segment("\n".join(AGELESS))], file_name=normalize("NFD", "Schulanfänger.txt"))
    assert lists_in(sheet) == [(6, True)]


@pytest.mark.parametrize("name", ["Schüler.txt", "schuelerliste_2026.txt", "Klassenliste.txt", "Kinder.txt"])
def test_a_files_name_alone_may_say_that_its_names_are_childrens(name):
    assert lists_in(Content("document", [Segment("\n".join(AGELESS))], file_name=name)) == [(6, True)]


@pytest.mark.parametrize(("age", "found"), [(5, [(6, True)]), (12, [(6, True)]), (22, [])])
def test_a_short_year_of_birth_counts_by_todays_date(age, found):
    names = [f"{name} (Jg. {(YEAR - age) % 100:02})" for name in AGELESS]
    assert [one[:2] for one in lists_in(items("Eichenau", names))] == found
