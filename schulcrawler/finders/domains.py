"""Turn the hosts of addresses and URLs into domain matches."""

from collections.abc import Iterable
from operator import attrgetter

from schulcrawler.finders.hosts import registrable
from schulcrawler.finders.records import Contact, Host, rating
from schulcrawler.model import Disguise, Match


def domains_of(text: str, contacts: Iterable[Contact], *, bare: bool = True, strip_www: bool = False) -> list[Match]:
    """Return the domains of `contacts`, which were found in `text`, in order."""
    domains = [
        _domain(text, host, match.disguise, strip_www)
        for match, host in contacts
        if host and (bare or not host.is_bare)
    ]
    return sorted(domains, key=attrgetter("start"))


def _domain(text: str, host: Host, disguise: Disguise | None, strip_www: bool) -> Match:
    owned = registrable(host.name)
    # In "www.ck", "www" is the registered name.
    value = host.name.removeprefix("www.") if strip_www and host.name != owned else host.name
    raw = text[host.start : host.end]
    return Match("domain", value, raw, host.start, host.end, *rating(host.doubt), disguise=disguise, registrable=owned)
