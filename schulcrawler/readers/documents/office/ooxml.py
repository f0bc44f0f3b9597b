"""DOCX, PPTX and XLSX. Every part is read, also one that nothing points to; the tables below only say where it is."""

import posixpath
import re
from typing import NamedTuple

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.office.ooxml_text import OoxmlTextReader, hiding_styles
from schulcrawler.readers.documents.office.package import Package, Relationship, relationship_id
from schulcrawler.readers.documents.office.properties import read_properties
from schulcrawler.readers.documents.office.xlsx import Workbook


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
_EMBEDDED = re.compile(r".*/embeddings/.*|word/[^/]*\.(?:html?|mht|rtf|txt|docx|dat)")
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
