"""The OCR worker as the kernel sees it, so that native code is watched too."""

import os
import shutil
import sys

import pytest

from tests.readers.documents.files import DEMO
from tests.support.pictures import qr_code, saved
from tests.support.product import SCHULCRAWLER


@pytest.fixture
def trace(product, tmp_path):
    """Runs a command, and gives its output and those system calls of all its processes that are asked for."""
    if not shutil.which("strace"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no strace on PATH; on Debian: apt install strace")

    def run(calls, *command):
        log = tmp_path / "calls"
        watch = ("strace", "-f", "--seccomp-bpf", "-qq", "-e", "signal=none", "-e", f"trace={calls}", "-o", log)
        return product.finish(product.start(*watch, *command)).stdout, log.read_text()

    return run


@pytest.mark.system
def test_reading_pictures_opens_no_connection_and_leaves_no_file(product, trace, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    product.env = {name: value for name, value in product.env.items() if not name.startswith(("ORT_", "XDG_"))}
    product.env["HOME"] = str(home)
    (tmp_path / "code.png").write_bytes(saved(qr_code("mailto:code@example.org")))
    pictures = (DEMO / "notfallkontakte-scan.pdf", tmp_path / "code.png")
    found, calls = trace("connect,sendto,sendmsg,sendmmsg,execve", *SCHULCRAWLER, "extract", "emails", *pictures)
    assert found.split() == ["muster@example.com", "code@example.org"]
    assert calls.count("schulcrawler.readers.workers") >= 2  # one for the PDF, and one for OCR
    assert [call for call in calls.splitlines() if "execve" not in call] == []
    assert list(home.iterdir()) == []


def test_the_trace_would_show_a_connection_that_python_does_not_see(trace, serve):
    address = rf"b'\2\0' + ({serve({}).port}).to_bytes(2) + bytes([127, 0, 0, 1]) + bytes(8)"
    native = f"import ctypes; c = ctypes.CDLL(None); c.connect(c.socket(2, 1, 0), {address}, 16)"
    assert "127.0.0.1" in trace("connect", sys.executable, "-c", native)[1]


def test_without_a_picture_none_of_it_is_loaded(product, trace, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text('<p>a@example.org <img src="foto.jpg">')
    for name, copy in (("klassenliste.pdf", "a.pdf"), ("elternbrief.docx", "b.docx"), ("schulfest.jpg", "foto.jpg")):
        shutil.copy(DEMO / name, tmp_path / "site" / copy)
    _, calls = trace("openat,execve", *product.command(tmp_path / "site"))
    assert "schulcrawler.readers.workers" in calls
    assert [name for name in ("/onnxruntime/", "/cv2/", "/numpy/", "/rapidocr/", "/ocr/capped") if name in calls] == []
