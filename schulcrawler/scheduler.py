"""Scrapy's scheduler interface on the store's queue, which keeps limits exact and survives a kill."""

import logging
from heapq import heappop, heappush
from itertools import count
from typing import cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.utils.misc import build_from_crawler, load_object

from schulcrawler.cms.definition import link_to
from schulcrawler.components import META_KEYS, VISIT, AuditComponent, require_http
from schulcrawler.config.scope import parse_any, resolve
from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.handlers.folder import Folder
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.spider import SiteSpider

logger = logging.getLogger(__name__)

_STALE_META = (*META_KEYS, "redirect_urls", "retry_times")


class StoreScheduler(AuditComponent, BaseScheduler):
    """Hands out the queue's URLs as requests.

    A request with no callback enters that queue. One with a callback of its own, a redirect and a retry wait in memory,
    and go first.
    """

    def set_up(self) -> None:
        self._waiting: list[tuple[int, int, Request]] = []
        self._arrivals = count()
        self._given: dict[str, Request] = {}  # the requests behind queue entries, for their headers and meta
        self._is_seeded = False
        dupefilter = load_object(self.crawler.settings["DUPEFILTER_CLASS"])
        self._dupefilter: BaseDupeFilter = build_from_crawler(dupefilter, self.crawler)
        self.crawler.signals.connect(self._on_response, signals.response_received)

    def open(self, spider: Spider) -> None:
        self._spider = cast(SiteSpider, spider)

    def has_pending_requests(self) -> bool:
        # The engine asks only when `next_request` has found the store's queue empty.
        return bool(self._waiting) and not self.audit.stop.cause

    def enqueue_request(self, request: Request) -> bool:
        if self.audit.stop.cause:
            return False
        try:
            is_taken = self._enqueue(request)
        except Exception as error:
            self.audit.fail(error)
            return False
        self.crawler.stats.inc_value("scheduler/enqueued", is_taken)
        return is_taken

    def next_request(self) -> Request | None:
        if self.audit.stop.cause or not self._is_seeded:
            return None
        try:
            request = heappop(self._waiting)[2] if self._waiting else self._next_of_queue()
        except Exception as error:
            self.audit.fail(error)
            return None
        self.crawler.stats.inc_value("scheduler/dequeued", request is not None)
        return request

    def _enqueue(self, request: Request) -> bool:
        if not self._is_seeded:
            site = self.audit.site
            self.audit.visits.source.seed(Folder(site.folder, self.audit.options).urls() if site.folder else None)
            self._is_seeded = True
        visit: Visit | None = request.meta.get(VISIT)
        if visit and not visit.is_downloaded and self.audit.visits.is_under_way(visit):
            return self._go_on(visit, request)
        if visit:  # It has copied the meta of a response.
            request = request.replace(
                meta={key: value for key, value in request.meta.items() if key not in _STALE_META}
            )
        if request.callback in (None, self._spider.parse):
            return self._add_page(request)
        if not request.dont_filter and self._dupefilter.request_seen(request):
            return False
        self._keep(request if request.errback else request.replace(errback=self._spider.on_failure))
        return True

    def _go_on(self, visit: Visit, request: Request) -> bool:
        """A downloader middleware has redirected, repeated or rewritten the request of a visit."""
        if page_url := parse_any(request.url):
            visit.move_to(page_url)
        if visit.hops and self.audit.visits.is_duplicate(visit):
            self.audit.visits.drop_duplicate(visit)
            return False
        self._keep(request)
        return True

    def _keep(self, request: Request) -> None:
        heappush(self._waiting, (-request.priority, next(self._arrivals), request))

    def _add_page(self, request: Request) -> bool:
        if not (link := link_to(resolve(request.url) or "")):
            return False
        page_url = self.audit.site.preferred(require_http(link.url))
        if request.method != "GET" and self.audit.session.frontier.knows(page_url):
            url = mask_text(page_url.url)
            logger.warning(
                "A %s request to %s needs a callback, as the audit has that URL already", request.method, url
            )
            return False
        if is_queued := self.audit.session.frontier.add(link, request.meta.get("depth", 1)):
            self._given[page_url.key] = request
        return is_queued

    def _next_of_queue(self) -> Request | None:
        visits = self.audit.visits
        if visits.under_way and self.crawler.engine.spider_is_idle():
            # Nothing is in flight, so a component has swallowed these requests or their items.
            for lost in list(visits.under_way.values()):
                visits.finish(lost, Skip(Reason.EXCLUDED, Message("dropped")))
        visit = None if self.audit.stop.cause else visits.next()
        if visit is None:
            return None
        given = self._given.pop(visit.current.key, None) if self._given and visit.budget != "sitemap" else None
        return self._spider.request_for(visit, given)

    def _on_response(self, request: Request) -> None:
        if visit := request.meta.get(VISIT):
            visit.is_downloaded = True
