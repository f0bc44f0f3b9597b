"""A kind that exists only in tests. Its values are plain words, which no other kind's mask would cover."""

import re

from schulcrawler.finders.kinds.definition import KindDefinition, PersonalData
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, TextMatch

_LOCKER = re.compile(r"Spind[ -](\w+)")


class LockerConcern(BaseConcern):
    LOCKER = "locker", "medium"


def _find(segment, options):
    return [
        TextMatch("locker", f"Spind {found[1]}", found[0], *found.span()) for found in _LOCKER.finditer(segment.text)
    ]


KIND = KindDefinition(
    name="locker",
    plural="lockers",
    find=_find,
    personal=PersonalData(
        rate=lambda evidence: LockerConcern.LOCKER,
        mask_value=lambda value: value[:7] + MASK,
        mask_in_text=lambda text: _LOCKER.sub(MASK, text),
    ),
)
