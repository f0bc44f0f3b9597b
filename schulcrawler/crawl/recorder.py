"""Records what a visit brought: its own outcome, that of each redirect on the way, and its links."""

import logging

from schulcrawler.cms import api_of
from schulcrawler.cms.definition import link_to
from schulcrawler.config.scope import Site, parse_canonical, resolve
from schulcrawler.crawl.frontier.frontier import Frontier
from schulcrawler.crawl.pages.excerpts import page_digest
from schulcrawler.crawl.pages.sitemaps import MAX_URLS, Sitemap
from schulcrawler.crawl.robots import Robots
from schulcrawler.crawl.visit import Visit, VisitResult
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.masking import mask_text
from schulcrawler.languages.wording import Message
from schulcrawler.model import DENIALS, GENERATED, GONE, Hit, PageUrl, Reason, SiteLink, Skip
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.notes import Topic

logger = logging.getLogger("schulcrawler")

_GUESSED = 0  # the depth of a sitemap that nobody named
_NAMED = 1
_ENDS_THE_CRAWL = (Reason.CHALLENGE, Reason.GAVE_UP, Reason.INTERRUPTED, Reason.INTERNAL_ERROR)


class Recorder:
    """Writes outcomes into the queue. The caller commits."""

    def __init__(self, store: Store, audit: Audit, frontier: Frontier, site: Site) -> None:
        self._queue = store.queue
        self._notes = store.notes
        self._pages = audit.pages
        self._audit_row = audit.row
        self._frontier = frontier
        self._site = site

    def record(self, visit: Visit, skip: Skip | None) -> Skip | None:
        """Record a visit's outcome, and return the skip as it applies to the URL that was requested."""
        if visit.budget == "sitemap":
            self._record_sitemap(visit, skip)
            return skip
        if skip and self._is_merely_closed(visit, skip):
            is_final = visit.role == "probe" and skip.status in (*DENIALS, *GONE) and not visit.hops
            self._queue.close(visit.id, visit.requested.url, "done", status=skip.status if is_final else None)
            return None
        self.record_hops(visit)
        if skip and visit.budget == "api":
            self._go_around(visit, skip)
        if not visit.page and not (skip and skip.leaves_gap):
            self._frontier.sampler.observe(visit, has_news=False)
        if skip and skip.reason is Reason.REDIRECT_LOOP:
            self._frontier.skip(visit.id, visit.requested.url, skip)
            return skip
        if page := visit.page:
            self._follow_links(visit, page)
        if skip:
            return self._record_skip(visit, skip)
        assert page, "a visit ends with a page or a skip"
        entry, url = self._entry_of(visit.current, visit), visit.current.url
        self._queue.close(entry, url, "read", why=page.gap, status=page.status, content_type=page.reading.content_type)
        if logger.isEnabledFor(logging.INFO):
            logger.info("Read %s%s", mask_text(url), " (unchanged)" if page.is_unchanged else "")
        return None

    def _is_merely_closed(self, visit: Visit, skip: Skip) -> bool:
        """Whether this is a folder that lists nothing, or a collection that is not public. Neither is a gap."""
        if visit.role == "probe":
            if skip.reason is Reason.ROBOTS and not visit.hops:
                self._frontier.refund(visit)
            return not visit.page and skip.reason not in _ENDS_THE_CRAWL
        is_api = visit.budget == "api" or self._frontier.sampler.is_api_copy(visit)
        if is_api and (api := api_of(visit.current)) and api.is_closed(visit.current, skip.status):
            self._pages.supersede(visit.current.key)
            return visit.budget == "api" and not api.is_entry(visit.current)
        return False

    def _go_around(self, visit: Visit, skip: Skip) -> None:
        """One bad page of a collection costs only itself. After that, only a good page leads further."""
        if not (api := api_of(visit.requested)):
            return
        has_failed_before = self._notes.add(Topic.FAILED_IN_API, api.collection_of(visit.requested))
        is_fault = skip.leaves_gap or skip.reason is Reason.UNREADABLE
        if is_fault and not has_failed_before and (url := api.way_around(visit.requested)):
            self._frontier.add(SiteLink(url, "api"), visit.depth)

    def record_hops(self, visit: Visit) -> None:
        """Record each URL that redirected the visit."""
        is_permanent = True
        for hop in reversed(visit.hops):
            is_permanent &= hop.is_permanent
            if hop.source.key != visit.current.key:
                moved_to = visit.current.key if is_permanent else None
                entry = self._entry_of(hop.source, visit)
                self._queue.close(entry, hop.source.url, "redirected", moved_to=moved_to)
                self._queue.note_redirect(entry, visit.current.key)

    def _entry_of(self, page_url: PageUrl, visit: Visit) -> int:
        if page_url.key == visit.requested.key:
            return visit.id
        return self._queue.id_of(page_url.key, page_url.url, visit.budget, visit.depth, visit.role, is_unlinked=True)

    def _follow_links(self, visit: Visit, page: VisitResult) -> None:
        traps, sampler, reading = self._frontier.traps, self._frontier.sampler, page.reading
        if reading.platform:
            sampler.recognise(reading.platform)
            self._audit_row.record_platform(reading.platform)
        for given in reading.api_items:
            self._notes.add(Topic.GIVEN_BY_API, given)
        if reading.is_listing:
            self._notes.add(Topic.LISTING, visit.current.url)
        is_page = visit.budget == "page"
        has_new_contact = (is_page or visit.role == GENERATED) and traps.note_contacts(page.hits)
        repeats = is_page and traps.observe(visit.current, reading.text_digest, has_new_contact=has_new_contact)
        links = reading.links if self._frontier.discovers else [link for link in reading.links if link.budget != "api"]
        if not self._site.serves(visit.current):  # Of a file host, only what the site itself links to is read.
            links = [link for link in links if self._site.is_own(link.url)]
        if visit.is_unlinked:  # A page's links to itself do not make it linked.
            own = (visit.requested.key, visit.current.key)
            links = [link for link in links if (target := parse_canonical(link.url)) and target.key not in own]
        if visit.budget == "api":
            self._notes.add_new(Topic.GIVEN_POST, (page_digest(link.url) for link in links if link.via == "post"))
            links = [*links, *_pages_with_contacts(page.hits)]
        depth = 1 if visit.budget == "api" else visit.depth + 1
        has_new_url = self._frontier.add_all(links, depth, is_suspect=repeats and not reading.is_listing)
        sampler.observe(visit, has_news=has_new_contact or has_new_url, reading=reading)

    def _record_skip(self, visit: Visit, skip: Skip) -> Skip:
        entry = self._entry_of(visit.current, visit)
        if skip.reason is Reason.OFF_SITE and entry != visit.id:
            skip = Skip(skip.reason, Message("redirect_to", url=visit.current.url))
            self._frontier.skip(visit.id, visit.requested.url, skip)
            self._frontier.skip(
                entry, visit.current.url, Skip(skip.reason, Message("redirect_from", url=visit.requested.url))
            )
            return skip
        self._frontier.skip(entry, visit.current.url, skip)
        # A start page that is gone means a broken server, not a removed page.
        if skip.reason is Reason.HTTP_ERROR and skip.status in GONE and visit.requested.key != self._site.start.key:
            self._pages.supersede(visit.current.key)
        elif skip.reason in (Reason.ROBOTS, Reason.ROBOTS_UNREACHABLE) and not visit.hops:
            self._frontier.refund(visit)
        return skip

    def _record_sitemap(self, visit: Visit, skip: Skip | None) -> None:
        url = visit.requested.url
        if skip and (visit.depth == _NAMED or skip.leaves_gap):
            self._frontier.skip(visit.id, url, skip)
        else:
            self._queue.close(visit.id, url, "done")
            logger.info("%s %s", "No sitemap at" if skip else "Read", mask_text(url))

    def add_entries(self, sitemap: Sitemap) -> Skip | None:
        """Queue what a sitemap lists. If that is not all of it, return why."""
        self._add_sitemaps(sitemap.sitemaps, _NAMED)
        for url in sitemap.pages:
            # On a shared host, most entries are other schools' pages.
            page_url = parse_canonical(url)
            if page_url and self._site.refusal(page_url) != "off_site" and (link := link_to(url)):
                self._frontier.add(link._replace(via="sitemap"), 1)
        return Skip(Reason.TOO_LARGE, Message("sitemap_cut", count=f"{MAX_URLS:,}")) if sitemap.is_cut else None

    def add_first_urls(self, robots: Robots) -> None:
        """Queue the user's extra URLs and the site's sitemaps, once the start page has been read."""
        site = self._site
        if not site.discovers_urls:
            return
        for link in filter(None, map(link_to, site.extra_urls)):
            self._frontier.add(link._replace(via="index", is_promising=True), 1)
        named = [url for line in robots.sitemaps if (url := resolve(line, site.home.url))]
        self._add_sitemaps(named, _NAMED)
        if not any(map(site.is_own, named)):
            paths = dict.fromkeys((site.prefix, ""))
            self._add_sitemaps([f"{site.home.origin}{path}/sitemap.xml" for path in paths], _GUESSED)

    def _add_sitemaps(self, urls: list[str], depth: int) -> None:
        for url in urls:
            self._frontier.add(SiteLink(url, "sitemap"), depth)


def _pages_with_contacts(hits: list[Hit]) -> list[SiteLink]:
    """One page for each contact in an API's answer. It is read early, even if it is a tag's or an upload's page."""
    kinds = personal_kinds()
    pages = {hit.listed or hit.value: hit.copy.of for hit in hits if hit.copy and hit.kind in kinds}
    links = filter(None, map(link_to, pages.values()))
    return [link._replace(via="index", is_promising=True) for link in links if link.budget == "page"]
