"""Gravatar's URLs, of which a site has one for each author, commenter and size."""

import re

from msgspec.structs import replace

from schulcrawler.model import Hit

GRAVATAR = "https://gravatar.com/avatar/"
_AVATAR = re.compile(r"https?://(?:\w+\.)?gravatar\.com/avatar/")


def folded(hit: Hit) -> Hit:
    """Give all avatars one value. Each occurrence keeps its own URL as `raw`."""
    return replace(hit, value=GRAVATAR) if _AVATAR.match(hit.value) else hit
