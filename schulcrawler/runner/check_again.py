"""The review page's "Check again": reads some pages in the pool, and compares their findings before and after."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from schulcrawler.audit.decide import write_again
from schulcrawler.config.plans import Plan, plan_again
from schulcrawler.findings.choosing import contacts_at
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason
from schulcrawler.runner.pool import OnProgress, Pool
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system.errors import AuditError


class CheckResult(Struct):
    """The findings on the checked pages, by id."""

    unread: dict[str, str]  # the reason for each URL that was not read; the reports then stay as they were
    remaining: list[str] = []
    new: list[str] = []


async def check_again(pool: Pool, folder: Path, urls: Sequence[str], on_progress: OnProgress) -> CheckResult:
    """Read `urls`, and amend the site's last audit and reports. Raises AuditError, also during an audit of the site."""
    plan = await asyncio.to_thread(_plan, folder, urls)
    before = await asyncio.to_thread(_finding_ids, folder, urls)
    result = await pool.audit(plan, on_progress)
    if result.error:
        raise AuditError(result.error)
    if result.unread:
        return CheckResult(result.unread)
    await asyncio.to_thread(write_again, folder)
    after = await asyncio.to_thread(_finding_ids, folder, urls)
    return CheckResult({}, sorted(before & after), sorted(after - before))


def _plan(folder: Path, urls: Sequence[str]) -> Plan:
    with open_last_report(folder) as (report, _):
        stored = report.options
    if not stored.of_audit:
        raise AuditError(Message("audit_first", cause=Message("last_audit_old")))
    # Such an audit ended before wall detection, so a finding that it lacks may not be fixed.
    if report.crawl.status == "failed" or report.crawl.reason is Reason.INTERRUPTED:
        raise AuditError(Message("audit_first", cause=Message("last_audit_failed")))
    plan = plan_again(stored.of_audit, stored.secrets_used, report.rules)
    plan = msgspec.structs.replace(plan.changed(out=str(folder.absolute().parent), keep_days=0), only_pages=tuple(urls))
    if plan.folder.name != folder.name:
        raise AuditError(Message("audit_first", cause=Message("folder_renamed", folder=folder, name=plan.folder.name)))
    return plan


def _finding_ids(folder: Path, urls: Sequence[str]) -> set[str]:
    with open_last_report(folder) as (_, results):
        return {contact.id for contact in contacts_at(results, urls)}
