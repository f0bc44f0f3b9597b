"""A process of `schulcrawler run`: takes plans on standard input, and answers on standard output."""

import asyncio
import os
import sys
from contextlib import suppress

import msgspec

from schulcrawler.runner.pool import HEARTBEAT_SECONDS, LINE_LIMIT, Assignment, Completion
from schulcrawler.runner.process import Auditor, scrapy_process


class PoolProcess:
    def __init__(self, log_level: str) -> None:
        self.auditor = Auditor(scrapy_process(log_level))
        # A stray print must not end up among the answers.
        self._completions = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(2, 1)

    async def serve(self) -> None:
        assignments = asyncio.StreamReader(LINE_LIMIT)
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(assignments), sys.stdin)
        heartbeat = asyncio.create_task(self._beat())
        async with asyncio.TaskGroup() as audits:
            async for line in assignments:
                audits.create_task(self._audit(msgspec.json.decode(line, type=Assignment)))
            # The run is over, was interrupted, or has died.
            self.auditor.interrupt()
        heartbeat.cancel()

    async def _audit(self, assignment: Assignment) -> None:
        result = await self.auditor.audit(assignment.plan, self.auditor.crawler())
        self._send(msgspec.json.encode(Completion(assignment.number, result)))

    async def _beat(self) -> None:
        while True:
            self._send(b"")
            await asyncio.sleep(HEARTBEAT_SECONDS)

    def _send(self, line: bytes) -> None:
        with suppress(BrokenPipeError):
            self._completions.write(line + b"\n")


if __name__ == "__main__":
    process = PoolProcess(sys.argv[1])
    process.auditor.run(process.serve)
