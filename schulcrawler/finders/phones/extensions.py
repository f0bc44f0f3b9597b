"""Read the further numbers in "030 23125-100 / -101" and "030 23125-0, Fax -199"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from schulcrawler.finders.characters import SPACE
from schulcrawler.finders.phones.figures import DASHES, has_unit, is_postcode, starts_other_figure
from schulcrawler.finders.phones.groups import MAX_EXTENSION_DIGITS, Candidate, digits_of, groups_from
from schulcrawler.finders.phones.labels import Meaning, read_label
from schulcrawler.finders.phones.plans import NumberingPlan, valid_number
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Doubt, TextMatch

_SHARED_PREFIX = 4  # digits with which the numbers of one switchboard begin
_MAX_STEP = 10  # how far apart the two lines in "020 7946 0958 or 0959" may be
_GAP = f"{SPACE}{{0,2}}"
_EXTENSION_LABEL = rf"(?i:{any_of('extension_labels')})(?![^\W\d])"
_ENDING = re.compile(
    rf"(?:{_GAP}\([^\W\d][^()\d\n\t]{{1,30}}\))?"  # a remark on the number before, such as "(Sekretariat)"
    rf"{_GAP}(?P<mark>[/,;|+&(\n\t]?){_GAP}"
    rf"(?:(?!{_EXTENSION_LABEL})(?P<word>[^\W\d_]{{1,12}}+)\.?:?{_GAP})?"
    rf"(?:-?(?P<extension_label>{_EXTENSION_LABEL})\.?:?{_GAP})?"
    rf"(?P<raw>(?P<dash>[{DASHES}]{SPACE}?)?(?P<digits>(?(dash)(?:[0-9]{SPACE}(?=\d\d\b))?)[0-9]{{1,9}}+))"
)
_TOKEN_CONTINUES = re.compile(rf"[\w:]|[/{DASHES}]\d{{5}}|[.,]\d")
_FIGURE_FOLLOWS = re.compile(rf"{SPACE}\d")


class _Completion(NamedTuple):
    """The whole number that a written ending stands for."""

    number: str
    end: int
    is_guess: bool = False


def further_numbers(text: str, candidate: Candidate, first: TextMatch, plan: NumberingPlan) -> Iterator[TextMatch]:
    """Yield the numbers that are written after `first` by their last digits alone."""
    position = first.end
    while (ending := _ENDING.match(text, position)) and _context_allows(text, ending):
        completion = _as_subscriber(text, ending, candidate) or _as_extension(text, ending, candidate)
        number = completion and valid_number(completion.number, plan.region)
        if (
            not completion
            or not number
            or _TOKEN_CONTINUES.match(text, completion.end)
            or has_unit(text, completion.end)
        ):
            return
        label = read_label(ending["word"] or "")
        is_fax = label.is_fax if label.meaning is Meaning.PHONE else first.phone_type == "fax"
        doubt = first.doubt
        if ending["extension_label"] and position == first.end and doubt in (Doubt.NO_LABEL, Doubt.UNCLEAR_BOUNDS):
            doubt = None  # "DW" is a label too, and explains why the number before it is short.
        own_doubt = Doubt.UNCLEAR_BOUNDS if completion.is_guess else doubt
        phone_type = "fax" if is_fax else number.phone_type
        start, position = ending.start("raw"), completion.end
        yield TextMatch("phone", number.e164, text[start:position], start, position, own_doubt, phone_type=phone_type)


def _context_allows(text: str, ending: re.Match[str]) -> bool:
    """Say whether the words around `ending` allow it to be part of a phone number."""
    word, digits = (ending["word"] or "").lower(), ending.start("digits")
    if word and word not in WORDS["or"] and read_label(word).meaning is not Meaning.PHONE:
        return False
    if ending["dash"]:
        return len(word) != 1 or ending.end("word") < ending.start("dash")  # not the postcode "A-8010"
    return not starts_other_figure(text, digits) and not (is_postcode(text, digits) and not word)


def _as_subscriber(text: str, ending: re.Match[str], candidate: Candidate) -> _Completion | None:
    """Read a whole subscriber's number under the same area code, as in "030 23125-0, Fax 23125-199"."""
    if ending["dash"] or ending["digits"].startswith("0") or not (ending["word"] or ending["mark"] in ("/", ",")):
        return None
    number = candidate.number
    subscriber = number.national[number.area_code_length :]
    groups, _ = groups_from(text, ending.start("digits"))
    is_after_comma = ending["mark"] == "," and not ending["word"] and ending["digits"][:2] != subscriber[:2]
    for count, group in enumerate(groups, 1):
        digits = digits_of(groups[:count])
        is_all, is_as_long = count == len(groups), len(digits) == len(subscriber)
        is_alike = count == 1 or (len(group.digits) == len(candidate.groups[-1].digits) and not is_after_comma)
        if number.has_open_length:
            is_next_door = count > 1 and digits.startswith(subscriber[:_SHARED_PREFIX])
            is_parallel = (is_as_long and is_alike) or (is_next_door and (is_all or is_as_long))
        else:
            is_parallel = is_alike and (is_all or (is_as_long and is_postcode(text, groups[count].start)))
        if is_parallel and len(digits) > MAX_EXTENSION_DIGITS and (number.area_code_length or is_as_long):
            return _Completion(number.e164.removesuffix(subscriber) + digits, group.end)
    return None


def _as_extension(text: str, ending: re.Match[str], candidate: Candidate) -> _Completion | None:
    digits, e164, last = "".join(ending["digits"].split()), candidate.number.e164, candidate.groups[-1].digits
    if len(digits) > MAX_EXTENSION_DIGITS or not _may_be_extension(text, ending, candidate):
        return None
    if not candidate.number.has_open_length:
        return _Completion(e164[: -len(digits)] + digits, ending.end())
    if candidate.has_extension:
        return _Completion(e164.removesuffix(last) + digits, ending.end())
    if ending["extension_label"] and not ending["dash"]:
        # A last zero may be the switchboard's own, unless the number is written in pairs.
        return _Completion(e164 + digits, ending.end(), e164.endswith("0") and len(last) != 2)
    is_guess = e164.endswith("0") and not e164.endswith("00") and 1 < len(digits) != len(last)
    return _Completion(e164[: -len(digits)] + digits, ending.end(), is_guess)


def _may_be_extension(text: str, ending: re.Match[str], candidate: Candidate) -> bool:
    word, mark, last = ending["word"], ending["mark"], candidate.groups[-1].digits
    length, last_length, has_open_length = len(ending["digits"]), len(last), candidate.number.has_open_length
    is_whole = ending["dash"] and length >= max(2, min(3, last_length)) and not ending["digits"].startswith("0")
    if _FIGURE_FOLLOWS.match(text, ending.end()) and not is_whole:
        return False
    if ending["extension_label"]:
        return has_open_length
    if ending["dash"]:
        # A dash with a space after it may also open the next clause or the item of a list.
        is_tight = len(ending["dash"]) == 1 and mark not in ("\n", "\t")
        return bool(word) or is_tight or mark == "/"
    if word:
        if has_open_length:
            return candidate.has_extension and length == last_length > 1
        step = int(ending["digits"][-2:]) - int(last[-2:])
        return length == last_length > 1 and ending["digits"][:-2] == last[:-2] and 0 < step <= _MAX_STEP
    # After a solid number, four digits are more likely a year or a postcode.
    return mark == "/" and (length == last_length or length <= min(3, last_length))
