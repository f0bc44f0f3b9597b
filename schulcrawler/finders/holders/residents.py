"""Whom an entry names before a street. With no postcode, it takes a name to make that an address."""

import re

from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.columns import in_own_column
from schulcrawler.finders.holders.cues import NAMES, ORGANISATIONS, Cue, tags_of
from schulcrawler.finders.holders.layout import LINE_WINDOW, Layout
from schulcrawler.finders.holders.lexicon import Tag, is_given_name

_OWN_ROLES = Tag.VOLUNTEER | Tag.BOARD | Tag.FAMILY
_OTHER_PLACES = ORGANISATIONS | Tag.DESK | Tag.STREET
_RANKED_ROW = re.compile(r"\d+\.?\t")


def name_before(text: str, start: int, end: int) -> Cue | None:
    """Return the name of a span's entry, if only their role, town or other contacts stand in between."""
    offset = max(0, start - LINE_WINDOW)
    entry = Layout(text[offset:end] + text[end : end + LINE_WINDOW].partition("\n")[0], {})
    layout, row, column = in_own_column(entry, *entry.place(start - offset))
    block = Block(layout, row, column, column + end - start, "")
    name = next((cue for cue in block.before[-1:] if cue.text == "familie"), block.name)
    if name is None or name not in block.before:
        return None
    between = block.before[block.before.index(name) + 1 :]
    if name is block.name and not block.is_name_on_line and (block.is_prose or _RANKED_ROW.match(entry.lines[-1])):
        return None
    if text.endswith((" im ", " in der "), 0, start):  # One hands something in "bei" somebody, and meets "mit" them.
        return name if not between and block.text_before(name).endswith("bei ") else None
    if block.is_prose:
        return name if tags_of(between) in _OWN_ROLES else None
    return None if tags_of(between) & _OTHER_PLACES or sum(cue.tag is Tag.WORD for cue in between) > 1 else name


def is_whole(name: Cue | None) -> bool:
    """Whether it is more than a given name, or a word in a column of names. "Frau Otto" is."""
    if name is None or name.tag not in NAMES:
        return False
    return not is_given_name(name.text) or name.end - name.start > len(name.text)
