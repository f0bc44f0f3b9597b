"""Which URLs enter the queue, and which leaves it next within the limits."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import inf

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Site, parse_canonical, parse_stored
from schulcrawler.crawl.actions import is_action
from schulcrawler.crawl.frontier.picture_choice import PictureChoice
from schulcrawler.crawl.frontier.priority import RECHECKS, Priorities
from schulcrawler.crawl.frontier.sampling import Sampler
from schulcrawler.crawl.frontier.traps import Traps
from schulcrawler.crawl.pages.listings import folders_above
from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.languages.wording import Message
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.model.readings import INDIRECT, Budget, SiteLink
from schulcrawler.model.urls import PageUrl
from schulcrawler.store.notes import Notes
from schulcrawler.store.queue import Queue, QueueEntry

logger = logging.getLogger("schulcrawler")

MAX_SITEMAPS = 200
_REMEMBERED_LINKS = 20_000
# Another link to the same URL can overturn these.
_PROVISIONAL = (Reason.TRAP, Reason.DEPTH_LIMIT, Reason.IMAGE, Reason.MEDIA, Reason.ACTION, Reason.REPEATS)


class Frontier:
    """The URLs that the audit knows and has not yet requested."""

    def __init__(
        self, queue: Queue, notes: Notes, site: Site, options: Options, *, takes_new_urls: bool = True
    ) -> None:
        self._queue = queue
        self._site = site
        self._options = options
        self._takes_new_urls = takes_new_urls
        self._priorities = Priorities(notes, has_depth_limit=bool(options.max_depth))
        self.traps = Traps(notes)
        self.sampler = Sampler(queue, notes)
        self.discovers = options.discover and site.discovers_urls
        self.admits_machinery = False  # not before the pages that held findings are in the queue
        self.pictures = PictureChoice(options)
        assets = options.max_assets if site.discovers_urls else inf
        # In the order in which they are served.
        self._limits: dict[Budget, float] = {
            "sitemap": MAX_SITEMAPS,
            "api": assets / 10,
            "page": options.max_pages or inf,
            "asset": assets,
            "data": assets / 10,
            "image": min(assets, self.pictures.limit),
        }
        self._spent = Counter(queue.spent())
        self._recent: dict[SiteLink, tuple[int, bool]] = {}

    @property
    def pages_to_spend(self) -> float:
        return self._limits["page"] - self._spent["page"]

    def progress(self) -> tuple[int, int]:
        """The URLs requested so far, and those that the queue holds and the limits allow."""
        waiting = self._queue.waiting().items()
        allowed = sum(max(0, min(count, self._limits[budget] - self._spent[budget])) for budget, count in waiting)
        return self._spent.total(), int(allowed)

    def add_all(self, links: Iterable[SiteLink], depth: int, *, is_suspect: bool = False) -> bool:
        """True if one of them leads to content that was unknown, or that nothing linked to."""
        recent, has_news = self._recent, False
        if len(recent) > _REMEMBERED_LINKS:
            recent.clear()
        for link in links:
            # Most links are the navigation over again, and can change nothing.
            known = recent.get(link)
            if known is None or depth < known[0] or is_suspect < known[1]:
                recent[link] = (depth, is_suspect)
                has_news |= self._add(link, depth, is_suspect, None)[1]
        return has_news

    def add(self, link: SiteLink, depth: int, *, priority: int | None = None) -> bool:
        """True if the URL now waits in the queue."""
        return self._add(link, depth, is_suspect=False, priority=priority)[0]

    def _add(self, link: SiteLink, depth: int, is_suspect: bool, priority: int | None) -> tuple[bool, bool]:
        """Whether the URL now waits in the queue, and whether the link is news as `add_all` means it."""
        if not self._takes_new_urls:
            return False, False
        if not (address := parse_canonical(link.url)) or (link.via == "probe" and not self._may_probe(address)):
            return False, False
        address = self._site.preferred(address)
        key = f"sitemap {address.key}" if link.budget == "sitemap" else address.key
        is_news = link.budget == "page"
        if known := self._queue.entry(key):
            if is_first_link := known.is_unlinked and link.is_link:
                self._queue.mark_linked(known.id)
            is_news &= bool(is_first_link) and known.role == "content"
            if known.state == "done" and known.status and link.via != "probe":
                # A folder that was asked for has already given the answer that this link would get.
                self.skip(known.id, known.url, Skip(Reason.HTTP_ERROR, status=known.status))
                return False, False
            if not _is_open(known, link):
                return known.state == "queued", is_news
            depth, is_suspect = min(depth, known.depth), is_suspect and bool(known.is_suspect)
        is_plain = not (self._site.runs_programs and depth)  # A folder has no machinery, and the start page is none.
        role = "content" if is_plain else self.sampler.role_of(address, link, known)
        refusal = self._refusal(address, link, depth)
        if refusal is Reason.IMAGE and known and known.state == "queued":
            return True, False  # Another page suggests that it shows a contact.
        if not (refusal or is_plain or (known and known.state == "queued")) and _changes_something(address, link):
            refusal = Reason.ACTION
        if priority is None:
            priority = 0 if refusal else self._priorities.of(address, link, depth, is_suspect, role, known)
        self._queue.put(key, address.url, link.budget, depth, priority, is_suspect, refusal, role, not link.is_link)
        if refusal and not known:
            log_skip(address.url, Skip(refusal))
        if not known and refusal not in (Reason.OFF_SITE, Reason.EXCLUDED):
            self.add_all((SiteLink(folder.url, "page", via="probe") for folder in folders_above(address)), 1)
        return refusal is None, is_news and role == "content" and refusal is None

    def _may_probe(self, folder: PageUrl) -> bool:
        return self.discovers and not self._site.refusal(folder)

    def _refusal(self, address: PageUrl, link: SiteLink, depth: int) -> Reason | None:
        if link.budget != "sitemap" and (reason := self._site.refusal(address)):
            return Reason(reason)
        if link.budget == "api" and not self.discovers:
            return Reason.EXCLUDED
        if link.budget == "media":
            return Reason.MEDIA
        if link.budget == "image" and not self.pictures.admit(link):
            return Reason.IMAGE
        if link.budget == "page" and 0 < self._options.max_depth < depth:
            return Reason.DEPTH_LIMIT
        return None

    def next(self) -> Visit | None:
        for budget, limit in self._limits.items():
            while (self._spent[budget] < limit or budget != "page") and (entry := self._queue.head(budget)):
                # Only `max_pages` is strict. No other cap drops a URL that held a finding.
                is_over_cap = self._spent[budget] >= limit and (budget == "sitemap" or entry.priority > RECHECKS)
                if is_over_cap or (entry.role != "content" and not self.admits_machinery):
                    break
                address = parse_stored(entry.url)
                if (
                    skip := self._trap_of(entry)
                    or self.pictures.reason_to_skip(entry)
                    or self.sampler.reason_to_skip(entry, address)
                ):
                    self.skip(entry.id, entry.url, skip)
                    continue
                self._spent[budget] += 1
                self._queue.take(entry.id)
                self.sampler.take(address, entry.role)
                return Visit.of(entry, address)
        return None

    def _trap_of(self, entry: QueueEntry) -> Skip | None:
        pattern = entry.is_suspect and self.traps.holding(parse_stored(entry.url))
        return Skip(Reason.TRAP, Message("text", text=pattern)) if pattern else None

    def refund(self, visit: Visit) -> None:
        """Nothing was requested after all."""
        self._spent[visit.budget] -= 1
        self._queue.refund(visit.id)

    def knows(self, address: PageUrl) -> bool:
        return self._queue.entry(address.key) is not None

    def is_answered(self, address: PageUrl) -> bool:
        entry = self._queue.entry(address.key)
        return entry is not None and (entry.state == "read" or (entry.state == "skipped" and bool(entry.status)))

    def skip(self, entry: int, url: str, skip: Skip) -> None:
        self._queue.close(entry, url, "skipped", why=skip, status=skip.status)
        log_skip(url, skip)

    def left_over(
        self, cut: Reason | None, refusal: Callable[[PageUrl], Skip | None]
    ) -> Iterator[tuple[QueueEntry, Skip]]:
        """What is still queued, each with why it stays unread if the crawl ends now."""
        for entry in self._queue.unfinished():
            address = parse_stored(entry.url)
            refused = refusal(address) if entry.budget != "sitemap" else None
            # An audit that was cut short may be resumed, and then samples as it would have.
            needless = None if cut else self.sampler.reason_to_skip(entry, address, is_at_limit=True)
            yield entry, refused or self._trap_of(entry) or needless or (Skip(cut) if cut else _limit_of(entry.budget))


def _is_open(known: QueueEntry, link: SiteLink) -> bool:
    """This link may still change what becomes of the entry."""
    if link.via in ("probe", "program") or link.budget not in ("page", known.budget):
        return False
    is_provisional = known.reason in _PROVISIONAL and known.status is None
    return known.state == "queued" or is_provisional or (known.state, known.role) == ("done", "probe")


def _changes_something(address: PageUrl, link: SiteLink) -> bool:
    if link.via in ("probe", "program"):
        return link.via == "program" or is_action(address)
    return is_action(address, is_known_content=link.via not in ("link", INDIRECT))


def _limit_of(budget: Budget) -> Skip:
    match budget:
        case "page":
            return Skip(Reason.PAGE_LIMIT)
        case "sitemap":
            return Skip(Reason.ASSET_LIMIT, Message("sitemap_limit", count=MAX_SITEMAPS))
        case "api" | "data":
            return Skip(Reason.ASSET_LIMIT, Message("feed_limit"))
    return Skip(Reason.ASSET_LIMIT)


def log_skip(url: str, skip: Skip) -> None:
    if logger.isEnabledFor(logging.INFO):
        logger.info("Skipped %s: %s%s", mask_text(url), skip.reason, f" {skip.status}" if skip.status else "")
