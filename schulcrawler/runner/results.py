"""Builds the `SiteResult` of an audit that has ended."""

from schulcrawler.config.plans import Plan
from schulcrawler.languages.wording import Message
from schulcrawler.report.overview import SiteResult
from schulcrawler.report.summary import Summary
from schulcrawler.system.errors import AuditError


def success(plan: Plan, summary: Summary, pause: float = 0) -> SiteResult:
    """Return the result of an audit that wrote a report, even if its crawl failed."""
    return SiteResult(summary.site, summary, None, summary.exit_status(plan.options.fail_on), pause, summary.name)


def failure(plan: Plan, error: AuditError) -> SiteResult:
    """Return the result of an audit that wrote no report."""
    return SiteResult(
        plan.site.label, None, error.message.as_stored(), error.status, name=plan.options.name, folder=str(plan.folder)
    )


def not_started(plan: Plan) -> SiteResult:
    """Return the result of an audit whose run was interrupted before its turn."""
    return failure(plan, AuditError(Message("not_started")))
