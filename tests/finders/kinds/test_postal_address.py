from unicodedata import normalize

import pytest

from benchmarks.severity import concerns_in
from schulcrawler.extract.options import ExtractOptions
from schulcrawler.extract.streaming import search_text
from schulcrawler.finders.kinds.definition import ScanOptions
from schulcrawler.finders.scan import matches_in
from schulcrawler.findings.masking import mask_text, mask_value
from schulcrawler.model import Segment
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read


def values(text, region="DE"):
    matches = matches_in(Segment(text), "postal_address", ScanOptions(region=region))
    assert all(text[match.start : match.end] == match.raw for match in matches)
    return [match.value for match in matches]


@pytest.mark.parametrize(
    ("region", "text", "value"),
    [
        ("DE", "Tilda Probe Am Mühlgraben 4 A\r\nD-10999 Berlin Tel. 030 23125100", "Am Mühlgraben 4a, 10999 Berlin"),
        ("DE", "Karl-Marx-Str.12–14 | 60311 Frankfurt am Main", "Karl-Marx-Straße 12-14, 60311 Frankfurt am Main"),
        ("DE", "Er wohnt in der Berliner Straße 3 in 01067 Dresden.", "Berliner Straße 3, 01067 Dresden"),
        ("DE", "An der Alten Mühle 1, OT Au, 83646 Bad Tölz", "An der Alten Mühle 1, 83646 Bad Tölz"),
        ("DE", "Straße des 17. Juni 135\xa0·\xa010623\xa0Berlin", "Straße des 17. Juni 135, 10623 Berlin"),
        ("DE", "Alte Landstraße 5 - 79100 Freiburg-Wiehre", "Alte Landstraße 5, 79100 Freiburg-Wiehre"),
        ("DE", "Grüner Winkel 3\n10999 Berlin", "Grüner Winkel 3, 10999 Berlin"),
        ("DE", "Geschwister Scholl Straße 3, 10999 Berlin", "Geschwister Scholl Straße 3, 10999 Berlin"),
        ("DE", "streetAddress: Amselweg 4\npostalCode: 10999\naddressLocality: Berlin", "Amselweg 4, 10999 Berlin"),
        ("DE", "Ernst Reuter Straße 19, 10999 Berlin", "Ernst Reuter Straße 19, 10999 Berlin"),
        ("DE", "Tilda Probe, Oberberg 45, 5084 Eichenau", "Oberberg 45, 5084 Eichenau"),
        ("DE", "Tilda Probe, Q 7, 12, 68161 Mannheim", "Q 7 12, 68161 Mannheim"),
        ("DE", "Amselweg 4\nD 10999 Berlin", "Amselweg 4, 10999 Berlin"),
        ("DE", "Anschrift: Amselweg 4", "Amselweg 4"),
        ("DE", "Seestr. 8, CH-8002 Zürich", "Seestrasse 8, 8002 Zürich"),
        ("AT", "Hauptplatz 3, Top 5, 2020 Hollabrunn", "Hauptplatz 3, 2020 Hollabrunn"),
        ("AT", "1070 Wien, Neubaugasse 12/4", "Neubaugasse 12/4, 1070 Wien"),
        ("CH", "Rue du Lac 2\n1003 Lausanne", "Rue du Lac 2, 1003 Lausanne"),
    ],
)
def test_an_address_has_one_value_however_it_is_written(region, text, value):
    assert values(text, region) == [value]


@pytest.mark.parametrize(
    "street",
    ["Am Hang 3", "Kirchplatz 1", "Holunderleite 3", "Obere Finkenäcker 7", "An den Drei Eichen 5", "Op de Höh 6"],
)
@pytest.mark.parametrize(
    "layout",
    [
        "Kassenwartin\nTilda Probe\n{}\nTel. 030 23125100",
        "Kassenwartin: Tilda Probe, {}, Tel. 030 23125100",
        "Anmeldung bei Tilda Probe, {} in Eichenau.",
        "Name\tStraße\tTelefon\nProbe\t{}\t030 23125100",
        "Anschrift: {}",
        "Tilda Probe - {} - 10999 Berlin",
        "Probe\t{}\t10999\tBerlin",
        "Tilda Probe, 10999 Berlin, {}, Tel. 030 23125100",
    ],
)
def test_a_street_of_any_shape_in_any_layout(street, layout):
    assert [value.removesuffix(", 10999 Berlin") for value in values(layout.format(street))] == [street]


@pytest.mark.parametrize("field", ["Platz 2", "B-Finale Platz 4", "Friedberg 2", "Lernfeld 3", "Am Montag 18 - 20 Uhr"])
def test_what_else_follows_a_name(field):
    assert values(f"Tilda Probe\t{field}\nOle Dorn, {field}, Tel. 030 23125100") == []


@pytest.mark.parametrize(
    "text",
    ["Treffpunkt Amselweg 4", "Amselweg 4\n2024 Sommerfest", "Postfach 12, 10999 Berlin", "Radweg 2, 12000 Euro"],
)
def test_what_is_no_address(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.csv", "Klasse 3b;;;;;\nNr.;Name;Straße;Nr.;PLZ;Ort\n1;Okko Tjarks;Amselweg;4;10999;Berlin\n"),
        ("a.csv", "Name,E-Mail-Adresse,PLZ Ort,Adresse\nOkko Tjarks,,10999 Berlin,Amselweg 4\n"),
        ("a.csv", 'Vorname;Name;Anschrift\nOkko;Tjarks;"Amselweg 4\n10999 Berlin"\n'),
        ("a.vcf", "BEGIN:VCARD\nFN:Tilda Probe\nORG:Schule Au\nADR;TYPE=home:;;Amselweg 4;Berlin;;10999;\nEND:VCARD\n"),
    ],
)
def test_an_address_in_the_fields_of_a_sheet_or_a_card(name, body):
    assert concerns_in(read(File(body.encode(), name)), ["postal_address"]) == {
        "Amselweg 4, 10999 Berlin": "home_address"
    }


