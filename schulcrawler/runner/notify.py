"""Tells the user's Apprise endpoints of new findings and failed audits: counts and places, never contacts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from schulcrawler.config.plans import Plan
from schulcrawler.findings.masking import mask_text
from schulcrawler.report.overview import SiteResult
from schulcrawler.system.errors import Exit, UsageError
from schulcrawler.system.printable import complain

if TYPE_CHECKING:
    from apprise import Apprise


def check(plans: Iterable[Plan]) -> None:
    """A notification that can never be sent should not show first on the day it matters."""
    for url in {url for plan in plans for url in plan.options.notify}:
        _endpoint(url)


def send(outcomes: Sequence[tuple[Plan, SiteResult]]) -> None:
    """One message an endpoint, however many sites there are."""
    lines: dict[str, list[str]] = defaultdict(list)
    for plan, result in outcomes:
        if line := _news(result):
            for url in plan.options.notify:
                lines[url].append(line)
    for url, news in lines.items():
        title = f"schulcrawler: {len(news)} {'site needs' if len(news) == 1 else 'sites need'} attention"
        # Unless Apprise is told that this is plain text, a mail takes it for HTML and runs the lines together.
        if not _endpoint(url).notify(title=title, body="\n\n".join(news), body_format="text", notify_type="warning"):
            complain(f"the notification to {_scheme(url)} could not be sent")


def _news(result: SiteResult) -> str | None:
    site, summary = mask_text(result.label), result.summary
    if summary is None:
        return f"{site}: the audit failed, and there is no new report."
    report = f"Report: {summary.report.absolute()}"
    if result.status is Exit.NO_AUDIT:
        return f"{site}: the audit failed ({summary.crawl.reason}). {report}"
    counts = summary.counts
    if counts.new:
        coverage = f"{summary.crawl.status} audit of {summary.crawl.pages_read} pages"
        return f"{site}: {counts.new} new of {counts.open} open findings, {counts.high} severe ({coverage}). {report}"
    return None


def _endpoint(url: str) -> "Apprise":
    try:
        from apprise import Apprise, logger
    except ImportError:
        raise UsageError("notify needs Apprise; install schulcrawler with its extra [notify]") from None
    logger.disabled = True  # It logs endpoints with their tokens.
    endpoint = Apprise()
    if not endpoint.add(url):
        raise UsageError(f"notify holds a URL that Apprise does not understand ({_scheme(url)})")
    return endpoint


def _scheme(url: str) -> str:
    return f"{url.partition('://')[0]}://…" if "://" in url else "it has no scheme"
