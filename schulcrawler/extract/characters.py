"""Character classes that several finders share."""

import re

# Soft hyphens, zero-width characters and direction marks.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
# Every space within a line and a table cell.
SPACES = " \u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

# The next two go inside a class of the regex module. Unlike re, it counts combining marks as part of a word.
ALPHANUMERIC = r"\p{L}\p{M}\p{Nd}"
# Scripts that put no space between a word and an address.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"

_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def visible(text: str) -> str:
    """Return `text` without its invisible characters."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def before(text: str, position: int, length: int = 1) -> str:
    """Return up to `length` characters that end at `position`."""
    return text[max(0, position - length) : position]


def is_hyphenated(lead: str) -> bool:
    """Say whether `lead` ends with a word that is broken at the end of its line, so that what follows is its rest."""
    return lead.endswith(("-\n", "-\r\n")) and lead.rstrip()[-2:-1].isalnum()
