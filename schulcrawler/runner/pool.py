"""Worker processes on this machine, one a core, each with several sites at once."""

import asyncio
import sys
from contextlib import nullcontext, suppress
from itertools import count

import msgspec

from schulcrawler.config.plans import Plan
from schulcrawler.report.overview import SiteResult
from schulcrawler.runner.results import NOT_STARTED, failure
from schulcrawler.system import children
from schulcrawler.system.errors import AuditError

SITES_PER_PROCESS = 25
HEARTBEAT_SECONDS = 1
SILENCE_SECONDS = 300
LINE_LIMIT = 2**28


class Assignment(msgspec.Struct):
    number: int
    plan: Plan


class Completion(msgspec.Struct):
    number: int
    result: SiteResult


class _Process:
    def __init__(self, log_level: str) -> None:
        self.pending: dict[int, asyncio.Future[SiteResult | None]] = {}
        self._numbers = count()
        self._assignments: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.life = asyncio.create_task(self._live(log_level))

    async def audit(self, plan: Plan) -> SiteResult | None:
        """None if the process died."""
        number = next(self._numbers)
        self.pending[number] = asyncio.get_running_loop().create_future()
        self._assignments.put_nowait(msgspec.json.encode(Assignment(number, plan)) + b"\n")
        return await self.pending[number]

    def dismiss(self) -> None:
        """It ends its audits with partial reports, and exits."""
        self._assignments.put_nowait(None)

    async def _live(self, log_level: str) -> None:
        try:
            process = await _spawn(log_level)
            assert process.stdin
            assert process.stdout
            sending = asyncio.create_task(self._send(process.stdin))
            try:
                while line := await asyncio.wait_for(process.stdout.readline(), SILENCE_SECONDS):
                    if line.strip():
                        completion = msgspec.json.decode(line, type=Completion)
                        self.pending.pop(completion.number).set_result(completion.result)
            except (TimeoutError, msgspec.DecodeError):
                with suppress(ProcessLookupError):
                    process.kill()
            sending.cancel()
            await process.wait()
        finally:
            while self.pending:
                self.pending.popitem()[1].set_result(None)

    async def _send(self, pipe: asyncio.StreamWriter) -> None:
        while assignment := await self._assignments.get():
            pipe.write(assignment)
        pipe.close()


async def _spawn(log_level: str) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *children.command_for("schulcrawler.runner.pool_process"),
        log_level,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=None if sys.stderr else asyncio.subprocess.DEVNULL,  # It needs one, even if ours is closed.
        env=children.environment(),
        limit=LINE_LIMIT,
        start_new_session=True,  # Ctrl-C is for us to pass on.
    )


class Pool:
    def __init__(self, log_level: str) -> None:
        self._log_level = log_level
        self._cores = children.cores()
        self._places = asyncio.Semaphore(self._cores * SITES_PER_PROCESS)
        self._browsers = asyncio.Semaphore(self._cores)
        self._second_tries = asyncio.Semaphore(4 * self._cores)
        self._shared: list[_Process] = []
        self._all: list[_Process] = []
        self._is_interrupted = False

    async def audit(self, plan: Plan) -> SiteResult:
        async with self._browsers if plan.options.render != "never" else nullcontext(), self._places:
            if self._is_interrupted:
                return failure(plan, NOT_STARTED)
            result = await self._least_busy().audit(plan) or await self._audit_alone(plan)
        return result or failure(plan, AuditError("the process that audited it crashed or hung"))

    async def _audit_alone(self, plan: Plan) -> SiteResult | None:
        """One site took a shared process down. Apart, it can only cost itself."""
        async with self._second_tries:
            if self._is_interrupted:
                return None
            process = self._start()
            result = await process.audit(plan.changed(resume=True))
            process.dismiss()
            return result

    def _least_busy(self) -> _Process:
        self._shared = [process for process in self._shared if not process.life.done()]
        if len(self._shared) < self._cores and all(process.pending for process in self._shared):
            self._shared.append(self._start())
        return min(self._shared, key=lambda process: len(process.pending))

    def _start(self) -> _Process:
        self._all.append(_Process(self._log_level))
        return self._all[-1]

    def interrupt(self) -> None:
        self._is_interrupted = True
        for process in self._all:
            process.dismiss()

    async def close(self) -> None:
        self.interrupt()
        await asyncio.gather(*(process.life for process in self._all), return_exceptions=True)
