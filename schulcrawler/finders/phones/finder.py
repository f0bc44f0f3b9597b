"""Find phone numbers: walk each run of digits, and weigh what it spells against the words around it."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import chain

from schulcrawler.finders.characters import INVISIBLE, SPACE, SPACES, before, visible, without_colours
from schulcrawler.finders.passwords import password_spans
from schulcrawler.finders.phones import figures, labels
from schulcrawler.finders.phones.area_codes import with_area_codes_joined, with_local_numbers
from schulcrawler.finders.phones.bounds import read_number
from schulcrawler.finders.phones.confidence import doubt_about
from schulcrawler.finders.phones.countries import Countries
from schulcrawler.finders.phones.extensions import further_numbers
from schulcrawler.finders.phones.figures import DASHES
from schulcrawler.finders.phones.groups import MIN_DIGITS, digit_runs, digits_of, groups_from
from schulcrawler.finders.phones.labels import LABEL_WINDOW, ColumnHeadings, Label, Meaning
from schulcrawler.finders.phones.plans import NumberingPlan, numbering_plan
from schulcrawler.finders.words import any_of
from schulcrawler.model import Disguise, Doubt, PhoneType, TextMatch

_MAX_DIGITS = 15  # E.164
_MAX_SKIPPED_FIGURES = 12  # a run with more is a table of data, and the rest of it is skipped

_FIGURE = re.compile(rf"\d++(?:[./{DASHES}]\d++)*+")
_PREFIX = re.compile(rf"(?:[(（\[]{SPACE}?)?(?P<plus>(?:\+\+?|＋)[{SPACES}{INVISIBLE}]?\(?)?\Z")
_GLUED_BEFORE = re.compile(rf"(?:[^\W_]|[@#=%&~^\\]|\d:|\w[*_]|[A-Z\d][.{DASHES}])\Z")
# This may be a path or a decimal, but also a list without spaces. A prefix and a space in the number show the list.
_JOINED_BEFORE = re.compile(rf"(?:\d,|\w[/.{DASHES}])\Z")
_INITIAL_AND_DASH = re.compile(r"(?:\A|\s)[TFM]-\Z")
_SPACED_NUMBER = re.compile(rf"[0+]\S{{0,7}}{SPACE}")
_GLUED_AFTER = re.compile(
    rf"(?!x\d|ext|[A-ZÄÖÜ][a-zäöü-])[^\W_]|_\w|=|:\d\d(?!\d)|\.{any_of('file_extensions')}\b|-[a-z\d]{{0,3}}\d|-[A-Z]+\b"
)
_RATE = re.compile(r"\d{1,4} ?/ ?10{0,2}[., ]000(?!\d)")  # as in "231 / 100.000"
_DECIMALS = re.compile(r",\d\d?(?!\d)")
_SPACED_OFF_DATE = re.compile(r" (?:19|20)\d\d-[01]\d-[0-3]\d(?!\d)")
_WITHOUT_PLUS = re.compile(r"\d{1,3}(?:-[1-9]\d{0,4}-\d{3}[\d-]{2,9}| [1-9]\d{1,4} \d{6,9})(?![\w-])")
_IN_URL = re.compile(r"(?:://|www\.)[^\s\"'<>]*\Z")


def search_phones(text: str, region: str, heading: str = "", country: str = "", linked: str = "") -> list[TextMatch]:
    """Return every phone number in `text`, whatever its confidence.

    `heading` labels the text from outside, `country` is that of its row, and `linked` are numbers that links dial.
    """
    text, plan = with_area_codes_joined(without_colours(text)), numbering_plan(region)
    if not (runs := digit_runs(text)):
        return []
    search = _PhoneSearch(text, plan, heading, Countries(text, plan, country, linked))
    for start, end in runs:
        search.read_run(start, end)
    return _outside_passwords(text, with_local_numbers(text, search.found, plan)) if search.found else []


class _PhoneSearch:
    """One pass over a text. It remembers the last number, whose label may also cover the next."""

    def __init__(self, text: str, plan: NumberingPlan, heading: str, countries: Countries) -> None:
        self.found: list[TextMatch] = []
        self._text = text
        self._plan = plan
        self._countries = countries
        self._heading = labels.read_heading(heading[-LABEL_WINDOW:])
        self._columns = ColumnHeadings(text)
        self._position = 0
        self._min_start = 0  # the end of the last number
        self._last_label = Label()

    def read_run(self, start: int, end: int) -> None:
        """Read the run of digits and separators from `start` to `end`, figure by figure."""
        text, skipped = self._text, 0
        self._position = max(self._position, figures.iban_end(text, start) or start)
        while skipped <= _MAX_SKIPPED_FIGURES and (figure := _FIGURE.search(text, self._position, end)):
            digit = figure.start()
            if end - digit < MIN_DIGITS:
                return
            prefix = _PREFIX.search(text, max(self._min_start, digit - 6), digit)
            first, has_plus = (prefix.start(), bool(prefix["plus"])) if prefix else (digit, False)
            known_end = None if has_plus else figures.other_figure_end(text, digit)
            if known_end and not (
                figures.is_ip_address(text[digit:known_end]) and self._is_labelled_number(first, digit)
            ):
                self._position = known_end
            elif matches := list(self._numbers_at(first, digit, has_plus, skipped)):
                self.found += matches
                self._position = self._min_start = matches[-1].end
                skipped = 0
            else:
                self._position = figure.end()
                skipped += 1

    def _numbers_at(self, start: int, digit: int, has_plus: bool, skipped: int) -> Iterator[TextMatch]:
        text, plan = self._text, self._plan
        has_plus = has_plus or self._lacks_plus(digit)
        can_be_dialled = has_plus or text[digit] in "0０" or text.startswith(plan.trunk_prefix, digit)
        if skipped and not can_be_dialled:
            return
        label = self._label(start)
        is_labelled = label.meaning is Meaning.PHONE
        is_other = label.meaning is Meaning.OTHER and not has_plus
        if not is_labelled and (
            not can_be_dialled or is_other or self._is_in_other_token(start) or _RATE.match(text, digit)
        ):
            return
        read = partial(read_number, text, digit, has_plus=has_plus, is_labelled=is_labelled)
        is_national = not has_plus and text[digit] == "0" != text[digit + 1]
        candidate, is_country_open = self._countries.choose(start, read) if is_national else (read(plan), False)
        if candidate is None:
            if is_labelled:
                yield from self._invalid_number(start, digit, has_plus, label)
            return
        if not is_labelled and _SPACED_OFF_DATE.search(text, digit, candidate.end):
            return
        label = labels.label_after(text, candidate.end, label)
        if text.startswith("@", candidate.end) or (
            not is_labelled and self._is_quantity_or_code(candidate.end, text[digit])
        ):
            return
        preceding = before(text, start, min(5, start - self._min_start))
        doubt = doubt_about(text, candidate, label.meaning, preceding, skipped)
        if not (doubt or has_plus or is_labelled) and self._columns.is_in_table_of_ids(start):
            doubt = Doubt.IDENTIFIER
        doubt = doubt or (Doubt.OTHER_COUNTRY if is_country_open else None)
        phone_type = "fax" if label.is_fax else candidate.number.phone_type
        match = _match(text, start, candidate.end, candidate.number.e164, doubt, phone_type)
        self._last_label = label
        yield match
        yield from further_numbers(text, candidate, match, plan)

    def _lacks_plus(self, digit: int) -> bool:
        """Say whether the digits are written as "49-30-23125100" beside a name. Elsewhere that may be any code."""
        text = self._text
        if not (text.startswith(self._plan.country_code, digit) and _WITHOUT_PLUS.match(text, digit)):
            return False
        from schulcrawler.finders.holders.cues import has_person_name  # loads the name lists

        return has_person_name(before(text, digit, LABEL_WINDOW).rpartition("\n")[2])

    def _is_labelled_number(self, start: int, digit: int) -> bool:
        is_labelled = self._label(start).meaning is Meaning.PHONE
        return is_labelled and read_number(self._text, digit, self._plan, has_plus=False, is_labelled=False) is not None

    def _label(self, start: int) -> Label:
        label = labels.label_before(self._text, start, self._min_start)
        if label.meaning is not Meaning.NONE:
            return label
        if self._heading.meaning is not Meaning.NONE:
            return self._heading
        if (over := labels.read_heading(self._columns.above(start))).meaning is Meaning.OTHER:
            return over
        if (
            self.found
            and start - self._min_start <= 8
            and self._last_label.meaning in (Meaning.PHONE, Meaning.MAYBE_PHONE)
        ):
            is_listed = not self._text[self._min_start : start].strip(f"{SPACES},/")
            return Label(Meaning.MAYBE_PHONE, self._last_label.is_fax and is_listed and self._last_label.stands_before)
        return label

    def _is_in_other_token(self, start: int) -> bool:
        text = self._text
        preceding = before(text, start, min(200, start - self._min_start))
        if text[start] not in "(（[":
            is_joined = _JOINED_BEFORE.search(preceding[-2:]) and not _SPACED_NUMBER.match(text, start)
            if (is_joined or _GLUED_BEFORE.search(preceding[-2:])) and not _INITIAL_AND_DASH.search(preceding):
                return True
        return figures.has_currency(text, start) or _IN_URL.search(preceding) is not None

    def _is_quantity_or_code(self, end: int, first_digit: str) -> bool:
        """Say whether the digits that end at `end` are a quantity, or the start of a file name or code."""
        text, may_be_amount = self._text, first_digit != "0"
        is_quantity = figures.has_unit(text, end, symbols_only=not may_be_amount) or (
            may_be_amount and _DECIMALS.match(text, end)
        )
        return bool(is_quantity or _GLUED_AFTER.match(text, end))

    def _invalid_number(self, start: int, digit: int, has_plus: bool, label: Label) -> Iterator[TextMatch]:
        groups, has_more = groups_from(self._text, digit)
        digits = digits_of(groups)
        if has_more or not MIN_DIGITS <= len(digits) <= _MAX_DIGITS or figures.has_unit(self._text, groups[-1].end):
            return
        if has_plus or digits.startswith("00"):
            value = "+" + digits.removeprefix("00")
        else:
            value = "+" + self._plan.country_code + digits.removeprefix(self._plan.trunk_prefix)
        yield _match(self._text, start, groups[-1].end, value, Doubt.INVALID_NUMBER, "fax" if label.is_fax else None)


def _match(text: str, start: int, end: int, value: str, doubt: Doubt | None, phone_type: PhoneType | None) -> TextMatch:
    raw = text[start:end]
    if raw[0] in "(（[" and sum(map(raw.count, ")）]")) < sum(map(raw.count, "(（[")):
        raw = raw[1:].lstrip(SPACES)  # the bracket goes around the number
    disguise: Disguise | None = "invisible" if visible(raw) != raw else None
    return TextMatch("phone", value, raw, end - len(raw), end, doubt, disguise=disguise, phone_type=phone_type)


def _outside_passwords(text: str, matches: list[TextMatch]) -> list[TextMatch]:
    if not (edges := list(chain.from_iterable(password_spans(text)))):
        return matches
    return [match for match in matches if bisect(edges, match.start) % 2 == 0]
