"""What the finders hand to each other."""

from typing import NamedTuple

from schulcrawler.model import Confidence, Doubt, Match

_DOUBT_BY_SENTENCE = {doubt.sentence: doubt for doubt in Doubt}


class Host(NamedTuple):
    """A host name in a text."""

    name: str  # in lower case and Unicode
    start: int
    end: int
    doubt: Doubt | None = None
    is_bare: bool = False  # no scheme, "www.", path or "@" goes with it


class HostedMatch(NamedTuple):
    """An address or URL, and its host unless that is an IP address."""

    match: Match
    host: Host | None


def rating(doubt: Doubt | None) -> tuple[Confidence, str | None]:
    """Return a match's confidence and the reason for it."""
    return ("high", None) if doubt is None else ("low", doubt.sentence)


def doubt_of(match: Match) -> Doubt | None:
    """Undo `rating`. The public `Match` holds only the sentence."""
    return _DOUBT_BY_SENTENCE[match.confidence_reason] if match.confidence_reason else None
