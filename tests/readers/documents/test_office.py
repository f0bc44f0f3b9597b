import pytest

from schulcrawler.model import Obstacle
from tests.readers.documents.files import SAMPLES, WORD, contacts, docx, paragraph, read, sample, zipped

SOURCES = SAMPLES.with_name("sources")
AUTHOR = {"autorin@example.org": ("metadata", "Author")}
LETTER = {
    **AUTHOR,
    "schülerrat@example.org": ("text", None),
    "frau.neu@example.org": ("text", None),
    "+493023125100": ("text", None),
    "kopfzeile@example.org": ("text", "header"),
    "+493023125199": ("text", "footer"),
    "fussnote@example.org": ("text", "footnote"),
    "kasten@example.org": ("text", "text box"),
    "verweis@example.org": ("link", None),
    "kopie@example.org": ("link", None),
    "+493023125101": ("link", None),
    "frau.alt@example.org": ("hidden", "tracked deletion"),
    "verborgen@example.org": ("hidden", "hidden text"),
    "kommentar@example.org": ("comment", "comment"),
}
SHEET = {
    **AUTHOR,
    "zelle@example.org": ("text", "Eltern!B3"),
    "+493023125100": ("text", "Eltern!C3"),  # a figure that lost its zero; the amount beside it is no number
    "+491713920001": ("text", "Eltern!E3"),  # its format shows the zero
    "+493023125102": ("text", "Eltern!C5"),  # a figure that lost its plus
    "spalte@example.org": ("hidden", "Eltern!F3"),
    "zeile@example.org": ("hidden", "Eltern!B4"),
    "blatt@example.org": ("hidden", "Intern!A1"),
    "kommentar@example.org": ("comment", "Eltern!A5"),
    "verweis@example.org": ("link", "Eltern!B5"),
}
SLIDES = {
    **AUTHOR,
    "verweis@example.org": ("link", "slide 1"),
    "folie@example.org": ("text", "slide 2"),
    "notiz@example.org": ("comment", "slide 2, notes"),
    "kommentar@example.org": ("comment", "slide 2"),
    "verborgen@example.org": ("hidden", "slide 3"),
}
MARGINS = dict.fromkeys(("kopfzeile@example.org", "+493023125199"), ("text", "header or footer"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((f"letter.{suffix}", LETTER) for suffix in ("docx", "odt", "rtf")),
        ("letter.doc", LETTER | MARGINS),
        *((f"sheet.{suffix}", SHEET) for suffix in ("xlsx", "ods", "xls")),
        *((f"slides.{suffix}", SLIDES) for suffix in ("pptx", "odp")),
    ],
)
def test_files_saved_by_libreoffice(name, expected):
    content = read(sample(name))
    assert (content.source, content.obstacle) == ("document", None)
    assert contacts(content) == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("letter.fodt", LETTER), ("sheet.fods", SHEET), ("slides.fodp", SLIDES)]
)
def test_flat_opendocument(name, expected):
    assert contacts(read((SOURCES / name).read_bytes())) == expected


def test_ppt_has_every_contact_though_no_slide_numbers():
    found = contacts(read(sample("slides.ppt.gz")))
    assert found.keys() == SLIDES.keys()
    assert found["notiz@example.org"] == ("comment", "notes")


@pytest.mark.parametrize("suffix", ["docx", "odt", "doc", "rtf", "pdf"])
def test_web_links_become_links(suffix):
    assert [link.url for link in read(sample(f"letter.{suffix}")).links] == ["https://example.net/plan?tag=1&klasse=5b"]


def test_paragraphs_and_cells_are_not_joined():
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Raum 12", "a@example.org"))
    content = read(docx(f"{paragraph('Liste')}<w:tbl><w:tr>{cells}</w:tr></w:tbl>{paragraph('Ende')}"))
    assert content.segments[0].text == "Liste\nRaum 12\ta@example.org\nEnde"


def test_a_field_split_over_runs_is_a_link():
    runs = ['<w:fldChar w:fldCharType="begin"/>', '<w:instrText> HYPERLINK "mailto:a@</w:instrText>']
    runs += ['<w:instrText>example.org" </w:instrText>', '<w:fldChar w:fldCharType="end"/>']
    body = "".join(f"<w:r>{run}</w:r>" for run in runs)
    assert contacts(read(docx(f"<w:p>{body}</w:p>"))) == {"a@example.org": ("link", None)}


