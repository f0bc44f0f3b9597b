"""Reads the comments of scripts and style sheets, where a licence names a library's authors."""

import re
from collections.abc import Sequence

from schulcrawler.model import Doubt
from schulcrawler.readers.web.collector import EMAILS, Collector, Origin
from schulcrawler.readers.web.shapes import AT_SIGN
from schulcrawler.readers.web.source_text import read_source_text

# A bare "@author" or "©" is no licence: the teacher who wrote the site's own script signs so too.
_LICENCE = re.compile(
    r"\A!|(?i:\blicen[cs]e[ds]?\b|@preserve|\bfree software\b|permission is hereby granted)"
    r"|\b(?:MIT|[AL]?GPL|BSD|MPL)(?:v?\d)?\b"
    r"|(?i:(?:copyright|\(c\)|©|@author)(?s:.{0,300})github\.com/|github\.com/(?s:.{0,300})(?:copyright|\(c\)|©|@author))"
)
_AT_SIGN = re.compile(AT_SIGN)
_NEIGHBOURS = 4  # A header made of line comments is as many comments.


def read_comments(found: Collector, comments: Sequence[str], origin: Origin) -> None:
    """Collect the comments. Contacts in a library's licence are doubtful."""
    for index, comment in enumerate(comments):
        if _AT_SIGN.search(comment) and _is_licence(comments, index):
            _read_licence(found, comment, origin)
        else:
            read_source_text(found, comment, origin)


def _is_licence(comments: Sequence[str], index: int) -> bool:
    if _LICENCE.search(comments[index]):
        return True
    is_signed = re.match(r"[\s*/]*(?:@?authors?\b|copyright\b|\(c\)|©)", comments[index], re.IGNORECASE)
    near = comments[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    return bool(is_signed) and any("\n" not in comment and _LICENCE.search(comment) for comment in near)


def _read_licence(found: Collector, comment: str, origin: Origin) -> None:
    inner = Collector(found.resolver)
    read_source_text(inner, comment, origin)
    found.inner_markup |= inner.inner_markup
    for segment in inner.segments():
        doubt = segment.doubt or (Doubt.LIBRARY_AUTHOR if segment.kinds == EMAILS else None)
        place = Origin(segment.place, segment.location, segment.disguise, segment.raw)
        found.add_text(segment.text, place, segment.kinds, segment.label, doubt)
    for link in inner.links():
        found.add_link(link.url, link.role, Origin(link.place, link.location), link.text)
