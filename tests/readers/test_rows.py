"""A table of people keeps each value below its heading, whatever is merged, empty or wrapped."""

import pytest

from schulcrawler.readers.web.page import read_html
from tests.readers.documents.files import docx, paragraph, read, sample

OUTING = [
    "Ausflug",
    "Bus\tName\tAnschrift\tGeburtsdatum\tAllergie",
    "Nord\tTilda Probe\tAmselweg 1 10999 Berlin\t10.01.2019\tNüsse",
    "\tOle Dorn\t\t11.02.2019",
    "\tDerya Çelik\tBirkenstraße 3 10999 Berlin\t12.03.2019\tMilch",
    "Süd\tPaul Oltrop\tAmselweg 4 10999 Berlin\t13.04.2019",
    "\tLena Ostwald\t\t14.05.2019\tEi",
    "Stand: Mai",
]
HEADINGS = "<tr><th>Name<th>Anschrift<th>Telefon"


def rows_of(table):
    return read_html(f"<table>{table}</table>", "https://schule.test/").segments[0].text.strip().split("\n")


@pytest.mark.parametrize("suffix", ["docx", "odt", "doc", "rtf", "pdf"])
def test_one_table_in_five_formats(suffix):
    assert read(sample(f"table.{suffix}")).segments[0].text.replace(",", "").split("\n") == OUTING


@pytest.mark.parametrize(
    ("cell", "joined"),
    [
        ("Amselweg 1<br>10999 Berlin", "Amselweg 1, 10999 Berlin"),
        ("<p>Amselweg 1,<p>10999<p>Berlin", "Amselweg 1, 10999 Berlin"),
        ("Karl-<br>Marx-Straße 1", "Karl-Marx-Straße 1"),
        ("Birken-<br>straße 3", "Birkenstraße 3"),
        ("Fax 030 23125101<br>030 23125102", "Fax 030 23125101; 030 23125102"),
    ],
)
def test_the_lines_of_a_cell_are_one_field(cell, joined):
    assert rows_of(f"{HEADINGS}<tr><td>Tilda Probe<td>{cell}<td>keins")[1:] == [f"Tilda Probe\t{joined}\tkeins"]


@pytest.mark.parametrize("mailbox", ["tilda-<br>probe@example.org", "tilda-<br>probe (at) example.org"])
def test_a_mailbox_keeps_its_hyphen(mailbox):
    assert "tildaprobe" not in "".join(rows_of(f"{HEADINGS}<tr><td>Tilda Probe<td>{mailbox}<td>keins"))


@pytest.mark.parametrize("first_row", ["Start<td>Verein<td>Kontakt", "Januar<td>Februar<td>März"])
def test_other_tables_keep_the_lines_of_their_cells(first_row):
    rows = rows_of(f"<tr><td>{first_row}<tr><td>Sportheim<br>Ole Dorn<td>Halle<td>Platz")
    assert rows[1:] == ["Sportheim", "Ole Dorn\tHalle\tPlatz"]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f"{HEADINGS}<tr><td colspan=2>Ole<td>1", ["Name\tAnschrift\tTelefon", "Ole\t\t1"]),
        (
            f"{HEADINGS}<tr><td>Ole<td rowspan=2>Au<td>1<tr><td>Mia<td>2",
            ["Name\tAnschrift\tTelefon", "Ole\tAu\t1", "Mia\t\t2"],
        ),
        (
            "<tr><th colspan=2>Name<th>Ort<th>Telefon<tr><td>Ole<td>Dorn<td>Au<td>1",
            ["Name\t\tOrt\tTelefon", "Ole\tDorn\tAu\t1"],
        ),
        (
            "<tr><th colspan=2>Name<th>Ort<th>Telefon<tr><td>Ole<td colspan=2>Au<td>1",
            ["Name\tOrt\tTelefon", "Ole\tAu\t1"],
        ),
        (
            "<thead><tr><th rowspan=2>Name<th>Ort<th>Telefon</thead><tr><td>Ole<td>Au<td>1",
            ["Name\tOrt\tTelefon", "Ole\tAu\t1"],
        ),
        ("<tr><td colspan=4>Telefon:<td>1<tr><td>a<td>b<td>c<td>d<td>e", ["Telefon:\t1", "a\tb\tc\td\te"]),
    ],
    ids=["columns", "rows", "heading", "only widths", "beyond the head", "form"],
)
def test_merged_cells(table, expected):
    assert rows_of(table) == expected


def test_huge_spans_add_little_text():
    rows = rows_of(HEADINGS + "<tr><td rowspan=9999 colspan=9999>Ole<td>1" * 200)
    assert len("".join(rows)) < 20_000


@pytest.mark.parametrize("span", ["", "zwei", "-1", "0"])
def test_a_span_that_is_no_count_merges_nothing(span):
    first = f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{paragraph("Ole")}</w:tc>'
    body = docx(f"<w:tbl><w:tr>{first}<w:tc>{paragraph('Au')}</w:tc></w:tr></w:tbl>")
    assert read(body).segments[0].text == "Ole\tAu"


def test_their_headings_may_be_hyphenated():
    assert rows_of("<tr><td>Betrieb<td>Ansprech-<br>partner<td>Ort") == ["Betrieb\tAnsprechpartner\tOrt"]


@pytest.mark.parametrize("first", [["Probe", "Dorn", "Çelik", "Oltrop", "von Ostwald"], ["1.", "2.", "3.", "4.", "5."]])
def test_a_whole_column_in_each_cell(first):
    given = ["Tilda", "Ole", "Derya", "Paul", "Lena"]
    table = "<tr>" + "".join("<td>" + "<br>".join(column) for column in (first, given, ["Nüsse"]))
    expected = [f"{one}\t{other}" for one, other in zip(first, given, strict=True)]
    assert rows_of(table) == [f"{expected[0]}\tNüsse", *expected[1:]]


def test_two_addresses_side_by_side_are_no_such_columns():
    cell = "<td>Kassenwartin<br>Tilda Probe<br>Amselweg 4<br>10999 Berlin<br>030 23125100"
    assert rows_of(f"<tr>{cell * 2}")[1] == "Tilda Probe"
