"""Audits many sites at once for `schulcrawler run`, but never two on the same host and port."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from schulcrawler.config.plans import Plan
from schulcrawler.languages.wording import Message
from schulcrawler.model import MAX_WAIT
from schulcrawler.report.overview import SiteResult, write_overview
from schulcrawler.runner import notify
from schulcrawler.runner.progress import Progress, exit_at_once, show_progress
from schulcrawler.runner.results import failure
from schulcrawler.system.errors import AuditError, Exit, worst
from schulcrawler.system.printable import is_terminal, say
from schulcrawler.system.processes import stop_handlers


class Backend(Protocol):
    """Where audits run: in a `Pool` or on `Scrapyd`."""

    async def audit(self, plan: Plan) -> SiteResult: ...
    def interrupt(self) -> None: ...
    async def close(self) -> None: ...


def audit_all(plans: Sequence[Plan], backend: Backend, out: Path, language: str, *, left_out: int = 0) -> Exit:
    """Audit all sites, send notifications, write the overview, and return the worst exit status."""
    notify.check(plans)
    batch = _Batch(plans, backend)
    say(f"Auditing {len(plans)} {'site' if len(plans) == 1 else 'sites'}")
    asyncio.run(batch.run())
    results = [batch.results[plan] for plan in plans]
    # Notify after a signal too, because the new findings of a partial report count as known next time.
    notify.send(
        [(plan, result) for plan, result in zip(plans, results, strict=True) if result.summary or not batch.signal],
        left_out,
    )
    say(f"Overview: {write_overview(out, results, language)}")
    return Exit(128 + batch.signal) if batch.signal else worst(result.status for result in results)


def by_server(plans: Sequence[Plan]) -> list[list[Plan]]:
    """Group the plans that would send requests to the same server, directly or through `subdomains`."""
    sites = {plan: plan.site for plan in plans}
    with_subdomains = [site for plan, site in sites.items() if plan.options.subdomains and not site.folder]
    groups: dict[str, list[Plan]] = {}
    for plan, site in sites.items():
        servers = [other.start.server for other in (site, *with_subdomains) if other.serves(site.start)]
        groups.setdefault(site.name if site.folder else min(servers, key=len), []).append(plan)
    return list(groups.values())


class _Batch:
    def __init__(self, plans: Sequence[Plan], backend: Backend) -> None:
        self._plans = plans
        self._backend = backend
        self.results: dict[Plan, SiteResult] = {}
        self._interrupted = asyncio.Event()
        self.signal = 0

    async def run(self) -> None:
        for number, handler in stop_handlers(self._on_signal, lambda: bool(self.signal)).items():
            asyncio.get_running_loop().add_signal_handler(number, handler)
        progress = asyncio.create_task(
            show_progress(
                "sites", lambda: Progress(len(self.results), len(self._plans)), as_bar=is_terminal(sys.stderr)
            )
        )
        try:
            await asyncio.gather(*map(self._one_after_another, by_server(self._plans)))
        finally:
            await self._backend.close()
            progress.cancel()
            with suppress(asyncio.CancelledError):
                await progress

    def _on_signal(self, number: int) -> None:
        if self.signal:
            exit_at_once(number)
        self.signal = number
        self._interrupted.set()
        self._backend.interrupt()

    async def _one_after_another(self, plans: list[Plan]) -> None:
        host_pause = 0.0
        for plan in plans:
            if host_pause > MAX_WAIT:
                result = failure(plan, AuditError(Message("host_paused", seconds=round(host_pause))))
            else:
                with suppress(TimeoutError):
                    pause = 0 if plan is plans[0] else max(host_pause, plan.options.delay)
                    await asyncio.wait_for(self._interrupted.wait(), pause)
                result = await self._backend.audit(plan)
                host_pause = result.rest
            self.results[plan] = result
            say(f"{result.label}: {_result_line(result)}")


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
