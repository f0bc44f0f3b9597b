"""One site, for the person at the terminal. Both `scrapy crawl site` and `schulcrawler crawl` end here."""

import asyncio
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler

from schulcrawler.audit.running import RunningAudit
from schulcrawler.config.options import wanted_kinds
from schulcrawler.config.plans import CONNECTION_SECRETS, Plan
from schulcrawler.extensions.feeds import FEED_ERROR
from schulcrawler.extensions.lifecycle import audit_began
from schulcrawler.finders.kinds import KINDS
from schulcrawler.findings.masking import mask_text
from schulcrawler.model.outcomes import Crawl, Reason
from schulcrawler.report.overview import SiteResult
from schulcrawler.report.terminal import print_summary
from schulcrawler.runner import notify
from schulcrawler.runner.process import Auditor
from schulcrawler.runner.progress import Standing, show_progress
from schulcrawler.spider import SiteSpider
from schulcrawler.system.errors import Exit
from schulcrawler.system.printable import complain, is_terminal, say

Spelling = Callable[[Mapping[str, object]], str]  # the user's own command line, with these options changed

_REMEDIES: dict[Reason | None, dict[str, object]] = {
    Reason.PAGE_LIMIT: {"max_pages": 0, "resume": True},
    Reason.TIME_LIMIT: {"max_minutes": 0, "resume": True},
    Reason.DEPTH_LIMIT: {"max_depth": 0},
    Reason.INTERRUPTED: {"resume": True},
    Reason.GAVE_UP: {"resume": True},
    Reason.NEEDS_BROWSER: {"render": "auto"},
}


def audit_one(process: AsyncCrawlerProcess, plan: Plan, spell: Spelling, spider: type[SiteSpider] = SiteSpider) -> Exit:
    notify.check([plan])
    auditor = Auditor(process)
    crawler = auditor.crawler(spider)
    result = auditor.run(lambda: _audit(auditor, crawler, plan))
    if result.summary:
        next_step = _next_step(result.summary.crawl, spell)
        print_summary(result.summary, next_step=next_step)
        if next_step and (secrets := [name for name in CONNECTION_SECRETS if getattr(plan.options, name)]):
            say(f"That line leaves out {' and '.join(secrets)}, which it needs as before.")
    else:
        complain(result.error)
    notify.send([(plan, result)])
    if feed_error := result.summary and crawler.stats.get_value(FEED_ERROR):
        complain(feed_error)
    return Exit(128 + auditor.signal) if auditor.signal else Exit.NO_AUDIT if feed_error else result.status


async def _audit(auditor: Auditor, crawler: Crawler, plan: Plan) -> SiteResult:
    progress: list[asyncio.Task[None]] = []

    def on_began(audit: RunningAudit) -> None:
        is_resumed = audit.session.audit.is_resumed
        if plan.options.resume and not is_resumed:
            say("There is no cut-off audit to go on with under these options, so this is a new one.")
        label = audit.session.watch_list.mask.text(mask_text(audit.site.label))
        say(f"{'Resuming the audit of' if is_resumed else 'Auditing'} {label}")
        if switched_off := _finders_switched_off(audit):
            say(f"Switched off in ITEM_PIPELINES, so not looked for: {', '.join(switched_off)}")
        is_logging = crawler.settings["LOG_LEVEL"] in ("DEBUG", "INFO") and not crawler.settings["LOG_FILE"]
        as_bar = is_terminal(sys.stderr) and not is_logging
        progress.append(asyncio.create_task(show_progress("URLs", lambda: _standing(audit), as_bar=as_bar)))

    def on_closed() -> None:
        for task in progress:
            task.cancel()

    crawler.signals.connect(on_began, audit_began)
    crawler.signals.connect(on_closed, signals.spider_closed)
    result = await auditor.audit(plan, crawler)
    with suppress(asyncio.CancelledError):
        await asyncio.gather(*progress)
    return result


def _finders_switched_off(audit: RunningAudit) -> list[str]:
    return [KINDS[kind].plural for kind in wanted_kinds(audit.options) if kind not in audit.scanned_kinds]


def _standing(audit: RunningAudit) -> Standing:
    done, waiting = audit.visits.source.progress()
    pause = audit.pace.wait
    return Standing(done, done + waiting, f"The pause is {pause:.0f} s." if pause >= audit.options.delay + 1 else "")


def _next_step(crawl: Crawl, spell: Spelling) -> str | None:
    changes = _REMEDIES.get(crawl.reason)
    return spell(changes) if changes else None
