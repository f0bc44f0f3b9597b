"""Tells the user's Apprise endpoints of new findings and failed audits: counts and report paths, never contacts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from schulcrawler.config.plans import Plan
from schulcrawler.findings.masking import mask_text
from schulcrawler.languages.wording import Wording, wording
from schulcrawler.report.overview import SiteResult
from schulcrawler.system.errors import Exit, UsageError
from schulcrawler.system.printable import complain, printable

if TYPE_CHECKING:
    from apprise import Apprise


def check(plans: Iterable[Plan]) -> None:
    """Raise UsageError for an invalid endpoint now, and not only once there is something to send."""
    for url in {url for plan in plans for url in plan.options.notify}:
        _endpoint(url)


def send(outcomes: Sequence[tuple[Plan, SiteResult]]) -> None:
    """Send each endpoint one message about all its sites that have new findings or failed."""
    lines: dict[str, list[str]] = defaultdict(list)
    languages: dict[str, Wording] = {}  # of each endpoint's first site
    for plan, result in outcomes:
        words = wording(plan.options.language)
        if line := _news(result, words):
            for url in plan.options.notify:
                lines[url].append(line)
                languages.setdefault(url, words)
    for url, news in lines.items():
        title = languages[url]("notice.title", len(news))
        # Unless Apprise is told that this is plain text, a mail takes it for HTML and runs the lines together.
        if not _endpoint(url).notify(title=title, body="\n\n".join(news), body_format="text", notify_type="warning"):
            complain(f"the notification to {_scheme(url)} could not be sent")


def _news(result: SiteResult, words: Wording) -> str | None:
    site, summary = mask_text(result.label), result.summary
    site = f"{printable(mask_text(result.name))} ({site})" if result.name else site
    if summary is None:
        return words("notice.no_report", site=site)
    crawl, counts, report = summary.crawl, summary.counts, summary.report.absolute()
    if result.status is Exit.NO_AUDIT:
        reason = words(f"reason.{crawl.reason}") if crawl.reason else "?"
        return words("notice.failed", site=site, code=crawl.reason, reason=reason, report=report)
    total, high, lines = words.number(counts.open), words.number(counts.high), []
    if counts.new:
        coverage = words(f"notice.{crawl.status}", crawl.pages_read)
        lines.append(
            words("notice.new", counts.new, site=site, open=total, high=high, coverage=coverage, report=report)
        )
    if counts.reopened:
        lines.append(words("notice.reopened", counts.reopened, site=site, open=total, report=report))
    if summary.new_unchecked:
        lines.append(words("notice.unchecked", summary.new_unchecked, site=site, report=report))
    return "\n".join(lines) or None


def _endpoint(url: str) -> "Apprise":
    try:
        from apprise import Apprise, OverflowMode, logger
    except ImportError:
        raise UsageError("notify needs Apprise; install schulcrawler with its extra [notify]") from None
    logger.disabled = True  # Apprise logs endpoints with their tokens.
    endpoint = Apprise()
    if not endpoint.add(url):
        raise UsageError(f"notify holds a URL that Apprise does not understand ({_scheme(url)})")
    for service in endpoint:
        if "overflow=" not in url:  # Apprise would send more than a service takes.
            service.overflow_mode = OverflowMode.SPLIT
    return endpoint


def _scheme(url: str) -> str:
    return f"{url.partition('://')[0]}://…" if "://" in url else "it has no scheme"
