"""What Office Open XML and OpenDocument share: a ZIP archive of parts, and the document's properties."""

import posixpath
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.containers.archives import unzip
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name, parse


class Relationship(NamedTuple):
    """A reference from one part of a package to another part, or to a URL."""

    target: str  # a part's name, or a URL
    is_external: bool


class Package:
    """An office file's ZIP archive. Each member that is read counts against the allowance."""

    def __init__(self, body: bytes, builder: ContentBuilder) -> None:
        self.archive = ZipFile(BytesIO(body))
        self._builder = builder
        members = [member for member in self.archive.infolist() if not member.is_dir()]
        # Names are compared without case, and some programs on Windows write backslashes.
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self.names = list(self._members)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        return unzip(self.archive, self._members[name.lower()], self._builder)

    def xml(self, name: str) -> Element:
        return parse(self.read(name))

    def relationships(self, name: str) -> dict[str, Relationship]:
        """What an Office Open XML part points to, by id."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        if listing not in self:
            return {}
        return {entry.get("Id", ""): _relationship(entry, folder) for entry in self.xml(listing)}


def _relationship(entry: Element, folder: str) -> Relationship:
    target = entry.get("Target", "")
    if entry.get("TargetMode") == "External":
        return Relationship(target, is_external=True)
    part = posixpath.normpath(posixpath.join("/", folder, unquote(target)))
    return Relationship(part.lstrip("/").lower(), is_external=False)


def relationship_id(element: Element) -> str:
    """The `r:id` of an element, which may have a plain `id` too."""
    return next((str(value) for name, value in element.attrib.items() if str(name).endswith("}id")), "")


_FAMILIAR_NAMES = {"creator": "Author", "initial-creator": "Author", "lastModifiedBy": "Last modified by"}
# Times, the program's version, and copies of the headings and links in the body.
_SKIPPED = frozenset(
    ("created", "modified", "lastPrinted", "date", "creation-date", "print-date", "generator", "Application")
) | {"AppVersion", "HLinks", "HeadingPairs", "schema"}


def read_properties(parent: Element, builder: ContentBuilder, given_name: str | None = None) -> None:
    for element in parent:
        tag = local_name(element)
        if tag not in _SKIPPED:
            name = attributes(element).get("name") or given_name  # of a property that the user defined
            builder.add_metadata(name or _FAMILIAR_NAMES.get(tag, tag[:1].upper() + tag[1:]), element.text)
            read_properties(element, builder, name)
