"""A start page that only sends its visitors on is no audit of anything."""

from schulcrawler.model import Content

_STUB_LENGTH = 200


def forward_target(body: bytes, contents: list[Content]) -> str | None:
    """Where a refresh leads, or the one frame or script of a page that holds nothing else."""
    links = [link for content in contents for link in content.links if link.role in ("page", "frame")]
    for link in links:
        if (link.location or "").lower() == "refresh":
            return link.url
    text = contents[0].visible_text
    if len({link.url for link in links}) != 1 or len(text) > _STUB_LENGTH or "@" in text:
        return None
    is_forward = b"<frameset" in body.lower() or any(link.place == "script" for link in links)
    return links[0].url if is_forward else None