UNSEEN = pytest.mark.parametrize(
    "spelled",
    [
        lambda text: normalize("NFD", text),
        lambda text: text.replace("l", "l\xad"),
        lambda text: text.replace(" ", "\xa0"),
    ],
    ids=["accents apart", "soft hyphens", "fixed spaces"],
)
HOME_AND_BIRTH = "Jürgen Müller, Am Mühlhang 2, geb. 14. März 1985"


@UNSEEN
def test_what_an_editor_puts_into_plain_text_hides_nothing_and_moves_no_column(spelled):
    text = spelled(f"Für alle Fälle:\n{HOME_AND_BIRTH}")
    found = search_text([text], ExtractOptions(("postal_address", "birth_date")))
    line = text.split("\n")[1]
    assert [(one.value, one.line, one.column - 1) for one in found] == [
        ("Am Mühlhang 2", 2, line.index("Am")),
        ("1985-03-14", 2, line.index("14")),
    ]


@UNSEEN
@pytest.mark.parametrize(
    ("name", "form"), [("a.html", "{}"), ("a.html", "<p><!-- {} -->"), ("a.html", '<img alt="{}">'), ("a.txt", "{}")]
)
def test_what_an_editor_puts_into_words_hides_no_home_or_date_of_birth(name, form, spelled):
    text = form.format(spelled(HOME_AND_BIRTH))
    content = read(File(text.encode(), name, "text/html" if name.endswith("html") else "text/plain"))
    found = concerns_in(content, ["postal_address", "birth_date"])
    assert found == {"Am Mühlhang 2": "home_address", "1985-03-14": "birth_date"}


def test_addresses_side_by_side():
    text = "Tilda Probe\tOle Dorn\nAmselweg 4\tBirkenstraße 7\n10999 Berlin\t01067 Dresden"
    assert values(text) == ["Amselweg 4, 10999 Berlin", "Birkenstraße 7, 01067 Dresden"]


def test_masks():
    assert mask_value("postal_address", "Am Mühlgraben 4a, 10999 Berlin") == "A***, 10***"
    assert mask_text("Kasse: Am Mühlgraben 4a, 10999 Berlin, im Raum 12") == "Kasse: ***, im Raum 12"
    assert mask_text("https://example.org/karte/amselweg-4?ort=Finkenweg+9") == "https://example.org/karte/***?ort=***"


@pytest.mark.parametrize("gap", ["\t", "\t\t"])
def test_streets_side_by_side_need_no_known_ending(gap):
    text = f"Kontakt\nAmselweg 4{gap}Finkenhorn 2\n10999 Berlin{gap}01067 Dresden"
    assert values(text) == ["Amselweg 4, 10999 Berlin", "Finkenhorn 2, 01067 Dresden"]


def test_a_ranked_team_below_a_name_is_no_street():
    assert values("Rangliste\n\t87\tTilda Probe\t1986\n6\t277\tEichholz 1\tTSV Au") == []
    assert values("Vorstand\nOle Dorn\tTilda Probe\nAmselweg 4\tEichholz 1") == ["Amselweg 4", "Eichholz 1"]


def test_a_street_keeps_its_saint():
    assert values("Adresse St. Ulmenstraße 6, 10999 Berlin") == ["St. Ulmenstraße 6, 10999 Berlin"]


def test_an_address_in_a_quotation():
    assert values("> Amselweg 4\n> \n> 10999 Berlin") == ["Amselweg 4, 10999 Berlin"]


@pytest.mark.parametrize(
    ("line", "street"), [("M 7, 12", "M 7 12"), ("Straße 42 Nr. 7", "Straße 42 7"), ("Amselweg 4 (Hof)", "Amselweg 4")]
)
def test_any_short_line_between_a_name_and_a_town_is_its_street(line, street):
    assert values(f"Tilda Probe\n{line}\n10999 Berlin") == [f"{street}, 10999 Berlin"]


@pytest.mark.parametrize(
    "gap",
    [" ● ", " * ", " « ", "\\\\\n", "<br>\n", "**  \n", ", 1. Hinterhof\n", ", c/o Haus der Jugend, ", " (hinten), "],
)
def test_any_ornament_or_remark_may_stand_before_the_postcode(gap):
    assert values(f"Amselweg 4{gap}10999 Berlin") == ["Amselweg 4, 10999 Berlin"]


@pytest.mark.parametrize(
    "street",
    [
        "Eichenauer Landweg 5",
        "Eichenauer Heerstraße 5",
        "Weg der Jugend 5",
        "Siedlung am Moor 5",
        "Straße zum Alten Tor 5",
    ],
)
def test_a_street_of_several_words_is_whole_and_takes_no_name(street):
    assert values(f"Tilda Probe {street}, 10999 Berlin") == [f"{street}, 10999 Berlin"]


def test_a_surname_is_no_part_of_a_country_road():
    assert values("Tilda Probe Landstraße 5, 10999 Berlin") == ["Landstraße 5, 10999 Berlin"]
