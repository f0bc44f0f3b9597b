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
