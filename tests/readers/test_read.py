import base64
import signal
from concurrent.futures import FIRST_COMPLETED, wait

import pytest

from schulcrawler.model import Obstacle
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.readers.read import DOCUMENT_READERS, read, read_capped, read_later
from schulcrawler.readers.workers.pool import WorkerPool, workers
from tests.readers.documents.files import contacts, docx, paragraph, sample

PAGE = b"""<!doctype html><p><b>t.probe</b>&#64;example.org <a href="tel:03023125100">Anruf</a>
<a href="https://example.net/plan">Plan</a> <a href="mehr.html">mehr</a><script src="//example.com/a.js"></script>"""


def attached(body: bytes) -> File:
    return File(b"BEGIN:VCALENDAR\nATTACH;ENCODING=BASE64:%b\nEND:VCALENDAR" % base64.b64encode(body))


def test_a_page_needs_no_worker(monkeypatch):
    monkeypatch.setattr(workers(), "submit", None)
    assert read(File(PAGE)).source == "html"


def test_an_html_attachment_is_read_as_html():
    content = read(attached(PAGE))
    assert (content.source, content.obstacle) == ("document", None)
    assert contacts(content).keys() == contacts(read(File(PAGE))).keys() == {"t.probe@example.org", "+493023125100"}
    assert contacts(content)["t.probe@example.org"] == ("text", "ATTACH, line 2")
    assert {link.url: link.role for link in content.links} == {
        "https://example.net/plan": "page",
        "https://example.com/a.js": "mention",
    }


def test_an_attached_page_that_a_script_builds_does_not_pass_for_read():
    content = read(attached(b'<!doctype html><div id="root"></div><script src="app.js"></script>'))
    assert content.obstacle is Obstacle.UNSUPPORTED


def test_options_reach_the_worker_with_each_file():
    file = File(docx(paragraph("a@example.org")))
    assert read(file, ReadOptions(unpacked_bytes=10)).obstacle is Obstacle.TOO_COSTLY
    assert read_later(file, ReadOptions(unpacked_bytes=10)).result().obstacle is Obstacle.TOO_COSTLY
    assert read(file).obstacle is None


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="stops the worker with a signal")
def test_a_second_worker_starts_only_while_the_first_is_busy():
    pool, letter = WorkerPool("reader", 2), (DOCUMENT_READERS, File(sample("letter.pdf")), ReadOptions())
    alone = [read_capped(pool, *letter).result() for _ in range(2)]
    (first,) = pool.workers
    first.process.send_signal(signal.SIGSTOP)
    reads = [read_capped(pool, *letter) for _ in range(2)]
    done, held_up = wait(reads, 60, FIRST_COMPLETED)
    first.process.send_signal(signal.SIGCONT)
    wait(reads, 60)
    pool.close()
    assert (len(done), len(held_up)) == (1, 1)
    assert [reading.result() for reading in reads] == alone
    assert "kommentar@example.org" in contacts(alone[0])
