"""PPT from PowerPoint 97 on: a tree of records, named as in Microsoft's specification, [MS-PPT]."""

import zlib
from collections.abc import Callable
from struct import Struct

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError

_HEADER = Struct("<HHI")
_CONTAINER_VERSION = 0xF
_TEXT_CHARS, _TEXT_BYTES, _STRING = 0x0FA0, 0x0FA8, 0x0FBA
_HYPERLINK, _EMBEDDED_OBJECT, _TAG_DATA = 0x0FD7, 0x1011, 0x138B
_LINK_TARGET = 1  # the instance of a hyperlink's second string
_ENCRYPTED_TOKEN = bytes.fromhex("dfc4d1f3")
_ROLES: dict[int, tuple[Place, str]] = {
    0x03F0: ("comment", "notes"),
    0x03F8: ("text", "slide master"),
    0x0FD9: ("text", "header or footer"),
    0x2EE0: ("comment", "comment"),
}


def read_ppt(stream: Callable[[str], bytes], builder: ContentBuilder) -> None:
    if stream("Current User").startswith(_ENCRYPTED_TOKEN, 12):
        raise UnreadableError(Obstacle.ENCRYPTED)
    _read_records(memoryview(stream("PowerPoint Document")), 0, ("text", "slide"), builder)


def _read_records(data: memoryview, parent: int, role: tuple[Place, str], builder: ContentBuilder) -> None:
    while len(data) >= _HEADER.size:
        options, record_type, length = _HEADER.unpack_from(data)
        instance, version = divmod(options, 16)
        payload, data = data[_HEADER.size : _HEADER.size + length], data[_HEADER.size + length :]
        if len(payload) < length:
            builder.report(Obstacle.DAMAGED)
        if version == _CONTAINER_VERSION or record_type == _TAG_DATA:
            _read_records(payload, record_type, _ROLES.get(record_type, role), builder)
        elif record_type == _EMBEDDED_OBJECT:
            builder.attach("embedded object", zlib.decompress(payload[4:]) if instance else bytes(payload))
        elif record_type == _STRING and parent == _HYPERLINK:
            if instance == _LINK_TARGET:
                builder.add_target(_text(payload, record_type), None)
        elif record_type in (_TEXT_CHARS, _TEXT_BYTES) or (record_type == _STRING and parent in _ROLES):
            builder.add_text(_text(payload, record_type), *role)


def _text(payload: memoryview, record_type: int) -> str:
    text = str(payload, "latin-1" if record_type == _TEXT_BYTES else "utf-16-le", "replace")
    return text.replace("\r", "\n").replace("\v", "\n")
