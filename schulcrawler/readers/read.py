"""The one way to read a file: for the crawl, for `extract`, and for a file inside another."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import islice

from schulcrawler.model import Content
from schulcrawler.readers.formats import DEFAULT_OPTIONS, File, Format, ReadOptions, format_of
from schulcrawler.readers.workers.worker import WORKER_COUNT, WorkerPool
from schulcrawler.system.charset import decode_web_file, lazy_query_charset

# Documents wait in threads of their own, because the event loop's pool also resolves host names.
_document_threads = ThreadPoolExecutor(WORKER_COUNT)


def read(file: File, options: ReadOptions = DEFAULT_OPTIONS) -> Content:
    """Return what a file holds. A bad file sets `Content.obstacle`. Without a URL, relative links are dropped."""
    row = format_of(file)
    return _read_web_file(row, file) if row.is_web else document_workers().read(file, options)


def read_later(file: File, options: ReadOptions) -> Future[Content]:
    """Begin to read a document. Several are read at once."""
    return _document_threads.submit(document_workers().read, file, options)


@cache
def document_workers() -> WorkerPool:
    """Return the workers that all reads of this process share. They start with the first documents."""
    return WorkerPool()


def _read_web_file(row: Format, file: File) -> Content:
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
            try:
                return self._begun.popleft()[1].result()
            except KeyboardInterrupt:
                document_workers().close()  # Python would wait for the reads that have begun.
                raise
        return read(file, self._options)
