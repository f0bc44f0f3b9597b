"""National numbers of the neighbouring countries, and the region of a site."""

import pytest

from schulcrawler import find_phones
from schulcrawler.audit.start_page import region_of

AUSTRIAN, GERMAN = "+436643920145", "+491713920012"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jörg Probe\t0664 3920145\tÖsterreich\nAnna Pause\t0171 3920012\tDeutschland", [AUSTRIAN, GERMAN]),
        ("Tel. 0664 3920145, aus dem Ausland +43 664 3920145", [AUSTRIAN] * 2),
        ("Jörg Probe\nAmselweg 3\nA-1010 Wien\nTel. 0664 3920145", [AUSTRIAN]),
        ("Jörg Probe, Amselweg 3, 1010 Wien, Tel. 0664 3920145", [AUSTRIAN]),
        ("Amselstraße 3\n4690 Eichenau\nTel. 0664 3920145", [AUSTRIAN]),
        ("Anna Pause\t0171 3920012\tÖsterreich", [GERMAN]),
        ("Jörg Probe\t06643920145\tAT", [AUSTRIAN]),
        ("Jörg Probe\tCH\tTel. 0761392001", ["+49761392001"]),  # He teaches chemistry.
        ("Skifahrt nach Österreich, Auskunft unter 0171 3920012", [GERMAN]),
        ("Trainer: Jörg Probe, 079 392 00 13", ["+41793920013"]),
        ("[079 392 00 13](tel:0793920013)", ["+41793920013"] * 2),
        ("Obmann Jörg Probe, Tel. 0664 3920145", [AUSTRIAN]),
        ("Tel. 089 999 98 100 oder 06643 920145", ["+498999998100", "+496643920145"]),
        ("Jörg Probe\n06643920145\njoerg@probe.at", [AUSTRIAN]),
        ("Jörg Probe, Wien, Tel. 06643920145", [AUSTRIAN]),
        ("Jörg Probe, Tel. 0793920013, j.probe@bluewin.ch", ["+41793920013"]),
        ("Jörg Probe, Amselweg 3, 36110 Schlitz, Tel. 06643920145, j.probe@gmx.at", ["+496643920145"]),
        ("Jörg Probe, Tel. 03023125100, j.probe@gmx.at", ["+493023125100"]),
        ("Server: Beispiel AG, CH-8000 Zürich\nSekretariat: 030 23125100", ["+493023125100"]),
    ],
)
def test_the_row_the_address_and_the_text_decide(text, expected):
    assert [match.value for match in find_phones(text)] == expected


def test_what_stays_open_is_doubtful():
    text = "Tel. 0664 3920145" + "\nweiter" * 6 + "\nD-10999 Berlin\nA-1010 Wien"
    assert [match.confidence for match in find_phones(text, uncertain=True)] == ["low"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.csv", "Name;Handy;Land\nJörg Probe;0664 3920145;Österreich\n"),
        ("a.html", "<table><tr><th>Name<th>Handy<th>Land<tr><td>Jörg Probe<td>0664 3920145<td>Österreich</table>"),
    ],
)
def test_a_cell_is_read_with_its_row(product, name, body):
    (path := product.folder / name).write_text(body)
    assert product.cli("extract", "phones", path).stdout.split() == [AUSTRIAN]


@pytest.mark.parametrize(
    ("language", "text", "region"),
    [
        ("en-US", "Willkommen auf der Seite der Schule", "DE"),
        ("en-US", "Welcome to the site of our school", "US"),
        ("de", "Ruf uns an: 079 392 00 13", "CH"),
        ("de", "Der Verein: Amselweg 3, 1010 Wien, +43 664 3920145", "AT"),
        ("de", "Viel Spaß! Amselweg 3, 1010 Wien", "AT"),
        ("de", "Amselstrasse 3, 8001 Zürich", "CH"),
        ("de-DE", "Amselstrasse 3, 8001 Zürich", "CH"),
    ],
)
def test_a_themes_language_names_no_country(language, text, region):
    assert region_of("schule.example.org", language, text) == region


@pytest.mark.parametrize(
    ("text", "links", "region"),
    [
        ("Post an info@example.at", ["https://www.verband.example-sport.at/"], "AT"),
        ("Willkommen", ["https://example.ch/a", "https://example-sport.ch"], "CH"),
        ("Viel Spaß", ["https://example.ch/a", "https://example-sport.ch"], "DE"),
        ("Willkommen", ["https://example.at/a", "https://www.example.at/b"], "DE"),
        ("Willkommen", ["https://example.at/", "https://example-sport.at/", "https://example.de/"], "DE"),
    ],
)
def test_the_hosts_that_a_start_page_names_show_its_country(text, links, region):
    assert region_of("schule.example.org", "de", text, links) == region
