"""Control characters that carry a page's structure through the parser's fast text extraction."""

from schulcrawler.readers.rows import COVERED

JOINT = "\x01"  # between two text nodes
GAP = "\x02"  # where a hidden element was taken out
BLOCK = "\x03"
CELL = "\x04"
ROW = "\x05"
EDGE = "\x06"  # on both sides of a whole contact, which is never glued to its neighbours
SUPERSCRIPT = "\x07"
HIDDEN_START = "\x0e"
HIDDEN_END = "\x0f"
PRE_START = "\x10"
PRE_END = "\x11"
KEPT_SPACE = "\x12"
KEPT_TAB = "\x13"
AT_PICTURE = "\x14"  # a picture or an icon that shows an "@"
SIGNPOST = "\x15"  # on both sides of a note about the page's structure

_ALL = bytes([*range(0x01, 0x08), *range(0x0E, 0x16), ord(COVERED)])
_TO_SPACES = bytes.maketrans(_ALL, b" " * len(_ALL))


def encode_without_marks(markup: str) -> bytes:
    """Return UTF-8 for the parser, with no character that would be taken for a mark."""
    return markup.encode("utf-8", "replace").translate(_TO_SPACES)
