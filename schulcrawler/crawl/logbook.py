"""Enters what a visit brought: its own outcome, that of each redirect on the way, and its leads."""

import logging

from schulcrawler.config.scope import Site, address_of
from schulcrawler.crawl.frontier import Frontier
from schulcrawler.crawl.leads import lead_to
from schulcrawler.crawl.sitemaps import MAX_URLS
from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.database import Store
from schulcrawler.store.pages import Lead, Pages

logger = logging.getLogger("schulcrawler")

GUESSED = 0  # the depth of a sitemap that nobody named
NAMED = 1


class Logbook:
    def __init__(self, store: Store, site: Site, frontier: Frontier, pages: Pages) -> None:
        self._db = store.db
        self._site = site
        self._frontier = frontier
        self._pages = pages

    def enter(self, visit: Visit) -> None:
        if visit.job.budget == "sitemap":
            self._enter_sitemap(visit)
        else:
            self._enter_hops(visit)
            if not visit.is_duplicate:
                self._enter_page(visit)
        self._db.commit()

    def _enter_hops(self, visit: Visit) -> None:
        is_permanent = True
        for hop in reversed(visit.hops):
            is_permanent &= hop.is_permanent
            if hop.source.key != visit.address.key:
                row = self._frontier.row_of(hop.source, visit.job)
                self._frontier.close(
                    row, hop.source.url, "redirected", moved_to=visit.address.key if is_permanent else None
                )

    def _enter_page(self, visit: Visit) -> None:
        job, address, skip = visit.job, visit.address, visit.skip
        if skip and skip.reason is Reason.REDIRECT_LOOP:
            self._frontier.skip(job.id, job.address.url, skip)
            return
        row = self._frontier.row_of(address, job)
        if visit.has_page:
            repeats = job.budget == "page" and self._frontier.traps.observe(
                address, visit.reading.text_digest, visit.hits
            )
            self._frontier.add_all(visit.reading.leads, job.depth + 1, suspect=repeats)
        if skip is None:
            content_type = visit.reading.content_type
            self._frontier.close(
                row, address.url, "read", why=visit.gap, status=visit.status, content_type=content_type
            )
            if logger.isEnabledFor(logging.INFO):
                logger.info("Read %s%s", mask_text(address.url), " (unchanged)" if visit.is_unchanged else "")
            return
        if skip.reason is Reason.OFF_SITE and row != job.id:
            visit.skip = Skip(skip.reason, f"Redirects to {address.url}")
            self._frontier.skip(job.id, job.address.url, visit.skip)
            skip = Skip(skip.reason, f"Redirect from {job.address.url}")
        self._frontier.skip(row, address.url, skip)
        if skip.reason is Reason.HTTP_ERROR and skip.status in (404, 410):
            # A start page that is gone says that the server is broken.
            for gone in (job.address, address) if job.depth else ():
                self._pages.forget(gone.key)
        elif skip.reason in (Reason.ROBOTS, Reason.ROBOTS_UNREACHABLE) and not visit.hops:
            self._frontier.refund(job)

    def _enter_sitemap(self, visit: Visit) -> None:
        job, skip = visit.job, visit.skip
        if sitemap := visit.sitemap:
            self.add_sitemaps(sitemap.sitemaps, NAMED)
            # On a shared host, most entries are other schools' pages.
            own = (
                url for url in sitemap.pages if (found := address_of(url)) and self._site.refusal(found) != "off_site"
            )
            for url in own:
                if lead := lead_to(url):
                    self._frontier.add(lead, 1)
            if sitemap.is_cut:
                skip = Skip(Reason.TOO_LARGE, f"Only its first {MAX_URLS:,} entries were read")
        if skip and (job.depth == NAMED or skip.leaves_gap):
            self._frontier.skip(job.id, job.address.url, skip)
        else:
            self._frontier.close(job.id, job.address.url, "done")
            logger.info("%s %s", "Read" if visit.sitemap else "No sitemap at", mask_text(job.address.url))

    def add_sitemaps(self, urls: list[str], depth: int) -> None:
        for url in urls:
            self._frontier.add(Lead(url, "sitemap"), depth)
