"""URLs. One with a password is an open finding, and the others are an inventory."""

import re
from collections.abc import Iterator

from schulcrawler.finders.kinds.definition import KindDefinition, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import Concern, Content, Hit, Match, Segment

# A secret, or one half of an address that a script puts together.
_TELLING_PARAMETER = re.compile(
    r"([?&;](?:pass(?:w(?:or[dt]|d))?|pwd?|kennwort|token|user(?:name)?|e?mail|to)=)(?!\*\*\*@)[^&#\s]+", re.IGNORECASE
)


def _find(segment: Segment, options: ScanOptions) -> list[Match]:
    from schulcrawler.finders.contacts import contacts_in

    return [url.match for url in contacts_in(segment.text).urls]


def _find_in_links(content: Content, options: ScanOptions) -> Iterator[Hit]:
    from schulcrawler.finders.links import link_hits

    return (hit for hit, _ in link_hits(content, options.is_own))


KIND = KindDefinition(
    name="url",
    plural="urls",
    is_default=True,
    is_personal=False,
    find=_find,
    find_in_links=_find_in_links,
    rate=lambda evidence: Concern.PASSWORD if evidence.has_password else None,
    mask_value=None,  # The finder has masked the password already.
    mask_in_text=lambda text: _TELLING_PARAMETER.sub(rf"\1{MASK}", text),
)
