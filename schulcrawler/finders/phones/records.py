"""What the steps of the phone finder hand to each other."""

from typing import NamedTuple

from schulcrawler.finders.phones.groups import Group
from schulcrawler.finders.phones.plans import Number

_SHORTEST_USUAL = 7
MAX_EXTENSION = 5


class Candidate(NamedTuple):
    """One way to read a run of digits: a valid number, and the groups that spell it."""

    number: Number
    groups: list[Group]
    has_plus: bool
    is_international: bool
    has_leftovers: bool = False  # digits follow that may or may not belong to it

    @property
    def end(self) -> int:
        return self.groups[-1].end

    @property
    def has_extension(self) -> bool:
        """Whether the last group is set off as an extension, as in "030 23125-100" and "030 23125 0"."""
        last = self.groups[-1]
        is_set_off = "-" in last.joint or last.digits == "0"
        return is_set_off and len(self.groups) > 2 and len(last.digits) <= MAX_EXTENSION

    @property
    def is_complete(self) -> bool:
        """Whether the number is long enough to be more than the valid start of one."""
        return len(self.number.national) >= _SHORTEST_USUAL or not self.number.has_open_length
