import subprocess
import sys

import pytest

from schulcrawler.readers.formats import is_document
from tests.readers.documents.files import DEMO, SAMPLES, sample


def test_every_sample_is_a_document():
    assert all(is_document(sample(path.name)) for path in SAMPLES.iterdir())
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
