"""Has the workers read the next documents while one is being searched."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from itertools import islice

from schulcrawler.model import Content
from schulcrawler.readers.formats import File
from schulcrawler.readers.options import ReadOptions
from schulcrawler.readers.read import document_workers, read, read_later
from schulcrawler.readers.workers.pool import WORKER_COUNT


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
