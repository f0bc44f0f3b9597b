"""The one way to read a file: for the crawl, for `extract`, and for a file inside another."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from itertools import islice

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.formats import DEFAULT_OPTIONS, File, ReadOptions, format_of
from schulcrawler.readers.workers.pool import WORKER_COUNT, WorkerPool, workers
from schulcrawler.readers.workers.worker import Job
from schulcrawler.system.charset import decode_web_file, lazy_query_charset

DOCUMENT_READERS = "schulcrawler.readers.documents.capped"
# A reader stops by itself at the time limit and sends what it has. It is killed only when stuck inside a library.
_GRACE_FACTOR = 1.25


def read(file: File, options: ReadOptions = DEFAULT_OPTIONS) -> Content:
    """Return what a file holds. A bad file sets `Content.obstacle`. Without a URL, relative links are dropped."""
    return read_web_file(file) if format_of(file).is_web else read_later(file, options).result()


def read_later(file: File, options: ReadOptions) -> Future[Content]:
    """Begin to read a document in a worker. Several are read at once."""
    return read_capped(workers(), DOCUMENT_READERS, file, options)


def read_capped(pool: WorkerPool, module: str, file: File, options: ReadOptions, *more: object) -> Future[Content]:
    """Have a worker call the module's `read`. If it dies of that, the file is damaged or too costly."""

    def if_lost(has_crashed: bool) -> Content:
        return Content(format_of(file).source, obstacle=Obstacle.DAMAGED if has_crashed else Obstacle.TOO_COSTLY)

    job = Job(module, "read", (file, options, *more), Content, options.seconds * _GRACE_FACTOR, Future(), if_lost)
    pool.submit(job)
    return job.result


def read_web_file(file: File) -> Content:
    """Read a page, a script, a style sheet or data, in this process."""
    row = format_of(file)
    reader = row.load_reader()
    if row.name == "html":
        reader = partial(reader, query_charset=lazy_query_charset(file.body, file.content_type))
    content: Content = reader(decode_web_file(file.body, file.content_type), file.url)
    return content


class ReadAhead:
    """`expected` are the documents that will be asked for, in order. Any other file is read when it comes."""

    def __init__(self, expected: Iterable[File], options: ReadOptions) -> None:
        self._expected = iter(expected)
        self._options = options
        self._begun: deque[tuple[File, Future[Content]]] = deque()

    def read(self, file: File) -> Content:
        more = islice(self._expected, 2 * WORKER_COUNT - len(self._begun))
        self._begun.extend((document, read_later(document, self._options)) for document in more)
        if self._begun and self._begun[0][0] == file:
            return self._begun.popleft()[1].result()
        return read(file, self._options)
