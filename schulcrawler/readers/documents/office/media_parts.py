"""The pictures in zipped and flat office files."""

import base64
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.office.package import Package, relationship_id
from schulcrawler.readers.documents.office.zipped import is_office
from schulcrawler.readers.formats import File, category_by_name

_MEDIA = re.compile(r"(?:word|ppt|xl)/media/|(?:object [^/]*/)?pictures/")
_DRAWING_SUFFIXES = (".emf", ".wmf")
_BINARY_DATA = re.compile(rb"<office:binary-data>\s*([^<]*)")
_DRAWING_STARTS = (b"AQAAA", b"AQAJ", b"AgAJ", b"183Gm")  # of EMF and WMF, in Base64


class StoredPicture(NamedTuple):
    """A picture in an office file, still to be unpacked."""

    location: str
    unpack: Callable[[], bytes]
    is_drawing: bool  # EMF or WMF
    is_copy: bool = False  # of the one before, in another format


def pictures_in_package(file: File, builder: ContentBuilder) -> Iterator[StoredPicture]:
    package = Package(file.body, builder)
    if not is_office(package):
        return  # An archive's members are read one by one.
    names = [name for name in package.names if _MEDIA.match(name) and category_by_name(name) != "media"]
    if not (names if builder.options.ocr else any(name.endswith(_DRAWING_SUFFIXES) for name in names)):
        return
    slides = _slides_of_parts(package) if "ppt/presentation.xml" in package else {}
    for number, name in enumerate(names, 1):
        location = f"{slides.get(name, '')}picture {number}"
        yield StoredPicture(location, partial(package.read, name), name.endswith(_DRAWING_SUFFIXES))


def _slides_of_parts(package: Package) -> dict[str, str]:
    """The first slide that shows each part, as the start of a location."""
    parts = package.relationships("ppt/presentation.xml")
    slides: dict[str, str] = {}
    for number, slide in enumerate(package.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId"), 1):
        for target, _ in package.relationships(parts[relationship_id(slide)].target).values():
            slides.setdefault(target, f"slide {number}, ")
    return slides


def pictures_in_flat_odf(file: File, _: ContentBuilder) -> Iterator[StoredPicture]:
    for number, data in enumerate(_BINARY_DATA.findall(file.body), 1):
        yield StoredPicture(f"picture {number}", partial(base64.b64decode, data), data.startswith(_DRAWING_STARTS))
