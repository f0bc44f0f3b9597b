"""RTF: groups in braces, each of which inherits the state of the one around it."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from html import unescape

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.flow import Flow, Mode
from schulcrawler.readers.formats import File
from schulcrawler.readers.rows import MOST_COLUMNS

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})?[ ]? | (?P<hex>(?:\\'[0-9a-fA-F]{2})+) | \\(?P<symbol>.)"
    rb"| (?P<brace>[{}]) | (?P<text>[^\\{}\r\n]+)",
    re.DOTALL | re.VERBOSE,
)
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("~", "emspace", "enspace", "bullet"), " "),
    "_": "-",
    "endash": "–",
    "emdash": "—",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    **{character: character for character in "\\{}"},
}
_DESTINATIONS: dict[str, tuple[Place, str]] = {
    **{edge + side: ("text", edge) for edge in ("header", "footer") for side in ("", "l", "r", "f")},
    **{name: ("metadata", name.title()) for name in ("title", "subject", "author", "manager", "company", "keywords")},
    "operator": ("metadata", "Last modified by"),
    "doccomm": ("metadata", "Comments"),
    "staticval": ("metadata", "Custom property"),
    "atnauthor": ("metadata", "Reviewer"),
    "annotation": ("comment", "comment"),
    "footnote": ("text", "footnote"),
    "shptxt": ("text", "text box"),
    "fldinst": ("link", "field"),
    "htmltag": ("link", "markup"),  # Outlook wraps a mail's HTML in RTF, and keeps each tag in a group.
}
_SKIPPED = frozenset(("fonttbl", "colortbl", "stylesheet", "pict", "info", "shprslt", "listtext", "pntext", "sp"))
_HREF = re.compile(r"""\bhref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_MODES: dict[str, Mode] = {"v": "hidden", "deleted": "deleted", "revised": "inserted"}


@dataclass
class _Group:
    """The state inside one pair of braces. An inner group starts as a copy of the outer one."""

    flow: Flow | None  # None where the text is not wanted
    mode: Mode = "shown"
    fallback_length: int = 1  # how many characters follow a \u for readers that lack Unicode


def read_rtf(file: File, builder: ContentBuilder) -> None:
    body = file.body
    _Parser(builder).read(body)
    if body.count(rb"\objdata") > body.count(rb"\objclass Equation"):
        builder.report(Obstacle.UNSUPPORTED)
    if rb"\pict" in body and not builder.has_body_text():
        builder.report(Obstacle.NO_TEXT)


class _Parser:
    """A parser that follows RTF's groups and control words, and sorts the text into flows."""

    def __init__(self, builder: ContentBuilder) -> None:
        self._builder = builder
        self._flows = [Flow(builder, "text", None)]
        self._groups = [_Group(self._flows[0])]
        self._codec = "cp1252"
        self._fallback_left = 0
        self._edges: list[int] = []  # of the cells of a row

    def read(self, body: bytes) -> None:
        position = 0
        while token := _TOKEN.search(body, position):
            position = token.end()
            if token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
            elif name := token["word"] or token["symbol"]:
                self._obey(name.decode("latin-1"), int(token["number"] or 1))
            elif token["brace"] == b"{":
                self._groups.append(replace(self._groups[-1]))
            elif token["brace"]:
                del self._groups[max(len(self._groups) - 1, 1) :]
            else:
                self._add_bytes(token["text"] or bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
        if len(self._groups) > 1:
            self._builder.report(Obstacle.DAMAGED)
        for flow in reversed(self._flows):  # Each flow is inserted ahead of those that were finished before it.
            if flow.location == "markup":
                for target in _HREF.findall(flow.take_shown()):
                    self._builder.add_target(unescape("".join(target)), None)
            elif flow.place == "link":
                self._builder.add_field(flow.take_shown(), None)
            else:
                flow.finish()

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in ("intbl", "pard", "trowd", "cellx", "row") and group.flow:
            self._lay_out(group.flow, word, number)
        elif word in _DESTINATIONS:
            group.flow, group.mode = Flow(self._builder, *_DESTINATIONS[word]), "shown"
            self._flows.append(group.flow)
        elif word in _SKIPPED or word == "*":  # A star marks a destination that a reader may skip.
            group.flow = None
        elif word in _MODES and number:
            group.mode = _MODES[word]
        elif word == "plain" or _MODES.get(word) == group.mode:
            group.mode = "shown"
        elif word == "u":
            self._add(chr(number % 0x10000))
            self._fallback_left = group.fallback_length
        elif word == "uc":
            group.fallback_length = max(number, 0)
        elif word == "ansicpg":
            with suppress(LookupError):
                self._codec = codecs.lookup(f"cp{number}").name

    def _lay_out(self, flow: Flow, word: str, number: int) -> None:
        if word == "row":
            flow.end_row(self._edges[:MOST_COLUMNS])
        elif word == "cellx":
            self._edges.append(number)
        elif word == "trowd":
            self._edges.clear()
        else:
            flow.is_in_cell = word == "intbl"

    def _add_bytes(self, data: bytes) -> None:
        skipped = min(self._fallback_left, len(data))
        self._fallback_left -= skipped
        self._add(data[skipped:].decode(self._codec, "replace"))

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        if group.flow:
            group.flow.add(text, group.mode)
