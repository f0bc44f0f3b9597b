"""The parent's side of one worker process."""

import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple, cast

from msgspec import Raw, msgpack

from schulcrawler.readers.workers.protocol import Call, receive, send
from schulcrawler.system import processes

IDLE_SECONDS = 10  # A worker that has no job for this long exits, to free its memory.
_LOAD_SECONDS = 60
_WATCH_SECONDS = 0.1
_PIPE_BYTES = 1 << 20  # With room for several pages, a worker does not wait while this process is busy.


class Job(NamedTuple):
    """One call of a function in a worker."""

    module: str
    function: str  # "" only loads the module
    arguments: tuple[object, ...]
    result_type: Any
    seconds: float  # after which the worker is killed
    result: Future[Any]
    if_lost: Callable[[bool], object] | None = None  # makes the result if the worker dies, given whether it crashed

    def encoded(self) -> bytes:
        return msgpack.encode(Call(self.module, self.function, Raw(msgpack.encode(self.arguments))))


class Worker:
    """A subprocess that takes jobs in order. Call its methods only under `lock`. The callbacks come without it."""

    def __init__(
        self, lock: threading.RLock, on_answer: Callable[[Job, bytes], None], on_exit: Callable[["Worker"], None]
    ) -> None:
        self._lock, self._on_answer, self._on_exit = lock, on_answer, on_exit
        self.jobs: deque[Job] = deque()  # The first one is running.
        self.modules: set[str] = set()  # that it has loaded or is loading
        self._is_dismissed = False
        self._since = time.monotonic()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self.process = subprocess.Popen(
            processes.command_for("schulcrawler.readers.workers.child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A library may print a piece of the document.
            pipesize=_PIPE_BYTES,
            **processes.child_options(),
        )
        # Not every system can wait for a pipe with a time limit.
        for work in (self._write, self._read, self._watch):
            threading.Thread(target=work, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._is_dismissed and self.process.poll() is None

    @property
    def has_only_short_jobs(self) -> bool:
        return all(job.function and not job.if_lost for job in self.jobs)

    def load(self, module: str) -> None:
        """Have it import a module, unless it has."""
        if module not in self.modules:
            self.modules.add(module)
            self.give(Job(module, "", (), str, _LOAD_SECONDS, Future()))

    def give(self, job: Job) -> None:
        request = job.encoded()
        self.load(job.module)
        if not self.jobs:
            self._since = time.monotonic()
        self.jobs.append(job)
        self._outbox.put(request)

    def kill(self) -> None:
        self._is_dismissed = True
        self.process.kill()

    def _write(self) -> None:
        with suppress(OSError), cast(IO[bytes], self.process.stdin) as pipe:
            while request := self._outbox.get():
                send(pipe, request)

    def _read(self) -> None:
        with suppress(EOFError, OSError), cast(IO[bytes], self.process.stdout) as pipe:
            while True:
                answer = receive(pipe)
                with self._lock:
                    if not self.jobs[0].function and (error := msgpack.decode(answer)):
                        self.jobs[0].result.set_result(error)
                        self.kill()
                        break
                    job, self._since = self.jobs.popleft(), time.monotonic()
                self._on_answer(job, answer)
        self._outbox.put(None)
        self.process.wait()
        self._on_exit(self)

    def _watch(self) -> None:
        while self.process.returncode is None:
            time.sleep(_WATCH_SECONDS)
            with self._lock:
                if time.monotonic() - self._since > (self.jobs[0].seconds if self.jobs else IDLE_SECONDS):
                    self.kill()
