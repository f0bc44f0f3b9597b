"""The review page's "Check again": a task's pages are read through the normal crawl, in a process of its own."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from schulcrawler.audit.decide import write_again
from schulcrawler.config.plans import Plan, plan_again
from schulcrawler.findings.choosing import contacts_at
from schulcrawler.model.outcomes import Reason
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system import children
from schulcrawler.system.errors import AuditError


class Progress(Struct, tag=True):
    """How many of the URLs have been requested."""

    done: int
    total: int


class Ending(Struct, tag=True):
    """The last message of the process."""

    error: str | None = None
    unread: dict[str, str] = {}


class CheckResult(Struct):
    """What came of it. The lists hold ids of findings."""

    unread: dict[str, str]  # the reason for each URL that was not read; the reports then stay as they were
    remaining: list[str] = []
    new: list[str] = []


async def check_again(folder: Path, urls: Sequence[str], on_progress: Callable[[int, int], None]) -> CheckResult:
    """Amends the site's last audit and its reports. Raises AuditError, also while that site is being audited."""
    plan = await asyncio.to_thread(_plan, folder, urls)
    before = await asyncio.to_thread(_ids_on, folder, urls)
    ending = await _crawl(plan, on_progress)
    if ending.error:
        raise AuditError(ending.error)
    if ending.unread:
        return CheckResult(ending.unread)
    await asyncio.to_thread(write_again, folder)
    after = await asyncio.to_thread(_ids_on, folder, urls)
    return CheckResult({}, sorted(before & after), sorted(after - before))


def _plan(folder: Path, urls: Sequence[str]) -> Plan:
    with open_last_report(folder) as (report, _):
        stored = report.options
    if not stored.of_audit:
        raise AuditError("the last audit was made by an earlier version, so audit the whole site first")
    # Neither has judged its changed pages yet, so nothing can be called fixed as a part of it.
    if report.crawl.status == "failed" or report.crawl.reason is Reason.INTERRUPTED:
        raise AuditError("the last audit failed or was interrupted, so audit the whole site first")
    plan = plan_again(stored.of_audit, stored.secrets_used, report.rules)
    plan = msgspec.structs.replace(plan.changed(out=str(folder.absolute().parent), keep_days=0), only_pages=tuple(urls))
    if plan.folder.name != folder.name:
        raise AuditError(f"{folder} has been renamed from {plan.folder.name}, so audit the whole site first")
    return plan


def _ids_on(folder: Path, urls: Sequence[str]) -> set[str]:
    with open_last_report(folder) as (_, results):
        return {contact.id for contact in contacts_at(results, urls)}


async def _crawl(plan: Plan, on_progress: Callable[[int, int], None]) -> Ending:
    process = await asyncio.create_subprocess_exec(
        *children.command_for("schulcrawler.runner.check_again_process"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=children.environment(),
        limit=2**24,
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(msgspec.json.encode(plan))
        process.stdin.close()
        async for line in process.stdout:
            message = msgspec.json.decode(line, type=Progress | Ending)
            if isinstance(message, Ending):
                await process.wait()
                return message
            on_progress(message.done, message.total)
        return Ending("the process that read the pages crashed")
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