def test_a_partly_deleted_number_is_given_whole():
    runs = "<w:r><w:t>Tel. 030 23125 </w:t></w:r><w:del><w:r><w:delText>100</w:delText></w:r></w:del>"
    assert contacts(read(docx(f"<w:p>{runs}<w:ins><w:r><w:t>101</w:t></w:r></w:ins></w:p>"))) == {
        "+493023125101": ("text", None),
        "+493023125100": ("hidden", "tracked deletion"),
    }


def test_a_deleted_comma_hides_no_address():
    runs = "<w:r><w:t>a@example.org</w:t></w:r><w:del><w:r><w:delText>, bitte</w:delText></w:r></w:del>"
    assert contacts(read(docx(f"<w:p>{runs}</w:p>"))) == {"a@example.org": ("text", None)}


def test_a_style_can_hide_text():
    styles = f'<w:styles {WORD}><w:style w:styleId="Geheim"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>'
    body = '<w:p><w:r><w:rPr><w:rStyle w:val="Geheim"/></w:rPr><w:t>a@example.org</w:t></w:r></w:p>'
    assert contacts(read(docx(body, parts={"word/styles.xml": styles}))) == {"a@example.org": ("hidden", "hidden text")}


def test_the_login_of_a_reviewer_in_office_365():
    person = '<w:person w:author="T"><w:presenceInfo w:userId="S::t@example.org::4f1c"/></w:person>'
    people = f"<w:people {WORD}>{person}</w:people>"
    content = read(docx(paragraph("Text"), parts={"word/people.xml": people}))
    assert contacts(content) == {"t@example.org": ("metadata", "Reviewer")}


def test_an_embedded_workbook_is_read():
    content = read(docx(paragraph("Diagramm"), parts={"word/embeddings/daten.xlsx": sample("sheet.xlsx")}))
    assert contacts(content)["blatt@example.org"] == ("hidden", "daten.xlsx, Intern!A1")


def test_inline_strings_formulas_footers_and_the_last_cell():
    sheet = """<worksheet><sheetData>
    <row><c t="str"><f>HYPERLINK("mailto:formel@example.org","Post")</f><v>Post</v></c></row>
    <row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>ecke@example.org</t></is></c></row></sheetData>
    <headerFooter><oddFooter>&amp;L&amp;"Arial"&amp;10fuss@example.org&amp;R&amp;P</oddFooter></headerFooter>
    </worksheet>"""
    found = contacts(read(zipped({"xl/worksheets/sheet1.xml": sheet}, sample("sheet.xlsx"))))
    assert found["formel@example.org"] == ("link", "Eltern!A1")
    assert found["ecke@example.org"] == ("text", "Eltern!XFD1048576")
    assert found["fuss@example.org"] == ("text", "Eltern, footer")
    assert found["zelle@example.org"] == ("hidden", "text of no cell")


def test_a_document_of_pictures_alone_is_a_scan():
    assert read(docx("<w:p/>", parts={"word/media/image1.png": b"picture"})).obstacle is Obstacle.NO_TEXT


def test_rtf_escapes():
    body = rb"{\rtf1\ansi\ansicpg1250{\fonttbl{\f0 x@example.com;}}"
    body += rb"j\'f6rg@example.org \u252?bel@example.org\par \'b3ucja@example.org}"
    assert set(contacts(read(body))) == {"jörg@example.org", "übel@example.org", "łucja@example.org"}


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_what_a_workbook_holds_outside_its_cells(suffix):
    found = contacts(read(sample(f"extras.{suffix}")))
    assert {value.removesuffix("@example.org"): place for value, (place, _) in found.items()} == {
        "fusszeile": "text",
        "textfeld": "text",
        "formel": "link",
        "wahl1": "hidden",
        "wahl2": "hidden",
    }


@pytest.mark.parametrize("suffix", ["docx", "odt", "doc", "rtf", "pptx", "odp", "ppt.gz", "xlsx", "ods", "xls"])
def test_masters_sheet_names_and_footers_do_not_hide_that_a_file_is_only_a_picture(suffix):
    assert read(sample(f"pictures/picture.{suffix}")).obstacle is Obstacle.NO_TEXT


def test_a_formula_in_rtf_does_not_hide_another_object():
    formula, workbook = (rb"{\object{\*\objclass %b}{\*\objdata 01}}" % name for name in (b"Equation.3", b"Excel"))
    assert read(rb"{\rtf1 Text %b}" % formula).obstacle is None
    assert read(rb"{\rtf1 Text %b}" % (formula + workbook)).obstacle is Obstacle.UNSUPPORTED
