import zlib
from io import BytesIO

import pypdfium2
import pytest

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from tests.readers.documents.files import DEMO, contacts, pdf, read, sample, shown
from tests.support.scans import scan_emails, scan_urls

PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
SMALL_PICTURE = PICTURE.replace("595 0 0 842", "400 0 0 500")
XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:s="http://www.aiim.org/pdfa/ns/schema#">
<dc:creator><rdf:Seq><rdf:li>xmp@example.org</rdf:li></rdf:Seq></dc:creator>
<s:namespaceURI>http://ns.adobe.com/pdf/1.3/</s:namespaceURI></rdf:Description></rdf:RDF></x:xmpmeta>"""


def test_pages_links_comments_and_metadata():
    found = contacts(read(sample("letter.pdf")))
    assert found["schülerrat@example.org"] == ("text", "page 1")
    assert found["+493023125100"] == ("text", "page 2")
    assert found["verweis@example.org"] == found["+493023125101"] == ("link", "page 1")
    assert found["kommentar@example.org"] == ("comment", "page 1")
    assert found["autorin@example.org"] == ("metadata", "Author")


def test_form_fields_and_addresses_wrapped_in_narrow_cells():
    content = read(sample("form.pdf"))
    found = contacts(content)
    assert "maximiliane.mustermann@example.org" in [hit.value for hit in scan_emails(content)]  # as a placeholder
    assert found.pop("formular@example.org") == ("text", "page 1, form field")
    assert set(found) == {
        "anna.probe@example.org",
        "ben@gymnasium-am-see.example.org",
        "maximiliane.von.der.vorlage@example.org",
        *(f"+49171392000{row}" for row in range(1, 5)),
    }


def test_columns_are_parted():
    assert read(pdf(shown("030 23125100") + shown("12", x=200))).segments[0].text == "030 23125100\t12"


def test_an_address_that_runs_under_the_next_cell():
    page = shown("maximiliane.wintermann@example.org") + shown("0171 3920001", x=190)
    assert set(contacts(read(pdf(page)))) == {"maximiliane.wintermann@example.org", "+491713920001"}


@pytest.mark.parametrize("pack", [bytes, zlib.compress])
def test_xmp_is_read_without_its_namespaces(pack):
    stream = b"9 0 obj <</Type /Metadata /Subtype /XML>>\nstream\n" + pack(XMP) + b"\nendstream endobj\n"
    content = read(pdf(shown("Text"), extra=stream))
    assert contacts(content) == {"xmp@example.org": ("metadata", "XMP creator")}
    assert scan_urls(content, lambda _: False) == []


def test_attachments_are_read():
    with pypdfium2.PdfDocument(sample("form.pdf")) as document:
        document.new_attachment("liste.xlsx").set_data(sample("sheet.xlsx"))
        document.save(saved := BytesIO())
    assert contacts(read(saved.getvalue()))["zelle@example.org"] == ("text", "liste.xlsx, Eltern!B3")


@pytest.mark.parametrize(
    ("pages", "obstacle"),
    [
        ([PICTURE], Obstacle.NO_TEXT),
        ([shown("Anschreiben"), PICTURE], Obstacle.PARTLY_NO_TEXT),
        ([PICTURE + shown("Gescannt mit einer App")], Obstacle.PARTLY_NO_TEXT),
        ([PICTURE + shown("Ein Scan mit Texterkennung. " * 6)], None),
        ([shown("Anschreiben"), ""], None),
        ([PICTURE + shown("Erkannt").replace("BT", "BT 3 Tr")], None),
        ([SMALL_PICTURE, *[shown("Kapitel")] * 3], None),
        ([PICTURE, *[shown("Kapitel")] * 3], Obstacle.PARTLY_NO_TEXT),
        ([*[shown("Kapitel")] * 3, SMALL_PICTURE], Obstacle.PARTLY_NO_TEXT),
    ],
)
def test_scans_are_reported_and_blank_pages_are_not(pages, obstacle):
    assert read(pdf(*pages)).obstacle is obstacle


def test_a_scan_keeps_its_metadata():
    content = read((DEMO / "notfallkontakte-scan.pdf").read_bytes())
    assert content.obstacle is Obstacle.NO_TEXT
    assert [(segment.location, segment.text) for segment in content.segments] == [("Title", "Scan")]


