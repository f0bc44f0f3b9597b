"""Find phone numbers: walk each run of digits, and weigh what it spells against the words around it."""

import re
from collections.abc import Iterator

from schulcrawler.extract.characters import INVISIBLE, SPACES, before, visible
from schulcrawler.extract.passwords import password_spans
from schulcrawler.extract.phones.extensions import further_numbers
from schulcrawler.extract.phones.figures import DASHES, has_currency, has_unit, iban_end, other_figure_end
from schulcrawler.extract.phones.groups import SEPARATORS, digits_of, groups_from
from schulcrawler.extract.phones.labels import Label, Says, label_after, label_before, read_label
from schulcrawler.extract.phones.plans import Plan, plan_for
from schulcrawler.extract.phones.reading import Reading, is_well_formed, read_number
from schulcrawler.extract.records import rating
from schulcrawler.model import Doubt, Match

_RUN = re.compile(rf"[0-9０-９](?:[{SEPARATORS}]{{0,5}}+\d){{5,}}+")
_DIGIT = re.compile(r"\d")
_REST_OF_FIGURE = re.compile(rf"\d+(?:[./{DASHES}]\d+)*+")
_PREFIX = re.compile(rf"(?P<bracket>[(\[][{SPACES}]?)?(?P<plus>(?:\+\+?|＋)[{SPACES}{INVISIBLE}]?\(?)?\Z")
_GLUED_BEFORE = re.compile(rf"(?:[\w@#=%&~^*\\]|\d[,:]|\w[/.{DASHES}])\Z")
_GLUED_AFTER = re.compile(r"(?!x\d|ext|[A-ZÄÖÜ][a-z-])\w|[@=]|[,:]\d\d?(?!\d)|[-.][a-z]{2,4}\b(?<!-fax)|-[A-Z\d]+\b")
_IN_URL = re.compile(r"(?:://|www\.)[^\s\"'<>]*\Z")
_FIGURE_BEFORE = re.compile(r"\d[\s,;|]{1,4}\Z")
_FIGURE_AFTER = re.compile(r"[^\S\n]{0,2}[,;|]?[^\S\n]{0,2}[1-9]")
_MAX_STRAY_FIGURES = 12  # a run with more is a table of data, and the rest of it is skipped


def search_phones(text: str, region: str, heading: str = "") -> list[Match]:
    """Return every phone number in `text`, whatever its confidence. `heading` labels the text from outside."""
    search = _Search(text, plan_for(region), heading)
    for run in _RUN.finditer(text):
        search.walk(*run.span())
    return _outside_passwords(text, search.found) if search.found else []


