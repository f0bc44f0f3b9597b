"""Tells a plain ZIP archive from the two families of office files, which are ZIP archives too."""

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.containers.archives import read_zip
from schulcrawler.readers.documents.office.odf import read_odf
from schulcrawler.readers.documents.office.ooxml import read_ooxml
from schulcrawler.readers.documents.office.package import Package
from schulcrawler.readers.formats import File


def read_zipped_file(file: File, builder: ContentBuilder) -> None:
    package = Package(file.body, builder)
    if not is_office(package):
        read_zip(package.archive, builder)
    elif "[Content_Types].xml" in package:
        read_ooxml(package, builder)
    else:
        read_odf(package, builder)


def is_office(package: Package) -> bool:
    is_odf = "META-INF/manifest.xml" in package or ("content.xml" in package and "mimetype" in package)
    return is_odf or "[Content_Types].xml" in package
