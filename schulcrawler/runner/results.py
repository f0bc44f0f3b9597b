"""What came of one site's audit."""

from schulcrawler.config.plans import Plan
from schulcrawler.report.overview import SiteResult
from schulcrawler.report.summary import Summary
from schulcrawler.system.errors import AuditError

NOT_STARTED = AuditError("the run was interrupted before this site's turn")


def success(plan: Plan, summary: Summary, rest: float = 0) -> SiteResult:
    """There is a report, though it may be that of a failed crawl."""
    return SiteResult(summary.site, summary, None, summary.exit_status(plan.options.fail_on), rest, summary.name)


def failure(plan: Plan, error: AuditError) -> SiteResult:
    return SiteResult(plan.site.label, None, str(error), error.status, name=plan.options.name)
