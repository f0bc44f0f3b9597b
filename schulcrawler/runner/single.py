"""Audits one site in this process, for `scrapy crawl site` and `schulcrawler crawl`."""

import sys
from collections.abc import Callable, Mapping
from functools import partial

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from schulcrawler.audit.running import RunningAudit
from schulcrawler.config.options import wanted_kinds
from schulcrawler.config.plans import CONNECTION_SECRETS, Plan
from schulcrawler.extensions.feeds import FEED_ERROR
from schulcrawler.finders.kinds import KINDS
from schulcrawler.findings.masking import mask_text
from schulcrawler.model import Reason
from schulcrawler.report.overview import refresh_overview
from schulcrawler.report.terminal import print_summary
from schulcrawler.runner import notify
from schulcrawler.runner.process import Auditor
from schulcrawler.runner.progress import show_progress
from schulcrawler.spider import SiteSpider
from schulcrawler.system.errors import AuditError, Exit
from schulcrawler.system.printable import complain, is_terminal, say

CommandLine = Callable[[Mapping[str, object]], str]  # returns what the user typed, with these options changed

# The options with which the next audit gets further.
_REMEDIES: dict[Reason | None, dict[str, object]] = {
    Reason.PAGE_LIMIT: {"max_pages": 0, "resume": True},
    Reason.TIME_LIMIT: {"max_minutes": 0, "resume": True},
    Reason.DEPTH_LIMIT: {"max_depth": 0},
    Reason.INTERRUPTED: {"resume": True},
    Reason.GAVE_UP: {"resume": True},
    Reason.NEEDS_BROWSER: {"render": "auto"},
}


def audit_one(
    process: AsyncCrawlerProcess, plan: Plan, command_line: CommandLine, spider: type[SiteSpider] = SiteSpider
) -> Exit:
    """Audit the site, print its progress and summary, send notifications, and return the exit status."""
    notify.check([plan])
    auditor = Auditor(process)
    crawler = auditor.crawler(spider)
    result = auditor.run(lambda: auditor.audit(plan, crawler, partial(_show_audit, crawler.settings)))
    if result.summary:
        remedy = _REMEDIES.get(result.summary.crawl.reason)
        next_step = command_line(remedy) if remedy else None
        print_summary(result.summary, next_step=next_step)
        if next_step and (secrets := [name for name in CONNECTION_SECRETS if getattr(plan.options, name)]):
            say(f"That line leaves out {' and '.join(secrets)}, which it needs as before.")
    else:
        complain(result.error)
    notify.send([(plan, result)])
    try:
        refresh_overview(plan.folder.parent, result, plan.options.language, is_audit=True)
    except AuditError as error:
        complain(error)
    if feed_error := result.summary and crawler.stats.get_value(FEED_ERROR):
        complain(feed_error)
    if auditor.signal:
        return Exit(128 + auditor.signal)
    return Exit.NO_AUDIT if feed_error else result.status


async def _show_audit(settings: Settings, audit: RunningAudit) -> None:
    is_resumed = audit.session.audit.is_resumed
    if audit.options.resume and not is_resumed:
        say("There is no cut-off audit to go on with under these options, so this is a new one.")
    label = audit.session.watch_list.mask.text(mask_text(audit.site.label))
    say(f"{'Resuming the audit of' if is_resumed else 'Auditing'} {label}")
    if switched_off := _finders_switched_off(audit):
        say(f"Switched off in ITEM_PIPELINES, so not looked for: {', '.join(switched_off)}")
    logs_to_terminal = settings["LOG_LEVEL"] in ("DEBUG", "INFO") and not settings["LOG_FILE"]
    await show_progress("URLs", audit.progress, as_bar=is_terminal(sys.stderr) and not logs_to_terminal)


def _finders_switched_off(audit: RunningAudit) -> list[str]:
    return [KINDS[kind].plural for kind in wanted_kinds(audit.options) if kind not in audit.scanned_kinds]
