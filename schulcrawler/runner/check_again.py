"""The review page's "Check again": reads some pages in the pool, and compares their findings before and after."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from schulcrawler.config.plans import Plan, plan_again
from schulcrawler.findings.choosing import contact_places, page_at
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason
from schulcrawler.report.overview import refresh_overview
from schulcrawler.runner.pool import OnProgress, Pool
from schulcrawler.store.read_only import open_last_report
from schulcrawler.system.errors import AuditError


class CheckResult(Struct):
    """The findings on the checked pages, by id."""

    unread: dict[str, str]  # the reason for each URL that was not read, so that the result is unknown
    remaining: list[str] = []
    new: list[str] = []


async def check_again(pool: Pool, folder: Path, urls: Sequence[str], on_progress: OnProgress) -> CheckResult:
    """Read `urls`, and amend the site's last audit and reports. Raises AuditError, also during an audit of the site."""
    plan = await asyncio.to_thread(plan_for_check, folder, urls)
    before = await asyncio.to_thread(_places, folder)
    result = await pool.audit(plan, on_progress)
    if result.error:
        raise AuditError(result.error)
    if result.unread:
        return CheckResult(result.unread)
    await asyncio.to_thread(refresh_overview, plan.folder.parent, result, plan.options.language, is_audit=False)
    return await asyncio.to_thread(_compare, folder, urls, before)


def _places(folder: Path) -> set[tuple[str, str]]:
    with open_last_report(folder) as (_, results):
        return {(finding.id, occurrence.page) for finding, occurrence in contact_places(results)}


def _compare(folder: Path, urls: Sequence[str], before: set[tuple[str, str]]) -> CheckResult:
    """A contact remains if it is still on these pages, or on one where it was not before."""
    pages = set(map(page_at, urls))
    subject = {id_ for id_, page in before if page_at(page) in pages}
    after, unread = set[str](), dict[str, str]()
    with open_last_report(folder) as (_, results):
        for finding, occurrence in contact_places(results):
            if page_at(occurrence.page) in pages or (finding.id, occurrence.page) not in before:
                after.add(finding.id)
                if occurrence.moved_from and finding.id in subject:
                    unread[occurrence.url] = Reason.NOT_RECHECKED
        unread |= {url: reason for url, reason, *_ in results.skipped() if url in unread}
    return CheckResult(unread, sorted(after & subject), sorted(after - subject))


def plan_for_check(folder: Path, urls: Sequence[str]) -> Plan:
    """Return the plan that reads these pages under the options of the site's last audit."""
    with open_last_report(folder) as (report, _):
        stored = report.options
    if not stored.of_audit:
        raise AuditError(Message("audit_first", cause=Message("last_audit_old")))
    # Such an audit ended before wall detection, so a finding that it lacks may not be fixed.
    if report.crawl.status == "failed" or report.crawl.reason is Reason.INTERRUPTED:
        raise AuditError(Message("audit_first", cause=Message("last_audit_failed")))
    plan = plan_again(stored.of_audit, stored.secrets_used, report.rules)
    plan = msgspec.structs.replace(plan.changed(out=str(folder.absolute().parent)), only_pages=tuple(urls))
    if plan.folder.name != folder.name:
        raise AuditError(Message("audit_first", cause=Message("folder_renamed", folder=folder, name=plan.folder.name)))
    return plan
