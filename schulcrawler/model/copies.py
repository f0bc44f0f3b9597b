"""Content that belongs to another page than the URL at which it was read."""

from typing import Literal

from msgspec import Struct

CopyKind = Literal[
    "whole",  # the page in another form: JSON, a print view, an export, an edit form
    "revision",  # an earlier state of the page, or a comparison of two
    "entry",  # of a feed, whose summary may have lost its line breaks
    "claimed",  # an excerpt in an archive or a page with a canonical link; believed only for what the page holds too
]
OnlyIn = Literal["copy", "revision"]


class Copy(Struct, frozen=True, gc=False):
    """What a URL or its markup says about the page that it repeats."""

    of: str  # the page's URL
    kind: CopyKind = "whole"
