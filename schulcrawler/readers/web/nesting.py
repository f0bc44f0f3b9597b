"""Bounds the depth of markup, since the HTML parsing algorithm takes time in the square of it."""

import re
from collections import Counter

from schulcrawler.readers.web.layout import BLOCK_TAGS

_HARMLESS_TAG_COUNT = 8000
_HARMLESS_UNCLOSED_COUNT = 500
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
    open_tags: dict[str, int] = {}
    depth = 0
    for is_end, name in _TAG.findall(markup):
        if not is_end:
            open_tags[name] = open_tags.get(name, 0) + 1
            depth += 1
            if depth > _DEEPEST * 4 or open_tags[name] > _MOST_OPEN.get(name, _DEEPEST) * 4:
                return True
        elif open_tags.get(name):
            open_tags[name] -= 1
            depth -= 1
    return False
