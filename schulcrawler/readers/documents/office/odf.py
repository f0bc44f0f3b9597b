"""ODT, ODP, ODS and ODG, zipped or flat."""

import re
from contextlib import nullcontext

from schulcrawler.model import Obstacle, Place, Segment
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.flow import Flow, Mode
from schulcrawler.readers.documents.legacy.macros import add_code
from schulcrawler.readers.documents.office.package import Package, read_properties
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name, parse
from schulcrawler.readers.documents.table import MAX_COLUMNS, Table, number_text
from schulcrawler.readers.formats import File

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
        if tag == "covered-table-cell" and not len(element):
            flow.cover(1)
            return
        with flow.cell() if tag.endswith("table-cell") else nullcontext():
            self.fill(flow, element, mode, in_paragraph=in_paragraph or is_paragraph)
        if is_paragraph:
            flow.end_paragraph()
        elif tag == "table-row":
            flow.end_row()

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


_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_COLUMN_GROUPS = ("table-header-columns", "table-columns", "table-column-group")


def read_odf(package: Package, builder: ContentBuilder) -> None:
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise UnreadableError(Obstacle.ENCRYPTED)
    if "content.xml" not in package and "styles.xml" not in package:  # A template may hold only styles.
        raise UnreadableError(Obstacle.DAMAGED if "mimetype" in package else Obstacle.UNSUPPORTED)
    reader = OdfTextReader(builder)
    embedded = [name for name in package.names if name.endswith("/content.xml")]
    with builder.part():
        if "styles.xml" in package:
            reader.learn_styles(package.xml("styles.xml").find("{*}styles"))
    for name in ("content.xml", "styles.xml", "meta.xml", *embedded):
        if name in package:
            with builder.part():
                _read_root(package.xml(name), reader, builder)
    for name in package.names:
        is_foreign_object = name.startswith("object ") and "/" not in name
        if is_foreign_object or name.endswith(".svg"):
            builder.attach(name, package.read(name))
        elif name.startswith("basic/") and name.endswith(".xml"):
            with builder.part("macro"):
                add_code(package.xml(name).text or "", builder)
    if not builder.has_body_text() and any(name.startswith("pictures/") for name in package.names):
        builder.report(Obstacle.NO_TEXT)


def read_flat_odf(file: File, builder: ContentBuilder) -> None:
    root = parse(file.body)
    reader = OdfTextReader(builder)
    reader.learn_styles(root.find("{*}styles"))
    _read_root(root, reader, builder)
    if not builder.has_body_text() and root.find(".//{*}binary-data") is not None:
        builder.report(Obstacle.NO_TEXT)


def _read_root(root: Element, reader: OdfTextReader, builder: ContentBuilder) -> None:
    reader.learn_styles(root.find("{*}automatic-styles"))
    for body in root.iterfind("{*}body/*"):
        if local_name(body) == "spreadsheet":
            _read_spreadsheet(body, reader, builder)
        elif pages := body.findall("{*}page"):
            for number, page in enumerate(pages, 1):
                if reader.is_hidden(page):
                    builder.note("hidden_slide", f"slide {number}")
                reader.read(page, "hidden" if reader.is_hidden(page) else "text", f"slide {number}")
            for footer in body.iterfind("{*}footer-decl"):
                builder.add_text(footer.text, "text", "footer")
        else:
            reader.read(body, "text", None)
    for master in root.iterfind("{*}master-styles/*"):
        reader.read(master, "text", "slide master")
    for properties in root.iterfind("{*}meta"):
        read_properties(properties, builder)


def _read_spreadsheet(body: Element, reader: OdfTextReader, builder: ContentBuilder) -> None:
    for element in body:
        if local_name(element) == "table":
            _SheetReader(element, reader, builder).read()
        elif local_name(element) == "tracked-changes":
            reader.read(element, "hidden", "tracked change")
        elif local_name(element) == "content-validations":
            conditions = (attributes(validation).get("condition", "") for validation in element)
            choices = (choice for condition in conditions for choice in condition.split('"')[1::2])
            builder.add_text("\n".join(choices), "hidden", "choice list")


class _SheetReader:
    """A reader for the rows, cells and comments of one OpenDocument sheet."""

    def __init__(self, sheet: Element, reader: OdfTextReader, builder: ContentBuilder) -> None:
        self._sheet = sheet
        self._reader = reader
        self._builder = builder
        self._name = attributes(sheet).get("name", "")
        self._place: Place = "hidden" if reader.is_hidden(sheet) else "text"
        self._table = Table(self._name, is_hidden=self._place == "hidden")
        self._hidden_columns: set[int] = set()
        self._row = self._column = 0

    def read(self) -> None:
        self._builder.add_text(self._name, self._place, "sheet name")
        self._read_group(self._sheet)

    def _read_group(self, group: Element) -> None:
        for element in group:
            tag, named = local_name(element), attributes(element)
            is_hidden = named.get("visibility", "visible") != "visible"
            if tag == "table-row":
                cells = self._cells(element)
                for _, segment in self._table.segments(self._row, cells, self._hidden_columns, is_hidden=is_hidden):
                    self._builder.add(segment)
                self._row += int(named.get("number-rows-repeated", 1))
            elif tag == "table-column":
                first, self._column = self._column, self._column + int(named.get("number-columns-repeated", 1))
                if is_hidden:
                    self._hidden_columns.update(range(first, min(self._column, MAX_COLUMNS)))
            elif tag in _ROW_GROUPS + _COLUMN_GROUPS:
                self._read_group(element)
            else:
                self._reader.read(element, self._place, self._name)

    def _cells(self, row: Element) -> dict[int, str]:
        """A repeated cell or row is read once: a few bytes can repeat it a million times."""
        cells = {}
        column = 0
        for cell in row:
            named = attributes(cell)
            if len(cell):
                location = self._table.locate(self._row, column)
                flow = Flow(self._builder, self._place, location)
                self._reader.fill(flow, cell)
                cells[column] = flow.take_shown()
                self._builder.add_field(named.get("formula", ""), location)
                if named.get("value-type") == "float" and "E+" in cells[column]:
                    cells[column] = number_text(float(named["value"]))
                elif "date-value" in named:  # What the cell shows may have the month first.
                    cells[column] = named["date-value"].partition("T")[0]
            column += int(named.get("number-columns-repeated", 1))
        return cells
