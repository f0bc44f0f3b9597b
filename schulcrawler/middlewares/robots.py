"""Obeys robots.txt by RFC 9309. Scrapy's middleware allows everything when that file cannot be fetched."""

import asyncio
from contextlib import nullcontext

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response

from schulcrawler.components import (
    IN_RENDERING,
    PURPOSE,
    ROBOTS_URL,
    AuditComponent,
    purpose_of,
    request_to,
    require_http,
)
from schulcrawler.crawl.robots import Robots
from schulcrawler.languages.wording import Message
from schulcrawler.model import MAX_WAIT, Reason, Skip


class RobotsTxtMiddleware(AuditComponent):
    """Reads each origin's file before the first request to it, and refuses what it forbids."""

    def set_up(self) -> None:
        self._loading = asyncio.Lock()

    async def process_request(self, request: Request) -> None:
        page_url, known = require_http(request.url), self.audit.session.robots
        if purpose_of(request) == "robots" or not self.audit.site.serves(page_url):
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
        return Robots() if response.status >= 300 else self._paced(Robots.parse(response.body))

    def _paced(self, robots: Robots) -> Robots:
        if not self.audit.site.is_paced:
            return robots
        self.audit.pace.raise_floor(robots.crawl_delay)
        if robots.crawl_delay > max(MAX_WAIT, self.audit.options.delay):
            detail = Message("long_crawl_delay", seconds=f"{robots.crawl_delay:g}", most=MAX_WAIT)
            return Robots(failure=Skip(Reason.GAVE_UP, detail))
        return robots


def _is_half(response: Response) -> bool:
    """A part of the file, or none yet. A page with 202 is a bot challenge, which the start page will name."""
    return response.status in (206, 304) or (response.status == 202 and not isinstance(response, HtmlResponse))
