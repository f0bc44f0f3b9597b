"""The process of "Check again": takes a plan on standard input, and reports on standard output."""

import asyncio
import sys

import msgspec

from schulcrawler.audit.running import RunningAudit
from schulcrawler.config.plans import Plan
from schulcrawler.extensions.lifecycle import audit_began
from schulcrawler.runner.check_again import Ending, Progress
from schulcrawler.runner.process import Auditor, scrapy_process

_PROGRESS_SECONDS = 0.2


def _send(message: Progress | Ending) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


async def _tell_progress(audit: RunningAudit) -> None:
    while audit.is_open:
        done, waiting = audit.visits.source.progress()
        _send(Progress(done, done + waiting))
        await asyncio.sleep(_PROGRESS_SECONDS)


async def _check(auditor: Auditor, plan: Plan) -> Ending:
    begun: list[tuple[RunningAudit, asyncio.Task[None]]] = []

    def on_began(audit: RunningAudit) -> None:
        begun.append((audit, asyncio.create_task(_tell_progress(audit))))

    crawler = auditor.crawler()
    crawler.signals.connect(on_began, audit_began)
    result = await auditor.audit(plan, crawler)
    for audit, progress in begun:
        await progress
        if not audit.error:
            return Ending(unread=audit.unread)
    return Ending(result.error)


if __name__ == "__main__":
    given = msgspec.json.decode(sys.stdin.buffer.read(), type=Plan)
    running = Auditor(scrapy_process())
    _send(running.run(lambda: _check(running, given)))
