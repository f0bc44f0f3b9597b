"""Makes a link of the site from a URL, with the limit that it counts against."""

from functools import lru_cache

from schulcrawler.config.scope import parse_canonical
from schulcrawler.model import LinkRole
from schulcrawler.model.readings import SiteLink
from schulcrawler.readers.formats import category_by_name


@lru_cache(maxsize=4096)
def link_to(url: str, role: LinkRole = "page") -> SiteLink | None:
    if role == "mention" or not (address := parse_canonical(url)):
        return None
    expected = category_by_name(address.path)
    if expected in ("image", "media", "asset", "data"):
        return SiteLink(address.url, expected)
    if expected or role in ("page", "frame"):
        return SiteLink(address.url, "page")
    return SiteLink(address.url, role)
