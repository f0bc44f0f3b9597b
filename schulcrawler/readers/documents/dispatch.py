"""Picks the reader for a file and for the files inside it, and turns every failure into an obstacle."""

from collections.abc import Callable

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.charset import declared_charset, decode
from schulcrawler.readers.documents.cards import read_cards
from schulcrawler.readers.documents.collector import AllowanceSpent, Collector, UnreadableError
from schulcrawler.readers.documents.delimited import cells_of, is_named_as_table, separator_of
from schulcrawler.readers.documents.images import read_image
from schulcrawler.readers.documents.legacy.container import read_container
from schulcrawler.readers.documents.legacy.rtf import read_rtf
from schulcrawler.readers.documents.office.odf import read_flat_odf, read_odf
from schulcrawler.readers.documents.office.ooxml import read_ooxml
from schulcrawler.readers.documents.office.package import Package
from schulcrawler.readers.documents.pdf.reader import read_pdf
from schulcrawler.readers.documents.protocol import Limits
from schulcrawler.readers.documents.signatures import Format, format_of, is_text, promises_binary

_MAX_ATTACHMENTS = 500


def read_document(body: bytes, url: str, content_type: str, limits: Limits) -> Content:
    collector = Collector(limits)
    if format_of(body) == "image":
        collector.content.source = "asset"
    try:
        _read_file(body, url, content_type, collector)
        _read_attachments(collector)
    except AllowanceSpent:
        collector.content.obstacle = Obstacle.TOO_COSTLY
    if collector.content.obstacle is Obstacle.NO_TEXT and collector.has_body_text():
        collector.content.obstacle = Obstacle.PARTLY_NO_TEXT  # Only an attachment is a scan.
    collector.content.segments.sort(key=lambda segment: segment.place == "metadata")
    return collector.content


def _read_attachments(collector: Collector) -> None:
    for _ in range(_MAX_ATTACHMENTS):
        if not collector.attachments:
            return
        collector.inside, body = collector.attachments.popleft()
        _read_file(body, collector.inside, "", collector)
    if collector.attachments:
        raise AllowanceSpent


def _read_file(body: bytes, url: str, content_type: str, collector: Collector) -> None:
    with collector.part():
        if file_format := format_of(body):
            _READERS[file_format](body, collector)
            return
        if promises_binary(url):
            collector.report(Obstacle.DAMAGED)
        if not is_text(body):
            raise UnreadableError(Obstacle.UNSUPPORTED)
        _read_text(decode(body, declared_charset(content_type)), is_named_as_table(url, content_type), collector)


def _read_text(text: str, is_table: bool, collector: Collector) -> None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if separator := separator_of(text, is_table):
        for cell in cells_of([text], separator):
            collector.add(cell.segment)
    else:
        collector.add_text(text, "text", None)


def _read_zip(body: bytes, collector: Collector) -> None:
    package = Package(body, collector)
    if "[Content_Types].xml" in package:
        read_ooxml(package, collector)
    elif "META-INF/manifest.xml" in package or "content.xml" in package:
        read_odf(package, collector)
    else:
        raise UnreadableError(Obstacle.UNSUPPORTED)


_READERS: dict[Format, Callable[[bytes, Collector], None]] = {
    "pdf": read_pdf,
    "zip": _read_zip,
    "flat_odf": read_flat_odf,
    "ole": read_container,
    "rtf": read_rtf,
    "card": read_cards,
    "image": read_image,
}
