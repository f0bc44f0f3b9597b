"""Bounds the depth of markup, since the HTML parsing algorithm takes time in the square of it."""

import re
from collections import Counter

from schulcrawler.readers.web.layout import BLOCK_TAGS

_HARMLESS_TAG_COUNT = 8000
_HARMLESS_UNCLOSED_COUNT = 500
_STRETCH = 32768  # characters
_DEEPEST = 512  # where Chromium stops nesting too
# While one of these is open, the parser opens a copy of it in every later block.
_MOST_OPEN = dict.fromkeys(("b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"), 20)
# Elements that are empty, or that the next one of their kind closes, add no depth of their own. Tables stay
# too: they are cheap to nest, and without them the parser would glue their cells together.
_TAG = re.compile(
    r"<(/?)(?!(?:a|p|br|hr|td|th|tr|li|dd|dt|img|col|wbr|area|link|meta|base|path|input|param|embed|frame|source|option"
    r"|script|style|title|textarea|iframe|table|thead|tbody)[\s/>])([a-z][^\s/<>@]*+)(?!@)",
    re.IGNORECASE,
)
_TAG_START = re.compile(r"<([^ \t\r\n<>]{1,40})")


def flatten(markup: str) -> str:
    """Turn the tags that nest too deeply into empty ones, which keep their attributes and part the text alike."""
    tags = markup.count("<")
    is_harmless = tags < _HARMLESS_UNCLOSED_COUNT or (
        tags < _HARMLESS_TAG_COUNT and tags - 2 * markup.count("</") < _HARMLESS_UNCLOSED_COUNT
    )
    if is_harmless or not _is_too_deep(markup):
        return markup
    kept: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    depth = 0

    def rewrite(tag: re.Match[str]) -> str:
        nonlocal depth
        is_end, name = bool(tag[1]), tag[2].lower()
        is_full = depth >= _DEEPEST or kept[name] >= _MOST_OPEN.get(name, _DEEPEST)
        if dropped[name] if is_end else is_full:
            dropped[name] += -1 if is_end else 1
            return "<br" if name in BLOCK_TAGS else "<wbr"
        if not is_end or kept[name]:
            kept[name] += -1 if is_end else 1
            depth += -1 if is_end else 1
        return tag[0]

    return _TAG.sub(rewrite, markup)


def _is_too_deep(markup: str) -> bool:
    """Sloppy pages leave hundreds of tags open and still parse quickly, so this allows more than `flatten` keeps."""
    open_tags: Counter[str] = Counter()
    for start in range(0, len(markup), _STRETCH):
        # A stretch holds too few tags to nest deeply by itself, so it is enough to count them.
        for written, count in Counter(_TAG_START.findall(markup, start, start + _STRETCH)).items():
            if tag := _TAG.match(f"<{written}>"):
                open_tags[tag[2].lower()] += -count if tag[1] else count
        open_tags = +open_tags
        if open_tags.total() > _DEEPEST * 4 or any(open_tags[name] > most * 4 for name, most in _MOST_OPEN.items()):
            return True
    return False
