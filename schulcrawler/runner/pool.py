"""Runs audits in child processes on this machine: one process a core, each with several sites at once.

Parent and child exchange lines of JSON. An `Assignment` goes to the child, and `Update`s and one `Completion` come
back. An empty line is the child's heartbeat.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from itertools import count
from typing import NamedTuple

import msgspec

from schulcrawler.audit.progress import Progress
from schulcrawler.config.plans import Plan
from schulcrawler.languages.wording import Message
from schulcrawler.report.overview import SiteResult
from schulcrawler.runner.results import failure, not_started
from schulcrawler.system import processes
from schulcrawler.system.errors import AuditError

SITES_PER_PROCESS = 25
SILENCE_SECONDS = 300  # A process that sends nothing for this long is killed.
IDLE_SECONDS = 60  # A process that has no audit for this long exits, since the review page may stay open for days.
_LINE_LIMIT = 2**28

OnProgress = Callable[[Progress], None]


class Assignment(msgspec.Struct):
    """Tells the child to run an audit. Its answers carry the same `number`."""

    number: int
    plan: Plan
    wants_progress: bool


class Update(msgspec.Struct, tag=True):
    """The progress of a running audit."""

    number: int
    progress: Progress


class Completion(msgspec.Struct, tag=True):
    """The result of an audit that has ended."""

    number: int
    result: SiteResult


class Pool:
    """Starts child processes as audits need them. Call `close` when it is no longer used."""

    def __init__(self, log_level: str = "WARNING") -> None:
        self._log_level = log_level
        self._cores = processes.cores()
        self._audit_slots = asyncio.Semaphore(self._cores * SITES_PER_PROCESS)
        self._browser_slots = asyncio.Semaphore(self._cores)
        self._retry_slots = asyncio.Semaphore(4 * self._cores)
        self._shared: list[_Child] = []
        self._all: list[_Child] = []
        self._is_interrupted = False

    async def audit(self, plan: Plan, on_progress: OnProgress | None = None) -> SiteResult:
        """Run a whole audit or a "Check again". If its process crashes or hangs, it is tried once more."""
        browser_slot = nullcontext() if plan.options.render == "never" else self._browser_slots
        async with browser_slot, self._audit_slots:
            if self._is_interrupted:
                return not_started(plan)
            result = await self._least_busy().audit(plan, on_progress) or await self._retry(plan, on_progress)
        return result or failure(plan, AuditError(Message("process_died")))

    def interrupt(self) -> None:
        """End all running audits with partial reports, and start no more."""
        self._is_interrupted = True
        for child in self._all:
            child.stop()

    async def close(self) -> None:
        """Interrupt, and wait until all processes have exited."""
        self.interrupt()
        await asyncio.gather(*(child.task for child in self._all), return_exceptions=True)

    async def _retry(self, plan: Plan, on_progress: OnProgress | None) -> SiteResult | None:
        """Each retry gets its own process, so that the site which caused the crash cannot end other audits again."""
        async with self._retry_slots:
            if self._is_interrupted:
                return None
            child = self._start()
            # "Check again" stores nothing before its end, so it has nothing to resume.
            result = await child.audit(plan if plan.only_pages else plan.changed(resume=True), on_progress)
            child.stop()
            return result

    def _least_busy(self) -> "_Child":
        self._shared = [child for child in self._shared if child.takes_audits]
        if len(self._shared) < self._cores and all(child.pending for child in self._shared):
            self._shared.append(self._start())
        return min(self._shared, key=lambda child: len(child.pending))

    def _start(self) -> "_Child":
        self._all.append(_Child(self._log_level))
        return self._all[-1]


class _Pending(NamedTuple):
    result: asyncio.Future[SiteResult | None]
    on_progress: OnProgress | None


class _Child:
    """The parent's side of one child process."""

    def __init__(self, log_level: str) -> None:
        self.pending: dict[int, _Pending] = {}
        self.takes_audits = True
        self._numbers = count()
        self._assignments: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.task = asyncio.create_task(self._run(log_level))

    async def audit(self, plan: Plan, on_progress: OnProgress | None) -> SiteResult | None:
        """Return None if the process died."""
        number, result = next(self._numbers), asyncio.Future[SiteResult | None]()
        self.pending[number] = _Pending(result, on_progress)
        self._assignments.put_nowait(msgspec.json.encode(Assignment(number, plan, on_progress is not None)) + b"\n")
        return await asyncio.shield(result)  # The audit goes on if the caller is cancelled.

    def stop(self) -> None:
        """Close the child's input. It then ends its audits with partial reports, and exits."""
        self.takes_audits = False
        self._assignments.put_nowait(None)

    async def _run(self, log_level: str) -> None:
        try:
            process = await _spawn(log_level)
            assert process.stdin
            assert process.stdout
            sending = asyncio.create_task(self._send(process.stdin))
            try:
                await self._receive(process.stdout)
            except (TimeoutError, msgspec.DecodeError):
                with suppress(ProcessLookupError):
                    process.kill()
            sending.cancel()
            await process.wait()
        finally:
            self.takes_audits = False
            while self.pending:
                self.pending.popitem()[1].result.set_result(None)

    async def _send(self, pipe: asyncio.StreamWriter) -> None:
        while assignment := await self._assignments.get():
            pipe.write(assignment)
        pipe.close()

    async def _receive(self, pipe: asyncio.StreamReader) -> None:
        last_busy = time.monotonic()
        while line := await asyncio.wait_for(pipe.readline(), SILENCE_SECONDS):
            if self.pending:
                last_busy = time.monotonic()
            elif time.monotonic() - last_busy > IDLE_SECONDS:
                self.stop()
            if line.strip():
                self._deliver(msgspec.json.decode(line, type=Update | Completion))

    def _deliver(self, message: Update | Completion) -> None:
        if isinstance(message, Completion):
            self.pending.pop(message.number).result.set_result(message.result)
        elif on_progress := self.pending[message.number].on_progress:
            on_progress(message.progress)


async def _spawn(log_level: str) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *processes.command_for("schulcrawler.runner.process"),
        log_level,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=None if sys.stderr else asyncio.subprocess.DEVNULL,  # The child needs one, even if ours is closed.
        limit=_LINE_LIMIT,
        **processes.child_options(),
    )
