"""The text in a part of Office Open XML. Documents, slides, drawings and comments share their elements' names."""

from schulcrawler.model import Place
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.flow import Flow, Mode
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MODES: dict[str, Mode] = {"ins": "inserted", "moveTo": "inserted", "del": "deleted", "moveFrom": "deleted"}
# Formatting, phonetic readings, and the second copy of a drawing for old programs.
_SKIPPED = frozenset(("pPr", "rPr", "tblPr", "tcPr", "sectPr", "lstStyle", "rPh", "Fallback", "numCache"))
_OFF = ("0", "false", "off")


def hiding_styles(styles: Element) -> frozenset[str]:
    """The ids of the styles that hide their text."""
    return frozenset(
        attributes(style).get("styleId", "") for style in styles if _is_on(style.find("{*}rPr/{*}vanish"))
    ) - {""}


class OoxmlTextReader:
    """A reader for the paragraphs, runs and fields in any part of an Office Open XML file."""

    def __init__(self, builder: ContentBuilder, hiding_styles: frozenset[str]) -> None:
        self._builder = builder
        self._hiding_styles = hiding_styles
        self._instruction: list[str] = []  # of the field being read, which may span runs
        self._people: set[str] = set()

    def read(self, root: Element, place: Place, location: str | None, mode: Mode = "shown") -> None:
        flow = Flow(self._builder, place, location)
        for child in root:
            self._walk(child, flow, mode)
        flow.finish()

    def _walk(self, element: Element, flow: Flow, mode: Mode) -> None:
        tag = local_name(element)
        if tag in _SKIPPED or self._read_aside(tag, element, flow, mode):
            return
        if tag in ("t", "delText", "text"):
            flow.add(element.text, mode)
        elif tag in _CHARACTERS:
            flow.add(_CHARACTERS[tag], mode)
        elif mode != "deleted":
            mode = "hidden" if self._is_hidden(tag, element) else _MODES.get(tag, mode)
        for child in element:
            self._walk(child, flow, mode)
        if tag in ("p", "tr", "tc", "cm", "si"):
            flow.end_block("\t" if tag == "tc" else "\n")

    def _read_aside(self, tag: str, element: Element, flow: Flow, mode: Mode) -> bool:
        """Read what is no part of the running text. True if nothing inside the element is."""
        named = attributes(element)
        self._add_people(named.get("author"), named.get("userId"), named.get("displayName"))
        match tag:
            case "txbxContent":
                self.read(element, flow.place, flow.location or "text box", mode)
                return True
            case "comment" | "threadedComment" if "ref" in named:
                self.read(element, "comment", f"{flow.location}!{named['ref']}")
                return True
            case "instrText" | "delInstrText":
                self._instruction.append(element.text or "")
            case "fldChar" | "fldSimple":
                self._builder.add_field(named.get("instr") or "".join(self._instruction), flow.location)
                self._instruction.clear()
            case "docPr" | "cNvPr":
                for description in (named.get("title"), named.get("descr")):
                    self._builder.add_text(description, "attribute", flow.location or "alt text")
            case "author" | "cmAuthor":
                self._add_people(element.text, named.get("name"))
            case "s" | "v":  # the copy of the data in a pivot table, a chart or a link to another workbook
                flow.add(named.get("v") or element.text, mode)
                flow.end_block()
        return False

    def _add_people(self, *names: str | None) -> None:
        for name in filter(None, names):
            if name not in self._people:
                self._people.add(name)
                self._builder.add_metadata("Reviewer", name.replace("::", "\t"))  # "S::address::id" in Office 365

    def _is_hidden(self, tag: str, element: Element) -> bool:
        if tag not in ("r", "p"):
            return False
        if self._hiding_styles:
            style = element.find("{*}rPr/{*}rStyle" if tag == "r" else "{*}pPr/{*}pStyle")
            if style is not None and attributes(style).get("val") in self._hiding_styles:
                return True
        return _is_on(element.find("{*}rPr/{*}vanish"))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attributes(switch).get("val") not in _OFF
