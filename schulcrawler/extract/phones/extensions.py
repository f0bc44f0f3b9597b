"""Read the further numbers in "030 23125-100 / -101" and "030 23125-0, Fax -199"."""

import re
from collections.abc import Iterator

from schulcrawler.extract.characters import SPACES
from schulcrawler.extract.phones.figures import DASHES, has_unit, is_afterword
from schulcrawler.extract.phones.labels import Says, read_label
from schulcrawler.extract.phones.plans import Plan, valid_number
from schulcrawler.extract.phones.records import Reading
from schulcrawler.extract.records import rating
from schulcrawler.extract.words import WORDS
from schulcrawler.model import Doubt, Match

_GAP = f"[{SPACES}]{{0,2}}"
_ALTERNATIVE = re.compile(
    rf"(?:{_GAP}\([^\W\d][^()\d\n\t]{{1,30}}\))?{_GAP}(?P<mark>[/,;|(\n\t]?){_GAP}(?P<word>[^\W\d_]{{1,12}}(?![^\W\d]))?"
    rf"\.?:?{_GAP}(?P<raw>(?P<dash>[{DASHES}][{SPACES}]?)?(?P<digits>[0-9]{{1,8}}))(?![\w:]|[.,/{DASHES}]\d{{5}}|[.,{SPACES}]\d)"
)
_MAX_EXTENSION = 5


def further_numbers(text: str, reading: Reading, first: Match, plan: Plan) -> Iterator[Match]:
    """Yield the numbers that are written after `first` by their last digits alone."""
    position = first.end
    while (found := _ALTERNATIVE.match(text, position)) and _is_alternative(text, found, reading):
        stem, is_guess = _stem(reading, found["digits"])
        number = valid_number(stem + found["digits"], plan.region)
        if number is None:
            return
        word = found["word"] or ""
        is_fax = read_label(word).is_fax or (first.phone_type == "fax" and read_label(word).says is not Says.PHONE)
        confidence = rating(Doubt.UNCLEAR_BOUNDS) if is_guess else (first.confidence, first.confidence_reason)
        phone_type = "fax" if is_fax else number.phone_type
        yield Match("phone", number.e164, found["raw"], *found.span("raw"), *confidence, phone_type=phone_type)
        position = found.end()


def _is_alternative(text: str, found: re.Match[str], reading: Reading) -> bool:
    digits, word, last = found["digits"], (found["word"] or "").lower(), reading.groups[-1]
    is_labelled = read_label(word).says is Says.PHONE
    if word and not is_labelled and word not in WORDS["or"]:
        return False
    if has_unit(text, found.end()) or (not found["dash"] and is_afterword(text, found.start("digits"))):
        return False
    if len(digits) > _MAX_EXTENSION:
        # A whole subscriber's number under the same area code
        is_parallel = len(digits) == len(reading.number.national) - reading.number.area_code_length
        return is_parallel and not digits.startswith("0") and bool(word or found["mark"] == "/")
    if found["dash"]:
        # A dash with a space after it may also open the next clause or the item of a list.
        is_tight = len(found["dash"]) == 1 and found["mark"] not in ("\n", "\t")
        return bool(word) or is_tight or found["mark"] == "/"
    if word in ("durchwahl", "dw"):
        return "-" in last.joint and last.digits == "0"
    if word:
        return "-" in last.joint and len(digits) == len(last.digits) > 1
    return found["mark"] == "/" and len(digits) <= len(last.digits)


def _stem(reading: Reading, digits: str) -> tuple[str, bool]:
    """Return the part of the number that `digits` complete, and whether that is a guess."""
    e164, last = reading.number.e164, reading.groups[-1]
    has_extension = len(reading.groups) > 2 and len(last.digits) <= _MAX_EXTENSION and len(digits) <= _MAX_EXTENSION
    if has_extension and ("-" in last.joint or last.digits == "0"):
        return e164[: -len(last.digits)], False
    is_guess = e164.endswith("0") and len(digits) != len(last.digits) and not e164.endswith("00") and len(digits) > 1
    return e164[: -len(digits)], is_guess
