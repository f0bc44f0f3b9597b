"""What the steps of the phone finder hand to each other."""

from typing import NamedTuple

from schulcrawler.extract.phones.groups import Group
from schulcrawler.extract.phones.plans import Number

_SHORTEST_USUAL = 7


class Reading(NamedTuple):
    """A valid number and the groups that spell it."""

    number: Number
    groups: list[Group]
    has_plus: bool
    is_international: bool
    has_leftovers: bool = False  # digits follow that may or may not belong to it

    @property
    def end(self) -> int:
        return self.groups[-1].end

    @property
    def is_complete(self) -> bool:
        """Whether the number is long enough to be more than the valid start of one."""
        return len(self.number.national) >= _SHORTEST_USUAL or not self.number.has_open_length
