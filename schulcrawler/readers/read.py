"""The one way to read a file: for the crawl, for `extract`, and for a file inside another."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial

from schulcrawler.model import Content
from schulcrawler.readers.formats import File, Format, format_of
from schulcrawler.readers.options import DEFAULT_OPTIONS, ReadOptions
from schulcrawler.readers.workers.pool import WORKER_COUNT, WorkerPool
from schulcrawler.system.charset import decode_web_file, lazy_query_charset

# Documents wait in threads of their own, because the event loop's pool also resolves host names.
_document_threads = ThreadPoolExecutor(WORKER_COUNT)


def read(file: File, options: ReadOptions = DEFAULT_OPTIONS) -> Content:
    """What a file holds. A bad file sets `Content.obstacle`. Without a URL, relative links are dropped."""
    row = format_of(file)
    return _read_web_file(row, file) if row.is_web else document_workers().read(file, options)


def read_later(file: File, options: ReadOptions) -> Future[Content]:
    """For a document. Several are read at once."""
    return _document_threads.submit(document_workers().read, file, options)


@cache
def document_workers() -> WorkerPool:
    """Those that all reads of this process share. They start with the first documents, and end with the process."""
    return WorkerPool()


def _read_web_file(row: Format, file: File) -> Content:
    reader = row.load_reader()
    if row.name == "html":
        reader = partial(reader, query_charset=lazy_query_charset(file.body, file.content_type))
    content: Content = reader(decode_web_file(file.body, file.content_type), file.url)
    return content
