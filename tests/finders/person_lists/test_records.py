"""People as the records of JSON, a script or XML."""

import json

import pytest

from schulcrawler.check.rating import rated_in
from schulcrawler.finders.kinds.definition import ScanOptions
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from tests.finders.person_lists.pages import AGELESS, BIRTHDAYS, OLDER, YEAR, lists_in

PEOPLE = [name.split() for name in AGELESS]


def content_of(name, text):
    return read(File((text if isinstance(text, str) else json.dumps(text)).encode(), f"https://schule.test/{name}"))


def elements(pattern, outer="<export>{}</export>"):
    return '<?xml version="1.0"?>\n' + outer.format("\n".join(pattern.format(*name) for name in PEOPLE))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", [{"vorname": given, "nachname": last, "klasse": "3a"} for given, last in PEOPLE]),
        ("a.json", [{"id": 7, "last_name": last, "klasse": "3a", "firstName": given} for given, last in PEOPLE]),
        ("a.json", {"teams": [{"name": "U12", "spieler": [{"name": name} for name in AGELESS]}]}),
        ("a.json", {"klasse": "3a", "liste": [{"name": name, "bild": "img/a.jpg"} for name in AGELESS]}),
        ("a.json", [{"klasse": "3a", "person": {"name": name}} for name in AGELESS]),
        ("a.js", "const schueler = [" + ",".join(f"{{name: '{name}', punkte: 3}}" for name in AGELESS) + "];"),
        ("a.html", f"<script>show({json.dumps([{'name': name, 'klasse': '3a'} for name in AGELESS])})</script>"),
        ("a.json", [{"schueler": name, "klasse": "3a"} for name in AGELESS]),
        ("a.json", {"data": [["Name", "Vorname", "Klasse"], *([last, given, "3a"] for given, last in PEOPLE)]}),
        ("a.js", f"table.load({json.dumps([[at, name, None, '3a'] for at, name in enumerate(AGELESS)])})"),
        ("a.json", [{"name": name, "gruppe": {"klasse": "3a", "lehrer": "Dorn"}} for name in AGELESS]),
        ("a.json", {"schueler": [[{"name": name}, "Abwehr"] for name in AGELESS]}),
        ("a.js", f"const klasse3a = {AGELESS};"),
        ("a.xml", elements("<p>\n <Nachname>{1}</Nachname>\n <Vorname>{0}</Vorname>\n <Klasse>3a</Klasse>\n</p>")),
        ("a.xml", elements('<kind name="{1}" vorname="{0}"/>', '<klasse name="3a">{}</klasse>')),
    ],
)
def test_a_class_is_a_list_in_any_shape(name, text):
    assert (6, True) in lists_in(content_of(name, text))


@pytest.mark.parametrize("days", [BIRTHDAYS, [day.replace(".", "/") for day in BIRTHDAYS]])
def test_the_fields_of_a_record_make_one_address_and_are_its_details(days):
    records = [
        {"name": name, "adresse": {"ort": "Berlin", "plz": 10999, "strasse": f"Amselweg {at}"}, "geburtsdatum": day}
        for at, (name, day) in enumerate(zip(AGELESS, days, strict=True), 1)
    ]
    content = content_of("a.json", records)
    assert set(lists_in(content)) == {(6, True, "birth_date", "home_address")}
    homes = {one.hit.value for one in rated_in(content, ScanOptions()) if one.concern.value == "home_address"}
    assert homes == {f"Amselweg {at}, 10999 Berlin" for at in range(1, 7)}


@pytest.mark.parametrize(
    "records",
    [
        [{"name": name, "created": f"{YEAR - 9}-03-1{at}", "text": "Tolle Seite"} for at, name in enumerate(AGELESS)],
        [{"name": name, "fach": "Deutsch", "funktion": "Klassenleitung 3a"} for name in OLDER],
        {"lehrer": [{"name": name, "klasse": f"{at}a"} for at, name in enumerate(AGELESS, 1)]},
        [{"mannschaft": f"U1{at}", "trainer": {"name": name}} for at, name in enumerate(AGELESS)],
        {"@type": "Preschool", "about": "für Kinder von 3-6 Jahre", "employee": [{"name": name} for name in AGELESS]},
        {"kollegium": AGELESS},
        [[f"U1{at}", f"Trainer: {name}"] for at, name in enumerate(AGELESS)],
        [{"stunde": at, "klasse": "3a", "fach": "Sport", "lehrer": name} for at, name in enumerate(AGELESS, 1)],
        [{"name": name, "shortCode": f"U1{at}"} for at, name in enumerate(AGELESS)],
        [{"name": name, "klasse": "3a"} for name in ("Mathe", "Deutsch", "Sport", "Kunst", "Musik", "Werken")],
    ],
)
def test_a_guest_book_staff_and_things_are_none(records):
    assert lists_in(content_of("a.json", records)) == []


@pytest.mark.parametrize(("reason", "found"), [("krank", [(6, False, "absence", "health")]), ("Raumtausch", [])])
def test_a_substitution_plan(reason, found):
    plan = [{"stunde": 1, "fach": "Sport", "lehrkraft": f"Frau {last}", "grund": reason} for _, last in PEOPLE]
    assert lists_in(content_of("a.json", plan)) == found
