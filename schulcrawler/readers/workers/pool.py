"""Several document workers, so that documents that wait together are read on several cores."""

from queue import LifoQueue

from schulcrawler.model import Content
from schulcrawler.readers.formats import File
from schulcrawler.readers.options import ReadOptions
from schulcrawler.readers.workers.worker import DocumentWorker
from schulcrawler.system.children import cores

WORKER_COUNT = min(cores(), 4)  # More would only wait for the finders.


class WorkerPool:
    """A further worker starts only when all that run are busy."""

    def __init__(self, size: int = WORKER_COUNT) -> None:
        self._workers = [DocumentWorker() for _ in range(size)]
        self._idle: LifoQueue[DocumentWorker] = LifoQueue()
        for worker in reversed(self._workers):
            self._idle.put(worker)

    def read(self, file: File, options: ReadOptions) -> Content:
        worker = self._idle.get()
        try:
            return worker.read(file, options)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
