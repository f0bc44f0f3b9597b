"""The JPEG and PNG images in DOC, XLS, PPT and RTF."""

import re
from collections.abc import Iterator
from io import BytesIO

import olefile

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.legacy.xls_records import drawings_of
from schulcrawler.readers.formats import File

_STREAMS = ("data", "worddocument", "pictures", "workbook")
# A BLIP record of [MS-ODRAW]: its type, its length, one or two ids and a tag, and the image.
_BLIP = re.compile(rb"\xf0(?<=[\x1d\x1e\x2a]\xf0)(.{4})(.{17}|.{33})(?=\xff\xd8\xff|\x89PNG)", re.DOTALL)
_RTF_IMAGE = re.compile(rb"\\(?:png|jpeg)blip.{0,1000}?[\s}]((?:89504e47|ffd8ff)[\da-f\s]*)", re.DOTALL | re.IGNORECASE)


def images_in_container(file: File, _: ContentBuilder) -> Iterator[tuple[str, bytes]]:
    with olefile.OleFileIO(BytesIO(file.body)) as container:
        paths = [path for path in container.listdir() if path[-1].lower() in _STREAMS]
        streams = [(path[-1].lower(), bytes(container.openstream(path).read())) for path in paths]
    images = (image for name, data in streams for image in _blips(drawings_of(data) if name == "workbook" else data))
    for number, image in enumerate(images, 1):
        yield f"picture {number}", image


def _blips(data: bytes) -> Iterator[bytes]:
    for blip in _BLIP.finditer(data):
        yield data[blip.end() : blip.start(2) + int.from_bytes(blip[1], "little")]


def images_in_rtf(file: File, _: ContentBuilder) -> Iterator[tuple[str, bytes]]:
    for number, image in enumerate(_RTF_IMAGE.finditer(file.body), 1):
        yield f"picture {number}", bytes.fromhex("".join(image[1].decode().split()))
