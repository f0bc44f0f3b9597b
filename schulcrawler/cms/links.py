"""Makes a link of the site from a URL, with the limit that it counts against."""

from functools import lru_cache

from schulcrawler.config.scope import parse_canonical
from schulcrawler.model import LinkRole, SiteLink
from schulcrawler.readers.formats import category_by_name


@lru_cache(maxsize=4096)
def link_to(url: str, role: LinkRole = "page") -> SiteLink | None:
    """Return the link to a URL, or None if it is never requested."""
    if role == "mention" or not (page_url := parse_canonical(url)):
        return None
    expected = category_by_name(page_url.path)
    if expected in ("image", "media", "asset", "data"):
        return SiteLink(page_url.url, expected)
    if expected or role in ("page", "frame"):
        return SiteLink(page_url.url, "page")
    return SiteLink(page_url.url, role)
