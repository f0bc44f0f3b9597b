"""The source of VBA macros, which each module's stream ends with, packed as in [MS-OVBA]."""

import re

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.legacy.storage import Storage
from schulcrawler.system.charset import decode

_SOURCE = re.compile(rb"\x01(?=.[\xb0-\xbf]\x00Attribut)", re.DOTALL)
_HOMES = ("macros", "_vba_project")  # in a document and in a workbook; elsewhere the project is a file of its own
_WORDS = re.compile(r"\"((?:[^\"\n]|\"\")*)\"|'(.*)")  # strings and comments
_CHUNK_BYTES = 4096


def read_macros(root: Storage, builder: ContentBuilder) -> None:
    for project in (root, *(home for name in _HOMES for home in root.storages(name))):
        for modules in project.storages("vba"):
            for stream in map(modules.read, modules.streams):
                if start := _SOURCE.search(stream):
                    add_code(decode(unpacked(stream[start.end() :], builder)), builder)


def add_code(source: str, builder: ContentBuilder) -> None:
    """Add the strings and comments of a module in Basic. Its names would pass for domains."""
    code = "\n".join(line for line in source.splitlines() if not line.startswith("Attribute "))
    builder.add_text("\n".join(map("".join, _WORDS.findall(code))), "script", "macro")


def unpacked(chunks: bytes, builder: ContentBuilder) -> bytes:
    source, position = bytearray(), 0
    while position + 2 < len(chunks):
        header = int.from_bytes(chunks[position : position + 2], "little")
        chunk = chunks[position + 2 : (position := position + (header & 0xFFF) + 3)]
        source += _chunk(chunk) if header >> 15 else chunk
        builder.spend(_CHUNK_BYTES)
    return bytes(source)


def _chunk(packed: bytes) -> bytearray:
    """Each bit of a flag byte announces a literal, or a copy of earlier bytes."""
    plain, position = bytearray(), 0
    while position < len(packed) and len(plain) < _CHUNK_BYTES:
        flags, position = packed[position], position + 1
        for bit in range(8):
            is_copy = flags >> bit & 1
            token, position = packed[position : position + 1 + is_copy], position + 1 + is_copy
            if not (is_copy and token):
                plain += token
                continue
            length_bits = 16 - max((len(plain) - 1).bit_length(), 4)
            distance, length = divmod(int.from_bytes(token, "little"), 1 << length_bits)
            for _ in range(length + 3):
                plain.append(plain[-distance - 1])
    return plain
