import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from schulcrawler.model import Obstacle
from schulcrawler.readers.formats import DEFAULT_OPTIONS, File, ReadOptions
from schulcrawler.readers.read import DOCUMENT_READERS, read_capped, read_web_file
from schulcrawler.readers.workers.pool import WorkerError, WorkerPool
from tests.readers.documents.files import contacts, docx, read, sample
from tests.support.server import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and caps on memory")


class DocumentWorker(WorkerPool):
    def __init__(self, size=1):
        super().__init__("document reader", size)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def read(self, file, options=DEFAULT_OPTIONS):
        return read_capped(self, DOCUMENT_READERS, file, options).result()


def text_through(worker: DocumentWorker, text: str = "a@example.org") -> str:
    return worker.read(File(text.encode(), "https://example.org/a.txt", "text/plain")).segments[0].text


def started_child(worker: DocumentWorker) -> subprocess.Popen:
    text_through(worker)
    return worker.workers[-1].process


def test_it_answers_as_the_readers_do_and_prints_nothing(capfd, tmp_path, monkeypatch):
    (tmp_path / "lxml.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with DocumentWorker() as worker:
        for body in (sample("letter.docx"), sample("sheet.xls")[:3000], sample("encrypted.pdf")):
            assert worker.read(File(body, "https://example.org/file")) == read(body)
    assert capfd.readouterr() == ("", "")


def test_threads_share_one_process_and_get_their_own_answers():
    texts = [f"person{number}@example.org" for number in range(40)]
    with DocumentWorker() as worker, ThreadPoolExecutor(4) as threads:
        child = started_child(worker)
        assert list(threads.map(lambda text: text_through(worker, text), texts)) == texts
        assert started_child(worker) is child
        assert os.getpgid(child.pid) != os.getpgid(0)  # so that Ctrl-C does not reach it
    assert child.poll() is not None


def test_a_stuck_read_costs_one_file():
    with DocumentWorker() as worker:
        started_child(worker).send_signal(signal.SIGSTOP)
        assert worker.read(File(sample("letter.pdf")), ReadOptions(seconds=1)).obstacle is Obstacle.TOO_COSTLY
        assert text_through(worker) == "a@example.org"


def test_a_process_that_died_between_reads_is_replaced():
    with DocumentWorker() as worker:
        child = started_child(worker)
        child.kill()
        child.wait()
        assert "kommentar@example.org" in contacts(worker.read(File(sample("letter.pdf"))))


def test_memory_is_capped():
    with DocumentWorker() as worker:
        options = ReadOptions(memory_bytes=350 * 1024 * 1024)
        assert worker.read(File(docx("<w:p/>" * 4_000_000)), options).obstacle is Obstacle.TOO_COSTLY
        assert text_through(worker) == "a@example.org"


def test_close_ends_a_read_in_another_thread():
    worker = DocumentWorker()
    started_child(worker).send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor(1) as threads:
        reading = threads.submit(text_through, worker)
        wait_until(lambda: worker.workers[0].jobs)
        worker.close()
        assert isinstance(reading.exception(), WorkerError)


def test_it_dies_with_its_parent():
    script = """
import sys
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from schulcrawler.readers.workers.pool import workers
read(File(b"text"))
print(workers().workers[0].process.pid, flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = os.pidfd_open(int(parent.stdout.readline()))
        parent.kill()
    has_ended, _, _ = select.select([child], [], [], 30)
    os.close(child)
    assert has_ended


def test_a_worker_that_cannot_start_raises_with_the_cause(tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise ImportError('no PDFium here')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with DocumentWorker() as worker, pytest.raises(WorkerError, match="no PDFium here"):
        text_through(worker)


def test_an_idle_worker_exits_and_the_next_read_starts_another(monkeypatch):
    with DocumentWorker() as worker:
        child = started_child(worker)
        with monkeypatch.context() as patched:
            patched.setattr("schulcrawler.readers.workers.worker.IDLE_SECONDS", 0)
            wait_until(lambda: child.poll() is not None)
        assert text_through(worker) == "a@example.org"


def test_only_workers_with_no_job_are_released():
    with DocumentWorker() as pool:
        child = started_child(pool)
        child.send_signal(signal.SIGSTOP)
        reading = read_capped(pool, DOCUMENT_READERS, File(b"a"), ReadOptions())
        pool.release()
        child.send_signal(signal.SIGCONT)
        assert reading.result().visible_text == "a"
        pool.release()
        wait_until(lambda: child.poll() is not None)
        assert text_through(pool) == "a@example.org"


def test_pages_go_to_a_worker_only_when_there_are_many_and_come_back_if_it_dies():
    page, offers = File(b"<!doctype html><p>a@example.org"), []
    with DocumentWorker(2) as pool:
        assert ([pool.offer(read_web_file, page) for _ in range(20)], pool.workers) == ([None] * 20, [])
        wait_until(lambda: offers.append(pool.offer(read_web_file, page)) or offers[-1])
        assert offers[-1].result() == read_web_file(page)
        (worker,) = pool.workers
        worker.process.send_signal(signal.SIGSTOP)
        held_up, document = (
            pool.offer(read_web_file, page),
            read_capped(pool, DOCUMENT_READERS, File(b"a"), ReadOptions()),
        )
        worker.process.kill()
        assert (held_up.result(), document.result().visible_text) == (None, "a")