class _Search:
    """One pass over a text. It remembers the last number, whose label may also cover the next."""

    def __init__(self, text: str, plan: Plan, heading: str) -> None:
        self.text = text
        self.plan = plan
        self.heading = heading
        self.found: list[Match] = []
        self.position = 0
        self.last_label = Label()

    @property
    def floor(self) -> int:
        return self.found[-1].end if self.found else 0

    def walk(self, start: int, end: int) -> None:
        """Read the run of digits and separators from `start` to `end`, figure by figure."""
        text, strays = self.text, 0
        self.position = max(self.position, iban_end(text, start) or start)
        while strays <= _MAX_STRAY_FIGURES and (digit := _DIGIT.search(text, self.position, end)):
            if matches := list(self._numbers_at(digit.start(), strays)):
                self.found += matches
                self.position, strays = matches[-1].end, 0
            elif known_end := other_figure_end(text, digit.start()):
                self.position = known_end
            else:
                figure = _REST_OF_FIGURE.match(text, digit.start())
                self.position, strays = figure.end() if figure else end, strays + 1

    def _numbers_at(self, digit: int, strays: int) -> Iterator[Match]:
        text, plan = self.text, self.plan
        prefix = _PREFIX.search(text, max(self.floor, digit - 5), digit)
        start, has_plus = (prefix.start(), bool(prefix["plus"])) if prefix else (digit, False)
        if not has_plus and other_figure_end(text, digit):
            return
        label = self._label(start)
        is_labelled = label.says is Says.PHONE
        if not (has_plus or is_labelled or text[digit] in "0０" or text.startswith(plan.trunk_prefix, digit)):
            return
        if (label.says is Says.OTHER and not has_plus) or (not is_labelled and self._is_inside_something(start)):
            return
        reading = read_number(text, digit, plan, has_plus=has_plus, is_labelled=is_labelled)
        if reading is None:
            if is_labelled:
                yield from self._invalid_number(start, digit, has_plus, label)
            return
        end = reading.groups[-1].end
        if (_GLUED_AFTER.match(text, end) and not is_labelled) or text.startswith("@", end):
            return
        if label.says is Says.NOTHING or label_after(text, end).is_fax:
            label = label_after(text, end)
        if label.says is not Says.PHONE and has_unit(text, end) and not plan.trunk_prefix:
            return
        doubt = self._doubt(reading, label, start, has_plus, strays)
        start, end = _with_brackets(text, start, digit, end)
        raw = text[start:end]
        match = Match(
            "phone",
            reading.number.e164,
            raw,
            start,
            end,
            *rating(doubt),
            disguise="invisible" if visible(raw) != raw else None,
            phone_type="fax" if label.is_fax else reading.number.phone_type,
        )
        self.last_label = label
        yield match
        yield from further_numbers(text, reading, match, plan)

    def _label(self, start: int) -> Label:
        label = label_before(self.text, start, self.floor)
        if label.says is not Says.NOTHING:
            return label
        if self.found and start - self.floor <= 8 and self.last_label.says in (Says.PHONE, Says.MAYBE_PHONE):
            between = self.text[self.floor : start]
            return Label(Says.MAYBE_PHONE, self.last_label.is_fax and not between.strip(f"{SPACES},/"))
        return read_label(self.heading) if self.heading else label

    def _is_inside_something(self, start: int) -> bool:
        lead = before(self.text, start, min(200, start - self.floor))
        is_glued = _GLUED_BEFORE.search(lead[-2:]) and self.text[start] not in "(["
        return bool(is_glued or has_currency(self.text, start) or _IN_URL.search(lead))

    def _doubt(self, reading: Reading, label: Label, start: int, has_plus: bool, strays: int) -> Doubt | None:
        text, end = self.text, reading.groups[-1].end
        if label.says is Says.PHONE:
            return Doubt.UNCLEAR_BOUNDS if reading.has_leftovers and self.plan.is_open else None
        if reading.has_leftovers or (not has_plus and strays > bool(self.plan.trunk_prefix)):
            return Doubt.AMONG_FIGURES
        if label.says is Says.MAYBE_OTHER and not has_plus:
            return Doubt.IDENTIFIER
        is_long_enough = len(reading.number.national) >= 7
        if label.says is Says.MAYBE_PHONE and is_long_enough:
            return None
        if len(reading.groups) > 1 or has_plus:
            return None if is_long_enough and is_well_formed(text, reading) else Doubt.NO_LABEL
        if _FIGURE_BEFORE.search(text, max(self.floor, start - 5), start) or _FIGURE_AFTER.match(text, end):
            return Doubt.AMONG_FIGURES
        # Counts and amounts have no leading zero, so one makes a bare run of the usual length a likely number.
        is_likely = self.plan.trunk_prefix == "0" and 9 <= len(reading.number.national) <= 11
        return None if is_likely else Doubt.NO_LABEL

    def _invalid_number(self, start: int, digit: int, has_plus: bool, label: Label) -> Iterator[Match]:
        groups, has_more = groups_from(self.text, digit)
        digits = digits_of(groups)
        if has_more or not 6 <= len(digits) <= 15 or has_unit(self.text, groups[-1].end):
            return
        is_international = has_plus or digits.startswith("00")
        value = (
            digits.removeprefix("00")
            if is_international
            else self.plan.country_code + digits.removeprefix(self.plan.trunk_prefix)
        )
        start, end = _with_brackets(self.text, start, digit, groups[-1].end)
        phone_type = "fax" if label.is_fax else None
        yield Match(
            "phone", "+" + value, self.text[start:end], start, end, *rating(Doubt.INVALID_NUMBER), phone_type=phone_type
        )


def _with_brackets(text: str, start: int, digit: int, end: int) -> tuple[int, int]:
    """Leave out a bracket that opens before the number and does not close within it."""
    written = text[start:end]
    if written[0] in "([" and written.count(")") + written.count("]") < written.count("(") + written.count("["):
        start = digit - len(text[start + 1 : digit].lstrip(SPACES))
    return start, end


def _outside_passwords(text: str, matches: list[Match]) -> list[Match]:
    hidden = {position for start, end in password_spans(text) for position in range(start, end)}
    return [match for match in matches if match.start not in hidden]
