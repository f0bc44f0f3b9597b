"""The OLE container of DOC, XLS and PPT, in which encrypted DOCX, XLSX and PPTX come too."""

from io import BytesIO

import olefile

from schulcrawler.model import Obstacle
from schulcrawler.readers.charset import decode
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.legacy.doc import read_doc
from schulcrawler.readers.documents.legacy.ppt import read_ppt
from schulcrawler.readers.documents.legacy.xls import read_xls
from schulcrawler.readers.formats import File

_PROPERTY_NAMES = {
    "\x05SummaryInformation": {
        2: "Title",
        3: "Subject",
        4: "Author",
        5: "Keywords",
        6: "Comments",
        8: "Last modified by",
    },
    "\x05DocumentSummaryInformation": {2: "Category", 14: "Manager", 15: "Company"},
}
_EMBEDDING_STORAGES = ("ObjectPool", "MBD")


def read_container(file: File, builder: ContentBuilder) -> None:
    with olefile.OleFileIO(BytesIO(file.body)) as container:
        if container.exists("EncryptedPackage") or container.exists("EncryptedSummary"):
            raise UnreadableError(Obstacle.ENCRYPTED)
        paths = container.listdir(streams=False, storages=True)
        embedded = [path for path in paths if path[0].startswith(_EMBEDDING_STORAGES) and path[-1] != "ObjectPool"]
        for path in ([], *embedded):
            with builder.part():
                _read_storage(container, path, builder)
        _read_properties(container, builder)


def _read_storage(container: "olefile.OleFileIO[str]", path: list[str], builder: ContentBuilder) -> None:
    names = {entry[-1].lower() for entry in container.listdir() if entry[:-1] == path}

    def stream(name: str) -> bytes:
        builder.spend(container.get_size([*path, name]))
        return bytes(container.openstream([*path, name]).read())

    if "worddocument" in names:
        read_doc(stream, builder)
    elif "powerpoint document" in names:
        read_ppt(stream, builder)
    elif workbook := names & {"workbook", "book"}:
        read_xls(stream(max(workbook)), builder)
    elif wrapped := names & {"package", "package_stream", "contents"}:
        builder.attach("embedded object", stream(max(wrapped)))
    elif names and "equation native" not in names:
        raise UnreadableError(Obstacle.UNSUPPORTED)
    elif not names and not path:
        raise UnreadableError(Obstacle.DAMAGED)


def _read_properties(container: "olefile.OleFileIO[str]", builder: ContentBuilder) -> None:
    for stream, names in _PROPERTY_NAMES.items():
        values = container.getproperties(stream) if container.exists(stream) else {}
        for number, name in names.items():
            value = values.get(number)
            if isinstance(value, str | bytes):
                builder.add_metadata(name, decode(value) if isinstance(value, bytes) else value)
