"""The site's links as the store has them: which pages lead to a URL, and which links a page has gained."""

from collections.abc import Collection, Container, Iterable
from functools import cache

from schulcrawler.config.scope import Site, parse_canonical
from schulcrawler.store.previous_pages import PreviousPages


class Links:
    """Questions about links, asked and answered in keys."""

    def __init__(self, pages: PreviousPages, site: Site) -> None:
        self._pages = pages
        self._site = site
        self._key_of = cache(self._key)

    def _key(self, url: str) -> str:
        page_url = parse_canonical(url)
        return self._site.preferred(page_url).key if page_url else ""

    def sources(self, keys: Collection[str], *, is_crawl_whole: bool = False) -> dict[str, dict[str, str]]:
        """Return for each of the keys that a page names the URLs of such pages, by their keys.

        After a whole crawl, a stored page that it did not come across is no longer a part of the site.
        """
        found: dict[str, dict[str, str]] = {}
        for source, url, links in self._pages.standing_links(of_unvisited_too=not is_crawl_whole) if keys else ():
            for link in links:
                if (key := self._key_of(link.url)) in keys and key != source:
                    found.setdefault(key, {})[source] = url
        return found

    def former_sources(self, keys: Collection[str]) -> dict[str, set[str]]:
        """Return for each of the keys the changed or gone pages that used to link to it."""
        found: dict[str, set[str]] = {}
        for source, url in self._pages.superseded_links() if keys else ():
            if (key := self._key_of(url)) in keys and key != source:
                found.setdefault(key, set()).add(source)
        return found

    def targets(self, key: str, *, before: bool = False) -> list[str]:
        """Return the pages and files that a page links to, or linked to `before` it changed."""
        return self._keys(self._pages.targets(key, before=before) or ())

    def gained(self, key: str, answered_at: str, *, by_way_of: Container[str] | None = None) -> list[str]:
        """Return what a changed page leads to and did not before, directly or by way of (these) new pages."""
        if (before := self._pages.targets(key, before=True)) is None:
            return []
        old, gained, waiting = {key, answered_at, *self._keys(before)}, dict[str, None](), [answered_at]
        while waiting:
            new = [target for target in self.targets(waiting.pop()) if target not in old and target not in gained]
            gained |= dict.fromkeys(new)
            waiting += (page for page in new if (by_way_of is None or page in by_way_of) and self._pages.is_new(page))
        return list(gained)

    def _keys(self, urls: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self._key_of, urls))))
