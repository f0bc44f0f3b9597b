"""Bounds what markup costs: parsing takes time in the square of its depth, and memory for every node."""

import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO

from schulcrawler.readers.web.layout import BLOCK_TAGS, TAG_MARKS

_HARMLESS_TAG_COUNT = 8000
_HARMLESS_UNCLOSED_COUNT = 500
_STRETCH = 32768  # characters
_DEEPEST = 512  # where Chromium stops nesting too
# While one of these is open, the parser opens a copy of it in every later block.
_COPIED = frozenset(("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"))
_MOST_OPEN = 20  # of those, together
_MOST_COPIES = 400_000
_MOST_NODES = 2_100_000  # about 400 MB
_SOON = 300  # characters
_ONLY_LOOKS = re.compile(r"""(?:\s+(?:size|color|face)=(?:"[^"<>@]*"|[^\s"'<>@]+))*+\s*>""", re.IGNORECASE)
# Elements that are empty, or that the next one of their kind closes, add no depth of their own. Tables stay
# too: they are cheap to nest, and without them the parser would glue their cells together.
_TAG = re.compile(
    r"<(/?)(?!(?:a|p|br|hr|td|th|tr|li|dd|dt|img|col|wbr|area|link|meta|base|path|input|param|embed|frame|source|option"
    r"|script|style|title|textarea|iframe|table|thead|tbody)[\s/>])([a-z][^\s/<>@]*+)(?!@)",
    re.IGNORECASE,
)
_TAG_START = re.compile(r"<([^ \t\r\n<>]{1,40})")


def affordable_length(markup: str) -> int:
    """Return how much of the flattened markup fits into memory as a tree."""
    if len(markup) < _MOST_NODES:
        return len(markup)
    nodes = 0
    for start in range(0, len(markup), _STRETCH):
        stretch = markup[start : start + _STRETCH]
        nodes += stretch.count("=") + stretch.count(">") - stretch.count("><")  # attributes and texts
        for name, count in Counter(_TAG_START.findall(stretch)).items():
            if not name.startswith("/"):  # The element, and the marks that the reader puts around it.
                nodes += count * (1 + sum(map(bool, TAG_MARKS.get(name.lower(), ()))))
        if nodes > _MOST_NODES:
            return max(markup.rfind("<", 0, start), 0)
    return len(markup)


def flatten(markup: str) -> str:
    """Turn the tags that nest too deeply into empty ones, which keep their attributes and part the text alike."""
    tags = markup.count("<")
    is_harmless = tags < _HARMLESS_UNCLOSED_COUNT or (
        tags < _HARMLESS_TAG_COUNT and tags - 2 * markup.count("</") < _HARMLESS_UNCLOSED_COUNT
    )
    if is_harmless or not _is_too_deep(markup):
        return markup
    flat = StringIO()
    flat.writelines(_flattened(markup, min(_MOST_OPEN, _MOST_COPIES // tags)))
    return flat.getvalue()


def _flattened(markup: str, most_open: int) -> Iterator[str]:
    kept: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    depth = copied = done = 0
    for tag in _TAG.finditer(markup):
        step, name = -1 if tag[1] else 1, tag[2].lower()
        is_full = depth >= _DEEPEST
        if name in _COPIED and copied >= most_open:
            is_full |= copied > most_open or markup.find(f"</{tag[2]}", tag.end(), tag.end() + _SOON) < 0
        if is_full if step > 0 else dropped[name]:
            dropped[name] += step
            yield markup[done : tag.start()]
            looks = _ONLY_LOOKS.match(markup, tag.end()) if name in _COPIED else None
            is_idle = looks and markup.startswith("<", looks.end())  # The next tag parts the text as well.
            yield "" if is_idle else "<br" if name in BLOCK_TAGS else "<wbr"
            done = looks.end() if looks and is_idle else tag.end()
        elif step > 0 or kept[name]:
            kept[name] += step
            depth += step
            copied += step * (name in _COPIED)
    yield markup[done:]


def _is_too_deep(markup: str) -> bool:
    """Sloppy pages leave hundreds of tags open and still parse quickly, so this allows more than `flatten` keeps."""
    open_tags: Counter[str] = Counter()
    copies = 0
    for start in range(0, len(markup), _STRETCH):
        # A stretch holds too few tags to nest deeply by itself, so it is enough to count them.
        counts = Counter(_TAG_START.findall(markup, start, start + _STRETCH))
        for written, count in counts.items():
            if tag := _TAG.match(f"<{written}>"):
                open_tags[tag[2].lower()] += -count if tag[1] else count
        open_tags = +open_tags
        blocks = sum(count for name, count in counts.items() if name.lower() in BLOCK_TAGS)
        copies += blocks * sum(open_tags[name] for name in _COPIED)
        if open_tags.total() > _DEEPEST * 4 or copies > _MOST_COPIES:
            return True
    return False
