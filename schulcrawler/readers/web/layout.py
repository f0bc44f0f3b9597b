"""Lays a page's text out as a browser would: blocks on lines, cells between tabs, inline pieces joined."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.finders.characters import as_shown
from schulcrawler.model import Doubt, Kind, Place
from schulcrawler.readers.rows import with_rows_joined
from schulcrawler.readers.web import marks, outline
from schulcrawler.readers.web.collector import EMAILS, PHONES, Collector, Origin
from schulcrawler.readers.web.disguises import decoy, reversed_text, split
from schulcrawler.readers.web.literals import without_edges_in_logins
from schulcrawler.readers.web.shapes import ADDRESS, address_spans, names_phone

BLOCK_TAGS = frozenset(
    """address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav ol optgroup option p search section summary
    text textarea title ul marquee""".split()  # noqa: SIM905
)
HIDDEN_MARKS = (marks.HIDDEN_START, marks.HIDDEN_END)
FOOTER_MARKS = (outline.PART + marks.BLOCK, marks.BLOCK)
# What goes before and after an element's text.
TAG_MARKS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(BLOCK_TAGS, (marks.BLOCK, marks.BLOCK)),
    **dict.fromkeys(("nav", "main"), (outline.PART + marks.BLOCK, outline.PART + marks.BLOCK)),
    **{f"h{level}": (outline.heading(level) + marks.BLOCK, marks.BLOCK) for level in range(1, 5)},
    **dict.fromkeys(("br", "hr"), (marks.BLOCK, "")),
    **dict.fromkeys(("td", "th"), ("", marks.CELL)),
    **dict.fromkeys(("button", "label", "select", "rt"), (marks.EDGE, marks.EDGE)),
    **dict.fromkeys(("pre", "xmp", "listing"), (marks.BLOCK + marks.PRE_START, marks.PRE_END + marks.BLOCK)),
    "noscript": HIDDEN_MARKS,
    "sup": (marks.SUPERSCRIPT, marks.EDGE),
    "input": (marks.EDGE, ""),
    "tr": (marks.ROW, ""),
    "table": (marks.ROW, marks.ROW),
}

_PREFORMATTED = re.compile(f"{marks.PRE_START}([^{marks.PRE_END}]*){marks.PRE_END}?")
_HIDDEN_MARK = re.compile(f"([{marks.HIDDEN_START}{marks.HIDDEN_END}])")
_FOOTNOTE_OF_NUMBER = re.compile(rf"{marks.SUPERSCRIPT}(?<=\d{marks.SUPERSCRIPT})(?=\d)")
# An edge gets a space only where a finder would read across it. None follows an "@", so that a handle stays one.
_TIGHT_EDGE = re.compile(rf"{marks.EDGE}(?<=[^\s@(\[<„“\"{marks.EDGE}]{marks.EDGE}){marks.EDGE}*(?=[./-]?[\w+(])")
_MARK = re.compile(r"[\x00-\x08\x0e-\x1f]")
_MAY_NAME_CLASS = re.compile(r"\d|lasse|ruppe|Ju[gn]")
_LISTS: frozenset[Kind] = frozenset(("person_list",))
_PANEL_LINES, _LONGEST_TITLE, _TITLE_REACH = 5, 60, 500


def read_text(found: Collector, root: LexborNode) -> str:
    """Collect the visible and the hidden text of a marked tree, and return the visible one."""
    marked = as_shown(root.text(separator=marks.JOINT))
    if marks.PRE_START in marked:
        marked = _PREFORMATTED.sub(_keep_white_space, marked).replace(marks.PRE_END, "")
    shown, hidden, panels = _part_hidden(marked)
    visible = _lay_out(found, outline.remove(shown), "text")
    found.outline = outline.outline_of(shown, visible, found.linked)
    if hidden:
        _lay_out(found, hidden, "hidden")
    for title, panel in panels:
        found.add_text(_lay_out(Collector(found.resolver), panel, "hidden"), Origin("hidden"), _LISTS, title)
    return visible


def _keep_white_space(preformatted: re.Match[str]) -> str:
    text = preformatted[1].replace(marks.PRE_START, "").replace("\n", marks.BLOCK)
    return text.replace(" ", marks.KEPT_SPACE).replace("\t", marks.KEPT_TAB)


def _part_hidden(marked: str) -> tuple[str, str, list[tuple[str, str]]]:
    """Take each hidden element out of the text around it, which may be hidden itself.

    Also return the title and the text of each that may be a class's closed accordion.
    """
    if marks.HIDDEN_START not in marked and marks.HIDDEN_END not in marked:
        return marked, "", []
    open_elements: list[list[str]] = [[]]
    hidden: list[str] = []
    panels: list[tuple[str, str]] = []
    for piece in _HIDDEN_MARK.split(marked):
        if piece == marks.HIDDEN_START:
            open_elements.append([])
        elif piece != marks.HIDDEN_END:
            open_elements[-1].append(piece)
        elif len(open_elements) > 1:
            text = outline.remove("".join(open_elements.pop()))
            before = outline.remove("".join(open_elements[-1][-2:]))
            trace, is_kept = decoy.take_out(text.strip(marks.JOINT), before)
            open_elements[-1].append(trace)
            if is_kept:
                hidden.append(text)
                panels += [(title, text)] if (title := _title_of_panel(text, before)) else []
    shown, *unclosed = map("".join, open_elements)
    return shown, marks.ROW.join([*hidden, *map(outline.remove, unclosed)]), panels


def _title_of_panel(panel: str, before: str) -> str:
    if panel.count(marks.BLOCK) + panel.count(marks.ROW) < _PANEL_LINES:
        return ""
    lines = (" ".join(_MARK.sub("", line).split()) for line in reversed(before[-_TITLE_REACH:].split(marks.BLOCK)))
    title = next(filter(None, lines), "")
    return title if len(title) <= _LONGEST_TITLE and _MAY_NAME_CLASS.search(title) else ""


def _lay_out(found: Collector, marked: str, place: Place) -> str:
    text, spellings, other_readings = split.join_pieces(marked)
    # Bytes split at ASCII white space only, as a browser does. A no-break space stays.
    text = b" ".join(text.encode().split()).decode()
    if marks.EDGE in text:
        text = _FOOTNOTE_OF_NUMBER.sub("^", text).replace(marks.SUPERSCRIPT, marks.EDGE)
        text = without_edges_in_logins(text)
        text = _TIGHT_EDGE.sub(" ", text).replace(f" {marks.EDGE} ", " ").replace(marks.EDGE, "")
    rows = list(with_rows_joined(filter(None, map(_lay_out_row, text.split(marks.ROW)))))
    text = "\n".join(rows).replace(marks.KEPT_SPACE, " ").replace(marks.KEPT_TAB, "\t")
    text, turned = reversed_text.turn_words(text)
    for plain, disguise, raw in spellings + turned:
        found.add_spelling(plain, disguise, raw, (place,))
    found.add_text(text, Origin(place))
    for reading in other_readings:
        found.add_text(reading, Origin(place), EMAILS, doubt=Doubt.UNCLEAR_BOUNDS)
    read_phone_columns(found, rows, Origin(place))
    return text


def _lay_out_row(row: str) -> str:
    cells = row.split(marks.CELL)
    return "\t".join(map(_lay_out_cell if marks.BLOCK in row else str.strip, cells)).rstrip("\t")


def _lay_out_cell(cell: str) -> str:
    return "\n".join(filter(None, map(str.strip, cell.split(marks.BLOCK)))) if marks.BLOCK in cell else cell.strip()


_LONGEST_HEADING = 30
_DIGIT = re.compile(r"\d")


def read_phone_columns(found: Collector, rows: list[str], origin: Origin) -> None:
    """Collect the cells under such headings. `rows` are the laid-out rows of a page's tables, and the text between."""
    headings: dict[int, str] | None = None
    for row in rows:
        if "\t" not in row:
            headings = None
        elif headings is None:
            headings = _phone_headings(row.split("\t"))
        elif headings:
            cells = row.split("\t")
            for column, heading in headings.items():
                if column < len(cells) and not any(map(str.isalpha, cells[column])):
                    found.add_text(cells[column], origin, PHONES, heading)


def _phone_headings(cells: list[str]) -> dict[int, str]:
    # A row with figures holds labels and their values, and heads nothing.
    if max(map(len, cells)) > _LONGEST_HEADING or _DIGIT.search("".join(cells)):
        return {}
    return {column: cell for column, cell in enumerate(cells) if names_phone(cell)}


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
