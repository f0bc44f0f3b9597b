"""Lets the audits of one server run one after another, with the pause that it has asked for between them."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from schulcrawler.config.plans import Plan
from schulcrawler.languages.wording import Message
from schulcrawler.model import MAX_WAIT
from schulcrawler.report.overview import SiteResult
from schulcrawler.runner.results import failure
from schulcrawler.system.errors import AuditError


class Backend(Protocol):
    """Where audits run: in a `Pool` or on `Scrapyd`."""

    async def audit(self, plan: Plan) -> SiteResult: ...
    def interrupt(self) -> None: ...
    async def close(self) -> None: ...


def servers_of(plans: Sequence[Plan]) -> dict[Plan, str]:
    """Give the same name to the plans that would send requests to one server, directly or through `subdomains`."""
    sites = {plan: plan.site for plan in plans}
    with_subdomains = [site for plan, site in sites.items() if plan.options.subdomains and not site.folder]
    servers = {}
    for plan, site in sites.items():
        serving = [other.start.server for other in (site, *with_subdomains) if other.serves(site.start)]
        servers[plan] = site.name if site.folder else min(serving, key=len)
    return servers


class ServerQueues:
    """One queue for each server, in front of a backend."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last: dict[str, tuple[float, float]] = {}  # when the last audit ended, and the pause that was asked for
        self._interrupted = asyncio.Event()

    def turn(self, server: str) -> asyncio.Lock:
        """Return the lock to hold around `audit`."""
        return self._turns[server]

    async def audit(self, plan: Plan, server: str) -> SiteResult:
        """Run an audit once the server's pause is over. If that is too long, the audit fails."""
        if server in self._last:
            ended, asked = self._last[server]
            passed = time.monotonic() - ended
            if asked - passed > MAX_WAIT:
                return failure(plan, AuditError(Message("host_paused", seconds=round(asked))))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._interrupted.wait(), max(asked, plan.options.delay) - passed)
        result = await self._backend.audit(plan)
        self._last[server] = time.monotonic(), result.pause
        return result

    def interrupt(self) -> None:
        """End the running audits with partial reports, and start no more."""
        self._interrupted.set()
        self._backend.interrupt()
