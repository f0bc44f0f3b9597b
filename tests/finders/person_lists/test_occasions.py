"""Children whose age only the setting tells, and the adults who stand in the same settings."""

import re

import pytest

from schulcrawler.finders.kinds.person_list import is_urgent
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.page import read_html
from schulcrawler.system import clock

NAMES = ["Tilda Probe", "Ole Dorn", "Derya Çelik", "Paul Oltrop", "Jonas Feldner", "Lena Ostwald"]
OLDER = ["Sabine Probe", "Uwe Dorn", "Derya Çelik", "Daniel Oltrop", "Thomas Feldner", "Anna Ostwald"]
SPELLINGS = {"@": "{0} {1}", "%": "{1} {0}", "~": "{0} {1[0]}.", "$": "{0} {1}"}
BORN = clock.today().year - 10


def named(text):
    """Put the next name for each sign of SPELLINGS, or an enumeration if a number follows it. "$" is for OLDER."""
    names = iter(OLDER if "$" in text else NAMES)

    def some(sign):
        *others, last = (SPELLINGS[sign[1]].format(*next(names).split()) for _ in range(int(sign[2] or 1)))
        return f"{', '.join(others)} und {last}" if others else last

    return re.sub(r"([@%~$])(\d?)", some, text)


def counts(content, path="/"):
    hits = scan(content, "person_list", ScanOptions(path=path))
    return [len(hit.listed.people) if is_urgent(hit) else "perhaps" for hit in hits if not hit.doubt]


def page(text, title="TSV Eichenau"):
    return read_html(f"<title>{title}</title><main><h1>{named(text).replace('|', '</h1><p>', 1)}", "https://a.test/")


