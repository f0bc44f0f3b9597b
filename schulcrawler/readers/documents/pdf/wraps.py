"""Puts together the addresses, URLs and phone numbers that a PDF breaks over the end of a line.

A PDF does not say which line ends the author typed, so each join needs evidence: a link to the whole, or a piece
that cannot stand alone.
"""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.emails import search_emails
from schulcrawler.model import Doubt, Segment
from schulcrawler.readers.documents.boxed import with_boxes_joined
from schulcrawler.readers.mailboxes import is_role, stands_alone
from schulcrawler.readers.rows import CELL_BREAK, with_cells_resolved
from schulcrawler.readers.web.collector import EMAILS

_LINE_END = re.compile(f"([\n{CELL_BREAK}])")
_LOOK_BACK = 300
_MOST_WRAPPING_WORDS = 6
_LONGEST_PAGE_NUMBER = 3
_LOST_IN_HOST = re.compile(r"(?<!\S)[^\s@]++@[\w.-]*+\ufffd\S*")
_TAIL = re.compile(r"(?<![^\s(<\[„“\"])[^\s(<\[„“\"]+$")
_HEAD = re.compile(r"[^\s,;)>\]“”\"]+")
_LABEL = re.compile(r"^[\w-]+:(?!//)")
_URL_START = re.compile(r"https?:|www\.", re.IGNORECASE)
_OPEN_URL_END = re.compile(r"(?:[-_=?&#%]|://?|www\.|://[\w-]+\.)$")
_PATH = re.compile(r"[a-z\d_-]+(?:[/?=]|\.(?:pdf|html?|php|cgi|aspx?)\b)")
_LOCAL_PART = re.compile(r"\w[\w.+'-]*")
_DOTTED_NAME = re.compile(r"[^\W\d]\.[^\W\d]{2}")
_NARROWEST_CELL = 16  # characters, in a column for addresses
_INITIAL = re.compile(r"[a-z]\.")
_LEAD_IN = re.compile(r"(?:\b(?:an|unter|to|at|mail|adresse|address)|[:,(<\[])\s*$", re.IGNORECASE)
_SMALL_WORD = re.compile(
    r"uns(?:ere?[mnrs]?)?|mich|sie|ih[mnr]e?|d(?:ie|as|e[mnr])|eine?[mnr]?|folgende[mnrs]?|an|unter|bei|per|via|oder|und"
    r"|bzw|bitte|danke|gerne?|direkt|auch|[a-z]{1,3}(?:\.[a-z])+|us|me|the|our|or|and|to|at|please|(?:e-?)?mail",
    re.IGNORECASE,
)
_PHONE_START = re.compile(r"(?<![\w.,/-])(?:\+\d|\(?0\d)[\d ()/–-]*$")
_PHONE_REST = re.compile(r"(?!\d{5} [A-ZÄÖÜ])(?:[/–-] ?)?[1-9]\d*+(?:[ -]\d++)*+(?![.,:]\d|\. |\w)")
# "(030) 23 12 52" may be whole, but hardly when the next line begins with one more pair.
_NUMBER_IN_PAIRS = re.compile(r"(?<![\w.,/-])(?:\(?0\d{2,3}\)?|\+\d\d \d{2,3})(?: [/–-])?(?: \d\d){2,3}$")
_LAST_PAIR = re.compile(r"\d\d(?: \d\d)?(?:[.,;)]?$|[,;)]? [^\W\d])")
_SHORTEST_WHOLE_NUMBER, _LONGEST_NUMBER = 9, 14  # digits, without a country code


class Mended(NamedTuple):
    """A page's text, with the contacts that wrap joined again."""

    text: str
    other_readings: list[str]  # addresses without a hyphen that may be the typesetter's, or without a doubtful join

    def other_segments(self, location: str | None = None, *, ocr: bool = False) -> list[Segment]:
        return [
            Segment(reading, location=location, kinds=EMAILS, doubt=Doubt.UNCLEAR_BOUNDS, ocr=ocr)
            for reading in self.other_readings
        ]


class _Break(NamedTuple):
    """A line end that may fall inside a contact."""

    tail: str  # the last word before it
    head: str  # the first word after it
    tail_is_alone: bool  # in its line or cell
    head_is_alone: bool
    follows_cell: bool
    is_announced: bool  # by what stands before the tail, as an address is


