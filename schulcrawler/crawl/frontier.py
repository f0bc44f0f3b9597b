"""Which URLs enter the queue, and which leaves it next within the limits."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import inf

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Address, Site, address_of
from schulcrawler.crawl.priority import Priorities
from schulcrawler.crawl.traps import Traps
from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_text
from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.notes import Notes
from schulcrawler.store.pages import SiteLink
from schulcrawler.store.queue import Budget, Entry, Queue

logger = logging.getLogger("schulcrawler")

MAX_SITEMAPS = 200
_REMEMBERED_LINKS = 20_000
# Another link to the same URL can overturn these.
_PROVISIONAL = (Reason.TRAP, Reason.DEPTH_LIMIT, Reason.IMAGE, Reason.MEDIA)


class Frontier:
    """The URLs that the audit knows and has not yet requested."""

    def __init__(self, queue: Queue, notes: Notes, site: Site, options: Options) -> None:
        self._queue = queue
        self._site = site
        self._options = options
        self._priorities = Priorities(notes, has_depth_limit=bool(options.max_depth))
        self.traps = Traps(notes)
        assets = inf if site.folder else options.max_assets
        # In the order in which they are served.
        self._limits: dict[Budget, float] = {
            "sitemap": MAX_SITEMAPS,
            "page": options.max_pages or inf,
            "asset": assets,
            "data": assets / 10,
            "image": assets,
        }
        self._spent = Counter(queue.spent())
        self._recent: dict[SiteLink, tuple[int, bool]] = {}

    @property
    def pages_to_spend(self) -> float:
        return self._limits["page"] - self._spent["page"]

    def standing(self) -> tuple[int, int]:
        """The URLs requested so far, and those that the queue holds and the limits allow."""
        waiting = self._queue.waiting().items()
        allowed = sum(max(0, min(count, self._limits[budget] - self._spent[budget])) for budget, count in waiting)
        return self._spent.total(), int(allowed)

    def add_all(self, links: Iterable[SiteLink], depth: int, *, is_suspect: bool = False) -> None:
        recent = self._recent
        if len(recent) > _REMEMBERED_LINKS:
            recent.clear()
        for link in links:
            # Most links are the navigation over again, and can change nothing.
            known = recent.get(link)
            if known is None or depth < known[0] or is_suspect < known[1]:
                recent[link] = (depth, is_suspect)
                self.add(link, depth, is_suspect=is_suspect)

    def add(self, link: SiteLink, depth: int, *, is_suspect: bool = False, priority: int | None = None) -> bool:
        """True if the URL now waits in the queue."""
        if not (address := address_of(link.url)):
            return False
        address = self._site.preferred(address)
        key = f"sitemap {address.key}" if link.budget == "sitemap" else address.key
        if known := self._queue.entry(key):
            is_open = known.state == "queued" or (known.reason in _PROVISIONAL and known.status is None)
            if not is_open or link.budget not in ("page", known.budget):
                return known.state == "queued"
            depth, is_suspect = min(depth, known.depth), is_suspect and bool(known.is_suspect)
        refusal = self._refusal(address, link, depth)
        if priority is None:
            priority = 0 if refusal else self._priorities.of(address, link, depth, is_suspect, known)
        self._queue.put(key, address.url, link.budget, depth, priority, is_suspect, refusal)
        if refusal and not known:
            log_skip(address.url, Skip(refusal))
        return refusal is None

    def _refusal(self, address: Address, link: SiteLink, depth: int) -> Reason | None:
        if link.budget != "sitemap" and (reason := self._site.refusal(address)):
            return Reason(reason)
        if link.budget == "media":
            return Reason.MEDIA
        if link.budget == "image" and not self._options.images:
            return Reason.IMAGE
        if link.budget == "page" and 0 < self._options.max_depth < depth:
            return Reason.DEPTH_LIMIT
        return None

    def next(self) -> Visit | None:
        for budget, limit in self._limits.items():
            while self._spent[budget] < limit and (entry := self._queue.head(budget)):
                if trap := self._trap_of(entry):
                    self.skip(entry.id, entry.url, trap)
                    continue
                self._spent[budget] += 1
                self._queue.take(entry.id)
                return Visit(entry.id, stored_address(entry.url), budget, entry.depth)
        return None

    def _trap_of(self, entry: Entry) -> Skip | None:
        pattern = entry.is_suspect and self.traps.holding(stored_address(entry.url))
        return Skip(Reason.TRAP, Cause.TEXT(text=pattern)) if pattern else None

    def refund(self, visit: Visit) -> None:
        """Nothing was requested after all."""
        self._spent[visit.budget] -= 1
        self._queue.refund(visit.id)

    def knows(self, address: Address) -> bool:
        return self._queue.entry(address.key) is not None

    def is_answered(self, address: Address) -> bool:
        entry = self._queue.entry(address.key)
        return entry is not None and (entry.state == "read" or (entry.state == "skipped" and bool(entry.status)))

    def skip(self, entry: int, url: str, skip: Skip) -> None:
        self._queue.close(entry, url, "skipped", why=skip, status=skip.status)
        log_skip(url, skip)

    def left_over(self, cut: Reason | None, refusal: Callable[[Address], Skip | None]) -> Iterator[tuple[Entry, Skip]]:
        """What is still queued, each with why it stays unread if the crawl ends now."""
        for entry in self._queue.unfinished():
            refused = refusal(stored_address(entry.url)) if entry.budget != "sitemap" else None
            limit = Reason.PAGE_LIMIT if entry.budget == "page" else Reason.ASSET_LIMIT
            yield entry, refused or self._trap_of(entry) or Skip(cut or limit)


def stored_address(url: str) -> Address:
    address = address_of(url)
    assert address, "only http and https URLs are stored"
    return address


def log_skip(url: str, skip: Skip) -> None:
    if logger.isEnabledFor(logging.INFO):
        logger.info("Skipped %s: %s%s", mask_text(url), skip.reason, f" {skip.status}" if skip.status else "")
