"""The running text of OpenDocument, with the notes, comments and tracked changes inside it."""

import re

from schulcrawler.model import Place, Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.flow import Flow, Mode
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SKIPPED = frozenset(("binary-data", "note-citation", "ruby-text"))
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


class OdfTextReader:
    """A reader for OpenDocument paragraphs, which knows the file's hiding styles and tracked changes."""

    def __init__(self, builder: ContentBuilder) -> None:
        self._builder = builder
        self._hiding_styles: set[str] = set()
        self._deletions: dict[str, Element] = {}
        self._insertions: set[str] = set()
        self._is_inserting = False

    def learn_styles(self, styles: Element | None) -> None:
        """Note which styles hide their text, sheet or slide."""
        for style in () if styles is None else styles:
            named = attributes(style)
            if named.get("parent-style-name") in self._hiding_styles or any(map(_hides, style)):
                self._hiding_styles.add(named.get("name", ""))
            else:
                self._hiding_styles.discard(named.get("name", ""))  # Each part has automatic styles of its own.

    def is_hidden(self, element: Element) -> bool:
        named = attributes(element)
        return named.get("style-name") in self._hiding_styles or (
            local_name(element) == "section" and named.get("display") == "none"
        )

    def read(self, parent: Element, place: Place, location: str | None, mode: Mode = "shown") -> None:
        flow = Flow(self._builder, place, location)
        self.fill(flow, parent, mode)
        flow.finish()

    def fill(self, flow: Flow, parent: Element, mode: Mode = "shown", *, in_paragraph: bool = False) -> None:
        if in_paragraph:
            self._add_characters(flow, parent.text, mode)
        for child in parent:
            if not self._read_aside(child, flow, mode):
                self._walk(child, flow, mode, in_paragraph)
            if in_paragraph:
                self._add_characters(flow, child.tail, mode)

    def _walk(self, element: Element, flow: Flow, mode: Mode, in_paragraph: bool) -> None:
        tag = local_name(element)
        is_paragraph = tag in ("p", "h")
        if mode != "deleted" and self.is_hidden(element):
            mode = "hidden"
        flow.add(_CHARACTERS.get(tag), mode)
        self.fill(flow, element, mode, in_paragraph=in_paragraph or is_paragraph)
        if is_paragraph or tag in ("table-row", "table-cell"):
            flow.end_block("\t" if tag == "table-cell" else "\n")

    def _add_characters(self, flow: Flow, text: str | None, mode: Mode) -> None:
        if text:
            flow.add(_WHITE_SPACE.sub(" ", text), "inserted" if self._is_inserting and mode == "shown" else mode)

    def _read_aside(self, element: Element, flow: Flow, mode: Mode) -> bool:
        """Read what is no part of the running text. True if nothing inside the element is."""
        tag, named = local_name(element), attributes(element)
        self._read_attributes(tag, named, flow)
        match tag:
            case "annotation":
                self.read(element, "comment", flow.location or "comment")
            case "notes":
                self.read(element, "comment", f"{flow.location}, notes")
            case "note":
                self.read(element, flow.place, named.get("note-class", "footnote"), mode)
            case "header" | "header-left" | "header-first" | "footer" | "footer-left" | "footer-first" if len(element):
                self.read(element, flow.place, tag.partition("-")[0])
            case "frame" | "custom-shape" if flow.location is None:
                self.read(element, flow.place, "text box", mode)
            case "title" | "desc" if "svg" in element.tag:
                self._builder.add_text(element.text, "attribute", flow.location or "alt text")
            case "creator" if "purl.org" in element.tag:
                self._builder.add_metadata("Reviewer", element.text)
            case "changed-region":
                self._learn_change(named.get("id", ""), element, flow)
            case "change" | "change-start" | "change-end":
                self._mark_change(tag, named.get("change-id", ""), flow)
            case _:
                return tag in _SKIPPED
        return True

    def _read_attributes(self, tag: str, named: dict[str, str], flow: Flow) -> None:
        if "href" in named:
            self._builder.add_target(named["href"], flow.location)
        if "current-value" in named:
            self._builder.add(Segment(named["current-value"], location="form field", label=named.get("name", "")))
        if tag in ("hidden-text", "user-field-decl"):
            self._builder.add_text(named.get("string-value"), "hidden", flow.location or "hidden text")

    def _learn_change(self, change_id: str, region: Element, flow: Flow) -> None:
        for change in region:
            for info in change.iterfind("{*}change-info"):
                self.read(info, "comment", flow.location or "comment")
            if local_name(change) == "deletion":
                self._deletions[change_id] = change
            elif local_name(change) == "insertion":
                self._insertions.add(change_id)

    def _mark_change(self, tag: str, change_id: str, flow: Flow) -> None:
        """Deleted text is kept at the top of the file. Put it back where its mark stands."""
        if change_id in self._insertions:
            self._is_inserting = tag == "change-start"
        elif (deletion := self._deletions.pop(change_id, None)) is not None:
            blocks = [block for block in deletion if local_name(block) != "change-info"]
            for index, block in enumerate(blocks):
                flow.add("\n" if index else "", "deleted")
                self.fill(flow, block, "deleted", in_paragraph=local_name(block) in ("p", "h"))


def _hides(properties: Element) -> bool:
    named = attributes(properties)
    return named.get("display") in ("none", "false") or named.get("visibility") == "hidden"
