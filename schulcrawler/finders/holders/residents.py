"""Whom an entry names before a street. With no postcode, it takes a name to make that an address."""

import re
from typing import Literal

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.columns import in_own_column
from schulcrawler.finders.holders.cues import NAMES, ORGANISATIONS, Cue, tags_of
from schulcrawler.finders.holders.layout import LINE_WINDOW, Layout
from schulcrawler.finders.holders.lexicon import Tag, is_given_name

_OTHER_PLACES = ORGANISATIONS | Tag.DESK | Tag.STREET
_RANKED_ROW = re.compile(r"\d+\.?\t")
_AT_SOMEBODYS = re.compile(r"\bbei (?:[\w-]+ ){0,2}\Z")  # One meets "mit" them anywhere.
_HOURS = re.compile(r"\d:\d\d|\d uhr")
_CLAUSE = re.compile(r" [a-z]{2,} [a-z]{2,} ")


def name_before(text: str, start: int, end: int) -> Literal["whole", "part"] | None:
    """Say how a span's entry names somebody, if only their role, town or other contacts stand in between."""
    offset = max(0, start - LINE_WINDOW)
    entry = Layout(text[offset:end] + text[end : end + LINE_WINDOW].partition("\n")[0], {})
    layout, row, column = in_own_column(entry, *entry.place(start - offset))
    block = Block(layout, row, column, column + end - start, "")
    if [cue.text for cue in block.before[-1:]] == ["familie"]:  # Its name stands in the cell before.
        return "part"
    names = [cue for cue in reversed(block.before) if cue.tag is Tag.NAME]
    name = max(names, key=lambda cue: _is_whole(cue, block), default=block.name)
    if name not in block.before:
        return None
    between = block.before[block.before.index(name) + 1 :]
    gap = unaccented(text[offset:start]).rpartition(name.text.rpartition(" ")[2])[2]
    has_own_label = gap.rstrip().endswith(":") and not tags_of(between[-1:]) & (Tag.LABEL | Tag.PRIVATE)  # "Abfahrt:"
    is_field = not (block.is_prose or has_own_label or gap.rstrip(" ")[-1:].isalnum())
    if "\n" in gap and (not is_field or (layout is entry and _RANKED_ROW.match(entry.lines[-1]))):
        return None
    if gap.endswith((" im ", " in der ")) and (between or not _AT_SOMEBODYS.search(block.text_before(name))):
        return None
    words = [cue for cue in between if cue.tag is Tag.WORD]
    # A word that is no field of its own makes a firm of the name, or a phrase of the street.
    is_phrase = any(gap.startswith(f" {word.text}") or gap.endswith(f"{word.text} ") for word in words)
    places = _OTHER_PLACES & ~Tag.CLUB if tags_of(between) & (Tag.VOLUNTEER | Tag.BOARD) else _OTHER_PLACES
    is_apart = len(words) > 1 or tags_of(between) & places or (block.is_prose and _CLAUSE.search(gap))
    return None if is_phrase or is_apart or _HOURS.search(gap) else "whole" if _is_whole(name, block) else "part"


def _is_whole(name: Cue, block: Block) -> bool:
    """More than a given name, as "Frau Otto" is. The surname may have a cell of its own."""
    is_given = is_given_name(name.text) and name.end - name.start <= len(name.text)
    has_next_cell = any(
        cue.tag in NAMES | Tag.WORD and 1 in (cue.start - name.end, name.start - cue.end) for cue in block.before
    )
    return name.tag in NAMES and (not is_given or (block.is_in_row and has_next_cell))
