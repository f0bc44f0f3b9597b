"""A start page that only sends its visitors on is no audit of anything."""

import re

from schulcrawler.model import Content

_STUB_LENGTH = 500
# A refresh for browsers without scripts, or one that is commented out.
_FALLBACK = re.compile(rb"(?:<noscript>|<!--)\s*<meta[^<>]{0,200}refresh", re.IGNORECASE)


def forward_target(body: bytes, contents: list[Content]) -> str | None:
    """Where the refresh, the one frame or the script of a page with hardly any text leads."""
    links = [link for content in contents for link in content.links if link.role in ("page", "frame")]
    text = contents[0].visible_text
    if len(text) > _STUB_LENGTH:
        return None
    for link in links:
        if (link.location or "").lower() == "refresh" and not _FALLBACK.search(body):
            return link.url
    if len({link.url for link in links}) != 1 or "@" in text or _FALLBACK.search(body):
        return None
    is_forward = b"<frameset" in body.lower() or any(link.place == "script" for link in links)
    return links[0].url if is_forward else None
