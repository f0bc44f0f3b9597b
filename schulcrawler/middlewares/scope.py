"""Keeps every request on the site. Scrapy's offsite filter admits other ports, and `dont_filter` bypasses it."""

from scrapy import Request

from schulcrawler.components import ROBOTS_URL, VISIT, AuditComponent, purpose_of, require_http
from schulcrawler.crawl.actions import is_action
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.store.notes import Topic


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
        reason = site.refusal(page_url)
        # On a shared host, the sitemap of all schools lies above `within`.
        if reason and not (reason == "off_site" and purpose == "sitemap" and is_own):
            self.crawler.stats.inc_value("offsite/filtered")
            raise Skip(Reason(reason))
        visit = request.meta.get(VISIT)
        is_unchecked = purpose == "browser" or (visit and visit.hops and not is_action(visit.requested))
        if is_unchecked and site.runs_programs and is_action(page_url):
            raise Skip(Reason.ACTION)
