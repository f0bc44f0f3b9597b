"""Notes where headings, the parts of a page and contact links stand in its text, for the rating of its contacts.

A signpost is put into the tree, and taken out of the text before that is laid out. The layout only moves spaces and
marks, so the count of letters and digits before a signpost finds its place again.
"""

import re
import string
from bisect import bisect_left, bisect_right
from itertools import accumulate

from schulcrawler.model import NEW_PART, Outline
from schulcrawler.readers.web.marks import JOINT, SIGNPOST

# A page can write the mark as "&#21;", so what stands between two of them is checked.
_SIGNPOST = re.compile(f"{SIGNPOST}([0-4]|@[0-9]{{1,7}}){SIGNPOST}{JOINT}?")
_COUNTED = string.ascii_letters + string.digits
_UNCOUNTED = bytes(code for code in range(256) if chr(code) not in _COUNTED)
_UNCOUNTED_IN_LINES = _UNCOUNTED.replace(b"\n", b"")
_STRETCH = re.compile(f"[{_COUNTED}]+")
_WORD = re.compile(r"\w+")
_LINK = "@"
_LONGEST_LINE = 2000


def heading(level: int) -> str:
    """Return the mark for a heading of this level."""
    return f"{SIGNPOST}{level}{SIGNPOST}"


PART = heading(NEW_PART)


def link(number: int) -> str:
    """Return the mark that follows the link to the contacts with this number."""
    return f"{SIGNPOST}{_LINK}{number}{SIGNPOST}"


def remove(marked: str) -> str:
    """Return the text without these marks."""
    return _SIGNPOST.sub("", marked) if SIGNPOST in marked else marked


def outline_of(marked: str, text: str, linked: list[list[str]]) -> Outline:
    """Return where the marks of `marked` stand in `text`, which the layout has made of it."""
    outline = Outline()
    if SIGNPOST not in marked:
        return outline
    pieces = _SIGNPOST.split(marked)
    counts = accumulate(len(piece.encode().translate(None, _UNCOUNTED)) for piece in pieces[::2])
    line_ends = list(accumulate(map(len, text.encode().translate(None, _UNCOUNTED_IN_LINES).split(b"\n"))))
    lines = text.split("\n") if linked else []
    for signpost, count in zip(pieces[1::2], counts, strict=False):
        if signpost[0] != _LINK:
            outline.headings[bisect_right(line_ends, count)] = int(signpost)
        elif (row := bisect_left(line_ends, count)) < len(lines) and len(lines[row]) <= _LONGEST_LINE:
            column = _column(lines[row], count - (line_ends[row - 1] if row else 0))
            number = int(signpost[1:])
            for contact in linked[number] if number < len(linked) else ():
                outline.links.setdefault(contact, (row, column))
    return outline


def _column(line: str, count: int) -> int:
    """The end of the word that holds the letter or digit with this number."""
    for stretch in _STRETCH.finditer(line):
        count -= len(stretch[0])
        if count <= 0 and (word := _WORD.match(line, stretch.start())):
            return word.end()
    return len(line)