def mend_wraps(text: str, link_targets: list[str]) -> Mended:
    linked = {unquote(target).lower().removeprefix("mailto:").partition("?subject")[0] for target in link_targets}
    mender = _Mender(linked)
    parts = _LINE_END.split(f"\n{with_boxes_joined(text)}")
    lines = [(before, line.strip(" ")) for before, line in zip(parts[1::2], parts[2::2], strict=True)]
    # Hosts first: an address may run over three lines, and only with its host is it known for one.
    for join in (mender.join_host, mender.join_local_part, mender.join_url, _join_phone):
        lines = _joined(lines, join)
    text = with_cells_resolved("".join(map("".join, lines))[1:])
    # With a letter lost from its host, an address would not even be doubtful. Most lost ligatures are this one.
    guesses = [word.replace("\ufffd", "ti") for word in _LOST_IN_HOST.findall(text)] if "\ufffd" in text else []
    return Mended(text, mender.other_readings + guesses)


def wrapping_end(page: str, next_page: str) -> str:
    """The last words of a page, if they begin a contact that the next page ends."""
    words, first_line = page.rpartition("\n")[2].split(" "), next_page.partition("\n")[0]
    if first_line.isdigit() and len(first_line) <= _LONGEST_PAGE_NUMBER:
        return ""
    ends = (" ".join(words[-count:]) for count in range(1, _MOST_WRAPPING_WORDS + 1))
    return next((end for end in ends if "\n" not in mend_wraps(f"{end}\n{first_line}", []).text), "")


def _joined(lines: list[tuple[str, str]], join: Callable[[str, str], str | None]) -> list[tuple[str, str]]:
    """Each line comes with the break before it."""
    result = lines[:1]
    for line in lines[1:]:
        result.append(line)
        # A local part over three lines is known for one only once its end has been joined.
        for _ in range(2):
            if not (result[1:] and (whole := join(result[-2][1], result[-1][1]))):
                break
            result[-2:] = [(result[-2][0], whole)]
    return result


class _Mender:
    """The rules for joining two lines, with the page's links as evidence."""

    def __init__(self, linked: set[str]) -> None:
        self._linked = linked
        self.other_readings: list[str] = []

    def join_host(self, before: str, after: str) -> str | None:
        wrap = _break_between(before, after) if "@" in before else None
        if not wrap or "@" not in wrap.tail or "@" in wrap.head or _URL_START.match(wrap.head):
            return None
        return self._join_address(before, after, wrap, wrap.tail, _host_goes_on)

    def join_local_part(self, before: str, after: str) -> str | None:
        wrap = _break_between(before, after) if "@" in after else None
        if not wrap or "@" not in wrap.head or not _LOCAL_PART.fullmatch(wrap.tail):
            return None
        if whole := self._join_address(before, after, wrap, wrap.head, _local_part_goes_on):
            return whole
        whole = self._join_address(before, after, wrap, wrap.head, _local_part_may_go_on)
        if whole and not is_role(wrap.tail + wrap.head.partition("@")[0]):
            self.other_readings.append(wrap.head)
        return whole

    def join_url(self, before: str, after: str) -> str | None:
        wrap = _break_between(before, after) if _URL_START.search(before) else None
        if not wrap or not _URL_START.match(wrap.tail) or _URL_START.match(wrap.head):
            return None
        if self._begins_link(wrap.tail + wrap.head):
            return before + after
        if wrap.tail.endswith("-") and self._begins_link(wrap.tail[:-1] + wrap.head):
            return before[:-1] + after
        return before + after if _url_goes_on(wrap) else None

    def _begins_link(self, url: str) -> bool:
        start = unquote(url).lower()
        return any(start in target for target in self._linked)

    def _join_address(
        self, before: str, after: str, wrap: _Break, piece: str, goes_on: Callable[[_Break], bool]
    ) -> str | None:
        whole = wrap.tail + wrap.head
        unhyphenated = wrap.tail[:-1] + wrap.head if wrap.tail.endswith("-") else None
        if whole.lower() in self._linked:
            return before + after
        if unhyphenated and unhyphenated.lower() in self._linked:
            return before[:-1] + after
        if piece.lower().rstrip(".") in self._linked:
            return None
        if unhyphenated and not _is_address(whole) and _is_address(unhyphenated):
            return before[:-1] + after
        if not (_is_address(whole) and goes_on(wrap)):
            return None
        if unhyphenated and wrap.head[0].islower():
            self.other_readings.append(unhyphenated)
        return before + after


