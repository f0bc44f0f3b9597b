"""Excel 2003 XML, which many school administration programs export under the name of an XLS."""

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.office.package import read_properties
from schulcrawler.readers.documents.safe_xml import Element, attributes, parse
from schulcrawler.readers.documents.table import MAX_COLUMNS, Table, margin_text, number_text
from schulcrawler.readers.formats import File


def read_spreadsheet_ml(file: File, builder: ContentBuilder) -> None:
    xml = file.body.lstrip()
    try:
        workbook = parse(xml)
    except SyntaxError:
        builder.report(Obstacle.DAMAGED)
        workbook = parse(xml, recover=True)
    formats = {
        attributes(style).get("ID", ""): attributes(number).get("Format", "")
        for style in workbook.iterfind("{*}Styles/{*}Style")
        for number in style.iterfind("{*}NumberFormat")
    }
    for sheet in workbook.iterfind("{*}Worksheet"):
        with builder.part():
            _read_sheet(sheet, formats, builder)
    for properties in (*workbook.iterfind("{*}DocumentProperties"), *workbook.iterfind("{*}CustomDocumentProperties")):
        read_properties(properties, builder)


def _read_sheet(sheet: Element, formats: dict[str, str], builder: ContentBuilder) -> None:
    name = attributes(sheet).get("Name", "")
    is_hidden = "Hidden" in (sheet.findtext("{*}WorksheetOptions/{*}Visible") or "")
    table = Table(name, is_hidden=is_hidden)
    builder.add_text(name, "hidden" if is_hidden else "text", "sheet name")
    columns = {
        column: named
        for first, _, named in _numbered(sheet, "{*}Table/{*}Column")
        for column in range(first, min(first + 1 + int(named.get("Span", 0)), MAX_COLUMNS))
    }
    hidden_columns = {column for column, named in columns.items() if named.get("Hidden") == "1"}
    for row, element, of_row in _numbered(sheet, "{*}Table/{*}Row"):
        cells = {}
        for column, cell, named in _numbered(element, "{*}Cell"):
            style = named.get("StyleID") or of_row.get("StyleID") or columns.get(column, {}).get("StyleID", "")
            cells[column] = _value(cell, formats.get(style, ""))
            _read_asides(cell, named, table.locate(row, column), builder)
        for _, segment in table.segments(row, cells, hidden_columns, is_hidden=of_row.get("Hidden") == "1"):
            builder.add(segment)
    for edge in ("Header", "Footer"):
        for margin in sheet.iterfind(f"{{*}}WorksheetOptions/{{*}}PageSetup/{{*}}{edge}"):
            builder.add_text(margin_text(attributes(margin).get("Data", "")), "text", f"{name}, {edge.lower()}")
    for choices in sheet.iterfind("{*}DataValidation/{*}Value"):
        builder.add_text((choices.text or "").strip('"').replace(",", "\n"), "hidden", "choice list")


def _numbered(parent: Element, path: str) -> list[tuple[int, Element, dict[str, str]]]:
    """Rows, columns or cells with their attributes. Each follows the last, unless it has an index."""
    numbered = []
    following = 0
    for element in parent.iterfind(path):
        named = attributes(element)
        number = int(named["Index"]) - 1 if "Index" in named else following
        numbered.append((number, element, named))
        following = number + 1 + int(named.get("MergeAcross") or named.get("Span") or 0)
    return numbered


def _value(cell: Element, number_format: str) -> str:
    data = cell.find("{*}Data")
    if data is None:
        return ""
    text, kind = _text(data), attributes(data).get("Type")
    # Exporters declare as a number whatever is made of digits, also with a leading zero.
    if kind == "Number" and text.isdecimal():
        return text if text.startswith("0") else number_text(float(text), number_format)
    return text.partition("T")[0] if kind == "DateTime" else text


def _read_asides(cell: Element, named: dict[str, str], location: str, builder: ContentBuilder) -> None:
    if "HRef" in named:
        builder.add_target(named["HRef"], location)
    builder.add_field(named.get("Formula", ""), location)
    for comment in cell.iterfind("{*}Comment"):
        builder.add_text(_text(comment), "comment", location)
        builder.add_metadata("Reviewer", attributes(comment).get("Author"))


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))
