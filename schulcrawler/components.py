"""What the Scrapy components of an audit share: the running audit, and the marks on its requests."""

from typing import Any, Literal, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from schulcrawler.audit.running import RunningAudit
from schulcrawler.config.scope import parse_any
from schulcrawler.model import PageUrl, Reason, Skip

# Keys of `Request.meta`. A user's request loses them in the scheduler, even if it copies a response's meta.
VISIT = "audit_visit"  # the `Visit` that the request serves
PURPOSE = "audit_purpose"
IN_RENDERING = "audit_in_rendering"  # a rendered page and all its requests count as one for the pause
ROBOTS_URL = "audit_robots_url"  # where robots.txt or its redirect is, which may be on another site
COOKIES = "audit_cookies"  # the cookies of this chain of redirects
OWN_ERRBACK = "audit_own_errback"  # of a user's request that became a page of the audit
META_KEYS = (VISIT, PURPOSE, IN_RENDERING, ROBOTS_URL, COOKIES, OWN_ERRBACK)

Purpose = Literal["robots", "sitemap", "browser"]  # None for a page, a document or an asset


class AuditComponent:
    """A component that takes part in audits only, and stays out of a user's other spiders."""

    def __init__(self, crawler: Crawler, audit: RunningAudit) -> None:
        self.crawler = crawler
        self.audit = audit

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        audit = getattr(crawler.spider, "audit", None)
        if not isinstance(audit, RunningAudit):
            raise NotConfigured
        component = cls(crawler, audit)
        component.set_up()
        return component

    def set_up(self) -> None:
        """Read settings and connect signals. Raise `NotConfigured` to stay out."""


def request_to(url: str, meta: dict[str, Any], **arguments: Any) -> Request:
    """A request for a URL that is already in WHATWG serialisation, which Scrapy's own escaping would alter."""
    return Request(url, meta={"verbatim_url": True, **meta}, **arguments)


def purpose_of(request: Request) -> Purpose | None:
    """Return what a request is for, or None for a page, a document or an asset."""
    purpose: Purpose | None = request.meta.get(PURPOSE)
    return purpose


def require_http(url: str) -> PageUrl:
    """Parse any request's URL. Raises `Skip` unless it is http or https."""
    if not (page_url := parse_any(url)):
        raise Skip(Reason.OFF_SITE)
    return page_url
