"""What is kept of a page's appearance, to tell next time whether it is still the same page."""

from typing import Literal

from msgspec import Struct

from schulcrawler.model import Source

# What a text says of itself: a program has failed, it holds the place of a site, or there is no such page.
Notice = Literal["crash", "placeholder", "missing"]


class Look(Struct, frozen=True, gc=False, omit_defaults=True):
    """A few figures about a page's visible text."""

    source: Source
    checksum: int
    words: bytes = b""  # the lowest hashes of its words: a sample that two texts can be compared by
    is_bare: bool = False  # it is short and has no navigation
    is_closed: bool = False  # its markup has the end tag of the page
    notice: Notice | None = None
