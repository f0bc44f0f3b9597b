"""The images in zipped and flat office files."""

import base64
import re
from collections.abc import Iterator

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.office.package import Package, relationship_id
from schulcrawler.readers.documents.office.zipped import is_office
from schulcrawler.readers.formats import File, category_by_name

_OOXML_MEDIA = re.compile(r"(?:word|ppt|xl)/media/")
_BINARY_DATA = re.compile(rb"<office:binary-data>([^<]*)")


def images_in_package(file: File, builder: ContentBuilder) -> Iterator[tuple[str, bytes]]:
    package = Package(file.body, builder)
    if not is_office(package):
        return  # An archive's members are read one by one.
    is_odf = "content.xml" in package or "styles.xml" in package
    names = [name for name in package.names if _OOXML_MEDIA.match(name) or (is_odf and name.startswith("pictures/"))]
    names = [name for name in names if category_by_name(name) != "media"]
    slides = _slides_of_parts(package) if names and "ppt/presentation.xml" in package else {}
    for number, name in enumerate(names, 1):
        yield f"{slides.get(name, '')}picture {number}", package.read(name)


def _slides_of_parts(package: Package) -> dict[str, str]:
    """The first slide that shows each part, as the start of a location."""
    parts = package.relationships("ppt/presentation.xml")
    slides: dict[str, str] = {}
    for number, slide in enumerate(package.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId"), 1):
        for target, _ in package.relationships(parts[relationship_id(slide)].target).values():
            slides.setdefault(target, f"slide {number}, ")
    return slides


def images_in_flat_odf(file: File, _: ContentBuilder) -> Iterator[tuple[str, bytes]]:
    for number, data in enumerate(_BINARY_DATA.finditer(file.body), 1):
        yield f"picture {number}", base64.b64decode(data[1])
