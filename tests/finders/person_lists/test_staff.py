"""A school's adults, whom its pages set below a class or beside a word for a private detail."""

import pytest

from tests.finders.person_lists.pages import (
    AGELESS,
    IBANS,
    KNOWN,
    OLDER,
    TEACHERS,
    YOUNGER,
    items,
    lists_in,
    rows,
    table,
)

PAIRS = rows("{} und {}", TEACHERS, AGELESS[::-1])
SUBJECTS = ["Deutsch", "Mathematik", "Englisch", "Biologie", "Musik", "Kunst"]
ANIMALS = ["Igel", "Bären", "Fuchs", "Eulen", "Löwen", "Zebra"]


@pytest.mark.parametrize(
    "markup",
    [
        "<h1>Unsere Klassen</h1>" + "".join(rows("<h2>Klasse {}a</h2><p>{}", range(1, 7), PAIRS)),
        "<h1>Lehrpersonen</h1>" + "".join(rows("<h2>{}. Klasse</h2><p>{}", range(1, 7), TEACHERS)),
        items("Unsere Klassen", rows("{}klasse: {}", ANIMALS, TEACHERS)),
        "<h1>Unsere Erzieherinnen</h1>" + items("Bärengruppe", TEACHERS[:3]) + items("Igelgruppe", TEACHERS[3:]),
        items("Klasse 6b", rows("{}: {}", SUBJECTS, TEACHERS)),
        items("Klasse 6b", rows("{}: {}", SUBJECTS, AGELESS)),
        "<p>Sitzung der Elternvertretung<p>Teilnehmer" + "".join(rows("<p>{} ({}a)", AGELESS, [1, 1, 2, 3, 3, 4])),
        "<table><tr><th>Angebot<th>Klasse<th>Wer?" + "".join(rows("<tr><td>Chor<td>5<td>{}", TEACHERS)),
        items("Jugendorchester", rows("Marsch, arr. {}", TEACHERS)),
        items("Ehrungen", rows("{} ({} Jahre)", TEACHERS, [10, 15] * 3)),
        items("Fachschaft Religion", rows("{} (kath.)", TEACHERS)),
        table("Stunden der Lehrkräfte", {"Deutsch": list("454454")}, TEACHERS),
        table("Klausurplan", {"Raum": list("123456")}, TEACHERS),
        table("Dan-Träger", {"Prüfung": rows("14.03.20{}", range(12, 18))}, OLDER),
        table("Kinderärzte", {"Straße": rows("Amselweg {}", range(1, 7))}, OLDER),
    ],
)
def test_they_are_no_task(markup):
    assert lists_in(markup) == []


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        (items("Klasse 6b", rows("{}: {}", SUBJECTS, YOUNGER)), (6, True)),
        (items("Bärengruppe", YOUNGER[:3]) + items("Igelgruppe", YOUNGER[3:]), (6, True)),
        (items("Übungsleiter", rows("{}, {}", TEACHERS, IBANS)), (6, False, "bank_account")),
        (table("Kollegium", {"Konfession": ["kath."] * 6}, TEACHERS), (6, False, "religion")),
        (table("Übungsleiter", {"Bemerkung": ["Diabetes", "Asthma"] * 3}, TEACHERS), (6, False, "health")),
        ("<h1>Vertretungsplan</h1><p>Frau Probe: Kind krank", (1, False, "absence", "health")),
        (
            table("Klasse 1a", {"Allergie": ["Nüsse", "Gluten"] * 3}, [name.split()[0] for name in YOUNGER]),
            (6, True, "health"),
        ),
        ("<h1>Vertretungsplan</h1><p>Herr Dorn fällt wegen Krankheit aus.", (1, False, "absence", "health")),
    ],
)
def test_children_and_private_columns_in_the_same_places_are(markup, found):
    assert lists_in(markup) == [found]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Ole Dorn: Stundenplan, Vertretungsplan<p>Tilda Probe: Oberstufe, Fortbildung",
        "<h2>Vertretungsplan</h2><p>Herr Dorn leitete die Fortbildung zu Tablets.",
        "<h2>Vertretungsplan</h2><p>Bitte informieren Sie Frau Probe, wenn Ihr Kind krank ist.",
    ],
)
def test_a_page_that_mentions_the_substitution_plan_is_none(markup):
    assert lists_in(markup) == []


@pytest.mark.parametrize("audience", ["Klasse {}-4", "{}-6 Jahre"])
@pytest.mark.parametrize(("names", "found"), [(TEACHERS, []), (YOUNGER, [(6, True)])])
def test_a_range_of_classes_or_ages_is_whom_a_course_is_for(audience, names, found):
    lines = (f"<tr><td>Chor<td>{audience.format(row % 3 + 1)}<td>{name}" for row, name in enumerate(names))
    assert lists_in(f"<h1>Angebote</h1><table>{''.join(lines)}") == found


def test_who_supervises_a_class_is_not_in_it():
    assert lists_in(items("Pausenaufsicht Klasse 1", TEACHERS)) == []