AT_SCHOOL = [
    "Unsere Garten-AG|Jeden Montag wird bei uns gegraben und gesät. In diesem Jahr sind dabei: @6.",
    "Die Eisbärenklasse|" + "<p>$" * 6,
    "Tschüss, 4a!|Wir verabschieden uns von" + "<p>@" * 6,
    "Känguru|Auch in diesem Jahr haben wieder viele geknobelt. Einen Preis erhielten @6.",
    "Malwettbewerb|1. Platz: @<p>2. Platz: @<p>3. Platz: @<p>Darüber freuten sich am Ende auch noch @3.",
    "Fußball|Am Dienstag wurden wir in Lindenau ganz knapp Zweiter.<p>Es spielten: @6<p>Betreuer: Jost Wendrich",
    "Wettbewerb|Schulleiterin Imke Sarnow gratulierte @6 zu ihren vielen schönen Urkunden.",
    "Unsere SV|@ (Vorsitzende)<p>Kassenwart: @<p>@<p>@<p>@<p>@<p>Verbindungslehrer: Jost Wendrich",
    "Wahl|Am Montag wählten alle Klassensprecher in der Aula.<p>Es sind nun für ein Jahr @6.",
    "Abitur 2024|@6",
    "Austausch|Im Mai waren zwölf Schüler von uns in Lyon zu Gast.<p>Mit dabei waren: @6",
    "Spende|Die Viertklässler haben auf dem Markt viel verkauft.<p>Von links: @3, Lehrerin Imke Sarnow, @3",
    "Schülerzeitung|<h2>Redaktion</h2>@ (7a)<p>@ (7a)<p>@ (8b)<p>@ (9c)<p>@ (9c)<p>@ (10a)",
]
ANYWHERE = [
    "Klasse 4a|~<p>~<p>~<p>~<p>~<p>~",
    "Mathematik|Es waren aus den 6. Klassen auch ~, ~, ~, ~, ~ und ~ in der Aula.",
    "Lesetag|Aus den vierten Klassen lasen am Freitag @6 ihre liebsten Geschichten vor.",
    "Garten|@ 3a<p>@ 3b<p>@ 4a<p>@ 2a<p>@ 2b<p>@ 4a",
    "1A|%<p>%<p>%<p>%<p>%<p>%",
    "Die Klasse 4a mit ihrer Lehrerin|@6",
    "Klasse 2b|Dazu gehören @6. Die Lehrerin heißt Frau Sarnow.",
    "Klasse 1a|Klassenlehrerin<p>Imke Sarnow<p>1. %<p>2. %<p>3. %<p>4. %<p>5. %<p>6. %",
    "E-Jugend|Trainer<p>Jost Wendrich<p>Unser Kader<p>@<p>@<p>@<p>@<p>@<p>@",
    "mJD gewinnt|Für uns spielten: @6",
    "Derby|U 19 (A-Jun.): TSV – SV Au<p>Am Ende waren es dann @6, die alles klar machten.",
    f"Sportfest|Im Jahrgang {BORN} lagen dann am Ende @6 ganz vorn.",
    "Lauf|<table><tr><td>Name<td>Alter" + "<tr><td>@<td>9" * 6,
    "Gürtel|Vor den Ferien stellten sich zwölf Kinder der Prüfung.<p>Weiß-Gelb: @3<p>Gelb: @3",
    "Feuerwehrjugend|Bronze: JFM %, JFM %, JFM %<p>Silber: JFM %, JFM %, JFM %",
    "Juniorabzeichen bestanden|Wir freuen uns mit %, %, %, %, % und % aus der Kapelle.",
    "U12 holt den Pokal|Dabei waren diesmal auch wieder Tim und Mia Sarnow sowie @4 mit viel Einsatz.",
    "U18 trotzt dem Tabellenführer|<h3>Trainer lobt die Abwehr</h3>Hinten standen bis zum Ende @6 sehr sicher.",
    "U15 siegt auswärts|Wir spielten diesmal mit @4, Mia Tannweg (6) und am Ende auch Sezgi Kuzu (12).",
    "Auswärts stark|Kategorie: D-Jugend<p>Schon vor der Pause trafen für uns dann @6 ins Netz.",
    "Eintritte|Sarnow Imke Aktiv" + "<p>% Jungfischer" * 6,
]
ADULTS_AT_SCHOOL = [
    "Über uns|Bei uns lernen 200 Schüler in einem hellen Haus.<p>$<p>$<p>$<p>$<p>$<p>$",
    "Unser Team|" + "<p>@" * 6,
    "Vorlesetag|Am Freitag lasen $6 den Kindern aus ihren liebsten Büchern vor.",
    "Unterricht|In der Klasse 1a unterrichten in diesem Jahr $6.",
    "Ausflug der Klasse 3a|Begleitet haben uns $6",
    "Lesetipps für Klasse 3|" + "<p>$: Das Haus im Moor" * 6,
    "Bücherei|Die Kinder der Klasse 3a lesen am liebsten $6 und können nicht genug bekommen.",
    "AGs für Klasse 3 und 4|" + "<p>Basteln mit $" * 6,
    "Klassen|1a @<p>1b @<p>2a @<p>2b @<p>3a @<p>4a @",
    "Elternvertreter|<h2>Klasse 1a</h2>@2<h2>Klasse 1b</h2>@2<h2>Klasse 2a</h2>@2",
    "Ganztag|Die Kinder werden am Nachmittag von @6 liebevoll betreut.",
    "Klasse 3a|Wir waren im Wald und haben viel gelernt. Begleitet haben uns @6.",
    "Neue Gesichter|Wir gratulieren @6 als neuen Lehrkräften und wünschen viel Freude.",
    "Abschied|Mit einer Urkunde wurden @6 in den Ruhestand verabschiedet.",
    "Vorlesewettbewerb|In der Jury saßen in diesem Jahr @6 und hörten zu.",
    "Vorlesewettbewerb|Wir danken @6, die uns mit vielen Preisen geholfen haben.",
    "Spende|Die Kinder freuen sich über ein neues Gerüst auf dem Hof.<p>Von links: $6",
]
NO_CHILDREN_IN_FULL = [
    "Training|<table>" + "".join(f"<tr><td>Do<td>17:00 - 18:30<td>U1{age}<td>$" for age in "113355"),
    "Junioren U23|" + "<p>1. $ 821" * 6,
    "Prüfung|<table><tr><td>Name<td>Rasse<td>gewölft" + "".join(f"<tr><td>@<td>DK<td>0{n}.02.{BORN}" for n in "528364"),
    "Turnier|Einen Preis erhielten in diesem Jahr am Ende $6.",
    "Jugend|A-Jugend: @<p>B-Jugend: @<p>C-Jugend: @<p>D-Jugend: @<p>E-Jugend: @2",
    "Kinderturnen|Montag: @2<p>Dienstag: @2<p>Freitag: @2",
    "Sommerfest|Für die Kinder gab es eine Hüpfburg, und beim Turnier der Dorfvereine gewannen @6.",
    "Konzert|Es begann mit der Jugendkapelle im Saal.<p>Urkunden für langjährige Treue hat es für @6.",
    "Zweite siegt|Mit zwei Jugendspielern traten wir am Sonntag an.<p>Es gewannen dann am Ende auch @6.",
    "Mädels holen den Titel|Es spielten: $6",
    "Sieg in der 2. Klasse|Es spielten: @6",
    "Ehrungen|" + "<p>@ (10 Jahre)" * 5 + "<p>@ (25 Jahre)",
    "U13 siegt|Es trafen Tilda aus Au, Ole aus Berg, Paul aus Tann, Lena aus Ried und dann auch Jonas aus Hain.",
    "Derby|Zwei Spieler der A-Jugend rückten in den Kader auf.<p>Es spielten: @6",
    "Derby|U18-Spieler @ traf zum 1:0, und danach erhöhten dann noch @5.",
    "Zweite verliert|Am Morgen hatte noch die E-Jugend auf dem Platz gespielt.<p>Es spielten: @6",
    "Vorschau|Am Samstag will die U14 ihren ersten Sieg holen.<p>Die Herren treten dann am Abend mit @6 an.",
    "Vorschau|Zuerst spielt die U14, die von @3 betreut wird. Dann folgt die von @3 trainierte U16.",
    "Saison|In diesem Jahr übernehmen @2 die A-Jugend, @2 die B-Jugend und dann noch @2 die C-Jugend.",
    "Versammlung|Zuerst ging es um den Aufstieg der U15. Danach wurden dann @6 bestätigt.",
    "Preis|Wir bedanken uns bei allen, die uns so lange und so gern geholfen haben: @3 (U12) und @3 (U14).",
]


