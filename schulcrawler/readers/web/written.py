"""Puts the disguised address that a script writes into the page where visitors see it."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.shapes import ADDRESS
from schulcrawler.readers.web.undecoded import has_notice

_WRITES_HERE = re.compile(r"document\.(?:write|currentScript)")
_WRITES = re.compile(
    rf"""{_WRITES_HERE.pattern} | \.(?:(?:inn|out)erHTML|innerText|textContent|href)\s*\+?=
       | \.(?:html|text|append|attr|setAttribute|insertAdjacent\w+|replaceWith)\(""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"""(?:getElementById\(\s*["']|(?:querySelector|\$|jQuery)\(\s*["']#)([\w-]+)["']\s*\)""")
_LONGEST_SCRIPT = 5000  # A longer one is a program, and where it writes is anybody's guess.


def place_written_addresses(found: Collector, tree: LexborHTMLParser, read: Callable[[LexborNode], Collector]) -> None:
    """Put the address that a short script writes in the place of that script, or into its placeholder."""
    by_id: dict[str | None, LexborNode] = {}
    for script in tree.tags("script"):
        code = script.text()
        if len(code) > _LONGEST_SCRIPT or not _WRITES.search(code):
            continue
        ids = set(_PLACEHOLDER.findall(code))
        if ids and not by_id:
            by_id = {node.id: node for node in reversed(tree.css("[id]"))}
        places = [script] if _WRITES_HERE.search(code) else [by_id.get(name) for name in ids]
        if len(places) == 1 and (place := places[0]) and place.tag not in ("html", "head", "body"):
            _place(found, script, place, read(script))


def _place(found: Collector, script: LexborNode, place: LexborNode, written: Collector) -> None:
    segments = written.segments()
    spellings = {
        address: (segment.disguise, segment.raw or "")
        for segment in segments
        if segment.disguise and segment.admits("email") and not segment.doubt
        for address in ADDRESS.findall(segment.text)
    }
    if not spellings:
        return
    for address, (disguise, raw) in spellings.items():
        found.add_spelling(address, disguise, raw, ("text", "hidden"))
    # The rest of the script is read as ever. Its addresses must not count twice.
    for segment in segments:
        rest = ADDRESS.sub(lambda match: " " if match[0] in spellings else match[0], segment.text)
        found.add_text(rest.strip(), Origin.of(segment), segment.kinds, segment.label, segment.doubt)
    for link in written.links():
        found.add_link(link.url, link.role, Origin(link.place, link.location), link.text)
    for child in list(place.iter(include_text=True)) if place is not script else ():
        if child.is_text_node and has_notice(child.text().strip()):
            child.remove()
    for code in list(script.iter(include_text=True)):
        code.remove()
    text = marks.EDGE + " ".join(spellings) + marks.EDGE
    if place is script:
        script.insert_before(text)
    else:
        place.insert_child(text)