def test_office_hours_give_each_teachers_class_after_the_name():
    columns = {"Klasse": ["7c", "5a", "6b"] * 2, "Tag": ["Montag"] * 6, "Zeit": ["09:45 – 10:30"] * 6}
    assert lists_in(table("Sprechstunden", columns, TEACHERS)) == []


@pytest.mark.parametrize("heading", ["Supplierplan", "Stundenplanänderungen", "Unterrichtsausfall", "Vertretung 12.3."])
@pytest.mark.parametrize(
    "line", ["Frau Probe: Krankenstand", "5a: Mathe bei Probe entfällt (erkrankt)", "Probe, T. fehlt krankheitsbedingt"]
)
def test_a_substitution_plan_has_many_names(heading, line):
    assert lists_in(f"<h1>{heading}</h1><p>{line}") == [(1, False, "absence", "health")]


@pytest.mark.parametrize(
    "columns",
    [
        {"geboren ab": [f"01.01.20{year}" for year in range(10, 22, 2)]},
        {"Schwerpunkt": ["LRS", "Dyskalkulie", "Autismus", "ADHS", "Diabetes", "Legasthenie"]},
        {"geboren": [f"2{at}.03.17{at}5" for at in range(6)], "gestorben": [f"1{at}.07.18{at}0" for at in range(6)]},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_a_column_that_is_no_living_persons_own(columns):
    assert lists_in(table("Übersicht", columns, OLDER)) == []


def test_a_column_for_the_dead_does_not_hide_the_living():
    columns = {"geboren": [f"2{at}.03.19{at + 4}5" for at in range(6)], "verstorben": ["2024", *[""] * 5]}
    assert lists_in(table("Mitglieder", columns, OLDER)) == [(5, False, "birth_date")]


def test_remarks_on_their_health():
    remarks = ["schwanger", "Burnout", "Krebserkrankung", "schwerbehindert", "", ""]
    assert lists_in(table("Kollegium", {"Bemerkung": remarks}, OLDER)) == [(6, False, "health")]


def test_one_name_under_each_class_is_its_teacher_in_any_order():
    classes = ["1./2. Klasse", "1./2. Klasse", "3./4. Klasse", "3./4. Klasse", "2./3. Klasse", "5./6. Klasse"]
    assert lists_in("<h1>Klassen</h1>" + "".join(rows("<h3>{}</h3><p>{}", classes, AGELESS))) == []
    assert lists_in("<h1>Streitschlichter</h1>" + "".join(rows("<h3>{}</h3><p>{}", classes, AGELESS))) == [(6, True)]


def test_an_age_beside_the_name_is_no_teachers():
    entries = rows("{} (6 Jahre), Klasse {}", AGELESS, ["1a", "2a", "3a", "1b", "2b", "3b"])
    assert lists_in(items("Unsere Klassen", entries)) == [(6, True)]


@pytest.mark.parametrize("entry", ["<li>Klasse {}: {}", "<tr><td>Klasse {}<td>{}", "<h3>Klasse {}</h3><p>{}"])
@pytest.mark.parametrize(("heading", "found"), [("Unsere Klassen", []), ("Unsere Klassensprecher", [(6, True)])])
def test_an_overview_of_the_classes_names_their_teachers_however_young(entry, heading, found):
    entries = "".join(rows(entry, ["1a", "2a", "3a", "1b", "2b", "3b"], KNOWN))
    assert lists_in(f"<h1>{heading}</h1>" + (f"<table>{entries}</table>" if "<tr>" in entry else entries)) == found


@pytest.mark.parametrize(
    "markup",
    [
        items("Für die Klassen 1 bis 4", rows("{} mit {}", SUBJECTS, YOUNGER)),
        items("Spendenlauf der Klassen 1 bis 4", rows("{} {}", ["Bäckerei", "Autohaus", "Fahrschule"] * 2, AGELESS)),
        items("Lehrerkonzert", YOUNGER),
    ],
)
def test_a_row_shows_somebody_at_work_whatever_the_heading(markup):
    assert lists_in(f"<header>Grundschule Eichenau</header>{markup}") == []


@pytest.mark.parametrize(
    "markup",
    [
        "<h1>Pausenhelfer der Klasse 7b</h1><table><tr><th>Tag<th>Aufsicht<th>Klasse"
        + "".join(rows("<tr><td>Montag<td>{}<td>7b", YOUNGER)),
        items("Praktikum der Klasse 9b", rows("{} {}", ["Bäckerei", "Autohaus", "Fahrschule"] * 2, YOUNGER)),
    ],
)
def test_pupils_help_out_and_have_placements(markup):
    assert lists_in(markup) == [(6, True)]


def test_a_role_that_begins_the_next_sentence_is_only_that_persons():
    assert lists_in(f"<h1>E-Jugend</h1><p>Es spielten: {', '.join(YOUNGER)}. Trainer: Uwe Albers") == [(6, True)]


def test_an_adults_team_ends_the_label_of_a_youth_team():
    assert lists_in("<p>U19<p>Training dienstags<p>1. Mannschaft<p>" + "<p>".join(AGELESS)) == []
