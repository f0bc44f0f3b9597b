"""Marks off an address that the markup shows to be a box of its own, though no space parts it from its neighbour."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks
from schulcrawler.readers.web.shapes import ADDRESS, address_spans

# Classes and styles: of the address's element, of the one around it, and of the one before it.
_BOX = re.compile(r"mail|(?<!\S)(?:d-)?block(?!\S)|display\s*:\s*(?:block|flex|grid|table)|float\s*:\s*[lr]")
_ROW = re.compile(r"(?<![^\s:])(?:d-|inline-)?(?:flex|grid)(?![^\s;])")
_ICON = re.compile(r"icon|(?<!\S)(?:fa|bi|mdi)-")
_MOST_WRAPPERS = 4


def mark_boxes(tree: LexborHTMLParser, markup: str) -> None:
    """Put a mark on both sides of each address that has a box of its own."""
    if "@" not in markup or not any(markup[start - 1] == ">" for start, _ in address_spans(markup)):
        return
    for element in tree.css(':lexbor-contains("@")'):
        if element.tag in ("script", "style"):
            continue
        for text in list(element.iter(include_text=True)):
            if text.is_text_node and ADDRESS.match(text.text()) and _starts_box(text):
                text.insert_before(marks.EDGE)


def _starts_box(node: LexborNode) -> bool:
    for _ in range(_MOST_WRAPPERS):
        parent = node.parent
        if parent is None:
            break
        if previous := node.prev:
            is_picture = previous.tag in ("img", "svg", "picture") or _ICON.search(_looks(previous))
            return bool(is_picture or _ROW.search(_looks(parent)))
        # A hyphen in its name makes a custom element.
        if "-" in (parent.tag or "") or _BOX.search(_looks(parent)):
            return True
        node = parent
    return False


def _looks(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join(attributes.get(name) or "" for name in ("class", "itemprop", "style")).lower()
