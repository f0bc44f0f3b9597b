"""What a file holds that its reader would not expect, whether or not there is a contact in it."""

import re
from typing import Literal

from schulcrawler.finders.passages import row_of_cell
from schulcrawler.model import Content, Hiding, Segment

Surprise = Literal[
    "covered",
    "covered_picture",
    "cut_off",
    "deleted_page",
    "earlier_revision",
    "comment",
    "notes",
    "tracked_change",
    "hidden_text",
    "hidden_sheet",
    "hidden_cells",
    "hidden_slide",
    "kept_data",
]

_BY_HIDING: dict[Hiding, Surprise | None] = {
    Hiding.COVERED: "covered",
    Hiding.MARKED: "covered",
    Hiding.CUT_OFF: "cut_off",
    Hiding.DELETED_PAGE: "deleted_page",
    Hiding.EARLIER_REVISION: "earlier_revision",
    Hiding.ALT_TEXT: None,  # A picture ought to have one.
}
# By the end of a hidden segment's location. Choice lists, building blocks and the like belong to an ordinary file.
_BY_LOCATION: dict[Surprise, re.Pattern[str]] = {
    "tracked_change": re.compile(r"tracked (?:deletion|change)$"),
    "hidden_text": re.compile(r"(?:hidden text|form field)$"),
    "hidden_sheet": re.compile(r"sheet name$"),
    "hidden_slide": re.compile(r"\bslide(?: \d+)?$"),
    "kept_data": re.compile(r"(?:text of no cell|xl/(?:pivotcache/pivotcacherecords|externallinks/).*)$"),
}
_PLACEHOLDER = re.compile(r"<\w+>|[\d\W]+(?:T[\d\W]+)?")  # a page number on a page of notes, or the time of a change
_AUTHOR = re.compile(r"(?:^|, )(?:Author|Last modified by|Reviewer|Manager|XMP creator|EXIF Artist|IPTC Byline)$")
_NAMED_ALREADY = "|".join((*Hiding, "hidden text", r"tracked \w+", "comment", "notes", "picture", "slide"))
_DETAIL = re.compile(rf"(?:^|, )(?:{_NAMED_ALREADY})(?=,|$)")


def surprises_in(content: Content) -> dict[Surprise, list[str]]:
    """Return each with its distinct locations, of which there may be none."""
    found: list[tuple[Surprise, str | None]] = [
        (trait, location) for trait, location in content.traits if trait != "unread_picture"
    ]
    hidden_sheets = set()
    for segment in content.segments if content.source == "document" else ():
        surprise, location = _surprise_of(segment), segment.location or ""
        if surprise == "hidden_sheet":
            location = location.removesuffix("sheet name") + segment.text
            hidden_sheets.add(f"{location}!")
        cell = row_of_cell(location)
        if surprise and not (surprise == "hidden_cells" and cell and cell[0] in hidden_sheets):
            found.append((surprise, None if surprise == "kept_data" else location))
    surprises: dict[Surprise, dict[str, None]] = {}
    for surprise, where in found:
        surprises.setdefault(surprise, {})[_DETAIL.sub("", where or "").removeprefix(", ")] = None
    return {surprise: list(filter(None, locations)) for surprise, locations in surprises.items()}


def _surprise_of(segment: Segment) -> Surprise | None:
    location = segment.location or ""
    if segment.place == "comment" and not all(map(_PLACEHOLDER.fullmatch, segment.text.split())):
        return "notes" if location.endswith("notes") else "comment"
    if segment.place != "hidden":
        return None
    if hiding := Hiding.of(location):
        return _BY_HIDING[hiding]
    named = (surprise for surprise, pattern in _BY_LOCATION.items() if pattern.search(location))
    return next(named, "hidden_cells" if row_of_cell(location) else None)


def authors_of(content: Content) -> list[str]:
    """Return the names in the file's properties."""
    names = (one.text.strip() for one in content.segments if _AUTHOR.search(one.location or ""))
    return list(dict.fromkeys(names))