@pytest.mark.parametrize("text", AT_SCHOOL)
def test_those_who_take_part_at_a_school_are_pupils(text):
    assert counts(page(text, "Grundschule Eichenau")) == [6]


@pytest.mark.parametrize("text", ANYWHERE)
def test_children(text):
    assert counts(page(text)) == [6]


@pytest.mark.parametrize("text", ADULTS_AT_SCHOOL)
def test_adults_at_a_school(text):
    assert counts(page(text, "Grundschule Eichenau")) == []


@pytest.mark.parametrize("text", NO_CHILDREN_IN_FULL)
def test_no_task(text):
    assert counts(page(text)) == []


@pytest.mark.parametrize(
    ("path", "heading", "expected"),
    [
        ("/fussball/u13/", "Wir", [6]),
        ("/e-jugend.html", "Wir", [6]),
        ("/artikel/u14w/", "Wir", [6]),
        ("/handball/maennliche-c/", "Wir", [6]),
        ("/jugend/", "Kader", [6]),
        ("/jugend/", "Kontakt", []),
        ("/fussball/u13/", "Trainerteam", []),
        ("/fussball/", "Kader", []),
    ],
)
def test_the_path_tells_the_age(path, heading, expected):
    assert counts(page(f"{heading}|{'<p>@' * 6}"), path) == expected


@pytest.mark.parametrize(("letterhead", "expected"), [("Grundschule Eichenau", [6]), ("Anwender:\tNordschule", [])])
def test_a_documents_letterhead_tells_a_school(letterhead, expected):
    text = named(f"Ergebnisliste\n{letterhead}\nPlatz Name Runden" + "\n1 @ 22" * 6)
    assert counts(Content("document", [Segment(text)])) == expected


@pytest.mark.parametrize(("path", "expected"), [("/news/sieg", [6]), ("/damen-1/sieg", [])])
def test_a_path_for_adults_outweighs_the_opening(path, expected):
    assert counts(page("Sieg|Auch die U16 war am Sonntag mit in der Halle.<p>Es spielten: @6"), path) == expected


def test_a_menu_is_no_opening():
    menu = "".join(f"<li>U {age} männlich" for age in range(10, 19))
    body = named("<p>Derby<p>Am Sonntag war es in der Halle sehr laut.<p>Am Ende gewannen es dann @6 für uns.")
    assert counts(read_html(f"<title>TSV</title><ul>{menu}</ul>{body}", "https://a.test/")) == []


def test_coaches_who_are_listed_twice():
    cards = "".join(
        f"<p>U{age}:<p>@<p>team{age}@example.org".replace("@e", "&#64;e") for age in (10, 12, 12, 14, 14, 16)
    )
    assert counts(read_html(f"<h1>Kontakt</h1>{named(cards) * 4}", "https://a.test/")) == []


