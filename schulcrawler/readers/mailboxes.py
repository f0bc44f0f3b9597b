"""Tells whether a local part looks whole, where a layout leaves it open how far an address reaches."""

import re

from schulcrawler.finders.words import WORDS

_ROLES = WORDS["mailboxes"] | WORDS["office_mailboxes"]
_INITIAL_AND_NAME = re.compile(r"[a-z]\.\w\w")


def is_role(local_part: str) -> bool:
    """Whether a local part is the name of an office."""
    return local_part.lower() in _ROLES


def stands_alone(local_part: str) -> bool:
    """Whether a local part is an office, or an initial with a surname."""
    return is_role(local_part) or _INITIAL_AND_NAME.match(local_part) is not None
