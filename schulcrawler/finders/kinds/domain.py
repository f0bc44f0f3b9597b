"""Domains: those of addresses, and those of URLs and links that lead to other sites."""

from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.finders.kinds.definition import KindDefinition, ScanOptions
from schulcrawler.model import Content, Hit, Segment, TextMatch


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    from schulcrawler.finders.hosted_matches import domains_of, hosted_matches_in

    hosted = hosted_matches_in(segment.text)
    if not (hosted.addresses or hosted.urls):
        return []
    foreign = [url for url in hosted.urls if not options.scope.has_url(url.match.value)]
    return domains_of(segment.text, hosted.addresses + foreign, bare=options.bare, strip_www=options.strip_www)


def _find_in_links(content: Content, options: ScanOptions) -> Iterator[Hit]:
    from schulcrawler.finders.hosted_matches import link_hits
    from schulcrawler.finders.hosts import suffix_doubt

    for url, host in link_hits(content, options.scope):
        if host:
            yield replace(url, kind="domain", value=host, raw=host, doubt=suffix_doubt(host), has_password=False)


KIND = KindDefinition(name="domain", plural="domains", find=_find, find_in_file=_find_in_links, personal=None)
