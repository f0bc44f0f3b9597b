"""Records what a visit brought: its own outcome, that of each redirect on the way, and its links."""

import logging

from schulcrawler.config.scope import Address, Site, address_of
from schulcrawler.crawl.frontier import Frontier
from schulcrawler.crawl.links import link_to
from schulcrawler.crawl.sitemaps import MAX_URLS, Sitemap
from schulcrawler.crawl.visit import Page, Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.pages import Pages, SiteLink
from schulcrawler.store.queue import Queue

logger = logging.getLogger("schulcrawler")

GUESSED = 0  # the depth of a sitemap that nobody named
NAMED = 1


class Recorder:
    """Writes outcomes into the queue. The caller commits."""

    def __init__(self, queue: Queue, pages: Pages, frontier: Frontier, site: Site) -> None:
        self._queue = queue
        self._pages = pages
        self._frontier = frontier
        self._site = site

    def record(self, visit: Visit, skip: Skip | None) -> Skip | None:
        """Returns the skip as it holds for the URL that was requested."""
        if visit.budget == "sitemap":
            self._record_sitemap(visit, skip)
            return skip
        self.record_hops(visit)
        if skip and skip.reason is Reason.REDIRECT_LOOP:
            self._frontier.skip(visit.id, visit.requested.url, skip)
            return skip
        if page := visit.page:
            self._follow_links(visit, page)
        if skip:
            return self._record_skip(visit, skip)
        assert page, "a visit ends with a page or a skip"
        entry, url = self._entry_of(visit.address, visit), visit.address.url
        self._queue.close(entry, url, "read", why=page.gap, status=page.status, content_type=page.reading.content_type)
        if logger.isEnabledFor(logging.INFO):
            logger.info("Read %s%s", mask_text(url), " (unchanged)" if page.is_unchanged else "")
        return None

    def record_hops(self, visit: Visit) -> None:
        is_permanent = True
        for hop in reversed(visit.hops):
            is_permanent &= hop.is_permanent
            if hop.source.key != visit.address.key:
                moved_to = visit.address.key if is_permanent else None
                self._queue.close(self._entry_of(hop.source, visit), hop.source.url, "redirected", moved_to=moved_to)

    def _entry_of(self, address: Address, visit: Visit) -> int:
        if address.key == visit.requested.key:
            return visit.id
        return self._queue.id_of(address.key, address.url, visit.budget, visit.depth)

    def _follow_links(self, visit: Visit, page: Page) -> None:
        traps = self._frontier.traps
        repeats = visit.budget == "page" and traps.observe(visit.address, page.reading.text_digest, page.hits)
        self._frontier.add_all(page.reading.links, visit.depth + 1, is_suspect=repeats)

    def _record_skip(self, visit: Visit, skip: Skip) -> Skip:
        entry = self._entry_of(visit.address, visit)
        if skip.reason is Reason.OFF_SITE and entry != visit.id:
            skip = Skip(skip.reason, Cause.REDIRECT_TO(url=visit.address.url))
            self._frontier.skip(visit.id, visit.requested.url, skip)
            self._frontier.skip(
                entry, visit.address.url, Skip(skip.reason, Cause.REDIRECT_FROM(url=visit.requested.url))
            )
            return skip
        self._frontier.skip(entry, visit.address.url, skip)
        # A start page that is gone means a broken server, not a removed page.
        if skip.reason is Reason.HTTP_ERROR and skip.status in (404, 410) and visit.depth:
            self._pages.forget(visit.requested.key)
            self._pages.forget(visit.address.key)
        elif skip.reason in (Reason.ROBOTS, Reason.ROBOTS_UNREACHABLE) and not visit.hops:
            self._frontier.refund(visit)
        return skip

    def _record_sitemap(self, visit: Visit, skip: Skip | None) -> None:
        url = visit.requested.url
        if skip and (visit.depth == NAMED or skip.leaves_gap):
            self._frontier.skip(visit.id, url, skip)
        else:
            self._queue.close(visit.id, url, "done")
            logger.info("%s %s", "No sitemap at" if skip else "Read", mask_text(url))

    def add_entries(self, sitemap: Sitemap) -> Skip | None:
        """Queues what a sitemap lists. Returns why that is not all of it, if so."""
        self.add_sitemaps(sitemap.sitemaps, NAMED)
        for url in sitemap.pages:
            # On a shared host, most entries are other schools' pages.
            address = address_of(url)
            if address and self._site.refusal(address) != "off_site" and (link := link_to(url)):
                self._frontier.add(link, 1)
        return Skip(Reason.TOO_LARGE, Cause.SITEMAP_CUT(count=f"{MAX_URLS:,}")) if sitemap.is_cut else None

    def add_sitemaps(self, urls: list[str], depth: int) -> None:
        for url in urls:
            self._frontier.add(SiteLink(url, "sitemap"), depth)
