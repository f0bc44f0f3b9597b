"""What real programs write into PPT and XLS beside the specification, and Excel's other formats."""

import zlib
from io import BytesIO
from struct import pack

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from schulcrawler.model import Obstacle
from tests.readers.documents.files import contacts, read, sample
from tests.readers.documents.ole import ole, streams_of


def record(record_type: int, payload: bytes, options: int = 0) -> bytes:
    return pack("<HHI", options, record_type, len(payload)) + payload


def slide(*records: bytes) -> bytes:
    return record(0x03EE, b"".join(records), 0xF)


def text(words: str) -> bytes:
    return record(0x0FA8, words.encode())


def embedded(body: bytes, cut: int = 0) -> bytes:
    packer = zlib.compressobj()
    packed = packer.compress(body) + packer.flush(zlib.Z_SYNC_FLUSH)  # with no end mark
    return record(0x1011, pack("<I", len(body)) + packed[: len(packed) - cut], 0x10)


def ppt(*objects: bytes, between: bytes = b"") -> bytes:
    document, offsets = b"", []
    for one in objects:
        offsets.append(len(document))
        document += one + between
    directory = record(0x1772, pack(f"<I{len(offsets)}I", len(offsets) << 20 | 1, *offsets))
    edit = record(0x0FF5, pack("<8xII12x", 0, len(document)))
    user = record(0x0FF6, pack("<III", 20, 0xE391C05F, len(document + directory)))
    return ole({"Current User": user, "PowerPoint Document": document + directory + edit})


LAST = slide(text("folie@example.org"))


@pytest.mark.parametrize(
    "body",
    [
        ppt(slide(record(0x0428, b"PK\3\4\x14\0\6\0 table styles", 0xF)), LAST),
        ppt(slide(record(0x138B, b"what an add-in keeps")), LAST),
        ppt(slide(), LAST, between=bytes(13) + b"left over"),
        ppt(embedded(ole({})), embedded(ole({"\1Ole": bytes(20), "\1CompObj": bytes(9)})), LAST),
        ppt(embedded(ole({"PROJECT": b"x", "VBA": {"dir": b"x"}})), LAST),
    ],
    ids=["zip as container", "add-in", "junk between objects", "empty objects", "macros"],
)
def test_a_sound_presentation_is_not_called_damaged(body):
    content = read(body)
    assert (set(contacts(content)), content.obstacle) == ({"folie@example.org"}, None)


def test_a_slide_that_is_cut_off_is_damage():
    content = read(ppt(slide(text("erste@example.org"), text("zweite"))[:-3], LAST))
    assert (set(contacts(content)), content.obstacle) == ({"erste@example.org", "folie@example.org"}, Obstacle.DAMAGED)


def test_a_bad_embedded_object_costs_only_itself():
    content = read(ppt(record(0x1011, b"\x99\0\0\0no zlib", 0x10), embedded(sample("sheet.xls")), LAST))
    assert contacts(content).keys() >= {"folie@example.org", "zelle@example.org"}
    assert content.unread_parts == {"embedded object": Obstacle.DAMAGED}


def test_a_file_that_was_dragged_into_a_document():
    attached = b"beilage@example.org"
    native = b"\2\0a.txt\0C:\\a.txt\0\0\0\3\0\x09\0\0\0C:\\a.txt\0" + pack("<I", len(attached)) + attached + b"rest"
    pool = {"_1": {"\1Ole10Native": pack("<I", len(native)) + native}, "_2": {"Fremd": b"x"}}
    content = read(ole({**streams_of(sample("letter.doc")), "ObjectPool": pool}))
    assert contacts(content)["beilage@example.org"] == ("text", "a.txt")
    assert content.unread_parts == {"embedded object": Obstacle.UNSUPPORTED}


def test_a_named_range_that_xlrd_cannot_work_out():
    workbook = streams_of(sample("sheet.xls"))["Workbook"]
    name = pack("<HBBH8x", 0, 0, 1, 9) + b"\0A" + b"\x2d" + bytes(8)  # an area relative to the cell that uses it
    start = workbook.index(b"\x5c\x00\x70\x00")  # The writer's name makes room, so that no sheet moves.
    patched = workbook[:start] + pack("<HH", 0x18, 0x70) + name.ljust(0x70, b"\0") + workbook[start + 0x74 :]
    content = read(ole({"Workbook": patched}))
    assert (contacts(content)["zelle@example.org"], content.obstacle) == (("text", "Eltern!B3"), None)


@pytest.mark.parametrize(("password", "obstacle"), [("VelvetSweatshop", None), ("geheim", Obstacle.ENCRYPTED)])
def test_only_the_password_that_excel_tries_by_itself_is_tried(password, obstacle):
    OOXMLFile(BytesIO(sample("sheet.xlsx"))).encrypt(password, sealed := BytesIO())
    content = read(sealed.getvalue(), "liste.xlsx")
    assert (content.obstacle, content.unread_parts) == (obstacle, {})
    assert contacts(content) == ({} if obstacle else contacts(read(sample("sheet.xlsx"))))


SPREADSHEET_ML = """<?xml version="1.0" encoding="{encoding}"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<DocumentProperties><Author>autorin@example.org</Author></DocumentProperties>
<Styles><Style ss:ID="null"><NumberFormat ss:Format="00000000000"/></Style></Styles>
<Worksheet ss:Name="Eltern"><Table><Column ss:Index="4" ss:Hidden="1"/>
<Row><Cell ss:MergeAcross="1"><Data ss:Type="String">Name</Data></Cell><Cell><Data ss:Type="String">Handy</Data></Cell>
</Row><Row ss:Index="3"><Cell ss:HRef="mailto:verweis@example.org"><Data ss:Type="String"><B>jörg</B>@example.org</Data>
<Comment><Data>notiz@example.org</Data></Comment></Cell><Cell ss:Index="3"><Data ss:Type="Number">1713920051</Data>
</Cell><Cell ss:StyleID="null"><Data ss:Type="Number">3023125100</Data></Cell></Row></Table></Worksheet></Workbook>"""


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_excel_2003_xml_is_a_sheet(encoding):
    content = read(SPREADSHEET_ML.format(encoding=encoding).encode(encoding), "export.xls")
    assert content.obstacle is None
    assert contacts(content) == {
        "jörg@example.org": ("text", "Eltern!A3"),
        "verweis@example.org": ("link", "Eltern!A3"),
        "notiz@example.org": ("comment", "Eltern!A3"),
        "+491713920051": ("text", "Eltern!C3"),
        "+493023125100": ("hidden", "Eltern!D3"),
        "autorin@example.org": ("metadata", "Author"),
    }
