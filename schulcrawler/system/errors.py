"""How a run ends, as scripts see it."""

from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FINDINGS = 1
    USAGE = 2
    NO_AUDIT = 3
    PARTIAL = 4
    SIGINT = 130
    SIGTERM = 143


def worst(statuses: Iterable[Exit]) -> Exit:
    """The status that stands for several sites."""
    order = (Exit.SIGTERM, Exit.SIGINT, Exit.USAGE, Exit.NO_AUDIT, Exit.FINDINGS, Exit.PARTIAL, Exit.OK)
    return min(statuses, key=order.index, default=Exit.OK)


class AuditError(Exception):
    """Stops an audit with one line that names the cause."""

    status = Exit.NO_AUDIT


class UsageError(AuditError):
    status = Exit.USAGE


def nearest(word: str, valid: Iterable[str]) -> str:
    """A hint at what was meant by a mistyped word."""
    from difflib import get_close_matches

    choices = list(valid)
    close = get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices)}"
