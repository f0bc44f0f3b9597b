"""Cut the words around a match out of its line."""

import re

from schulcrawler.finders.passwords import MASK, mask_passwords, password_spans

_WIDTH = 60
_PASSWORD_WINDOW = 2000
_NUMBER_CHARACTERS = r"\d()+/.·|‐‑‒–—−-"
# Where a text may be cut: not between the groups of a number, nor next to the "[at]" of an address.
_CUT = re.compile(
    rf"(?<![\s@)\]}}>{_NUMBER_CHARACTERS}])\s+(?![\s@(\[{{<.])|(?<=[{_NUMBER_CHARACTERS}])(?<![)])(?<!\s\.)\s+(?![\s@\[{{<{_NUMBER_CHARACTERS}])"
    r"|\t|\"(?!@)|(?<=\w\w\w\w[)\]])\s(?=[A-ZÄÖÜ])"
)


def context_of(text: str, start: int, end: int) -> str:
    """Return ``text[start:end]`` with up to 60 characters of its line on either side, and no password."""
    if end - start == len(text) and not any(password_spans(text)):  # as in the cells of a sheet
        return " ".join(text.split())
    left, right = _left_edge(text, start), _right_edge(text, end, _WIDTH)
    offset = max(0, left - _PASSWORD_WINDOW)
    pieces = []
    for first, last in password_spans(text[offset : right + _PASSWORD_WINDOW]):
        if left < offset + last and offset + first < right:
            pieces += [text[left : offset + first], MASK]
            left = offset + last
    return " ".join(("".join(pieces) + text[left:right]).split())


def opening_of(text: str) -> str:
    """Return the start of `text` on one line, about as long as a context, and with no password."""
    line = " ".join(mask_passwords(text).split())
    return line[: _right_edge(line, 0, 2 * _WIDTH)]


def _left_edge(text: str, start: int) -> int:
    limit = max(0, start - _WIDTH)
    line_break = text.rfind("\n", max(0, limit - 1), start)
    if line_break >= 0 or limit == 0:
        return line_break + 1
    cut = _CUT.search(text, limit - 1, start + 1)
    return min(cut.end(), start) if cut else start


def _right_edge(text: str, end: int, width: int) -> int:
    limit = end + width
    line_break = text.find("\n", end, limit + 1)
    if line_break >= 0:
        return line_break
    if limit >= len(text):
        return len(text)
    return max((cut.start() for cut in _CUT.finditer(text, end, limit + 8) if cut.start() <= limit), default=end)
