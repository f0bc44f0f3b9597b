"""Weigh a valid number against its label, its grouping and its neighbours."""

import re
from itertools import accumulate, pairwise

from schulcrawler.finders.characters import before
from schulcrawler.finders.phones.groups import Candidate, Group, digits_of
from schulcrawler.finders.phones.labels import Meaning
from schulcrawler.model import Doubt

_NORTH_AMERICA = 1
_BRAZIL = 55
_VIENNA = "+431"  # whose switchboards have five digits
_SAMPLE_DIGITS = re.compile(r"1234567(?:8(?:90?)?)?|9876543(?:2(?:10?)?)?|0{7,}")
_USUAL_LENGTHS = range(8, 13)  # of a national number, where the plan allows almost any length
_SINGLE_GROUP_LENGTHS = range(9, 12)
_TAX_NUMBER_SHAPES = ([("", 3), ("/", 3), ("/", 5)], [("", 3), ("/", 4), ("/", 4)])
_COLUMN_GAPS = ("  ", "|", " | ")
# The rest of the number is blanked out, on the next line, or left for the reader to add.
_CUT_SHORT = re.compile(r"[ -]{0,3}(?:[Xx]{2}|\(?Durchwahl\)?(?![ :.-]{0,3}\d))|-…|-\.\.|-\r?\n|-?\*{3}")
_CLOCK_TIME = re.compile(r"(?:[01]\d|2[0-3])[0-5]\d")
_YEAR = re.compile(r"20[0-3]\d")
_FIGURE_BEFORE = re.compile(r"\d(?:[^\S\n]|[,;|]){1,4}\Z")
_FIGURE_AFTER = re.compile(r"(?:[^\S\n]|[,;|]){1,4}[1-9]")
_DECIMAL = re.compile(r"(?<![^ ])\d{1,3}[.,]\d\d?(?![.,]?\d)|\b(?<!\.)\d\d\.\d\d\.\d\d +\d\d\.")
# Three short figures, of which the first begins no phone number.
_SCORES = re.compile(r"(?m)(?:^|[^\s\d/)+.–-])[ \t]+[1-9]\d{0,2}(?:[.,/-]\d\d?)?(?: +\d{1,4}(?:[.,/-]\d\d?)?\b){2}")
_ROWS_WINDOW = 200  # characters on either side
_PROSE_BEFORE = re.compile(r"(?:\A|[\s(,;/]|[^\W\d]{3}:)\Z")


def doubt_about(text: str, candidate: Candidate, meaning: Meaning, preceding: str, skipped: int) -> Doubt | None:
    """Return why this may be no phone number. `preceding` is the text before it, with `skipped` unexplained figures."""
    number, groups = candidate.number, candidate.groups
    if number.has_open_length and _CUT_SHORT.match(text, candidate.end):
        return Doubt.UNCLEAR_BOUNDS
    counts_up = number.national.startswith("12345678") and any("123" in group.digits for group in groups)
    is_mobile = number.phone_type == "mobile" and number.e164.startswith(("+41", "+43", "+49"))
    if (
        counts_up
        or (is_mobile and _SAMPLE_DIGITS.search(number.national, 2))
        or _SAMPLE_DIGITS.fullmatch(groups[-1].digits)
    ):
        return Doubt.SAMPLE
    if meaning is Meaning.PHONE:
        is_short = groups[-1].digits == "0" or number.e164.startswith(_VIENNA)
        is_whole = not candidate.has_extra_digits and (candidate.is_complete or is_short)
        return Doubt.UNCLEAR_BOUNDS if number.has_open_length and not is_whole else None
    if candidate.has_extra_digits or (not candidate.has_plus and _continues_figures(groups, preceding, skipped)):
        return Doubt.AMONG_FIGURES
    if meaning is not Meaning.MAYBE_PHONE and _is_row_of_scores(text, candidate):
        return Doubt.AMONG_FIGURES
    if (
        meaning is Meaning.MAYBE_OTHER
        and not candidate.has_plus
        and all(" " not in group.separator for group in groups)
    ):
        return Doubt.IDENTIFIER
    if is_well_formed(candidate):
        return None
    is_long_enough = len(number.national) >= _SINGLE_GROUP_LENGTHS.start or _is_switchboard(candidate)
    if meaning is Meaning.MAYBE_PHONE and is_long_enough and not _is_series(groups):
        return None
    return _doubt_about_single_group(text, candidate, preceding) if len(groups) == 1 else Doubt.NO_LABEL


def is_well_formed(candidate: Candidate) -> bool:
    """Say whether the digits are grouped as people group a phone number, which validity alone does not show."""
    number, groups = candidate.number, candidate.groups
    if not candidate.is_complete or _is_series(groups) or _is_amount(groups):
        return False
    if candidate.has_plus:
        return True
    prefix_length = len(digits_of(groups)) - len(number.national)
    breaks = [end - prefix_length for end in accumulate(len(group.digits) for group in groups[:-1])]
    if candidate.is_international:
        return 0 in breaks or -1 in breaks or (prefix_length == 4 and len(groups) > 1 and len(groups[0].digits) > 5)
    if number.country_code == _NORTH_AMERICA:
        is_clause = [group.separator for group in groups] == ["", ".", "-"]  # of a regulation, as in "252.227-7013"
        return 3 in breaks and set(breaks) <= {0, 3, 6} and not is_clause
    if number.has_open_length:
        is_switchboard = candidate.has_extension and _is_switchboard(candidate)
        return (is_switchboard or len(number.national) in _USUAL_LENGTHS) and _shows_area_code(candidate, breaks)
    # Brazil sets off the 9 with which mobile numbers begin.
    has_stray = any(len(group.digits) == 1 for group in groups[1 + (number.country_code == _BRAZIL) :])
    is_even = not has_stray and all(group.separator not in _COLUMN_GAPS for group in groups[1:])
    return bool(breaks) and breaks[0] <= 5 and is_even


