import base64

import pytest

from tests.readers.documents.files import DEMO, contacts, read, sample
from tests.support.scans import scan_phones


def card(*lines: bytes) -> bytes:
    return b"\r\n".join((b"BEGIN:VCARD", *lines, b"END:VCARD", b""))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_card_with_a_folded_address_and_a_uid(encoding):
    body = (DEMO / "schulsozialarbeit.vcf").read_text("utf-8").encode(encoding)
    assert contacts(read(body)) == {
        "h.reuter@example.org": ("text", "EMAIL, line 6"),
        "+493023125170": ("text", "TEL, line 7"),
        "beratung@example.org": ("text", "NOTE, line 8"),
    }


def test_a_calendar():
    assert contacts(read((DEMO / "termine.ics").read_bytes())) == {
        "f.naumann@example.org": ("link", "ORGANIZER, line 11"),
        "+493023125171": ("text", "DESCRIPTION, line 12"),
    }


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (b"EMAIL:j\xc3\r\n \xb6rg@example.org", "jörg@example.org"),
        (b"item1.EMAIL;type=INTERNET:a@example.org", "a@example.org"),
        (b"NOTE;CHARSET=ISO-8859-1;ENCODING=QUOTED-PRINTABLE:j=F6rg@exa=\r\nmple.org", "jörg@example.org"),
        (rb"NOTE:Fragen\na@example.org\, danke", "a@example.org"),
        (b'ATTENDEE;CN="Probe: T";EMAIL=a@example.org:urn:uuid:1', "a@example.org"),
        (b"TEL;VALUE=uri:tel:+49-30-23125100;ext=5", "+493023125100"),
        (b"Rest einer Zeile a@example.org", "a@example.org"),
    ],
)
def test_spellings(line, value):
    assert set(contacts(read(card(line)))) == {value}


@pytest.mark.parametrize(
    "line", [b"RELATED-TO:1@example.org", b"X-ABUID:1@example.org", b"PHOTO;ENCODING=b:03023125100"]
)
def test_identifiers_and_pictures_are_no_contacts(line):
    assert read(card(line)).segments == []


def test_a_fax_is_told_by_its_type():
    assert [hit.phone_type for hit in scan_phones(read(card(b"TEL;WORK;FAX:030 23125199")), "DE")] == ["fax"]


def test_an_attachment_is_read():
    line = b"ATTACH;ENCODING=BASE64;VALUE=BINARY:" + base64.b64encode(sample("sheet.xlsx"))
    assert "zelle@example.org" in contacts(read(card(line)))


def test_padding_at_the_end_of_every_line_does_not_break_a_folded_address():
    body = (DEMO / "schulsozialarbeit.vcf").read_bytes()
    assert contacts(read(b"".join(line + b" \r\n" for line in body.splitlines()))) == contacts(read(body))
