"""Cut a run of digits and separators into the groups that may make up one number."""

import re
import unicodedata
from typing import NamedTuple

from schulcrawler.finders.characters import INVISIBLE, SPACES, visible
from schulcrawler.finders.phones.figures import DASHES, has_unit, is_afterword

SEPARATORS = f"{SPACES}{INVISIBLE}()（）\\[\\]/⁄∕／.·∙•‧⋅|{DASHES}"  # for a character class
MAX_JOINT = 7  # characters between two groups, as in "+49 - (0) 30"
MIN_DIGITS = 6
_MAX_DIGITS = 20  # the 15 of E.164, an exit code and a "(0)"
_SOLID = 6  # a group this long is usually the whole subscriber's number
_COMPLETE = 8  # with this many digits a number may be over, so that what follows may be something else

_GROUP = re.compile(rf"([{SEPARATORS}]{{0,{MAX_JOINT}}})(\d(?:[{INVISIBLE}]?\d){{0,{_MAX_DIGITS}}})")
_JOINT = re.compile(r" {0,2}(?:[-/]{1,2}|[.·|])? {0,2}| ?[-/]? ?\( ?| ?\) ?[-/.]? ?|\) \(")
_PLAIN = str.maketrans("[]（）⁄∕／∙•‧⋅" + SPACES + DASHES, "()()///····" + " " * len(SPACES) + "-" * len(DASHES))


class Group(NamedTuple):
    """Digits with no separator among them."""

    joint: str  # the separator before them, with plain spaces, hyphens and round brackets
    digits: str
    start: int
    end: int


def groups_from(text: str, start: int) -> tuple[list[Group], bool]:
    """Return the groups from `start` that may belong together, and whether unexplained digits follow them."""
    groups: list[Group] = []
    position, count = start, 0
    while group := group_at(text, position):
        if groups and _parts(text, groups, group, count):
            break
        count += len(group.digits)
        if count > _MAX_DIGITS:
            return groups, True
        groups.append(group)
        position = group.end
    return groups, False


def group_at(text: str, position: int) -> Group | None:
    """Return the group whose joint, or whose first digit, is at `position`."""
    found = _GROUP.match(text, position)
    return Group(visible(found[1]).translate(_PLAIN), _ascii_digits(found[2]), *found.span(2)) if found else None


def digits_of(groups: list[Group]) -> str:
    """Join the digits of `groups`."""
    return "".join(group.digits for group in groups)


def _parts(text: str, groups: list[Group], group: Group, count: int) -> bool:
    """Say whether `group` begins something new after `groups`, which hold `count` digits."""
    joint, last = group.joint, groups[-1]
    if not _JOINT.fullmatch(joint):
        return True
    if count < _COMPLETE or joint in ("", "-", ".", "/"):
        return False
    is_solid = len(last.digits) >= _SOLID
    is_new_mark = joint.strip() in (".", "·", "|") and all(earlier.joint != joint for earlier in groups)
    if "(" in joint or ")" in joint or is_new_mark or (is_solid and joint.startswith("  ")):
        return True
    has_extension = last.joint == "-" and len(groups) > 2 and len(last.digits) <= 4 and count > _COMPLETE
    is_count = len(group.digits) < min(3, len(last.digits)) and has_unit(text, group.end)
    return (has_extension and "-" in joint) or is_count or is_afterword(text, group.start, is_likely=is_solid)


def _ascii_digits(digits: str) -> str:
    return digits if digits.isascii() else "".join(str(unicodedata.digit(digit)) for digit in visible(digits))
