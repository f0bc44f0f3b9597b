"""Search a text for addresses and URLs once, though the email, URL and domain finders each ask for them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from operator import attrgetter
from urllib.parse import urlsplit

from schulcrawler.finders.characters import without_colours
from schulcrawler.finders.context import opening_of
from schulcrawler.finders.emails import search_emails, sole_address
from schulcrawler.finders.hosts import Host, HostedMatch, canonical_host, registrable
from schulcrawler.finders.passwords import has_masked_password, mask_passwords
from schulcrawler.finders.spellings import LOOSE_DOT
from schulcrawler.finders.urls import search_urls
from schulcrawler.model import Content, Disguise, Hit, Scope, TextMatch

# Every address and URL holds a dot, a colon, the bracket of a "[dot]" or that word alone.
_ANCHOR = re.compile(rf"[.:(\[{{<⟨]|{LOOSE_DOT}")
_SHORT_TEXT = 8_000
_LONG_TEXT = 1_000_000

_LOADED_ROLES = frozenset(("frame", "asset", "image", "media"))
_IP_ADDRESS = re.compile(r"[\d.]+|.*:.*")


class HostedMatches:
    """The addresses and URLs of one text, of any confidence."""

    def __init__(self, text: str) -> None:
        self._text = without_colours(text)
        if address := sole_address(text):
            self.addresses, self.urls = [address], []
        else:
            self.addresses = search_emails(self._text)

    @cached_property
    def urls(self) -> list[HostedMatch]:
        return search_urls(self._text, self.addresses)


# Short texts also recur from page to page, in headers and footers.
_cached_short = lru_cache(maxsize=512)(HostedMatches)
_cached_long = lru_cache(maxsize=8)(HostedMatches)


def hosted_matches_in(text: str) -> HostedMatches:
    """Return the contacts in `text`. They are shared between callers, who must not change them."""
    if len(text) <= _SHORT_TEXT:
        return _cached_short(text if "." in text or _ANCHOR.search(text) else "")
    return _cached_long(text) if len(text) <= _LONG_TEXT else HostedMatches(text)


def domains_of(
    text: str, hosted: Iterable[HostedMatch], *, bare: bool = True, strip_www: bool = False
) -> list[TextMatch]:
    """Return the domains of `hosted`, which were found in `text`, in order."""
    domains = [
        _domain(text, host, match.disguise, strip_www) for match, host in hosted if host and (bare or not host.is_bare)
    ]
    return sorted(domains, key=attrgetter("start"))


def _domain(text: str, host: Host, disguise: Disguise | None, strip_www: bool) -> TextMatch:
    owned = registrable(host.name)
    # In "www.ck", "www" is the registered name.
    value = host.name.removeprefix("www.") if strip_www and host.name != owned else host.name
    raw = text[host.start : host.end]
    return TextMatch("domain", value, raw, host.start, host.end, host.doubt, disguise=disguise, registrable=owned)


def link_hits(content: Content, scope: Scope) -> Iterator[tuple[Hit, str | None]]:
    """Yield a URL hit for each link that leads to another site or has a password, and the name of its host."""
    for link in content.links:
        url = mask_passwords(link.url)
        has_password = has_masked_password(url)
        if not has_password and scope.has_url(link.url):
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
