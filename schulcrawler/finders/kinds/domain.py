"""Domains: those of addresses, and those of URLs and links that lead to other sites."""

from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.finders.kinds.definition import KindDefinition, ScanOptions
from schulcrawler.model import Content, Hit, Match, Segment


def _find(segment: Segment, options: ScanOptions) -> list[Match]:
    from schulcrawler.finders.contacts import contacts_in
    from schulcrawler.finders.domains import domains_of

    contacts = contacts_in(segment.text)
    if not (contacts.addresses or contacts.urls):
        return []
    foreign = [url for url in contacts.urls if not options.is_own(url.match.value)]
    return domains_of(segment.text, contacts.addresses + foreign, bare=options.bare, strip_www=options.strip_www)


def _find_in_links(content: Content, options: ScanOptions) -> Iterator[Hit]:
    from schulcrawler.finders.hosts import suffix_doubt
    from schulcrawler.finders.links import link_hits

    for url, host in link_hits(content, options.is_own):
        if host:
            yield replace(url, kind="domain", value=host, raw=host, doubt=suffix_doubt(host), has_password=False)


KIND = KindDefinition(
    name="domain",
    plural="domains",
    is_default=True,
    find=_find,
    find_in_links=_find_in_links,
    personal=None,
)
