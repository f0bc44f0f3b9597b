"""ODT, ODP, ODS and ODG, zipped or flat."""

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.flow import Flow
from schulcrawler.readers.documents.office.odf_text import OdfTextReader
from schulcrawler.readers.documents.office.package import Package
from schulcrawler.readers.documents.office.properties import read_properties
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name, parse
from schulcrawler.readers.documents.table import MAX_COLUMNS, Table, number_text
from schulcrawler.readers.formats import File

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
        if name.startswith("object ") and "/" not in name:  # an object from another office suite
            builder.attach(name, package.read(name))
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
