"""Which URLs enter the queue, and which leaves it next within the limits."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Site, parse_canonical, parse_stored
from schulcrawler.crawl.actions import is_action
from schulcrawler.crawl.frontier.picture_choice import PictureChoice
from schulcrawler.crawl.frontier.priority import RECHECKS, SPARE, Priorities
from schulcrawler.crawl.frontier.sampling import Sampler
from schulcrawler.crawl.frontier.traps import Traps
from schulcrawler.crawl.pages.foreign_files import why_foreign
from schulcrawler.crawl.pages.listings import folders_above
from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.languages.wording import Message
from schulcrawler.model import DENIALS, GONE, INDIRECT, Budget, PageUrl, Reason, SiteLink, Skip
from schulcrawler.store.notes import Notes
from schulcrawler.store.queue import Queue, QueueEntry

logger = logging.getLogger("schulcrawler")

MAX_SITEMAPS = 200
_REMEMBERED_LINKS = 20_000
# Another link to the same URL can still change these outcomes.
_PROVISIONAL = (Reason.TRAP, Reason.DEPTH_LIMIT, Reason.IMAGE, Reason.MEDIA, Reason.ACTION, Reason.REPEATS)


class _Added(NamedTuple):
    is_queued: bool
    is_news: bool  # the link leads to content that was unknown, or that nothing linked to


class Frontier:
    """The URLs that the audit knows and has not yet requested."""

    def __init__(self, queue: Queue, notes: Notes, site: Site, options: Options, last_asked: Mapping[str, int]) -> None:
        """`last_asked` is empty unless the site is read in turns."""
        self._queue = queue
        self._site = site
        self._options = options
        self._priorities = Priorities(notes, last_asked, has_depth_limit=bool(options.max_depth))
        self.traps = Traps(notes)
        self.sampler = Sampler(queue, notes)
        self.discovers = options.discover and site.discovers_urls
        self.admits_generated = False  # not before the pages that held findings are in the queue
        self.pictures = PictureChoice(options)
        assets = options.max_assets if site.discovers_urls else inf
        # In the order in which they are served.
        self._limits: dict[Budget, float] = {
            "sitemap": MAX_SITEMAPS,
            "api": assets,
            "page": options.max_pages or inf,
            "asset": assets,
            "data": assets / 10,
            "image": min(assets, self.pictures.limit),
        }
        self._spent = Counter(queue.spent())
        self._renewed: set[str] = set()  # the keys of the downloads that got a second token
        self._recent: dict[SiteLink, tuple[int, bool]] = {}

    @property
    def pages_to_spend(self) -> float:
        return self._limits["page"] - self._spent["page"]

    def progress(self) -> tuple[int, int]:
        """Count the URLs requested so far, and those that the queue holds and the limits allow."""
        waiting = self._queue.waiting().items()
        allowed = sum(max(0, min(count, self._limits[budget] - self._spent[budget])) for budget, count in waiting)
        return self._spent.total(), int(allowed)

    def add_all(self, links: Iterable[SiteLink], depth: int, *, is_suspect: bool = False) -> bool:
        """Queue links, and return whether one leads to content that was unknown, or that nothing linked to."""
        recent, has_news = self._recent, False
        if len(recent) > _REMEMBERED_LINKS:
            recent.clear()
        for link in links:
            # Most links are the navigation over again, and can change nothing.
            known = recent.get(link)
            if known is None or depth < known[0] or is_suspect < known[1]:
                recent[link] = (depth, is_suspect)
                has_news |= self._add(link, depth, is_suspect, None).is_news
        return has_news

    def add(self, link: SiteLink, depth: int, *, priority: int | None = None) -> bool:
        """Queue a link, and return whether its URL now waits in the queue."""
        return self._add(link, depth, is_suspect=False, priority=priority).is_queued

    def _add(self, link: SiteLink, depth: int, is_suspect: bool, priority: int | None) -> _Added:
        if not (page_url := self._admitted_url(link)):
            return _Added(is_queued=False, is_news=False)
        key = f"sitemap {page_url.key}" if link.budget == "sitemap" else page_url.key
        is_news = link.budget == "page"
        if known := self._queue.entry(key):
            is_news &= self._record_first_link(known, link) and known.role == "content"
            if self._takes_new_token(known, page_url, link):
                self._queue.renew_token(known.id, page_url.url)
                return _Added(is_queued=True, is_news=is_news)
            if self._was_refused_as_probe(known, link):
                self.skip(known.id, known.url, Skip(Reason.HTTP_ERROR, status=known.status))
                return _Added(is_queued=False, is_news=False)
            if not _is_open(known, link):
                return _Added(known.state == "queued", is_news)
            depth, is_suspect = min(depth, known.depth), is_suspect and bool(known.is_suspect)
        is_waiting = known is not None and known.state == "queued"
        # Neither a folder nor the start page has generated URLs or actions.
        may_be_generated = self._site.runs_programs and depth > 0
        role = self.sampler.role_of(page_url, link, known) if may_be_generated else "content"
        refusal = self._refusal(page_url, link, depth, may_be_action=may_be_generated and not is_waiting)
        if refusal is Reason.IMAGE and is_waiting:
            return _Added(is_queued=True, is_news=False)  # Another page suggests that it shows a contact.
        if priority is None:
            generated = self.sampler.generated_of(page_url, role)
            view = generated if generated and generated.is_view else None
            priority = 0 if refusal else self._priorities.of(page_url, link, depth, is_suspect, role, known, view)
        is_foreign = refusal is Reason.OFF_SITE and not self._site.serves(page_url)
        detail = why_foreign(page_url, self._site, is_list=link.is_promising) if is_foreign else None
        skip = Skip(refusal, detail) if refusal else None
        self._queue.put(key, page_url.url, link.budget, depth, priority, is_suspect, skip, role, not link.is_link)
        if not known:
            self._on_new_url(page_url, refusal)
        return _Added(not refusal, is_news and role == "content" and not refusal)

    def _admitted_url(self, link: SiteLink) -> PageUrl | None:
        page_url = parse_canonical(link.url)
        if not page_url or (link.via == "probe" and not self._may_probe(page_url)):
            return None
        return self._site.preferred(page_url)

    def _record_first_link(self, known: QueueEntry, link: SiteLink) -> bool:
        if is_first := bool(known.is_unlinked) and link.is_link:
            self._queue.mark_linked(known.id)
        return is_first

    def _takes_new_token(self, known: QueueEntry, page_url: PageUrl, link: SiteLink) -> bool:
        """A download waits under its latest token. If an earlier one had expired, it gets one more try."""
        if known.url == page_url.url or link.via == INDIRECT or not page_url.has_token:
            return False
        if known.status in (*DENIALS, *GONE) and page_url.key not in self._renewed:
            self._renewed.add(page_url.key)
            return True
        return known.state == "queued"

    def _was_refused_as_probe(self, known: QueueEntry, link: SiteLink) -> bool:
        """A folder that was probed has already given the answer that this link would get."""
        return known.state == "done" and known.status is not None and link.via != "probe"

    def _on_new_url(self, page_url: PageUrl, refusal: Reason | None) -> None:
        if refusal:
            log_skip(page_url.url, Skip(refusal))
        if refusal not in (Reason.OFF_SITE, Reason.EXCLUDED):
            self.add_all((SiteLink(folder.url, "page", via="probe") for folder in folders_above(page_url)), 1)

    def _may_probe(self, folder: PageUrl) -> bool:
        return self.discovers and not self._site.refusal(folder)

    def _refusal(self, page_url: PageUrl, link: SiteLink, depth: int, *, may_be_action: bool) -> Reason | None:
        if link.budget != "sitemap" and (reason := self._site.refusal(page_url)):
            return Reason(reason)
        if link.budget == "api" and not self.discovers:
            return Reason.EXCLUDED
        if link.budget == "media":
            return Reason.MEDIA
        if link.budget == "image" and not self.pictures.admit(link):
            return Reason.IMAGE
        if link.budget == "page" and 0 < self._options.max_depth < depth:
            return Reason.DEPTH_LIMIT
        acts = may_be_action and _changes_something(page_url, link)
        return Reason.ACTION if acts and not self._queue.holds_contact(page_url.key) else None

    def next(self) -> Visit | None:
        """Take the next URL that the limits allow out of the queue."""
        for budget, limit in self._limits.items():
            while (self._spent[budget] < limit or budget != "page") and (entry := self._queue.head(budget)):
                # Only `max_pages` is strict. No other cap drops a URL that held a finding.
                is_over_cap = self._spent[budget] >= limit and (budget == "sitemap" or entry.priority > RECHECKS)
                if is_over_cap or (entry.role != "content" and not self.admits_generated):
                    break
                page_url = parse_stored(entry.url)
                skip = self._trap_of(entry) or self.pictures.reason_to_skip(entry)
                if skip := self._unless_contact(page_url, skip or self.sampler.reason_to_skip(entry, page_url)):
                    self.skip(entry.id, entry.url, skip)
                    continue
                if RECHECKS < entry.priority < SPARE and self.sampler.can_wait(entry, page_url):
                    self._queue.postpone(entry.id, SPARE)
                    continue
                self._spent[budget] += 1
                self._queue.take(entry.id)
                self.sampler.take(page_url, entry.role)
                return Visit.of(entry, page_url)
        return None

    def _unless_contact(self, page_url: PageUrl, skip: Skip | None) -> Skip | None:
        """No rule that only spares requests skips a URL on which a contact stands."""
        return skip if skip and not self._queue.holds_contact(page_url.key) else None

    def _trap_of(self, entry: QueueEntry) -> Skip | None:
        pattern = entry.is_suspect and self.traps.holding(parse_stored(entry.url))
        return Skip(Reason.TRAP, Message("text", text=pattern)) if pattern else None

    def refund(self, visit: Visit) -> None:
        """Give a visit's share of its limit back, since nothing was requested."""
        self._spent[visit.budget] -= 1
        self._queue.refund(visit.id)

    def knows(self, page_url: PageUrl) -> bool:
        """Whether the audit has come across a URL."""
        return self._queue.entry(page_url.key) is not None

    def is_answered(self, page_url: PageUrl) -> bool:
        """Whether the server has answered for a URL in this audit."""
        entry = self._queue.entry(page_url.key)
        return entry is not None and (entry.state == "read" or (entry.state == "skipped" and bool(entry.status)))

    def skip(self, entry: int, url: str, skip: Skip) -> None:
        """Record and log why a URL was not read."""
        self._queue.close(entry, url, "skipped", why=skip, status=skip.status)
        log_skip(url, skip)

    def left_over(
        self, cut: Reason | None, refusal: Callable[[PageUrl], Skip | None]
    ) -> Iterator[tuple[QueueEntry, Skip]]:
        """Yield what is still queued, each with why it stays unread if the crawl ends now."""
        for entry in self._queue.unfinished():
            page_url = parse_stored(entry.url)
            refused = refusal(page_url) if entry.budget != "sitemap" else None
            # An audit that was cut short may be resumed, and then samples as it would have.
            needless = None if cut else self.sampler.reason_to_skip(entry, page_url, is_at_limit=True)
            needless = self._unless_contact(page_url, self._trap_of(entry) or needless)
            yield entry, refused or needless or (Skip(cut) if cut else _limit_of(entry.budget))


