"""The one way to read a file: for the crawl, for `extract`, and for a file inside another."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from schulcrawler.model import Content
from schulcrawler.readers.charset import decode_web_file, lazy_query_charset
from schulcrawler.readers.documents.worker import DocumentWorker
from schulcrawler.readers.formats import File, Format, format_of
from schulcrawler.readers.options import DEFAULT_OPTIONS, ReadOptions

# Documents wait in a thread of their own, because the event loop's pool also resolves host names.
_document_thread = ThreadPoolExecutor(1)


def read(file: File, options: ReadOptions = DEFAULT_OPTIONS) -> Content:
    """What a file holds. A bad file sets `Content.obstacle`. Without a URL, relative links are dropped."""
    row = format_of(file)
    return _read_web_file(row, file) if row.is_web else document_worker().read(file, options)


async def read_async(file: File, options: ReadOptions = DEFAULT_OPTIONS) -> Content:
    """Like `read`, but the event loop goes on while the worker reads a document."""
    import asyncio  # slow to import, and `extract` has no use for it

    row = format_of(file)
    if row.is_web:
        return _read_web_file(row, file)
    return await asyncio.get_running_loop().run_in_executor(_document_thread, document_worker().read, file, options)


@cache
def document_worker() -> DocumentWorker:
    """The worker that all reads of this process share. It starts with the first document, and ends with the process."""
    return DocumentWorker()


def _read_web_file(row: Format, file: File) -> Content:
    reader = row.load_reader()
    if row.name == "html":
        reader = partial(reader, query_charset=lazy_query_charset(file.body, file.content_type))
    content: Content = reader(decode_web_file(file.body, file.content_type), file.url)
    return content
