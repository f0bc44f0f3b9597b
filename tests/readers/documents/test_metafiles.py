"""The text of EMF and WMF drawings. `tests/readers/ocr/make_samples.py` has LibreOffice write the samples."""

import base64
from struct import pack

import pytest

from schulcrawler.model import Obstacle
from tests.readers.documents.files import contacts, docx, paragraph, read, sample
from tests.support.pictures import png

TABLE = (
    "Name\tHandy\tE-Mail\nJörg Muster\t0171 3920001\tjörg@example.org\n"
    "Tilda Probe\t0171 3920002\ttilda.probe@example.org"
)
SAMPLES = ["emf.docx", "emf.odt", "emf.doc", "emf.rtf", "emf.xlsx", "emf.xls", "wmf.docx", "wmf.doc", "wmf.rtf"]


def emf(*runs, options=0):
    """Each run is a text with its x and y. A character is 10 wide."""
    body = pack("<II32x4s", 1, 44, b" EMF")
    for text, x, y in runs:
        count = len(text)
        body += pack("<II28xiiIII16xI", 84, 76 + 6 * count, x, y, count, 76, options, 76 + 2 * count)
        body += text.encode("utf-16-le") + pack("<i", 10) * count
    return body


def letter_with(drawing):
    return docx(paragraph("Anlage"), parts={"word/media/image1.emf": drawing})


@pytest.mark.parametrize("ocr", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_pasted_table_keeps_its_rows_and_cells(name, ocr):
    content = read(sample(f"pictures/{name}"), ocr=ocr)
    assert [one.text for one in content.segments if "picture" in (one.location or "")] == [TABLE]
    # OpenDocument keeps a copy as PNG, which could as well be a scan.
    assert content.obstacle is (Obstacle.PARTLY_NO_TEXT if name == "emf.odt" and not ocr else None)


def test_a_drawing_in_flat_open_document():
    data = base64.b64encode(emf(("a@example.org", 0, 0))).decode()
    flat = f'<office:document xmlns:office="urn:o"><office:binary-data>{data}</office:binary-data></office:document>'
    assert contacts(read(flat.encode())) == {"a@example.org": ("text", "picture 1")}


@pytest.mark.parametrize(
    "runs",
    [
        [("anna", 0, 0), ("-", 41, 0), ("lena@example.org", 49, 1)],
        [("an", 0, 0), ("anna-lena@example.org", 25, 0)],
        [("anna-", 0, 0), ("lena@example.org", 0, 25)],
        [("Name", 0, 0), ("E-Mail", 100, 0), ("Mustermeer", 0, 25), ("anna-lena@example.org", 100, 25)],
        [("Mustermeer", 0, 0), ("anna-lena@example.org", 60, 0)],
    ],
    ids=["cut into runs", "a space apart", "wrapped", "after a full cell", "after an overfull cell"],
)
def test_runs_are_joined_by_their_positions(runs):
    assert list(contacts(read(letter_with(emf(*runs))))) == ["anna-lena@example.org"]


def test_glyphs_without_their_letters_are_reported_unless_they_are_as_few_as_in_a_logo():
    assert read(letter_with(emf(("x" * 20, 0, 0), options=0x10))).obstacle is None
    assert read(letter_with(emf(("x" * 80, 0, 0), options=0x10))).unread_parts == {"picture 1": Obstacle.ILLEGIBLE}


@pytest.mark.parametrize("drawing", [emf(), b"", b"junk", emf() + bytes(64), emf(("Schule", 0, 0))[:60]])
def test_a_drawing_with_no_text_spoils_no_letter(drawing):
    assert read(letter_with(drawing)).obstacle is None


def test_the_text_of_a_drawing_does_not_hide_the_scan_beside_it():
    parts = {"word/media/a.emf": emf(("Schule", 0, 0)), "word/media/b.png": png("Liste")}
    assert read(docx("<w:p/>", parts=parts)).obstacle is Obstacle.PARTLY_NO_TEXT


def test_a_picture_that_cannot_be_unpacked_is_named_and_costs_only_itself():
    parts = {"word/media/a.png": bytes(200_000), "word/media/b.png": png("Liste")}
    content = read(docx(paragraph("Anlage"), parts=parts), ocr=True, unpacked_bytes=100_000)
    assert content.unread_parts == {"picture 1": Obstacle.TOO_COSTLY}
    assert [file.pictures[0].location for file in content.picture_files] == ["picture 2"]
