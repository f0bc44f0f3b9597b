"""Places in office files, archives and mail that few people know of."""

from email.message import EmailMessage
from io import BytesIO
from struct import pack
from zipfile import ZipFile

from schulcrawler.readers.ocr.client import read_pictures
from tests.readers.documents.files import contacts, docx, paragraph, read, sample
from tests.readers.documents.ole import ole, streams_of
from tests.readers.documents.test_metafiles import emf, letter_with
from tests.support.pictures import drawn, saved

ADDRESS = "t.probe@example.org"


def test_an_archives_comment_and_a_member_that_is_named_after_an_address():
    with ZipFile(body := BytesIO(), "w") as archive:
        archive.comment = ADDRESS.encode()
        archive.writestr("emil@example.org.txt", "Aufsatz")
    assert contacts(read(body.getvalue())) == {
        ADDRESS: ("metadata", "archive comment"),
        "emil@example.org": ("metadata", "file name"),
    }


def test_the_strings_of_a_macro():
    source = b'Attribute VB_Name = "M"\nApplication.Run \' example\nTo = "t.probe@'
    packed = b"".join(b"\0" + source[at : at + 8] for at in range(0, len(source), 8))
    copy = (len(source) - source.index(b"example") - 1) << 10 | len(b"example") - 3
    packed += pack("<BH", 1, copy) + b'.org"'
    module = b"junk\x01" + pack("<H", 0xB000 | len(packed) - 1) + packed
    project = ole({"PROJECT": b"ID", "VBA": {"M": module}})
    content = read(docx(paragraph("Brief"), parts={"word/vbaProject.bin": project}))
    assert (contacts(content), content.obstacle) == ({ADDRESS: ("script", "vbaproject.bin, macro")}, None)
    assert "Application" not in "".join(segment.text for segment in content.segments)


def test_a_custom_property_of_an_old_file():
    first = pack("<II", 8, 0)
    second = pack("<IIIIII", 0, 1, 2, 16, 0x1E, len(ADDRESS) + 1) + ADDRESS.encode() + b"\0"
    summary = pack("<H22xI16xI16xI", 0xFFFE, 2, 68, 68 + len(first)) + first + second
    content = read(ole(streams_of(sample("letter.doc")) | {"\x05DocumentSummaryInformation": summary}))
    assert (contacts(content)[ADDRESS], content.obstacle) == (("metadata", "Custom property"), None)


def test_a_chart_of_microsoft_graph_is_no_damaged_workbook():
    label = bytes(7) + bytes([len(ADDRESS), 1]) + ADDRESS.encode("utf-16-le")
    records = pack("<HHHH12x", 0x809, 16, 0x680, 5) + pack("<HH", 0x204, len(label)) + label
    content = read(ole({"Workbook": records}))
    assert (contacts(content), content.obstacle) == ({ADDRESS: ("text", "chart")}, None)


def test_a_drawing_in_a_mail():
    mail = EmailMessage()
    mail.set_content("Anlage")
    mail.add_attachment(emf((ADDRESS, 0, 0)), "image", "x-emf", filename="image1.emf")
    assert contacts(read(bytes(mail))) == {ADDRESS: ("text", "image1.emf")}


def test_the_text_of_emf_plus():
    text = ADDRESS.encode("utf-16-le")
    record = pack("<HHII8xI16x", 0x401C, 0, 40 + len(text), 28 + len(text), len(ADDRESS)) + text
    drawing = emf() + pack("<III4s", 70, 16 + len(record), 4 + len(record), b"EMF+") + record
    assert contacts(read(letter_with(drawing))) == {ADDRESS: ("text", "picture 1")}


def test_a_bitmap_in_a_drawing():
    bitmap = saved(drawn(ADDRESS), "DIB")
    record = pack("<II40x4I16x", 81, 80 + len(bitmap), 80, 40, 120, len(bitmap) - 40) + bitmap
    read_pictures(content := read(letter_with(emf() + record), ocr=True))
    assert contacts(content) == {ADDRESS: ("text", "picture 1")}


def test_svg_and_a_row_of_boxes_in_a_letter():
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text>{ADDRESS}</text></svg>'
    cells = "".join(f"<w:tc>{paragraph(sign)}</w:tc>" for sign in "emil@example.org")
    content = read(docx(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>", parts={"word/media/image1.svg": svg}))
    assert contacts(content) == {"emil@example.org": ("text", None), ADDRESS: ("text", "image1.svg")}


def test_the_header_text_box_and_link_of_excel_95():
    def record(kind, payload=b""):
        return pack("<HH", kind, len(payload)) + payload

    def counted(text):
        return bytes([len(text)]) + text

    link = bytes(22) + b"\x17" + counted(b"mailto:link@example.org") + b"\x42\x01\x67\x01"
    book = record(0x809, pack("<4H", 0x500, 5, 0, 1995)) + record(0x42, pack("<H", 1252)) + record(0x0A)
    sheet = record(0x14, counted(b"&Ckopf@example.org")) + record(0x5D, bytes(70) + ADDRESS.encode()) + record(6, link)
    assert contacts(read(ole({"Book": book + sheet}))) == {
        "kopf@example.org": ("text", "header"),
        ADDRESS: ("text", "text box"),
        "link@example.org": ("link", None),
    }
