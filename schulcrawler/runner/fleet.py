"""Many sites at once, but never two on one host and port."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from schulcrawler.config.plans import Plan
from schulcrawler.model.outcomes import MAX_WAIT
from schulcrawler.report.overview import SiteResult, write_overview
from schulcrawler.runner import notify
from schulcrawler.runner.progress import Standing, exit_at_once, show_progress
from schulcrawler.runner.results import failure
from schulcrawler.system.errors import AuditError, Exit, worst
from schulcrawler.system.printable import is_terminal, say
from schulcrawler.system.signals import stop_handlers


class Machines(Protocol):
    async def audit(self, plan: Plan) -> SiteResult: ...
    def interrupt(self) -> None: ...
    async def close(self) -> None: ...


def audit_all(plans: Sequence[Plan], machines: Machines, out: Path, language: str) -> Exit:
    notify.check(plans)
    fleet = _Fleet(plans, machines)
    say(f"Auditing {len(plans)} {'site' if len(plans) == 1 else 'sites'}")
    asyncio.run(fleet.run())
    results = [fleet.results[plan] for plan in plans]
    # Also after a signal: what a partial report has called new will not be new again.
    notify.send([(plan, result) for plan, result in fleet.results.items() if result.summary or not fleet.signal])
    try:
        say(f"Overview: {write_overview(out, results, language)}")
    except OSError as error:
        raise AuditError(f"cannot write the overview to {out}: {error.strerror}") from None
    return Exit(128 + fleet.signal) if fleet.signal else worst(result.status for result in results)


def by_server(plans: Sequence[Plan]) -> list[list[Plan]]:
    """Groups whose audits would meet on one server, also by way of `subdomains`."""
    sites = {plan: plan.site for plan in plans}
    wide = [site for plan, site in sites.items() if plan.options.subdomains and not site.folder]
    groups: dict[str, list[Plan]] = {}
    for plan, site in sites.items():
        servers = [other.start.server for other in (site, *wide) if other.serves(site.start)]
        groups.setdefault(site.name if site.folder else min(servers, key=len), []).append(plan)
    return list(groups.values())


class _Fleet:
    def __init__(self, plans: Sequence[Plan], machines: Machines) -> None:
        self._plans = plans
        self._machines = machines
        self.results: dict[Plan, SiteResult] = {}
        self._interrupted = asyncio.Event()
        self.signal = 0

    async def run(self) -> None:
        for number, handler in stop_handlers(self._on_signal, lambda: bool(self.signal)).items():
            asyncio.get_running_loop().add_signal_handler(number, handler)
        progress = asyncio.create_task(
            show_progress(
                "sites", lambda: Standing(len(self.results), len(self._plans)), as_bar=is_terminal(sys.stderr)
            )
        )
        try:
            await asyncio.gather(*map(self._one_after_another, by_server(self._plans)))
        finally:
            await self._machines.close()
            progress.cancel()
            with suppress(asyncio.CancelledError):
                await progress

    def _on_signal(self, number: int) -> None:
        if self.signal:
            exit_at_once(number)
        self.signal = number
        self._interrupted.set()
        self._machines.interrupt()

    async def _one_after_another(self, plans: list[Plan]) -> None:
        rest = 0.0
        for plan in plans:
            if rest > MAX_WAIT:
                result = failure(plan, AuditError(f"its host asked for a pause of {rest:.0f} s during the site before"))
            else:
                with suppress(TimeoutError):
                    pause = 0 if plan is plans[0] else max(rest, plan.options.delay)
                    await asyncio.wait_for(self._interrupted.wait(), pause)
                result = await self._machines.audit(plan)
                rest = result.rest
            self.results[plan] = result
            say(f"{result.label}: {_outcome(result)}")


def _outcome(result: SiteResult) -> str:
    if not result.summary:
        return f"FAILED: {result.error}"
    crawl, counts = result.summary.crawl, result.summary.counts
    if crawl.status == "failed":
        return f"FAILED: {crawl.detail}"
    coverage = f"partial ({crawl.reason})" if crawl.reason else "complete"
    return f"{coverage}; pages read: {crawl.pages_read}, open findings: {counts.open}, new: {counts.new}"
