"""DOCX, PPTX and XLSX. Every part is read, also one that nothing points to; the tables below only say where it is."""

import posixpath
import re
from contextlib import nullcontext
from typing import NamedTuple

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.flow import Flow, Mode
from schulcrawler.readers.documents.office.package import Package, Relationship, read_properties, relationship_id
from schulcrawler.readers.documents.office.xlsx import Workbook
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name
from schulcrawler.readers.rows import covered_by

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
        with flow.cell() if tag == "tc" else nullcontext():
            for child in element:
                self._walk(child, flow, mode)
        if tag in ("p", "cm", "si"):
            flow.end_paragraph()
        elif tag == "tr":
            flow.end_row()
        elif tag == "tc" and (span := element.find("{*}tcPr/{*}gridSpan")) is not None:
            flow.cover(covered_by(attributes(span).get("val")))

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
                flow.end_paragraph()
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


class PartRole(NamedTuple):
    """The place and location that the text of one part of the package gets."""

    place: Place
    location: str | None


_ROLES = {
    "word/document": PartRole("text", None),
    "word/header": PartRole("text", "header"),
    "word/footer": PartRole("text", "footer"),
    "word/footnotes": PartRole("text", "footnote"),
    "word/endnotes": PartRole("text", "endnote"),
    "word/comments": PartRole("comment", "comment"),
    "word/glossary/": PartRole("hidden", "building block"),
    "word/charts/": PartRole("text", "chart"),
    "word/diagrams/": PartRole("text", "diagram"),
    "ppt/slidemasters/": PartRole("text", "slide master"),
    "ppt/slidelayouts/": PartRole("text", "slide layout"),
}
_PROPERTIES = re.compile(r"docprops/.*\.xml|customxml/item\d*\.xml")
_EMBEDDED = re.compile(
    r".*/embeddings/.*|word/[^/]*\.(?:html?|mht|rtf|txt|docx|dat)|.*/vbaproject\.bin|.*/media/.*\.svg"
)
_WITHOUT_TEXT = re.compile(r".*/(?:theme/.*|(?:styles|fonttable|numbering|calcchain)\.xml)|\[content_types\]\.xml")
_BELONGS_TO_PAGE = re.compile(r"(?:ppt|xl)/(?:\w*comments|notesslides|drawings|charts|diagrams)")


def read_ooxml(package: Package, builder: ContentBuilder) -> None:
    if not any(name.startswith(("word/", "ppt/", "xl/")) for name in package.names) or "xl/workbook.bin" in package:
        raise UnreadableError(Obstacle.UNSUPPORTED)
    _OfficeFile(package, builder).read()
    if not builder.has_body_text() and any("/media/" in name for name in package.names):
        builder.report(Obstacle.NO_TEXT)


class _OfficeFile:
    """A DOCX, XLSX or PPTX file, with the parts of it that are still unread."""

    def __init__(self, package: Package, builder: ContentBuilder) -> None:
        self._package = package
        self._builder = builder
        self._unread = dict.fromkeys(sorted(package.names, key=lambda name: not name.startswith("word/document")))
        self._hiding_styles: frozenset[str] = frozenset()

    def read(self) -> None:
        with self._builder.part():
            if "word/styles.xml" in self._package:
                self._hiding_styles = hiding_styles(self._package.xml("word/styles.xml"))
            if "ppt/presentation.xml" in self._package:
                self._read_slides()
            if "xl/workbook.xml" in self._package:
                self._read_sheets()
        if any(not link.is_external and link.target not in self._package for link in self._main_parts()):
            self._builder.report(Obstacle.DAMAGED)
        for name in list(self._unread):
            with self._builder.part():
                self._read_other_part(name)

    def _main_parts(self) -> list[Relationship]:
        links = self._package.relationships("").values()
        return [link for link in links if link.target.startswith(("word/", "ppt/", "xl/"))]

    def _read_slides(self) -> None:
        parts = self._package.relationships("ppt/presentation.xml")
        slides = self._package.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId")
        for number, slide in enumerate(slides, 1):
            with self._builder.part():
                name = parts[relationship_id(slide)].target
                is_hidden = self._package.xml(name).get("show") in ("0", "false")
                role = PartRole("hidden" if is_hidden else "text", f"slide {number}")
                if is_hidden:
                    self._builder.note("hidden_slide", role.location)
                self._read_text(name, role)
                self._read_belongings(name, role)

    def _read_sheets(self) -> None:
        workbook = Workbook(self._package, self._builder)
        self._unread.pop("xl/sharedstrings.xml", None)
        for sheet in workbook.sheets:
            self._unread.pop(sheet.part, None)
            with self._builder.part():
                workbook.read_sheet(sheet)
                self._read_belongings(sheet.part, PartRole("hidden" if sheet.is_hidden else "text", sheet.name))
        workbook.read_unused_strings()

    def _read_belongings(self, page: str, role: PartRole) -> None:
        """Read the notes, comments and drawings of a slide or sheet."""
        for name, _ in self._package.relationships(page).values():
            if name in self._unread and name.endswith(".xml") and _BELONGS_TO_PAGE.match(name):
                if "notesslides" in name:
                    self._read_text(name, PartRole("comment", f"{role.location}, notes"))
                else:
                    self._read_text(name, role._replace(place="comment") if "comments" in name else role)
                    self._read_belongings(name, role)

    def _read_other_part(self, name: str) -> None:
        if _PROPERTIES.fullmatch(name):
            read_properties(self._package.xml(name), self._builder)
        elif _EMBEDDED.fullmatch(name):
            self._builder.attach(posixpath.basename(name), self._package.read(name))
        elif name.endswith(".xml") and not _WITHOUT_TEXT.fullmatch(name):
            roles = (role for prefix, role in _ROLES.items() if name.startswith(prefix))
            self._read_text(name, next(roles, PartRole("hidden", name)))

    def _read_text(self, name: str, role: PartRole) -> None:
        self._unread.pop(name, None)
        OoxmlTextReader(self._builder, self._hiding_styles).read(self._package.xml(name), *role)
        for target, is_external in self._package.relationships(name).values():
            if is_external:
                self._builder.add_target(target, role.location)
