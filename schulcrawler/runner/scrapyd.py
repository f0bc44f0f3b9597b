"""Spreads audits over Scrapyd servers that share the `out` folder with us, one job a site."""

import asyncio
from dataclasses import dataclass
from typing import Any

import aiohttp
import msgspec

from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import address_of, resolve
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.report.overview import SiteResult
from schulcrawler.report.summary import read_summary
from schulcrawler.runner.job_file import job_arguments
from schulcrawler.runner.results import NOT_STARTED, failure, success
from schulcrawler.system.errors import AuditError, UsageError
from schulcrawler.system.printable import complain

PROJECT = "schulcrawler"
JOBS_PER_SERVER = 16
_POLL_SECONDS = 1
_POLLS_TO_MISS = 5
_TIMEOUT = aiohttp.ClientTimeout(total=30, connect=5)


class _Unusable(Exception):
    pass


@dataclass
class _Server:
    url: str
    jobs: int = 0
    is_usable: bool = True


class Scrapyd:
    def __init__(self, urls: list[str]) -> None:
        for url in urls:
            if not address_of(resolve(url) or ""):
                raise UsageError(f"--scrapyd cannot be '{mask_passwords(url)}'; give a URL such as http://host:6800")
        self._servers = [_Server(url.rstrip("/")) for url in dict.fromkeys(urls)]
        self._places = asyncio.Semaphore(len(self._servers) * JOBS_PER_SERVER)
        self._is_interrupted = False

    def interrupt(self) -> None:
        self._is_interrupted = True

    async def close(self) -> None:
        self.interrupt()

    async def audit(self, plan: Plan) -> SiteResult:
        async with self._places:
            try:
                return await self._audit_anywhere(plan)
            except OSError as error:
                return failure(plan, AuditError(f"cannot write to {plan.folder}: {error.strerror}"))

    async def _audit_anywhere(self, plan: Plan) -> SiteResult:
        before = read_summary(plan.folder)
        while usable := [server for server in self._servers if server.is_usable]:
            if self._is_interrupted:
                return failure(plan, NOT_STARTED)
            server = min(usable, key=lambda server: server.jobs)
            server.jobs += 1
            try:
                with job_arguments(plan) as arguments:
                    job = await self._run(server, arguments)
            except _Unusable as cause:
                if server.is_usable:
                    complain(f"Scrapyd at {mask_passwords(server.url)} is left out: {cause}")
                server.is_usable = False
                continue
            finally:
                server.jobs -= 1
            if (summary := read_summary(plan.folder)) and summary != before:
                return success(plan, summary)
            advice = "see its log there, and check that `out` is shared under the same path"
            return failure(plan, AuditError(f"job {job} on {mask_passwords(server.url)} left no report; {advice}"))
        return failure(plan, AuditError("no Scrapyd server could take it"))

    async def _run(self, server: _Server, arguments: dict[str, str]) -> str:
        job = str((await _call(server, "POST", "schedule", spider="site", **arguments)).get("jobid"))
        missed, is_cancelled = 0, False
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                if self._is_interrupted and not is_cancelled:
                    is_cancelled = bool(await _call(server, "POST", "cancel", job=job))
                if (await _call(server, "GET", "status", job=job)).get("currstate") not in ("pending", "running"):
                    return job
                missed = 0
            except _Unusable:
                missed += 1
                if missed == _POLLS_TO_MISS:
                    raise


async def _call(server: _Server, method: str, endpoint: str, **fields: str) -> dict[str, Any]:
    fields["project"] = PROJECT
    url, is_post = f"{server.url}/{endpoint}.json", method == "POST"
    try:
        async with aiohttp.request(
            method, url, data=fields if is_post else None, params=None if is_post else fields, timeout=_TIMEOUT
        ) as response:
            if response.status != 200:
                raise _Unusable(f"it answers with HTTP {response.status}")
            answer = msgspec.json.decode(await response.read(), type=dict[str, Any])
    except (aiohttp.ClientError, TimeoutError):
        raise _Unusable("it cannot be reached") from None
    except msgspec.DecodeError:
        raise _Unusable("it does not answer as Scrapyd does") from None
    if answer.get("status") != "ok":
        raise _Unusable(f"it says: {str(answer.get('message')).strip().splitlines()[-1]}")
    return answer