@pytest.mark.parametrize(
    "marked",
    [
        "an t.probe@|example.org schreiben",
        "an t.probe|@example.org schreiben",
        "an t.probe@example.|org schreiben",
        "an t.probe@exam|ple.org schreiben",
        "an t.probe@schule.berlin.|de schreiben",
        "an t.|probe@example.org schreiben",
        "an anna-|lena@example.org schreiben",
        "an tilda.|probe@example.org schreiben",
        "E-Mail: Tilda.|Probe@example.org",
        "Frau Probe (carmen.|probe@example.org)",
        "Sie erreichen tilda.|probe@example.org jederzeit",
        "an maximiliane.muster|mann@example.org schreiben",
        "Sie erreichen sekre|tariat@example.org jederzeit",
        "E-Mail:info@gymnasium-|am-see.example.org",
        "Probe\tt.probe@example.co|m",
        "Probe\tmaximiliane.musterma|nn@gymnasium-muster|stadt.example.org",
        "Probe\tfamilie.ostwaldpro|be-|x@example.org",
        "siehe https://example.org/eltern-|abend und",
        "siehe https://www.example.|org/plan und",
        "siehe https://example.org/dokumente/|plan.pdf und",
        "Telefon 030 23125-|100 an",
    ],
)
def test_a_broken_contact_is_joined(marked):
    assert mend_wraps(marked.replace("|", "\n"), []).text == marked.replace("|", "")


@pytest.mark.parametrize("marked", ["unter 030|23125100 an", "unter 030 23125|100 an", "unter +49 30|23125100."])
def test_a_number_broken_at_a_space_is_joined(marked):
    assert mend_wraps(marked.replace("|", "\n"), []).text == marked.replace("|", " ")


@pytest.mark.parametrize(
    "text",
    [
        "info@example.org\nexample.org",
        "info@example.org\nwww.example.org",
        "www.example.org\ninfo@example.org",
        "a@example.org\nb@example.org",
        "Schreiben Sie an info@example.org.\nDe Vries antwortet.",
        "Schreiben Sie uns.\ninfo@example.org",
        "kontaktieren.\ninfo@example.org",
        "Sie können uns kontaktieren.\nprobe@example.org ist die Adresse",
        "Das Büro ist besetzt.\nprobe@example.org",
        "Wenden Sie sich an uns.\nprobe@example.org",
        "Wenden Sie sich an Tilda.\nprobe@example.org",
        "Fragen, bitte an\nprobe@example.org",
        "Web: example.org\nprobe@example.org",
        "07.09.2026\nan@example.org",
        "Sekretariat\ninfo@example.org",
        "an info@example.org\nund an uns",
        "https://example.org/\nexample.net",
        "Tel. 030 23125100\n12 Kinder",
        "Probe\t0171 3920001\n2\tMuster",
        "Vorwahl 030\n10115 Berlin",
    ],
)
def test_lines_that_only_follow_each_other_stay_apart(text):
    assert mend_wraps(text, []).text == text


def test_a_link_decides_about_a_hyphen():
    assert mend_wraps("sekre-\ntariat@example.org", ["mailto:sekretariat@example.org"]) == (
        "sekretariat@example.org",
        [],
    )


def test_without_a_link_both_readings_are_given():
    hits = scan_emails(read(pdf(shown("Bitte an anna-") + shown("lena@example.org schreiben", y=688))))
    assert {hit.value: hit.doubt is None for hit in hits} == {
        "anna-lena@example.org": True,
        "annalena@example.org": False,
    }


def test_a_doubtful_join_keeps_the_other_reading():
    assert mend_wraps("an tilda.\nprobe@example.org", []) == ("an tilda.probe@example.org", ["probe@example.org"])


def test_bookmarks_and_custom_properties():
    objects = b"""8 0 obj <</Kontakt (eigen@example.org)>> endobj
    9 0 obj <</First 10 0 R>> endobj 10 0 obj <</Title (marke@example.org)>> endobj\n"""
    body = pdf(shown("Text"), extra=objects).replace(b"/Root", b"/Info 8 0 R /Root")
    assert contacts(read(body.replace(b"/Catalog", b"/Catalog /Outlines 9 0 R"))) == {
        "eigen@example.org": ("metadata", "Kontakt"),
        "marke@example.org": ("metadata", "bookmarks"),
    }
