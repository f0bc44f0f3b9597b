"""What the finders hand to each other."""

from typing import NamedTuple

from schulcrawler.model import Doubt, TextMatch


class Host(NamedTuple):
    """A host name in a text."""

    name: str  # in lower case and Unicode
    start: int
    end: int
    doubt: Doubt | None = None
    is_bare: bool = False  # no scheme, "www.", path or "@" goes with it


class HostedMatch(NamedTuple):
    """An address or URL, and its host unless that is an IP address."""

    match: TextMatch
    host: Host | None
