from email.message import EmailMessage

import compressed_rtf
import pytest

from schulcrawler.model import Obstacle
from schulcrawler.readers.formats import File, format_of
from tests.readers.documents.files import contacts, docx, read, sample
from tests.readers.documents.ole import ole
from tests.support.scans import scan_emails

TEXT = "Grüße! Wer noch mitfahren kann, meldet sich bitte bald bei jörg.probst@example.org oder Tel. 0171 3920051."
FOUND = {"jörg.probst@example.org", "+491713920051"}


def mail(encoding: str = "quoted-printable", charset: str = "utf-8") -> EmailMessage:
    message = EmailMessage()
    message["From"] = "Büro <sekretariat@example.org>"
    message["Subject"] = "Für Rückfragen zum Wandertag der Klassen fünf und sechs: betreff@example.org"
    message["Message-ID"] = "<kennung@example.org>"
    message.set_content(TEXT, cte=encoding, charset=charset)
    return message


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_any_transfer_encoding(encoding, charset, line_end):
    content = read(mail(encoding, charset).as_bytes().replace(b"\n", line_end))
    assert content.obstacle is None
    assert set(contacts(content)) == FOUND | {"sekretariat@example.org", "betreff@example.org"}
    assert len(scan_emails(content)) == 3


def test_alternatives_attachments_and_forwarded_mail():
    message = mail()
    message.add_alternative("<p>Danke, <a title=kolja@example.org>Kolja</a>", subtype="html", cte="quoted-printable")
    message.add_attachment(sample("sheet.xlsx"), "application", "octet-stream", filename="Liste für 5a.xlsx")
    message.add_attachment(sample("encrypted.pdf"), "application", "pdf", filename="zeugnis.pdf")
    message.add_attachment(b"\x30\x80\x06\0\0\0\1\2", "application", "pkcs7-signature", filename="smime.p7s")
    (forwarded := mail())["Cc"] = "kopie@example.org"
    message.add_attachment(forwarded)
    content = read(b"Received: from a by b id c@example.net for <postfach@example.org>; Mon\n" + message.as_bytes())
    found = contacts(content)
    assert found["kolja@example.org"] == ("attribute", "body, title")
    assert found["zelle@example.org"] == ("text", "Liste für 5a.xlsx, Eltern!B3")
    assert found["kopie@example.org"] == ("text", "Cc")
    assert found["postfach@example.org"] == ("metadata", "Received")
    assert "c@example.net" not in found
    assert content.unread_parts == {"zeugnis.pdf": Obstacle.ENCRYPTED}


def test_every_mail_of_an_mbox():
    second = mail("base64")
    second.set_content("zweite@example.org", cte="base64")
    found = contacts(read(b"\n".join(message.as_bytes(unixfrom=True) for message in (mail(), second))))
    assert found.keys() >= FOUND | {"zweite@example.org"}


def test_a_cut_or_encrypted_mail_is_reported():
    message = mail()
    message.add_attachment(b"x" * 900, "text", "plain", filename="a.txt")
    assert read(message.as_bytes()[:-500]).obstacle is Obstacle.DAMAGED
    sealed = b"MIME-Version: 1.0\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG"
    assert read(sealed).obstacle is Obstacle.ENCRYPTED


@pytest.mark.parametrize("name", ["seite.mht", "brief.doc", "liste.xls", "in.docx"])
def test_mht_under_any_name(name):
    page = EmailMessage()
    page.add_related(f'<html><p style="color: red">{TEXT}</p>', subtype="html", cte="quoted-printable")
    page.add_related(b"PK\3\4", "application", "vnd.ms-officetheme")
    body = page.as_bytes()
    content = read(docx("", parts={"word/teil.mht": body}) if name == "in.docx" else body, name)
    assert (set(contacts(content)), content.obstacle) == (FOUND, None)


def test_a_note_that_begins_like_a_mail_is_text_unless_named_so():
    note = b"From: a@example.org\nTo: b@example.org\n\nHallo"
    assert [format_of(File(note, name)).name for name in ("a.txt", "a.eml")] == ["text", "mail"]


def properties(**texts: str) -> dict:
    streams = {f"__substg1.0_{number[1:]}001F": text.encode("utf-16-le") for number, text in texts.items()}
    return {"__properties_version1.0": bytes(32), **streams}


def test_outlook_message():
    rtf = compressed_rtf.compress(rb"{\rtf1\ansi weiter@example.org}")
    inner = {**properties(), "__substg1.0_10090102": rtf}
    message = {
        **properties(p1000=TEXT, p0C1F="t.probe@example.org", p1035="<kennung@example.org>"),
        "__substg1.0_10130102": b'<a href="mailto:verweis@example.org">Mail</a>',
        "__recip_version1.0_#00000000": properties(p3001="Frau Probe", p39FE="an@example.org"),
        "__attach_version1.0_#00000000": {**properties(p3707="a.csv"), "__substg1.0_37010102": b"x;zelle@example.org"},
        "__attach_version1.0_#00000001": {**properties(), "__substg1.0_3701000D": inner},
    }
    content = read(ole(message), "post.msg")
    assert content.obstacle is None
    assert contacts(content) == {
        **dict.fromkeys((*FOUND, "weiter@example.org"), ("text", "body")),
        "t.probe@example.org": ("text", "From"),
        "an@example.org": ("text", "To"),
        "verweis@example.org": ("link", "body"),
        "zelle@example.org": ("text", "a.csv, B1"),
    }


@pytest.mark.parametrize("line_end", ["\r\n", "  \n", "\t\r\n", "\r"])
def test_any_line_end_in_quoted_printable(line_end):
    lines = ("MIME-Version: 1.0", "Content-Transfer-Encoding: quoted-printable", "", "an m=C3=BCl=", "ler@example.org")
    mail = "".join(line + (line_end if line else line_end.lstrip(" \t")) for line in lines)
    assert list(contacts(read(mail.encode()))) == ["müller@example.org"]
