"""A folder in an OLE container."""

from typing import Any

from olefile import STGTY_STORAGE, STGTY_STREAM, OleFileIO

from schulcrawler.readers.documents.builder import ContentBuilder


class Storage:
    """Its streams and the storages inside it, by their names in lower case."""

    def __init__(self, container: "OleFileIO[str]", builder: ContentBuilder, entry: Any = None, *path: str) -> None:
        self._container = container
        self._builder = builder
        self._path = path
        entry = entry or container.root
        self._entries = {kid.name.lower(): kid for kid in entry.kids}
        self.streams = [name for name, kid in self._entries.items() if kid.entry_type == STGTY_STREAM]

    def read(self, name: str) -> bytes:
        self._builder.spend(self._entries[name.lower()].size)
        return bytes(self._container.openstream([*self._path, name]).read())

    def storages(self, prefix: str = "") -> list["Storage"]:
        return [
            Storage(self._container, self._builder, kid, *self._path, name)
            for name, kid in self._entries.items()
            if kid.entry_type == STGTY_STORAGE and name.startswith(prefix)
        ]
