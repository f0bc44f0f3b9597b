"""Which of a site's pictures are fetched: with `images` one size of each, else the few that may show a contact."""

import re
from math import inf

from schulcrawler.cms.links import link_to
from schulcrawler.config.options import Options
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.model.pictures import PictureHint
from schulcrawler.model.readings import SiteLink
from schulcrawler.readers.ocr.extra import reads_pictures
from schulcrawler.readers.web.picture_hints import name_suggests_contact
from schulcrawler.store.queue import QueueEntry

MAX_SUGGESTED = 200
# How WordPress, MediaWiki and image services name a scaled copy. Without the match, the URL is the original's.
_SCALED_COPY = re.compile(
    r"-(\d{2,4})x\d{2,4}(?=\.\w+(?:\?|$))|-scaled(?=\.\w+$)|/(\d{2,4})px-[^/]*$|[?&](?:w|width|resize|fit)=(\d{2,4})[^&]*"
)
_SCALED_WIDTH = 2560  # of WordPress's "-scaled"


class PictureChoice:
    """The rules for one audit, and the largest size that it knows of each picture."""

    def __init__(self, options: Options) -> None:
        self._takes_all = options.images
        self._reads_text = reads_pictures(options.ocr)
        self._widest: dict[str, float] = {}
        self.limit = inf if options.images else MAX_SUGGESTED

    def apply_hints(self, links: list[SiteLink], by_url: dict[str, PictureHint]) -> list[SiteLink]:
        """A page's links, with its likely contacts marked, and without smaller sizes that would be fetched."""
        if not (self._reads_text and by_url):
            return links
        hints = {link.url: hint for url, hint in by_url.items() if (link := link_to(url, "image"))}
        return [
            link._replace(is_promising=True) if hints.get(link.url) == "contact" else link
            for link in links
            if not (hints.get(link.url) == "smaller_size" and link.budget == "image" and self._is_wanted(link))
        ]

    def admit(self, link: SiteLink) -> bool:
        """Whether to queue a picture."""
        if is_wanted := self._is_wanted(link):
            original, width = _original_of(link.url)
            self._widest[original] = max(width, self._widest.get(original, 0))
        return is_wanted

    def reason_to_skip(self, entry: QueueEntry) -> Skip | None:
        """Spares a smaller size. Pictures are fetched after the pages, so all sizes are known by then."""
        if entry.budget != "image" or not self._reads_text:
            return None
        original, width = _original_of(entry.url)
        return Skip(Reason.IMAGE) if width < self._widest.get(original, 0) else None

    def _is_wanted(self, link: SiteLink) -> bool:
        return self._takes_all or (self._reads_text and (link.is_promising or name_suggests_contact(link.url)))


def _original_of(url: str) -> tuple[str, float]:
    """The picture of which a URL is one size, and the width of that size."""
    if not (copy := _SCALED_COPY.search(url)):
        return url, inf
    original = url[: copy.start()] + url[copy.end() :]
    width = int(copy[copy.lastindex]) if copy.lastindex else _SCALED_WIDTH
    return original.replace("/thumb/", "/") if copy[2] else original, width