def _host_goes_on(wrap: _Break) -> bool:
    if wrap.tail.endswith(("@", "-")) or wrap.head.startswith((".", "-")):
        return True
    if not _is_address(wrap.tail.rstrip(".")):
        return not wrap.head[0].isupper() or wrap.tail.isupper()
    if wrap.tail.endswith("."):
        return wrap.head.islower()  # A new sentence would begin with a capital.
    # "example.co" and "m", but not the line of a letterhead that names the website.
    return wrap.tail_is_alone and wrap.head_is_alone and wrap.head.islower() and "." not in wrap.head


def _local_part_goes_on(wrap: _Break) -> bool:
    if wrap.head.startswith(("@", ".")) or wrap.tail.endswith(("-", "_", "+")) or _INITIAL.fullmatch(wrap.tail):
        return True
    if not wrap.tail_is_alone or _is_address(f"x@{wrap.tail.rstrip('.')}"):
        return False
    # A word is broken without a hyphen only when it fills its cell, so the next line is hardly longer.
    fills_cell = len(wrap.head) <= len(wrap.tail) + 2
    if _DOTTED_NAME.search(wrap.tail):
        return fills_cell or len(wrap.tail) >= _NARROWEST_CELL
    return fills_cell and wrap.tail.islower() and wrap.follows_cell  # not the last word of a paragraph


def _local_part_may_go_on(wrap: _Break) -> bool:
    """In running text, where the last word of a line may also be just that."""
    rest = wrap.head.partition("@")[0]
    if is_role(wrap.tail + rest):
        return True
    word = wrap.tail.rstrip(".")
    if stands_alone(rest) or not word[0].isalpha() or _SMALL_WORD.fullmatch(word) or _is_address(f"x@{word}"):
        return False
    if not wrap.tail.endswith("."):
        return wrap.is_announced and word.islower() and rest.islower()
    if _DOTTED_NAME.search(rest):
        return False
    # Sentences end in nouns and verbs. Half an address is a first name, written like its second half.
    if word.islower():
        return rest.islower() and (
            wrap.is_announced or ((wrap.follows_cell or not wrap.head_is_alone) and word[-2:] != "en")
        )
    return wrap.is_announced and rest[0].isupper()


def _url_goes_on(wrap: _Break) -> bool:
    if "@" in wrap.head:
        return False
    if wrap.tail.endswith("/") and _PATH.match(wrap.head):
        return True
    return bool(_OPEN_URL_END.search(wrap.tail)) or (wrap.tail.endswith(".") and wrap.head[0].islower())


def _join_phone(before: str, after: str) -> str | None:
    if _LAST_PAIR.match(after) and _NUMBER_IN_PAIRS.search(before[-_LOOK_BACK:]):
        return f"{before} {after}"
    rest = _PHONE_REST.match(after)
    start = _PHONE_START.search(before[-_LOOK_BACK:]) if rest else None
    if not start or not rest:
        return None
    first, second = (sum(map(str.isdigit, piece[0])) for piece in (start, rest))
    first -= start[0].startswith("+")  # "+49" stands for "0"
    is_open = before.endswith(("-", "–", "/")) or first < _SHORTEST_WHOLE_NUMBER
    begins_row = second < 4 and after.startswith("\t", rest.end())
    if not is_open or begins_row or not _SHORTEST_WHOLE_NUMBER <= first + second <= _LONGEST_NUMBER:
        return None
    return before + after if before.endswith("-") else f"{before} {after}"


def _break_between(before: str, after: str) -> _Break | None:
    tail, head = _TAIL.search(before[-_LOOK_BACK:]), _HEAD.match(after)
    if not tail or not head:
        return None
    return _Break(
        _LABEL.sub("", tail[0]),
        head[0].rstrip(".!?:") or head[0],
        tail_is_alone=before.rpartition("\t")[2] == tail[0],
        head_is_alone=after.partition("\t")[0] == head[0],
        follows_cell="\t" in before,
        is_announced=bool(_LABEL.match(tail[0]) or _LEAD_IN.search(before[: -len(tail[0])][-_LOOK_BACK:])),
    )


def _is_address(text: str) -> bool:
    matches = (address.match for address in search_emails(text))
    return [match.raw for match in matches if match.doubt in (None, Doubt.SAMPLE)] == [text]
