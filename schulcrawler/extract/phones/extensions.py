"""Read the further numbers in "030 23125-100 / -101" and "030 23125-0, Fax -199"."""

import re
from collections.abc import Iterator

from schulcrawler.extract.characters import SPACE, SPACES
from schulcrawler.extract.phones.figures import DASHES, has_unit, is_afterword
from schulcrawler.extract.phones.labels import Says, read_label
from schulcrawler.extract.phones.plans import Plan, valid_number
from schulcrawler.extract.phones.records import Reading
from schulcrawler.extract.records import rating
from schulcrawler.extract.words import WORDS, any_of
from schulcrawler.model import Doubt, Match

_MAX_EXTENSION = 5
_GAP = f"{SPACE}{{0,2}}"
_EXTENSION_LABEL = rf"(?i:{any_of('extension_labels')})(?![^\W\d])"
_ENDING = re.compile(
    rf"(?:{_GAP}\([^\W\d][^()\d\n\t]{{1,30}}\))?"  # a remark on the number before, such as "(Sekretariat)"
    rf"{_GAP}(?P<mark>[/,;|+&(\n\t]?){_GAP}"
    rf"(?:(?!{_EXTENSION_LABEL})(?P<word>[^\W\d_]{{1,12}}+)\.?:?{_GAP})?"
    rf"(?:-?(?P<extension_label>{_EXTENSION_LABEL})\.?:?{_GAP})?"
    rf"(?P<raw>(?P<dash>[{DASHES}]{SPACE}?)?(?P<digits>[0-9]{{1,8}}))"
    rf"(?![\w:]|[/{DASHES}]\d{{5}}|[.,{SPACES}]\d)"
)


def further_numbers(text: str, reading: Reading, first: Match, plan: Plan) -> Iterator[Match]:
    """Yield the numbers that are written after `first` by their last digits alone."""
    position = first.end
    while (ending := _ENDING.match(text, position)) and _is_announced(text, ending) and _fits(ending, reading):
        stem, is_guess = _stem(reading, ending)
        number = valid_number(stem + ending["digits"], plan.region)
        if number is None:
            return
        label = read_label(ending["word"] or "")
        is_fax = label.is_fax if label.says is Says.PHONE else first.phone_type == "fax"
        confidence = rating(Doubt.UNCLEAR_BOUNDS) if is_guess else (first.confidence, first.confidence_reason)
        phone_type = "fax" if is_fax else number.phone_type
        yield Match("phone", number.e164, ending["raw"], *ending.span("raw"), *confidence, phone_type=phone_type)
        position = ending.end()


def _is_announced(text: str, ending: re.Match[str]) -> bool:
    """Say whether the words around `ending` allow it to be part of a phone number."""
    word = (ending["word"] or "").lower()
    if word and word not in WORDS["or"] and read_label(word).says is not Says.PHONE:
        return False
    return not has_unit(text, ending.end()) and bool(ending["dash"] or not is_afterword(text, ending.start("digits")))


def _fits(ending: re.Match[str], reading: Reading) -> bool:
    digits, word, mark, last = ending["digits"], ending["word"], ending["mark"], reading.groups[-1]
    if len(digits) > _MAX_EXTENSION:
        # A whole subscriber's number under the same area code
        is_parallel = len(digits) == len(reading.number.national) - reading.number.area_code_length
        return is_parallel and not digits.startswith("0") and bool(word or mark in ("/", ","))
    if ending["extension_label"]:
        return reading.number.has_open_length
    if ending["dash"]:
        # A dash with a space after it may also open the next clause or the item of a list.
        is_tight = len(ending["dash"]) == 1 and mark not in ("\n", "\t")
        return bool(word) or is_tight or mark == "/"
    if word:
        return _has_extension(reading) and len(digits) == len(last.digits) > 1
    return mark == "/" and len(digits) <= len(last.digits)


def _has_extension(reading: Reading) -> bool:
    last = reading.groups[-1]
    is_set_off = "-" in last.joint or last.digits == "0"
    return is_set_off and len(reading.groups) > 2 and len(last.digits) <= _MAX_EXTENSION


def _stem(reading: Reading, ending: re.Match[str]) -> tuple[str, bool]:
    """Return the part of the number that `ending` completes, and whether that is a guess."""
    e164, last, length = reading.number.e164, reading.groups[-1], len(ending["digits"])
    if length > _MAX_EXTENSION or not reading.number.has_open_length:
        return e164[:-length], False
    if _has_extension(reading):
        return e164[: -len(last.digits)], False
    if ending["extension_label"] and not ending["dash"]:
        return e164, e164.endswith("0")  # that zero may be the switchboard's own extension
    return e164[:-length], e164.endswith("0") and not e164.endswith("00") and 1 < length != len(last.digits)
