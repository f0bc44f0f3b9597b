"""Tells the two families of office files apart, which are both ZIP archives."""

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.office.odf import read_odf
from schulcrawler.readers.documents.office.ooxml import read_ooxml
from schulcrawler.readers.documents.office.package import Package
from schulcrawler.readers.formats import File


def read_zipped_office(file: File, builder: ContentBuilder) -> None:
    package = Package(file.body, builder)
    if "[Content_Types].xml" in package:
        read_ooxml(package, builder)
    elif "META-INF/manifest.xml" in package or "content.xml" in package:
        read_odf(package, builder)
    else:
        raise UnreadableError(Obstacle.UNSUPPORTED)
