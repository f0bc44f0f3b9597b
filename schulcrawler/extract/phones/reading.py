"""Choose the groups of digits that make a number, and say whether they are written like one."""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

from schulcrawler.extract.phones.figures import is_postcode
from schulcrawler.extract.phones.groups import Group, digits_of, groups_from
from schulcrawler.extract.phones.plans import Number, Plan, valid_number

_MIN_DIGITS = 6
_USUAL_LENGTHS = range(8, 13)  # of a national number, where the plan allows almost any length
_NORTH_AMERICA = 1
_OPEN_PLAN_COUNTRIES = (43, 49)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")


class Reading(NamedTuple):
    """A valid number and the groups that spell it."""

    number: Number
    groups: list[Group]
    is_international: bool
    has_leftovers: bool = False  # digits follow that may or may not belong to it


def read_number(text: str, start: int, plan: Plan, *, has_plus: bool, is_labelled: bool) -> Reading | None:
    """Return the number whose first digit is at `start`, if there is one."""
    readings, has_more = _readings(text, start, plan, has_plus, is_labelled)
    if not readings:
        return None
    longest = readings[-1]
    following = groups_from(text, start)[0][len(longest.groups) :]
    for reading, longer in pairwise(readings):
        if _is_complete(reading) and _begins_alternative(reading, longer.groups[len(reading.groups)]):
            return reading
    if not following and not has_more and len(longest.number.national) < _USUAL_LENGTHS.stop - 1:
        return longest
    for reading in readings:
        if _is_complete(reading) and _another_follows(text, reading, plan):
            return reading
    if not following:
        return longest._replace(has_leftovers=has_more)
    is_explained = "/" in following[0].joint or is_postcode(text, following[0].start)
    if not is_explained and " " not in following[0].joint:
        return None  # the start of a longer code
    return longest._replace(has_leftovers=not is_explained)


def is_well_formed(text: str, reading: Reading) -> bool:
    """Say whether the digits are grouped as people group a phone number, which validity alone does not show."""
    number, groups = reading.number, reading.groups
    written = text[groups[0].start : groups[-1].end]
    if _is_series(groups) or _THOUSANDS.fullmatch(written) or (len(groups) == 2 and groups[1].joint == "."):
        return False
    if reading.is_international:
        return True
    prefix_length = len(digits_of(groups)) - len(number.national)
    breaks = [end - prefix_length for end in accumulate(len(group.digits) for group in groups[:-1])]
    if number.country_code == _NORTH_AMERICA:
        return 3 in breaks and set(breaks) <= {0, 3, 6}
    if number.country_code in _OPEN_PLAN_COUNTRIES:
        return len(number.national) in _USUAL_LENGTHS and _shows_area_code(reading, breaks)
    return bool(breaks) and breaks[0] <= 5 and all(len(group.digits) > 1 for group in groups[1:])


def _readings(text: str, start: int, plan: Plan, has_plus: bool, is_labelled: bool) -> tuple[list[Reading], bool]:
    """Return every valid number that begins at `start`, shortest first."""
    groups, has_more = groups_from(text, start)
    readings, digits = [], ""
    for count, group in enumerate(groups, 1):
        digits += group.digits
        dialled = _dialled(digits, plan, has_plus, is_labelled) if len(digits) >= _MIN_DIGITS else None
        if dialled and (number := valid_number(dialled, plan.region)):
            readings.append(Reading(number, groups[:count], dialled.startswith("+")))
    return readings, has_more


def _dialled(digits: str, plan: Plan, has_plus: bool, is_labelled: bool) -> str | None:
    if has_plus or digits.startswith("00"):
        return "+" + digits.removeprefix("00")
    if digits.startswith(plan.trunk_prefix):
        return digits
    # Without its prefix a national number would be misread: a local "23125100" is not in the area 0231.
    return "+" + digits if is_labelled and digits.startswith(plan.country_code) and len(digits) > 10 else None


def _is_complete(reading: Reading) -> bool:
    return reading.number.country_code not in _OPEN_PLAN_COUNTRIES or len(reading.number.national) >= 7


def _another_follows(text: str, reading: Reading, plan: Plan) -> bool:
    groups, _ = groups_from(text, reading.groups[-1].start)
    if len(groups) < 2 or groups[1].joint == ".":
        return False
    others, _ = _readings(text, groups[1].start, plan, has_plus=False, is_labelled=False)
    return any((len(other.groups) == 1 and _is_complete(other)) or is_well_formed(text, other) for other in others)


def _begins_alternative(reading: Reading, following: Group) -> bool:
    """Say whether `following` is another ending for the number, as in "030 23125-100/101"."""
    if following.joint.strip() != "/":
        return False
    last = reading.groups[-1]
    return "-" in last.joint or len(last.digits) >= 6 or (following.joint != "/" and len(reading.number.national) > 8)


def _shows_area_code(reading: Reading, breaks: list[int]) -> bool:
    number, groups = reading.number, reading.groups
    if number.phone_type != "fixed":
        return any(3 <= place <= 4 for place in breaks) and (
            len(groups[0].digits) != 2 or (groups[2:3] != [] and groups[2].joint != " ")
        )
    if number.area_code_length not in breaks:
        return False
    index = breaks.index(number.area_code_length) + 1
    # "02 21 / 12 34 56" is an area code in pairs; "02 21 12 34 56" may be any five figures.
    is_marked = index == 1 or groups[index].joint != " " or len(groups[0].digits) != 2 or len(groups[index].digits) > 2
    return is_marked and not groups[index].digits.startswith("0") and sum(len(g.digits) == 1 for g in groups[1:-1]) < 2


def _is_series(groups: list[Group]) -> bool:
    steps = {int(second.digits) - int(first.digits) for first, second in pairwise(groups)}
    return len(groups) >= 4 and len(steps) == 1
