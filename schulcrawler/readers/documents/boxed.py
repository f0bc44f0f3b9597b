"""Joins the contacts of a form that has one box for each character."""

import re

_BOXES = re.compile(r"[ \t](?<=\S.)(?<!\S\S.)(?:\S[ \t]+){4,}\S(?!\S)")  # all but the first
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")
_NUMBER = re.compile(r"(?:\+|0)[\d/-]{6,}")
_COUNTING = re.compile("01234|00000")  # the heading of a scale, or a row of points
_PHONE_LABEL = re.compile(r"\btel|fon|phone|handy|mobil|rufn|\bfax|festnetz|notfall", re.IGNORECASE)
_LABEL_REACH = 300  # characters; a form's labels may be drawn before all of its boxes


def with_boxes_joined(text: str) -> str:
    """A row of single figures may be marks or points, so a number needs a label that speaks of a phone."""
    for boxes in reversed(list(_BOXES.finditer(text))):
        start, end = boxes.start() - 1, boxes.end()
        joined = "".join(text[start:end].split())
        is_number = _NUMBER.fullmatch(joined) and not _COUNTING.match(joined)
        around = text[max(start - _LABEL_REACH, 0) : end + _LABEL_REACH]
        if _ADDRESS.fullmatch(joined) or (is_number and _PHONE_LABEL.search(around)):
            text = text[:start] + joined + text[end:]
    return text
