"""The OLE container of DOC, XLS, PPT and MSG, in which encrypted DOCX, XLSX and PPTX come too."""

import re
import struct
from contextlib import suppress
from io import BytesIO

import olefile

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.legacy.doc import read_doc
from schulcrawler.readers.documents.legacy.macros import read_macros
from schulcrawler.readers.documents.legacy.msg import is_message, read_message
from schulcrawler.readers.documents.legacy.ppt import read_ppt
from schulcrawler.readers.documents.legacy.storage import Storage
from schulcrawler.readers.documents.legacy.xls import read_xls
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import decode

_SECOND_SUMMARY = "\x05DocumentSummaryInformation"
_NARROW_TEXT, _WIDE_TEXT = 0x1E, 0x1F
_PROPERTY_NAMES = {
    "\x05SummaryInformation": {
        2: "Title",
        3: "Subject",
        4: "Author",
        5: "Keywords",
        6: "Comments",
        8: "Last modified by",
    },
    _SECOND_SUMMARY: {2: "Category", 14: "Manager", 15: "Company"},
}
_WRAPPERS = ("package", "package_stream", "contents")
_PACKAGED_FILE = "\x01ole10native"
_PACKAGER_HEADER = re.compile(rb"(?s).{4}\x02\0([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})")
_WITHOUT_TEXT = frozenset(("equation native", "project"))  # a formula; macros
# Each program tries its built-in password by itself, so such a file opens for anybody.
_EXCEL_PASSWORD, _POWERPOINT_PASSWORD = "VelvetSweatshop", "/01Hannes Ruescher/01"


def read_container(file: File, builder: ContentBuilder) -> None:
    with olefile.OleFileIO(BytesIO(file.body)) as container:
        root = Storage(container, builder)
        if not (root.streams or root.storages() or builder.inside):
            raise UnreadableError(Obstacle.DAMAGED)
        with builder.part():
            try:
                _read_storage(root, builder)
            except UnreadableError as error:
                if error.obstacle is not Obstacle.ENCRYPTED:
                    raise
                password = _POWERPOINT_PASSWORD if "powerpoint document" in root.streams else _EXCEL_PASSWORD
                plain = _decrypted(file.body, password)
                builder.attach_packed("", lambda: plain)
                return
        for embedded in _objects_in(root):
            _read_embedded(embedded, builder)
        with builder.part("macro"):
            read_macros(root, builder)
        with builder.part("properties"):
            _read_properties(container, builder)
            if _SECOND_SUMMARY.lower() in root.streams:
                _read_custom_properties(root.read(_SECOND_SUMMARY), builder)


def _read_embedded(storage: Storage, builder: ContentBuilder) -> None:
    with builder.part("embedded object"):
        _read_storage(storage, builder)
    for inner in _objects_in(storage):
        _read_embedded(inner, builder)


def _objects_in(storage: Storage) -> list[Storage]:
    """Those of a workbook, and those of a Word document."""
    return storage.storages("mbd") + [inner for pool in storage.storages("objectpool") for inner in pool.storages()]


def _read_storage(storage: Storage, builder: ContentBuilder) -> None:
    names = set(storage.streams)
    if names & {"encryptedpackage", "encryptedsummary"}:
        raise UnreadableError(Obstacle.ENCRYPTED)
    if "worddocument" in names:
        read_doc(storage.read, builder)
    elif newer := storage.storages("pp97_dualstorage"):  # saved for PowerPoint 95 and 97 at once
        read_ppt(newer[0], builder)
    elif "powerpoint document" in names and "header" not in names:  # which only PowerPoint 95 has
        read_ppt(storage, builder)
    elif workbook := names & {"workbook", "book"}:
        read_xls(storage.read(max(workbook)), builder)
    elif is_message(storage):
        for attached in read_message(storage, builder):
            _read_embedded(attached, builder)
    elif wrapped := names.intersection(_WRAPPERS):
        builder.attach("embedded object", storage.read(max(wrapped)))
    elif _PACKAGED_FILE in names:
        _read_packaged_file(storage.read(_PACKAGED_FILE), builder)
    elif any(name.isprintable() for name in names) and not names & _WITHOUT_TEXT:  # The others only describe it.
        raise UnreadableError(Obstacle.UNSUPPORTED)


def _read_packaged_file(native: bytes, builder: ContentBuilder) -> None:
    """A file that was dragged into a document, or the data of a simple program such as Paint."""
    if header := _PACKAGER_HEADER.match(native):
        builder.attach(decode(header[1]), native[header.end() :][: int.from_bytes(header[2], "little")])
    else:
        builder.attach("embedded object", native[4:])


def _read_properties(container: "olefile.OleFileIO[str]", builder: ContentBuilder) -> None:
    for stream, names in _PROPERTY_NAMES.items():
        values = container.getproperties(stream) if container.exists(stream) else {}
        for number, name in names.items():
            value = values.get(number)
            if isinstance(value, str | bytes):
                builder.add_metadata(name, decode(value) if isinstance(value, bytes) else value)


def _read_custom_properties(stream: bytes, builder: ContentBuilder) -> None:
    """They are the stream's second section, which olefile does not read."""
    with suppress(struct.error):  # Some programs announce the section and write none.
        sections, start = struct.unpack_from("<24xI36xI", stream)
        count = struct.unpack_from("<I", stream, start + 4)[0] if sections == 2 else 0
        for index in range(count):
            number, offset = struct.unpack_from("<II", stream, start + 8 + 8 * index)
            kind, length = struct.unpack_from("<II", stream, start + offset)
            if number > 1 and kind in (_NARROW_TEXT, _WIDE_TEXT):  # The first two are the names and the code page.
                value = stream[start + offset + 8 :][: length * (2 if kind == _WIDE_TEXT else 1)]
                is_wide = kind == _WIDE_TEXT or b"\0" in value.rstrip(b"\0")
                text = value.decode("utf-16-le", "replace") if is_wide else decode(value.rstrip(b"\0"))
                builder.add_metadata("Custom property", text.rstrip("\0"))


def _decrypted(body: bytes, password: str) -> bytes:
    import msoffcrypto  # slow to import, and seldom needed

    try:
        file = msoffcrypto.OfficeFile(BytesIO(body))
        file.load_key(password=password, **({"verify_password": True} if file.format == "ooxml" else {}))
        file.decrypt(plain := BytesIO())
    except Exception as error:  # another password, or a cipher that the library does not know
        raise UnreadableError(Obstacle.ENCRYPTED) from error
    return plain.getvalue()
