"""The pictures and drawings inside office files: zipped, flat and binary ones."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import NamedTuple

import olefile

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.legacy.xls import drawings_of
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
    if not names:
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


_STREAMS = ("data", "worddocument", "pictures", "workbook")
# A BLIP record of [MS-ODRAW] has its type, its length, and one or two ids. Then come a tag and an image, or a header
# with the size unpacked and a drawing.
_AFTER_DRAWING_TYPE = rb"(?<=[\x40\x50]\x3d\x1a\xf0|[\x60\x70]\x21\x1b\xf0)"
_BLIP = re.compile(
    rb"\xf0(?:(?<=[\x1d\x1e\x1f\x29\x2a]\xf0)(?P<length>.{4})(?:.{17}|.{33})"
    rb"(?=\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|\x28\0\0\0.{8}\x01\0)"
    rb"|%b.{4}(?:.{16}){1,2}?(?P<size>.{4}).{24}(?P<stored>.{4})(?:(?P<packed>\0)|\xfe)\xfe)" % _AFTER_DRAWING_TYPE,
    re.DOTALL,
)
_RTF_PICTURE = re.compile(
    rb"\\(?:(?P<copy>nonshppict).{0,2000}?\\)?(?:(?:png|jpeg)blip|dibitmap|(?P<drawing>emfblip|wmetafile)).{0,1000}?[\s}]"
    rb"(?P<hex>(?i:89504e47|ffd8ff|28000000|01000000|0[12]000900|d7cdc69a)[^{}\\]*)",
    re.DOTALL,
)


def pictures_in_container(file: File, builder: ContentBuilder) -> Iterator[StoredPicture]:
    with olefile.OleFileIO(BytesIO(file.body)) as container:
        paths = [path for path in container.listdir() if path[-1].lower() in _STREAMS]
        streams = [(path[-1].lower(), bytes(container.openstream(path).read())) for path in paths]
    blips = (
        blip for name, data in streams for blip in _BLIP.finditer(drawings_of(data) if name == "workbook" else data)
    )
    for number, blip in enumerate(blips, 1):
        yield StoredPicture(f"picture {number}", partial(_content_of, blip, builder), is_drawing=not blip["length"])


def _content_of(blip: re.Match[bytes], builder: ContentBuilder) -> bytes:
    if blip["length"]:
        return blip.string[blip.end() : blip.end("length") + int.from_bytes(blip["length"], "little")]
    size, stored = (int.from_bytes(blip[name], "little") for name in ("size", "stored"))
    data = blip.string[blip.end() : blip.end() + stored]
    if not blip["packed"]:
        return data
    builder.reserve(size)
    return zlib.decompressobj().decompress(data, max(size, 1))


def pictures_in_rtf(file: File, builder: ContentBuilder) -> Iterator[StoredPicture]:
    number, was_drawing = 0, False
    for found in _RTF_PICTURE.finditer(file.body):
        # For old programs, a picture is followed by a copy as WMF. That of an image may still have its text.
        if not (found["copy"] and was_drawing):
            number += not found["copy"]
            yield StoredPicture(
                f"picture {number}", partial(_from_hex, found), bool(found["drawing"]), bool(found["copy"])
            )
        was_drawing = bool(found["drawing"])


def _from_hex(found: re.Match[bytes]) -> bytes:
    digits = b"".join(found["hex"].split()).decode()
    return bytes.fromhex(digits[: len(digits) // 2 * 2])
