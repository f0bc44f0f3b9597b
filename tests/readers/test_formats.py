import subprocess
import sys

import pytest

from schulcrawler.readers.formats import FORMATS, File, category_by_name, category_by_type, format_of, is_document
from tests.readers.documents.files import DEMO, SAMPLES, sample


def test_every_sample_is_a_document():
    assert all(is_document(sample(path.name)) for path in SAMPLES.glob("*.*"))
    assert all(is_document(path.read_bytes()) for path in DEMO.iterdir())


def test_a_pdf_behind_a_warning():
    assert is_document(b"<b>Warning</b>: headers already sent\n" + sample("letter.pdf"))


@pytest.mark.parametrize("text", [b"", b"<html>A file begins with %PDF-1.4", b"PKW-Stellplatz", b"BMW-Werk Berlin"])
def test_text_is_none(text):
    assert not is_document(text)


def test_no_parser_is_loaded_outside_the_worker():
    script = "import sys, schulcrawler.readers.read; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "PIL", "pypdfium2", "xlrd", "olefile", "scrapy"} & set(loaded)


def test_every_row_names_a_reader_that_exists_and_suffixes_of_its_own():
    assert all(callable(row.load_reader()) for row in FORMATS if row.reader)
    suffixes = [suffix for row in FORMATS for suffix in row.suffixes.split()]
    assert len(suffixes) == len(set(suffixes))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        (File(b"a;b", "https://example.org/a.CSV?v=2#top"), "csv"),
        (File(b"a;b", "Klasse #3.csv"), "csv"),
        (File(b"a;b", "", "text/csv; charset=utf-8"), "csv"),
        (File(b"a;b", "csv"), "text"),
        (File("\n begin:vcalendar\r\n".encode("utf-16")), "card"),
        (File("BEGIN:VCARD\n".encode("utf-16-be")), "card"),
        (File(b"BEGIN:VCARDS are"), "text"),
        (File(b"\x1f\x8b\x08 text", "a.txt"), "packed"),
        (File(b"\x00\x00\x00\x18ftypmp42"), "media"),
        (File(b"\x00\x00\x00\x18ftypavif"), "image"),
        (File(bytes(range(256)), "a.html", "text/html"), "binary"),
    ],
)
def test_format_of(file, name):
    assert format_of(file).name == name


def test_what_a_name_or_a_type_lets_the_crawl_expect():
    names = {"/a.PDF": "document", "/a.zip": "archive", "/a.svg": "asset", "/a.rss": "data", "/a.html": None, "/": None}
    assert {name: category_by_name(name) for name in names} == names
    types = {
        "application/pdf": "document",
        "image/png": "image",
        "font/woff2": "media",
        "image/svg+xml": None,
        "": None,
    }
    assert {name: category_by_type(name) for name in types} == types
