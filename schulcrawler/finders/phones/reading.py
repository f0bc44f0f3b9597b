"""Choose the groups of digits that make a number, where a second number or a postcode may follow it."""

import re
from itertools import pairwise

from schulcrawler.finders.phones.confidence import is_well_formed
from schulcrawler.finders.phones.figures import is_afterword, is_postcode
from schulcrawler.finders.phones.groups import MIN_DIGITS, Group, group_at, groups_from
from schulcrawler.finders.phones.plans import Plan, valid_number
from schulcrawler.finders.phones.records import Reading

_LONGEST_USUAL = 11  # a longer national number may be two
_AUSTRIA = 43
_WORD_FOLLOWS = re.compile(r" ?[^\W\d]")


def read_number(text: str, start: int, plan: Plan, *, has_plus: bool, is_labelled: bool) -> Reading | None:
    """Return the number whose first digit is at `start`, if there is one."""
    groups, has_more = groups_from(text, start)
    readings = _readings(groups, plan, has_plus, is_labelled)
    if not readings:
        return None
    for reading, _ in pairwise(readings):
        following = groups[len(reading.groups)]
        if reading.is_complete and (_is_other_ending(reading, following) or _is_postcode(text, reading, following)):
            return reading
        if following.joint == " " and (_has_full_block(reading) or _is_overlong(reading, following)):
            is_followed = _WORD_FOLLOWS.match(text, following.end) or is_afterword(
                text, following.start, is_likely=True
            )
            may_be_extension = len(following.digits) <= 3 and not is_followed
            return reading._replace(has_leftovers=may_be_extension and not _another_follows(text, reading, plan))
    longest = readings[-1]
    rest = groups[len(longest.groups) :]
    if not rest and not has_more and len(longest.number.national) <= _LONGEST_USUAL:
        return longest
    # Where lengths are set, as in Italy, a short number that is also the start of a longer one is the rarer.
    for reading in readings if longest.number.has_open_length else reversed(readings):
        is_before_town = reading is longest and bool(rest) and is_postcode(text, rest[0].start)
        if is_before_town or (reading.is_complete and _another_follows(text, reading, plan)):
            return reading
    if not rest:
        return longest._replace(has_leftovers=has_more)
    if "/" in rest[0].joint or _opens_phrase(text, longest, rest):
        return longest
    # Digits that go on without a space make a longer code.
    return longest._replace(has_leftovers=True) if " " in rest[0].joint else None


def _readings(groups: list[Group], plan: Plan, has_plus: bool, is_labelled: bool) -> list[Reading]:
    """Return every valid number with which `groups` begin, shortest first."""
    readings, digits = [], ""
    for count, group in enumerate(groups, 1):
        digits += group.digits
        dialled = _dialled(digits, plan, has_plus, is_labelled) if len(digits) >= MIN_DIGITS else None
        if dialled and (number := valid_number(dialled, plan.region)):
            readings.append(Reading(number, groups[:count], has_plus, dialled.startswith("+")))
    return readings


def _dialled(digits: str, plan: Plan, has_plus: bool, is_labelled: bool) -> str | None:
    if has_plus or digits.startswith("00"):
        return "+" + digits.removeprefix("00")
    if digits.startswith(plan.trunk_prefix):
        return digits
    # Without its prefix a national number would be misread: a local "23125100" is not in the area 0231.
    return "+" + digits if is_labelled and digits.startswith(plan.country_code) and len(digits) > 10 else None


def _another_follows(text: str, reading: Reading, plan: Plan) -> bool:
    following = group_at(text, reading.end)
    if following is None or following.joint == ".":
        return False
    others = _readings(groups_from(text, following.start)[0], plan, has_plus=False, is_labelled=False)
    return any(is_well_formed(other) or (len(other.groups) == 1 and other.is_complete) for other in others)


def _has_full_block(reading: Reading) -> bool:
    """Say whether the number ends in an extension, or in one group as long as a subscriber's number gets."""
    length = len(reading.groups[-1].digits)
    if reading.has_extension and length >= 3 and len(reading.number.national) - length > MIN_DIGITS:
        return True
    if len(reading.groups) == 1 or (reading.is_international and len(reading.groups) == 2):
        return len(reading.number.national) >= 10
    return length >= (7 if reading.number.phone_type == "mobile" else 8)


def _is_overlong(reading: Reading, following: Group) -> bool:
    length = len(reading.number.national)
    return length >= 9 and length + len(following.digits) > _LONGEST_USUAL + 1


def _opens_phrase(text: str, reading: Reading, rest: list[Group]) -> bool:
    """Tell "202-555-0143 100 Main St" from the amount "212 345 678 901 euros"."""
    is_marked = reading.groups[0].digits.startswith("0") or any(group.joint.strip() for group in reading.groups)
    return is_marked and len(rest) == 1 and rest[0].joint == " " and _WORD_FOLLOWS.match(text, rest[0].end) is not None


def _is_other_ending(reading: Reading, following: Group) -> bool:
    """Say whether `following` replaces the end of the number, as in "030 23125-100/101", or else extends it."""
    if following.joint.strip() != "/":
        return False
    last = reading.groups[-1]
    if "-" in last.joint and len(reading.groups) > 2 and len(last.digits) <= 4:
        return True
    if len(following.digits) >= MIN_DIGITS and len(reading.number.national) > 8:
        return True
    if reading.number.country_code == _AUSTRIA:
        return False  # there, a slash sets off an extension
    return len(last.digits) >= 6 + ("/" in last.joint) or (following.joint != "/" and len(reading.number.national) > 8)


def _is_postcode(text: str, reading: Reading, following: Group) -> bool:
    """Tell "030 23125100 10115 Berlin" from "030 231 25100 Frau Probe" by how the number is grouped so far."""
    length = 4 if reading.number.country_code == _AUSTRIA else 5
    if len(following.digits) != length or " " not in following.joint or not is_postcode(text, following.start):
        return False
    last = reading.groups[-1]
    return (
        len(reading.number.national) >= 9
        or not 2 < len(last.digits) < 6
        or ("-" in last.joint and len(reading.groups) > 2)
    )
