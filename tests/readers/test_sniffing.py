"""Telling formats and encodings by the bytes."""

import codecs

import pytest

from tests.readers.web.audit import SITE, contacts, read, read_web


@pytest.mark.parametrize(
    ("body", "name", "content_type", "source"),
    [
        (b"<!DOCTYPE html><p>x", "a.js", "application/pdf", "html"),
        (b"<!-- x -->\n<HTML><p>x", "", "", "html"),
        (b'<?xml version="1.0"?>\n<html xmlns="x"><p>x', "", "application/xml", "html"),
        (b"Warning: x in a.php\n<!doctype html><p>x", "", "text/plain", "html"),
        (b"Hallo <b>Welt</b>", "", "", "html"),
        (b"<my-app></my-app>", "", "text/html", "html"),
        (b"", "", "text/html", "html"),
        (b'<rss version="2.0"><channel/></rss>', "", "text/html", "asset"),
        (b"<svg><title>x</title></svg>", "", "", "asset"),
        (b'[{"a": "<p>x</p>"}]', "", "text/html", "asset"),
        (b"var a = '<p>x</p>'", "a.js?v=2", "text/plain", "asset"),
        (b"<!--\nvar a = 1\n//-->", "", "text/javascript", "asset"),
        (b"p { color: red }", "a.css", "", "asset"),
        (b"%PDF-1.4\n", "a.html", "text/html", None),
        (b"BEGIN:VCARD\nEND:VCARD", "", "text/html", None),
        (bytes(range(256)), "a.js", "text/javascript", None),
        (b"Name;Mail\nTilda;t@example.org", "", "text/html", None),
        (b"<t@example.org> schrieb: a < b", "", "", None),
        (b"[Termine] 2025", "", "", None),
        (b"Schreib <b>fett</b>", "a.txt", "text/plain", None),
    ],
)
def test_the_bytes_decide(body, name, content_type, source):
    content = read_web(body, SITE + name, content_type)
    assert (content and content.source) == source


PAGE = "<p>jörg@example.org</p>"
LATE = f"<html><!--{' ' * 5000}--><meta charset=iso-8859-2><p>łucja@example.org</p>"


@pytest.mark.parametrize(
    ("body", "content_type", "address"),
    [
        (PAGE.encode(), "text/html", "jörg@example.org"),
        (PAGE.encode("cp1252"), "text/html", "jörg@example.org"),
        (codecs.BOM_UTF8 + PAGE.encode(), "text/html; charset=koi8-r", "jörg@example.org"),
        (PAGE.encode("utf-16"), "", "jörg@example.org"),
        (PAGE.encode("utf-16-be"), "", "jörg@example.org"),
        (f"<meta charset=iso-8859-1>{PAGE}".encode(), "text/html; charset=iso-8859-1", "jörg@example.org"),
        (f"<meta charset=utf-8>{PAGE}".encode("cp1252"), "text/html; charset=utf-8", "jörg@example.org"),
        (LATE.encode("iso-8859-2"), "text/html", "łucja@example.org"),
        (LATE.encode("iso-8859-2"), "text/html; charset=utf-8", "łucja@example.org"),
        ('<?xml version="1.0" encoding="latin2"?><a>łucja@example.org</a>'.encode("latin2"), "", "łucja@example.org"),
    ],
)
def test_encoding(body, content_type, address):
    assert contacts(body, content_type) == {address}


@pytest.mark.parametrize(
    ("markup", "language"),
    [('<html lang="de_AT">', "de-AT"), ('<meta http-equiv="Content-Language" content="fr, en">', "fr"), ("<p>", None)],
)
def test_language(markup, language):
    assert read(markup).language == language
