"""Spreads audits over Scrapyd servers that share the `out` folder with us, one job a site."""

import asyncio
from dataclasses import dataclass
from typing import Any

import aiohttp
import msgspec

from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import parse_any
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason
from schulcrawler.report.overview import SiteResult
from schulcrawler.report.summary import Summary, read_summary
from schulcrawler.runner.job_file import job_arguments
from schulcrawler.runner.results import failure, not_started, success
from schulcrawler.store.lock import is_being_audited
from schulcrawler.system.errors import AuditError, UsageError, cannot_write
from schulcrawler.system.printable import complain

PROJECT = "schulcrawler"
JOBS_PER_SERVER = 16
_POLL_SECONDS = 1
_MAX_FAILED_POLLS = 5
_EXTRA_TRIES = 2  # for each site, after a Scrapyd server has restarted
_TIMEOUT = aiohttp.ClientTimeout(total=30, connect=5)


class _Unusable(Exception):
    """A Scrapyd server cannot be reached, or reports an error."""


@dataclass
class _Server:
    url: str
    jobs: int = 0
    is_usable: bool = True

    @property
    def masked_url(self) -> str:
        return mask_passwords(self.url)


class Scrapyd:
    """Gives each audit to the least busy server, and to another if that one fails."""

    def __init__(self, urls: list[str]) -> None:
        for url in urls:
            if not parse_any(url):
                raise UsageError(f"--scrapyd cannot be '{mask_passwords(url)}'; give a URL such as http://host:6800")
        self._servers = [_Server(url.rstrip("/")) for url in dict.fromkeys(urls)]
        self._slots = asyncio.Semaphore(len(self._servers) * JOBS_PER_SERVER)
        self._is_interrupted = False

    def interrupt(self) -> None:
        """Cancel the running jobs, and start no more."""
        self._is_interrupted = True

    async def close(self) -> None:
        self.interrupt()

    async def audit(self, plan: Plan) -> SiteResult:
        """Run the audit as a job, and read its summary from the shared folder."""
        async with self._slots:
            try:
                return await self._audit_on_any_server(plan)
            except OSError as error:
                return failure(plan, cannot_write(plan.folder, error))

    async def _audit_on_any_server(self, plan: Plan) -> SiteResult:
        before = read_summary(plan.folder)
        result = failure(plan, AuditError(Message("no_scrapyd")))
        for _ in range(len(self._servers) + _EXTRA_TRIES):
            if not (usable := [server for server in self._servers if server.is_usable]):
                break
            if self._is_interrupted:
                return result if result.summary else not_started(plan)
            server = min(usable, key=lambda server: server.jobs)
            job = await self._try_server(server, plan)
            if job is None and not await self._wait_for_lost_job(plan):
                return failure(plan, AuditError(Message("job_not_stopped", server=server.masked_url)))
            summary = read_summary(plan.folder)
            if summary and _is_later(summary, before):
                result, before = success(plan, summary), summary
                if job or summary.crawl.reason is not Reason.INTERRUPTED:
                    break
                plan = plan.changed(resume=True)  # Its machine has shut down.
            elif job:
                advice = "its log there says why. `out` must be shared under the same path"
                return failure(
                    plan, AuditError(Message("job_left_no_report", job=job, server=server.masked_url, advice=advice))
                )
        return result

    async def _try_server(self, server: _Server, plan: Plan) -> str | None:
        """Run one job. Return its id once it has ended, or None if the server failed or no longer knows it."""
        server.jobs += 1
        try:
            with job_arguments(plan) as arguments:
                return await self._run(server, arguments)
        except _Unusable as cause:
            if server.is_usable:
                complain(f"Scrapyd at {server.masked_url} is left out: {cause}")
            server.is_usable = False
            return None
        finally:
            server.jobs -= 1

    async def _wait_for_lost_job(self, plan: Plan) -> bool:
        """A job can keep running, with the store locked, after its server stopped. Return False if interrupted."""
        while is_being_audited(plan.folder):
            if self._is_interrupted:
                return False
            await asyncio.sleep(_POLL_SECONDS)
        return True

    async def _run(self, server: _Server, arguments: dict[str, str]) -> str | None:
        job = str((await _call(server, "POST", "schedule", spider="site", **arguments)).get("jobid"))
        failed_polls, is_cancelled = 0, False
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                if self._is_interrupted and not is_cancelled:
                    is_cancelled = bool(await _call(server, "POST", "cancel", job=job))
                state = (await _call(server, "GET", "status", job=job)).get("currstate")
            except _Unusable:
                failed_polls += 1
                if failed_polls == _MAX_FAILED_POLLS:
                    raise
                continue
            failed_polls = 0
            if state not in ("pending", "running"):
                # A server that was restarted does not know the job.
                return job if state == "finished" else None


def _is_later(summary: Summary, before: Summary | None) -> bool:
    """Whether a later crawl wrote the summary. The counts are ignored, because `accept` changes them too."""
    if before is None:
        return True
    return (summary.audit, summary.finished_at, summary.crawl) != (before.audit, before.finished_at, before.crawl)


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
    except (msgspec.DecodeError, UnicodeError):
        raise _Unusable("it does not answer as Scrapyd does") from None
    if answer.get("status") != "ok":
        last_line = str(answer.get("message") or "").strip().rpartition("\n")[2]  # of a traceback
        raise _Unusable(f"it says: {last_line}" if last_line else "it reports an error, and does not say which")
    return answer
