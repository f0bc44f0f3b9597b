"""What may be requested: the site's own URLs, where robots.txt allows them.

Scrapy's offsite filter admits other ports, and its robots middleware allows everything when that file cannot be had.
"""

import asyncio
import logging
from contextlib import nullcontext

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response

from schulcrawler.components import (
    IN_RENDERING,
    PURPOSE,
    ROBOTS_URL,
    VISIT,
    AuditComponent,
    purpose_of,
    request_to,
    require_http,
)
from schulcrawler.config.scope import is_download
from schulcrawler.crawl.actions import is_action
from schulcrawler.crawl.robots import TOKEN, Robots
from schulcrawler.languages.wording import Message, wording
from schulcrawler.model import MAX_WAIT, Reason, Skip
from schulcrawler.store.notes import Topic

logger = logging.getLogger("schulcrawler")

_LONG_AUDIT_MINUTES = 15
_USUAL_REQUESTS = 350  # for a school's site of 150 pages


class ScopeMiddleware(AuditComponent):
    """Refuses what `Site` does not cover, and a redirect or a browser's request that would change something."""

    def process_request(self, request: Request) -> None:
        page_url, purpose, site = require_http(request.url), purpose_of(request), self.audit.site
        is_own = site.serves(page_url)
        if purpose == "robots":
            # Only the site's own redirect may lead this request elsewhere, not a middleware.
            if request.url != request.meta[ROBOTS_URL] and not (is_own and page_url.path == "/robots.txt"):
                raise Skip(Reason.EXCLUDED, Message("dropped"))
            return
        if purpose == "browser" and not is_own:
            if site.is_render_host(page_url):
                return
            self.audit.session.store.notes.add(Topic.REFUSED_HOST, page_url.host + page_url.port)
        visit = request.meta.get(VISIT)
        if visit and site.is_file_host(page_url) and is_download(visit.requested):
            return  # A download's redirect may lead to a URL that names no document.
        reason = site.refusal(page_url)
        # On a shared host, the sitemap of all schools lies above `within`.
        if reason and not (reason == "off_site" and purpose == "sitemap" and is_own):
            self.crawler.stats.inc_value("offsite/filtered")
            raise Skip(Reason(reason))
        is_unchecked = purpose == "browser" or (visit and visit.hops and not is_action(visit.requested))
        if is_unchecked and site.runs_programs and is_action(page_url):
            raise Skip(Reason.ACTION)


class RobotsTxtMiddleware(AuditComponent):
    """Reads each origin's file before the first request to it, and refuses what it forbids."""

    def set_up(self) -> None:
        self._loading = asyncio.Lock()
        self._has_told_delay = False

    async def process_request(self, request: Request) -> None:
        page_url, known, site = require_http(request.url), self.audit.session.robots, self.audit.site
        if purpose_of(request) == "robots" or not (site.serves(page_url) or site.is_file_host(page_url)):
            return
        if page_url.origin not in known:
            in_rendering = request.meta.get(IN_RENDERING, False)
            # A rendering holds the pace, so it must not wait for a request that is waiting for the pace.
            async with nullcontext() if in_rendering else self._loading:
                if page_url.origin not in known:
                    known[page_url.origin] = await self._load(f"{page_url.origin}/robots.txt", in_rendering)
        if refusal := known[page_url.origin].refusal(request.url):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise refusal

    async def _load(self, url: str, in_rendering: bool) -> Robots:
        self.crawler.stats.inc_value("robotstxt/request_count")
        request = request_to(url, {PURPOSE: "robots", ROBOTS_URL: url, IN_RENDERING: in_rendering})
        try:
            response = await self.crawler.engine.download_async(request)
        except IgnoreRequest:
            return Robots(failure=Skip(Reason.EXCLUDED, Message("dropped")))
        except Skip as skip:
            return Robots() if skip.reason is Reason.OFF_SITE else Robots(failure=skip)
        if (failure := Skip(Reason.HTTP_ERROR, status=response.status)).is_outage or _is_half(response):
            return Robots(failure=failure)
        is_own = self.audit.site.serves(require_http(url))
        return Robots() if response.status >= 300 else self._paced(Robots.parse(response.body), is_own=is_own)

    def _paced(self, robots: Robots, *, is_own: bool) -> Robots:
        if not self.audit.site.is_paced:
            return robots
        is_too_long = robots.crawl_delay > max(MAX_WAIT, self.audit.options.delay)
        if is_own or not is_too_long:
            self.audit.pace.raise_floor(robots.crawl_delay)
        if is_too_long:
            detail = Message("long_crawl_delay", seconds=f"{robots.crawl_delay:g}", most=MAX_WAIT)
            return Robots(failure=Skip(Reason.GAVE_UP if is_own else Reason.TIMEOUT, detail))
        if is_own:
            self._tell_of_delay(robots.crawl_delay)
        return robots

    def _tell_of_delay(self, seconds: float) -> None:
        options = self.audit.options
        requests = self.audit.session.store.queue.count_known_urls() or _USUAL_REQUESTS
        minutes = min(requests, 2 * options.max_pages or requests) * seconds / 60
        is_long = seconds > options.delay and minutes >= _LONG_AUDIT_MINUTES and not self.audit.session.plan.only_pages
        if is_long and not self._has_told_delay:
            self._has_told_delay = True
            notice = Message(
                "slowed_by_robots",
                host=self.audit.site.start.host,
                seconds=f"{seconds:g}",
                minutes=round(minutes),
                count=round(minutes * 60 / seconds),
                token=TOKEN,
            )
            logger.warning("%s", wording(options.language).message(notice))


def _is_half(response: Response) -> bool:
    """A part of the file, or none yet. A page with 202 is a bot challenge, which the start page will name."""
    return response.status in (206, 304) or (response.status == 202 and not isinstance(response, HtmlResponse))
