import io
import zipfile
from pathlib import Path

import pytest

from benchmarks.severity import concerns_in
from schulcrawler.finders.birth_dates import search_birth_dates
from schulcrawler.finders.phones.finder import search_phones
from schulcrawler.findings.masking import mask_text, mask_value
from schulcrawler.model import Doubt
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@pytest.mark.parametrize(
    "text",
    [
        "Geburtsdatum: 14.03.2015",
        "geb. am 14. 3. 2015 in Berlin",
        "Geboren in Bad Tölz am 14. März 2015",
        "Geburtsdatum (TT.MM.JJ)\t14.03.15",
        "Tilda (*14.3.2015)",
        "DOB 14/03/2015",
        "geb.14.03.2015",
        "Geburtsd. 14.03.'15",
        "Geburtsdatum*: Samstag, 14. März 2015",
        "geboren am Samstag, den 14.03.2015",
        "Geburtsdatum der Tochter: 14.03.2015",
        "Mein Geburtstag ist der 14.03.2015.",
        "geboren in Berlin (Spandau) am 14.03.2015",
        "Tilda wurde am 14.03.2015 in Bad Eichenau an der Ilm geboren.",
        "geb am 14.03.2015",
        "Geburtstdatum: 14.03.2015",
        "born on 14th March 2015",
        "Birthday: 03/14/2015",
        "Name Eintritt Geburtstag\nTilda Probe 01.08.2021 14.03.2015\nBerlin, den 01.09.2024",
        "Name\tGeb.\tSeit\nOkko\t\t01.08.2020\nTilda\t14.03.2015\t01.08.2021",
    ],
)
def test_under_a_label_or_a_heading(text):
    assert [match.value for match in search_birth_dates(text)] == ["2015-03-14"]


@pytest.mark.parametrize(
    "text",
    ["Tilda Probe, 14.03.2015", "* 14.03.2015 Sommerfest", "geb. 31.02.2015", "geb. 14.03.2099", "Geb. 3, 14.03.15"],
)
def test_any_other_date_is_none(text):
    assert search_birth_dates(text) == []


def test_that_of_somebody_who_has_died_is_doubtful():
    (match,) = search_birth_dates("Hans Probe (* 1. Mai 1931; † 2. Juni 2020)")
    assert (match.value, match.doubt) == ("1931-05-01", Doubt.DECEASED)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Geboren bin ich am 14.03.1985 in Eichenau.", None),
        ("Geboren wurde Tilda Probe am 14.03.1985.", None),
        ("Das Licht der Welt erblickte ich am 14.03.1985.", None),
        ("Am 14.03.1985 kam Tilda Probe zur Welt.", None),
        ("Am 14.03.1985 bin ich in Kassel geboren.", None),
        ("Ole Dorn, geb. 14.03.1985 - 12. Saison im Verein", None),
        ("Ole Dorn wurde am 14.03.1985 geboren. Als sein Vater starb, übernahm er die Abteilung.", None),
        ("Nachfolger des verstorbenen Jost Probe ist Ole Dorn, geboren am 14.03.1985.", None),
        ("Name: Jule\nGeburtstag: 14.03.1985\nPferd: Stute Bella", None),
        ("Ich heiße Jule, bin am 14.03.1985 geboren und bringe den Schulhund mit.", None),
        ("Unsere Lehrerin Tilda Probe ist auch Künstlerin. Sie wurde am 14.03.1985 in Kassel geboren.", None),
        ("Die berühmte Sängerin Tilda Probe wurde am 14.03.1985 in Kassel geboren.", Doubt.PUBLIC_FIGURE),
        ("Unser Namensgeber\nOle Dorn, geboren am 14.03.1985, schreibt Bücher.", Doubt.PUBLIC_FIGURE),
        ("Geburtstag: 14.03.1985\nBerufswunsch: Schauspielerin", None),
        ("Beispiel: Ein Kind, geboren am 14.03.1985, ist ein Kann-Kind.", Doubt.SAMPLE),
        ("Frau Maren Oltrop\nUnser Schulhund Lotte (geb. 14.03.1985) kommt mit.", Doubt.ANIMAL),
        ("Ich bin Balu, der Schulhund! Ich bin am 14.03.1985 geboren.", Doubt.ANIMAL),
    ],
)
def test_in_a_sentence(text, doubt):
    assert [(match.value, match.doubt) for match in search_birth_dates(text)] == [("1985-03-14", doubt)]


