"""Audits many sites at once for `schulcrawler run`."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from schulcrawler.audit.progress import Progress
from schulcrawler.config.plans import Plan
from schulcrawler.report.overview import SiteResult, write_overview
from schulcrawler.report.terminal import files_in_use
from schulcrawler.runner import notify
from schulcrawler.runner.progress import show_progress
from schulcrawler.runner.server_queues import Backend, ServerQueues, servers_of
from schulcrawler.system.errors import Exit, worst
from schulcrawler.system.printable import is_terminal, say
from schulcrawler.system.signals import StopSignals


def audit_all(plans: Sequence[Plan], backend: Backend, out: Path, language: str, *, left_out: int = 0) -> Exit:
    """Audit all sites, send notifications, write the overview, and return the worst exit status."""
    notify.check(plans)
    say(f"Auditing {len(plans)} {'site' if len(plans) == 1 else 'sites'}")
    results, signal = asyncio.run(_run(plans, backend))
    # Notify after a signal too, because the new findings of a partial report count as known next time.
    notify.send(
        [(plan, result) for plan, result in zip(plans, results, strict=True) if result.summary or not signal], left_out
    )
    say(f"Overview: {write_overview(out, results, language, left_out)}")
    return Exit(128 + signal) if signal else worst(result.status for result in results)


async def _run(plans: Sequence[Plan], backend: Backend) -> tuple[list[SiteResult], int]:
    """Return each plan's result, and the signal that ended the run, or 0."""
    queues, servers, ended = ServerQueues(backend), servers_of(plans), list[SiteResult]()
    stop_signals = StopSignals(asyncio.get_running_loop(), queues.interrupt)

    async def audit(plan: Plan) -> SiteResult:
        async with queues.turn(servers[plan]):
            ended.append(result := await queues.audit(plan, servers[plan]))
        say(f"{result.label}: {_result_line(result)}")
        for line in files_in_use(result.summary) if result.summary else ():
            say(f"{result.label}: {line}")
        return result

    progress = asyncio.create_task(
        show_progress("sites", lambda: Progress(len(ended), len(plans)), as_bar=is_terminal(sys.stderr))
    )
    try:
        results = await asyncio.gather(*map(audit, plans))
    finally:
        await backend.close()
        progress.cancel()
        with suppress(asyncio.CancelledError):
            await progress
    return results, stop_signals.received


def _result_line(result: SiteResult) -> str:
    if not result.summary:
        return f"FAILED: {result.error}"
    crawl, counts = result.summary.crawl, result.summary.counts
    if crawl.status == "failed":
        return f"FAILED: {crawl.detail}"
    coverage = f"partial ({crawl.reason})" if crawl.reason else "complete"
    unread = {"not rechecked": counts.not_rechecked, "unchecked": counts.unchecked}
    further = "".join(f", {name}: {count}" for name, count in unread.items() if count)
    return f"{coverage}; pages read: {crawl.pages_read}, open findings: {counts.open}, new: {counts.new}{further}"