def _is_switchboard(candidate: Candidate) -> bool:
    last = candidate.groups[-1]
    return candidate.number.has_open_length and last.digits == "0" and "-" in last.separator


def _continues_figures(groups: list[Group], preceding: str, skipped: int) -> bool:
    """One figure before a number may be a room or a postcode, unless it makes an amount such as 1 212 345 678."""
    is_thousands = all(len(group.digits) == 3 and not group.separator.strip() for group in groups)
    return skipped > 1 or (skipped == 1 and is_thousands and preceding.rstrip()[-1:].isdigit())


def _is_row_of_scores(text: str, candidate: Candidate) -> bool:
    """Short figures with spaces between them: with a decimal, with a sum after them, or among rows of scores."""
    groups, start, end = candidate.groups, candidate.groups[0].start, candidate.end
    if candidate.has_plus or len(groups) < 3 or " " not in (group.separator[-1:] for group in groups):
        return False
    if (decimal := _DECIMAL.search(text, start, end + 4)) and decimal.start() < end:
        return True
    widths = [len(group.digits) for group in groups]
    is_even = len(set(widths)) == 1 and not any(group.separator.strip() for group in groups)
    is_loose = candidate.number.has_open_length and candidate.number.phone_type != "mobile"
    if is_even and is_loose and _FIGURE_AFTER.match(text, end):
        return True
    is_short = widths[0] < 4 and max(widths) < 5 and widths != [3, 3, 2, 2]  # as the Swiss write
    return is_short and len(_SCORES.findall(text, max(0, start - _ROWS_WINDOW), end + _ROWS_WINDOW)) > 1


def _doubt_about_single_group(text: str, candidate: Candidate, preceding: str) -> Doubt | None:
    run, national = candidate.groups[0], candidate.number.national
    figures = bool(_FIGURE_BEFORE.search(preceding)) + bool(_FIGURE_AFTER.match(text, run.end))
    is_mobile = candidate.number.phone_type == "mobile" and run.digits.startswith("0")
    if figures > (1 if is_mobile else 0):  # One figure beside a mobile is a class or a house number.
        return Doubt.AMONG_FIGURES
    # Counts and amounts have no leading zero, so that prefix makes a run of the usual length a likely number.
    has_prefix = run.digits.startswith("0") and run.digits != national and not "01234567890".startswith(run.digits)
    is_in_prose = _PROSE_BEFORE.search(before(text, run.start, 4))
    return None if has_prefix and is_in_prose and len(national) in _SINGLE_GROUP_LENGTHS else Doubt.NO_LABEL


def _shows_area_code(candidate: Candidate, breaks: list[int]) -> bool:
    number, groups = candidate.number, candidate.groups
    # People end a mobile or service prefix where they like, but an area code where it ends.
    prefix_ends = (3, 4) if number.phone_type == "mobile" else (1, 2, 3, 4)
    ends = (number.area_code_length,) if number.phone_type == "fixed" else prefix_ends
    index = next((breaks.index(end) + 1 for end in ends if end in breaks), None)
    if index is None:
        return False
    subscriber = groups[index]
    if number.phone_type == "fixed" and (subscriber.digits.startswith("0") or _is_file_number(candidate, subscriber)):
        return False
    if any(group.separator != " " for group in groups[1:]):
        return True
    # With nothing but spaces, "02 21 12 34 56" and "0 81 4621 0 7" may be any figures.
    is_in_pairs = index > 1 and len(groups[0].digits) == len(subscriber.digits) == 2
    return not is_in_pairs and sum(len(group.digits) == 1 for group in groups) < 2 + (index == 1)


def _is_file_number(candidate: Candidate, subscriber: Group) -> bool:
    """Say whether slashes part the groups as in "0421/2024" or in a German tax number, "030/231/25100"."""
    if subscriber.separator != "/":
        return False
    if _YEAR.fullmatch(subscriber.digits):
        return len(candidate.number.national) < 10 or candidate.groups[-1].digits.startswith("0")
    return [(group.separator, len(group.digits)) for group in candidate.groups] in _TAX_NUMBER_SHAPES


def _is_amount(groups: list[Group]) -> bool:
    """Say whether the groups read as a decimal, or as thousands parted by dots."""
    if len(groups) < 2 or any(group.separator != "." for group in groups[1:]):
        return False
    is_decimal = len(groups) == 2 and not (len(groups[0].digits) > 3 and groups[0].digits.startswith("01"))
    return is_decimal or (groups[0].digits[0] != "0" and all(len(group.digits) == 3 for group in groups[1:]))


def _is_series(groups: list[Group]) -> bool:
    """Say whether the groups count up, as rooms and weeks do, or are the times of a timetable."""
    if len(groups) < 3:
        return False
    steps = {int(second.digits) - int(first.digits) for first, second in pairwise(groups)}
    if min(steps) > 0 and all(_CLOCK_TIME.fullmatch(group.digits) for group in groups):
        return True
    return len(steps) == 1 and (len(groups) > 3 or steps == {1})
