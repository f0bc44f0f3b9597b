"""Reads documents in subprocesses, so that a file that crashes or stalls a parser costs only itself."""

import subprocess
import threading
from contextlib import suppress
from queue import LifoQueue
from typing import IO, Self, cast

from msgspec import msgpack

from schulcrawler.model import Content, Obstacle, Picture
from schulcrawler.readers.formats import DEFAULT_OPTIONS, File, ReadOptions, format_of
from schulcrawler.readers.workers.protocol import ReadRequest, receive, send
from schulcrawler.system import processes
from schulcrawler.system.errors import AuditError
from schulcrawler.system.processes import cores

_CHILD_MODULE = "schulcrawler.readers.workers.child"
_START_SECONDS = 60
# The child stops by itself at the time limit and sends what it has. It is killed only when stuck inside a library.
_GRACE_FACTOR = 1.25


class WorkerError(AuditError):
    """The worker could not start, or has been closed. No file has caused this."""


class DocumentWorker:
    """One subprocess, started on first use and replaced when it dies. Reads from several threads take turns."""

    def __init__(self, module: str = _CHILD_MODULE, name: str = "document reader") -> None:
        self._module, self._name = module, name
        self._read_lock = threading.Lock()
        self._child_lock = threading.Lock()
        self._child: _Child | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, file: File, options: ReadOptions = DEFAULT_OPTIONS, picture: Picture | None = None) -> Content:
        """What the file holds. A bad file sets `Content.obstacle`; a read that `close` cuts off raises WorkerError."""
        request = msgpack.encode(ReadRequest(file, options, picture))
        with self._read_lock:
            child = self._ready_child()
            try:
                response = child.exchange(request, options.seconds * _GRACE_FACTOR)
            except (EOFError, OSError):
                child.dispose()
                self._refuse_if_closed()
                return Content(format_of(file).source, obstacle=child.obstacle_from_exit())
            except BaseException:
                child.dispose()  # Otherwise the next read would get this one's response.
                raise
        return msgpack.decode(response, type=Content)

    def start(self) -> None:
        """Have the subprocess load its readers while the caller goes on."""
        with self._child_lock:
            if not (self._child or self._closed):
                self._child = _Child(self._module, self._name)

    def close(self) -> None:
        """End the subprocess, and with it any read that another thread is waiting for."""
        with self._child_lock:
            self._closed = True
            child, self._child = self._child, None
        if child:
            child.kill()
            with self._read_lock:
                child.dispose()

    def _ready_child(self) -> "_Child":
        with self._child_lock:
            self._refuse_if_closed()
            if self._child and not self._child.is_alive():
                self._child.dispose()
                self._child = None
            child = self._child = self._child or _Child(self._module, self._name)
        if not child.is_ready:
            child.wait_until_ready()
        return child

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise WorkerError(f"The {self._name} has been closed") from None


class _Child:
    """The running subprocess and its pipes."""

    def __init__(self, module: str, name: str) -> None:
        self._name = name
        self.is_ready = False
        try:
            self._process = subprocess.Popen(
                processes.command_for(module),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                **processes.child_options(),
            )
        except OSError as error:
            raise WorkerError(f"The {name} could not start: {error}") from error
        self._requests = cast(IO[bytes], self._process.stdin)
        self._responses = cast(IO[bytes], self._process.stdout)
        self._errors = cast(IO[bytes], self._process.stderr)

    def wait_until_ready(self) -> None:
        try:
            self.exchange(None, _START_SECONDS)
            self.is_ready = True
        except EOFError:
            last_line = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            self.dispose()
            raise WorkerError(f"The {self._name} could not start: {last_line or 'it was stopped'}") from None

    def exchange(self, request: bytes | None, seconds: float) -> bytes:
        watchdog = threading.Timer(seconds, self.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            if request is not None:
                send(self._requests, request)
            return receive(self._responses)
        finally:
            watchdog.cancel()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def obstacle_from_exit(self) -> Obstacle:
        return Obstacle.DAMAGED if processes.has_crashed(self._process.returncode) else Obstacle.TOO_COSTLY

    def kill(self) -> None:
        self._process.kill()

    def dispose(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._requests, self._responses, self._errors):
            with suppress(OSError):
                pipe.close()


WORKER_COUNT = min(cores(), 4)  # More workers would only wait for the finders.


class WorkerPool:
    """A further worker starts only when all that run are busy."""

    def __init__(self, size: int = WORKER_COUNT) -> None:
        self._workers = [DocumentWorker() for _ in range(size)]
        self._idle: LifoQueue[DocumentWorker] = LifoQueue()
        for worker in reversed(self._workers):
            self._idle.put(worker)

    def start(self) -> None:
        self._workers[0].start()

    def read(self, file: File, options: ReadOptions) -> Content:
        worker = self._idle.get()
        try:
            return worker.read(file, options)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
