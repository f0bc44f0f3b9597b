"""URLs. One with a password is an open finding, and the others are an inventory."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.finders.kinds.definition import KindDefinition, ScanOptions
from schulcrawler.model import Content, Hit, Segment, TextMatch


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    from schulcrawler.finders.hosted_matches import hosted_matches_in

    return [url.match for url in hosted_matches_in(segment.text).urls]


def _find_in_links(content: Content, options: ScanOptions) -> Iterator[Hit]:
    from schulcrawler.finders.hosted_matches import link_hits

    return (hit for hit, _ in link_hits(content, options.scope))


KIND = KindDefinition(name="url", plural="urls", find=_find, find_in_file=_find_in_links, personal=None)


GRAVATAR = "https://gravatar.com/avatar/"
_AVATAR = re.compile(r"https?://(?:\w+\.)?gravatar\.com/avatar/")


def with_avatar_folded(hit: Hit) -> Hit:
    """Give all avatars one value. Each occurrence keeps its own URL as `raw`."""
    return replace(hit, value=GRAVATAR) if _AVATAR.match(hit.value) else hit