@pytest.mark.parametrize(
    "text",
    [
        "Am 14.03.1985 wurde der Verein geboren.",
        "Geburtsdatum\tEinschulung\n01.10.2019 – 30.09.2020\t2026",
        "Schuljahr\tgeboren ab dem\tKlasse\n2026/27\t01.08.2021\t1a",
        "Altersklasse\tStichtag (geboren ab)\nA-Jugend\t01.01.2008",
    ],
)
def test_a_founding_day_or_a_cut_off_date_is_nobodys(text):
    assert search_birth_dates(text) == []


def workbook(serial, settings):
    parts = {
        "[Content_Types].xml": "<Types/>",
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><workbookPr {settings}/>'
        '<sheets><sheet name="3b" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Target="s.xml" Type="t"/></Relationships>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><cellXfs><xf numFmtId="14"/></cellXfs></styleSheet>',
        "xl/s.xml": f'<worksheet xmlns="{MAIN}"><sheetData><row><c t="str"><v>Geburtsdatum</v></c></row>'
        f"<row><c><v>{serial}</v></c></row></sheetData></worksheet>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return File(packed.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    "file",
    [
        workbook(42077, ""),
        workbook(40615, 'date1904="1"'),
        File(Path(__file__).with_name("birth_dates.xls").read_bytes(), "a.xls"),  # saved by LibreOffice
        File(b"Name;Geb.-Datum;Eintritt\nTilda Probe;14.03.2015;01.08.2021\n", "a.csv"),
        File(b"BEGIN:VCARD\nFN:Tilda Probe\nBDAY:20150314\nREV:20240101\nEND:VCARD\n", "a.vcf"),
    ],
    ids=["xlsx", "xlsx from a Mac", "xls", "csv", "card"],
)
def test_in_a_sheet_or_a_card(file):
    assert concerns_in(read(file), ["birth_date"]) == {"2015-03-14": "birth_date"}


def test_masks():
    assert mask_value("birth_date", "2015-03-14") == "201***"
    assert mask_text("/2024/05/01/tilda?geburtsdatum=2015-03-14") == "/2024/05/01/tilda?geburtsdatum=***"
    assert mask_text("Tilda, 14. März 2015") == "Tilda, ***"
    assert mask_text("Tilda Probe\n* 14.03.2015").endswith("* ***")


EXCEL_2003 = (
    '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet Name="3b"><Table><Row>'
    '<Cell><Data Type="String">Geburtsdatum</Data></Cell></Row><Row>'
    '<Cell><Data Type="DateTime">2015-03-04T00:00:00.000</Data></Cell></Row></Table></Worksheet></Workbook>'
)
FLAT_ODS = (
    '<office:document xmlns:office="urn:o"><body><spreadsheet><table><table-row>'
    "<table-cell><p>Geburtsdatum</p></table-cell></table-row><table-row>"
    '<table-cell value-type="date" date-value="2015-03-04"><p>03/04/15</p></table-cell>'
    "</table-row></table></spreadsheet></body></office:document>"
)


@pytest.mark.parametrize("sheet", [EXCEL_2003, FLAT_ODS], ids=["Excel 2003", "ODS"])
def test_a_date_cell_counts_by_its_value_however_it_is_shown(sheet):
    assert concerns_in(read(File(sheet.encode())), ["birth_date"]) == {"2015-03-04": "birth_date"}


def test_a_date_of_birth_in_eight_digits_is_no_phone_number():
    assert search_phones("02042018", "DE", "Geburtsdatum") == []


@pytest.mark.parametrize("blank", ["________", "........"])
def test_a_forms_blank_heads_no_column(blank):
    assert search_birth_dates(f"Name: {blank}\tGeburtsdatum: {blank}\nBezahlung:\tbis zum 12.06.2019") == []
