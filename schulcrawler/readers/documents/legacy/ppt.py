"""PPT from PowerPoint 97 on: a tree of records, named as in Microsoft's specification, [MS-PPT]."""

import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from schulcrawler.model import Obstacle, Place
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.legacy.storage import Storage

_HEADER = struct.Struct("<HHI")
_USER_EDIT, _USER_EDIT_TYPE = struct.Struct("<HHI8xII"), 0x0FF5
_CONTAINER_VERSION = 0xF
_TEXT_CHARS, _TEXT_BYTES, _STRING = 0x0FA0, 0x0FA8, 0x0FBA
_HYPERLINK, _EMBEDDED_OBJECT, _TAG_DATA = 0x0FD7, 0x1011, 0x138B
_FOR_NEWER_VERSIONS = range(0x041C, 0x042C)  # themes and styles as ZIP files, some marked as containers
_SLIDE, _SLIDE_ENTRY, _NOTES, _MASTER, _IS_HIDDEN = b"\xee\x03", 0x03F3, 0x03F0, 0x03F8, 0x04
_SHOWN_SLIDE: tuple[Place, str] = ("text", "slide")
_HIDDEN_SLIDE: tuple[Place, str] = ("hidden", "slide")
_SLIDE_SHOW = re.compile(rb"\0\0\xf9\x03\x10\0\0\0.{10}(.)", re.DOTALL)  # a SlideShowSlideInfoAtom, up to its flags
_NOTES_MASTER = re.compile(rb"..\xf1\x03.{4}(?:\0{4}|...\x80)", re.DOTALL)  # a NotesAtom that names no slide
_LINK_TARGET = 1  # the instance of a hyperlink's second string
_ENCRYPTED_TOKEN = bytes.fromhex("dfc4d1f3")
_ROLES: dict[int, tuple[Place, str]] = {
    _NOTES: ("comment", "notes"),
    _MASTER: ("text", "slide master"),
    0x0FD9: ("text", "header or footer"),
    0x2EE0: ("comment", "comment"),
}


def read_ppt(storage: Storage, builder: ContentBuilder) -> None:
    user = storage.read("Current User") if "current user" in storage.streams else b""
    if user.startswith(_ENCRYPTED_TOKEN, 12):
        raise UnreadableError(Obstacle.ENCRYPTED)
    document = memoryview(storage.read("PowerPoint Document"))
    try:
        directory = list(_object_offsets(document, int.from_bytes(user[16:20], "little")))
        starts = sorted({0, *(offset for _, offset in directory)})
    except struct.error:
        directory, starts = [], []
    hidden = {name for name, offset in dict(reversed(directory)).items() if _is_hidden_slide(document[offset:])}
    if hidden:
        builder.note("hidden_slide", None)
    for start, end in pairwise([*(starts or [0]), len(document)]):
        # With a directory, whatever lies between the objects is left over from older versions, and may be junk.
        role = _HIDDEN_SLIDE if _is_hidden_slide(document[start:end]) else _SHOWN_SLIDE
        _read_records(document[start:end], 0, role, builder, hidden, whole=1 if starts else len(document))
    if "pictures" in storage.streams and not builder.has_body_text() and storage.read("Pictures"):
        builder.report(Obstacle.NO_TEXT)


def _object_offsets(document: memoryview, edit: int) -> Iterator[tuple[int, int]]:
    """The id and start of each slide and other object. Each save adds a directory of those it wrote."""
    while True:
        _, record_type, _, previous, directory = _USER_EDIT.unpack_from(document, edit)
        if record_type != _USER_EDIT_TYPE:
            raise struct.error
        position = directory + _HEADER.size
        end = position + _HEADER.unpack_from(document, directory)[2]
        while position < end:
            count, first = divmod(struct.unpack_from("<I", document, position)[0], 1 << 20)
            offsets = struct.unpack_from(f"<{count}I", document, position + 4)
            yield from (entry for entry in enumerate(offsets, first) if entry[1] < len(document))
            position += 4 + 4 * count
        if not 0 < previous < edit:
            return
        edit = previous


def _read_records(
    data: memoryview, parent: int, role: tuple[Place, str], builder: ContentBuilder, hidden: set[int], whole: int
) -> None:
    """The file is damaged if one of the first `whole` records is cut off."""
    while len(data) >= _HEADER.size:
        options, record_type, length = _HEADER.unpack_from(data)
        instance, version = divmod(options, 16)
        payload, data = data[_HEADER.size : _HEADER.size + length], data[_HEADER.size + length :]
        if len(payload) < length:
            if whole <= 0:
                return
            builder.report(Obstacle.DAMAGED)
        if record_type == _TAG_DATA:  # An add-in may keep anything here.
            _read_records(payload, record_type, role, builder, hidden, whole=0)
        elif version == _CONTAINER_VERSION and record_type not in _FOR_NEWER_VERSIONS:
            is_master = record_type == _NOTES and _NOTES_MASTER.match(payload)
            inner = _ROLES.get(_MASTER if is_master else record_type, role)
            _read_records(payload, record_type, inner, builder, hidden, length if whole > 0 else 0)
        elif record_type == _SLIDE_ENTRY:  # The text of its placeholders follows.
            role = _HIDDEN_SLIDE if int.from_bytes(payload[:4], "little") in hidden else _SHOWN_SLIDE
        elif record_type == _EMBEDDED_OBJECT:
            unpack = partial(_inflated, payload, builder) if instance else payload.tobytes
            builder.attach_packed("embedded object", unpack)
        elif record_type == _STRING and parent == _HYPERLINK:
            if instance == _LINK_TARGET:
                builder.add_target(_text(payload, record_type), None)
        elif record_type in (_TEXT_CHARS, _TEXT_BYTES) or (record_type == _STRING and parent in _ROLES):
            builder.add_text(_text(payload, record_type), *role)
        whole -= 1


def _is_hidden_slide(data: memoryview) -> bool:
    if data[2:4] != _SLIDE:
        return False
    show = _SLIDE_SHOW.search(data, 0, _HEADER.size + int.from_bytes(data[4:8], "little"))
    return bool(show and show[1][0] & _IS_HIDDEN)


def _inflated(payload: memoryview, builder: ContentBuilder) -> bytes:
    """PowerPoint leaves out the stream's end mark, so only the stated size tells whether it is whole."""
    size = int.from_bytes(payload[:4], "little")
    builder.reserve(size)
    data = zlib.decompressobj().decompress(payload[4:], max(size, 1))
    if len(data) < size:
        builder.report(Obstacle.DAMAGED)
    return data


def _text(payload: memoryview, record_type: int) -> str:
    text = str(payload, "latin-1" if record_type == _TEXT_BYTES else "utf-16-le", "replace")
    return text.replace("\r", "\n").replace("\v", "\n")
