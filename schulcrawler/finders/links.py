"""Turn a file's links into URL hits."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from schulcrawler.finders.context import opening_of
from schulcrawler.finders.hosts import canonical_host, registrable
from schulcrawler.finders.passwords import has_masked_password, mask_passwords
from schulcrawler.model import Content, Hit

_LOADED_ROLES = frozenset(("frame", "asset", "image", "media"))
_IP_ADDRESS = re.compile(r"[\d.]+|.*:.*")


def link_hits(content: Content, is_own: Callable[[str], bool]) -> Iterator[tuple[Hit, str | None]]:
    """Yield a URL hit for each link that leads to another site or has a password, and the name of its host."""
    for link in content.links:
        url = mask_passwords(link.url)
        has_password = has_masked_password(url)
        if not has_password and is_own(link.url):
            continue
        host = _host_name(link.url)
        hit = Hit(
            kind="url",
            value=url,
            source=content.source,
            place=link.place,
            raw=url,
            # The text of a link with a password may repeat it in a form that cannot be recognised.
            context=url if has_password else opening_of(link.text) or url,
            location=link.location,
            registrable=registrable(host) if host else None,
            has_password=has_password,
            loaded=link.role in _LOADED_ROLES,
        )
        yield hit, host


def _host_name(url: str) -> str | None:
    """Return the canonical host of a serialised URL, unless it is an IP address or no valid name."""
    host = urlsplit(url).hostname or ""
    return None if _IP_ADDRESS.fullmatch(host) else canonical_host(host.removesuffix("."))