def _is_open(known: QueueEntry, link: SiteLink) -> bool:
    """Whether this link may still change what becomes of the entry."""
    if link.via in ("probe", "program") or link.budget not in ("page", known.budget):
        return False
    is_provisional = known.reason in _PROVISIONAL and known.status is None
    # Another link's text may call a file on another host a list of people.
    is_provisional |= known.reason == Reason.OFF_SITE and link.is_promising and not known.was_requested
    return known.state == "queued" or is_provisional or (known.state, known.role) == ("done", "probe")


def _changes_something(page_url: PageUrl, link: SiteLink) -> bool:
    if link.via in ("probe", "program"):
        return link.via == "program" or is_action(page_url)
    return is_action(page_url, is_known_content=link.via not in ("link", INDIRECT))


def _limit_of(budget: Budget) -> Skip:
    match budget:
        case "page":
            return Skip(Reason.PAGE_LIMIT)
        case "sitemap":
            return Skip(Reason.ASSET_LIMIT, Message("sitemap_limit", count=MAX_SITEMAPS))
        case "api":
            return Skip(Reason.ASSET_LIMIT, Message("api_limit"))
        case "data":
            return Skip(Reason.ASSET_LIMIT, Message("feed_limit"))
    return Skip(Reason.ASSET_LIMIT)


def log_skip(url: str, skip: Skip) -> None:
    """Log a URL that was not read, masked."""
    if logger.isEnabledFor(logging.INFO):
        logger.info("Skipped %s: %s%s", mask_text(url), skip.reason, f" {skip.status}" if skip.status else "")
