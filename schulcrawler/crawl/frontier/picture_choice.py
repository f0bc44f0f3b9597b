"""Which of a site's pictures are fetched: with `images` one size of each, else the few that may show a contact."""

from math import inf

from schulcrawler.cms import original_picture
from schulcrawler.cms.definition import link_to
from schulcrawler.config.options import Options
from schulcrawler.model import PictureHint, Reason, SiteLink, Skip
from schulcrawler.readers.ocr.extra import reads_pictures
from schulcrawler.readers.web.picture_hints import name_suggests_contact
from schulcrawler.store.queue import QueueEntry

MAX_SUGGESTED = 200


class PictureChoice:
    """The rules for one audit, and the largest size that it knows of each picture."""

    def __init__(self, options: Options) -> None:
        self._takes_all = options.images
        self._reads_text = reads_pictures(options.ocr)
        self._widest: dict[str, float] = {}
        self.limit = inf if options.images else MAX_SUGGESTED

    def apply_hints(self, links: list[SiteLink], by_url: dict[str, PictureHint]) -> list[SiteLink]:
        """Return a page's links, with its likely contacts marked, and without smaller sizes that would be fetched."""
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
            original, width = original_picture(link.url)
            self._widest[original] = max(width, self._widest.get(original, 0))
        return is_wanted

    def reason_to_skip(self, entry: QueueEntry) -> Skip | None:
        """Skip a smaller size. Pictures are fetched after the pages, so all sizes are known by then."""
        if entry.budget != "image" or not self._reads_text:
            return None
        original, width = original_picture(entry.url)
        return Skip(Reason.IMAGE) if width < self._widest.get(original, 0) else None

    def _is_wanted(self, link: SiteLink) -> bool:
        return self._takes_all or (self._reads_text and (link.is_promising or name_suggests_contact(link.url)))