def test_cards_that_begin_with_an_office():
    cards = "".join(f"Beisitzer:\t@\nLindenweg {number}, 12345 Eichenau\n" for number in range(1, 7))
    assert counts(Content("document", [Segment(named(cards))])) == [6]


YOUNGER = "Mia Probe, Finn Dorn, Lotta Oltrop, Emil Feldner, Smilla Ostwald und Derya Çelik"
ELDERS = "Gisela Probe, Uwe Dorn, Petra Oltrop, Jürgen Feldner, Heike Ostwald und Derya Çelik"


@pytest.mark.parametrize(
    "text",
    [
        "Gürtelprüfung|Am Samstag waren die Prüflinge recht aufgeregt. Über Gelb freuten sich am Ende {}.",
        "Jugendfest|<ul><li>{}",
        "Schwimmfest|Die jungen Aktiven hielten gegen viele Gegner gut mit.<p>Es starteten dabei für uns {}.",
    ],
)
def test_given_names_tell_the_generation_where_words_leave_it_open(text):
    assert [counts(page(text.format(names))) for names in (YOUNGER, ELDERS)] == [[6], []]


@pytest.mark.parametrize("remark", ["(6a)", "10GB", "(Klasse 7-2)", f"({BORN})", "(12 Jahre)", "(Q1)"])
def test_a_class_or_an_age_after_each_name(remark):
    names = ", ".join(f"{name} {remark}" for name in ["Anna Probe", "Jan Dorn", "Eva Oltrop", "Kai Feldner", "Tim Au"])
    assert counts(page(f"Bericht|Auf der Bühne standen an diesem Abend dann noch {names}.")) == [5]


def test_names_that_no_list_knows_count_beside_known_ones():
    text = "U12|Es gewannen dann Tavian Dorn, Mia Lautenschlager, Ole Hornung, Lena Gutjahr und Kiarash Oltrop."
    assert counts(page(text)) == [5]


def test_families_with_their_streets():
    rows = "".join(f"<li>Familie {name.split()[1]}, Amselweg {number}, Au" for number, name in enumerate(NAMES, 1))
    assert counts(page(f"Adventsfenster|<ol>{rows}")) == [6]


@pytest.mark.parametrize(
    ("heading", "lead", "found"),
    [("Funken", "Sie sind alle zwischen 4 und 8 Jahre alt.", [6]), ("Funken", "Bühne frei.", [])],
)
def test_a_subheading_leaves_the_heading_and_its_paragraph_in_force(heading, lead, found):
    names = "".join(f"<li>{name}" for name in YOUNGER.replace(" und", ",").split(", "))
    markup = f"<title>KG Au e.V.</title><h1>{heading}</h1><p>{lead}<h2>Es tanzen</h2>{names}"
    assert counts(read_html(markup, "https://kg.test/")) == found


SCATTERED = (
    "Gleich am Morgen gewann {} den ersten Lauf. Danach holte {} eine Medaille für uns. Pech hatte {} mit der Brille. "
    "Am Nachmittag wurde {} mit Silber belohnt, und den letzten Sieg hatten wir {} zu verdanken."
)
AGELESS = ["Anna Probe", "Jan Dorn", "Eva Oltrop", "Kai Feldner", "Tim Sarnow"]


@pytest.mark.parametrize(
    ("heading", "names", "found"),
    [
        ("Knaben B in der Endrunde", AGELESS, [5]),
        ("Wettkampfklasse III", AGELESS, [5]),
        ("Turnier des achten Jahrgangs", AGELESS, [5]),
        ("Schwimmfest", [f"{name} (Jg. {BORN - at})" for at, name in enumerate(AGELESS)], [5]),
        ("Schwimmfest", [f"die {at + 10}-jährige {name}" for at, name in enumerate(AGELESS)], [5]),
        ("Schwimmfest", [f"die {at + 40}-jährige {name}" for at, name in enumerate(AGELESS)], []),
        ("Jugendturnier", [*NAMES[3:], "Lukas Ulrich", "Tobias Werner"], [5]),
        ("Jugendturnier", [*NAMES[3:], "Ulrich Dornbach", "Werner Oltmann"], []),
    ],
)
def test_five_names_that_a_report_scatters(heading, names, found):
    assert counts(page(f"{heading}|{SCATTERED.format(*names)}")) == found
