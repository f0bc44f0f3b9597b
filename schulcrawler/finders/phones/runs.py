"""Find the stretches of a text that hold enough digits for a phone number."""

import re

from schulcrawler.finders.phones.groups import MAX_JOINT, MIN_DIGITS, SEPARATORS

_SHORT_TEXT = 100
_REPEAT = f"{{{MIN_DIGITS - 1},}}+"
_RUN = re.compile(rf"[0-9０-９](?:[{SEPARATORS}]{{0,{MAX_JOINT}}}+\d){_REPEAT}")
# re finds a literal several times faster than a member of a class, so a first pass runs on a copy with every digit
# made "0". In that copy, "?" stands for all characters beyond Latin-1.
_ALL_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_ROUGH_RUN = re.compile(f"0(?:[{SEPARATORS}]{{0,{MAX_JOINT}}}+0){_REPEAT}".encode("latin-1", "replace"))


def digit_runs(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each run of digits and separators."""
    if (len(text) <= _SHORT_TEXT and text.isascii()) or "０" in text:
        return [run.span() for run in _RUN.finditer(text)]
    stretches = _ROUGH_RUN.finditer(text.encode("latin-1", "replace").translate(_ALL_ZERO))
    return [run.span() for stretch in stretches for run in _RUN.finditer(text, *stretch.span())]
