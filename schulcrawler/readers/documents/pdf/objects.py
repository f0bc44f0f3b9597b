"""A PDF's objects as they are written, for what PDFium has no function: a few patterns read names and strings."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.readers.documents.builder import ContentBuilder

_CHARACTER = rb"[^\\()]|\\."
_STRING = rb"\((?:%b|\((?:%b|\((?:%b)*+\))*+\))*+\)|<[0-9A-Fa-f\s]*+>" % ((_CHARACTER,) * 3)
_ARRAY = rb"\[(?:%b|\[(?:%b|\s)*+\]|\s)*+\]" % (_STRING, _STRING)
_VALUE = re.compile(rb"\s*+(?:(?P<direct>%b|%b)|(?P<number>\d{1,9})\s+\d+\s+R)" % (_STRING, _ARRAY), re.DOTALL)
_ANY_STRING = re.compile(_STRING, re.DOTALL)
_KEYWORD = re.compile(rb"obj(?<!endobj)")
_NUMBER = re.compile(rb"(\d{1,9})\s+\d{1,5}\s*\Z")
_LONGEST_HEADER = 20
_PACK = re.compile(rb"/ObjStm\b")
_FIRST = re.compile(rb"/First\s+(\d{1,9})")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_LONGEST_DICTIONARY = 400  # of a stream
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"\n": b"", b"\r": b"", b"\r\n": b""}
_PIECE_BYTES = 1 << 16


def rewritten(document: pdfium.PdfDocument) -> bytes:
    """Return the file as PDFium writes it: decrypted, unpacked, and without what no longer belongs to it."""
    document.save(saved := BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    return saved.getvalue()


class Objects:
    """Those of a file that is not encrypted. Searching is cheap, and only a look-up by number builds the index."""

    def __init__(self, body: bytes, builder: ContentBuilder) -> None:
        self.body = body
        self._builder = builder

    def find(self, pattern: re.Pattern[bytes]) -> list[Any]:
        return [found for source in self._sources for found in pattern.findall(source)]

    def refers_to(self, number: int) -> bool:
        reference = b"%d 0 R" % number
        for source in self._sources:
            at = 0
            while (at := source.find(reference, at + 1)) > 0:
                if not source[at - 1 : at].isdigit():
                    return True
        return False

    def number_before(self, keyword: int) -> int | None:
        """Return the number of the object whose `obj` stands here."""
        header = _NUMBER.search(self.body, max(keyword - _LONGEST_HEADER, 0), keyword)
        return int(header[1]) if header else None

    def texts(self, key: str) -> Iterator[str]:
        """Yield the strings under this key, in any dictionary."""
        for source in self._sources:
            for entry in re.finditer(rb"/%b(?=[(<\[\s])" % key.encode(), source):
                value = _VALUE.match(source, entry.end())
                if value and value["number"]:
                    target = bytes(self.by_number.get(int(value["number"]), b""))
                    value = _VALUE.match(target)
                    if key == "JS" and (stream := _STREAM.search(target, 0, _LONGEST_DICTIONARY)):
                        is_packed = b"/FlateDecode" in target[: stream.start()]
                        plain = target[stream.end() :].partition(b"endstream")[0]
                        yield _text(self.inflated(target, stream.end()) if is_packed else plain)
                if value and value["direct"]:
                    yield from (_text(_unquoted(string)) for string in _ANY_STRING.findall(value["direct"]))

    @cached_property
    def by_number(self) -> dict[int, memoryview]:
        """The last version of each object."""
        packs = dict(self._packs)
        objects = {}
        for number, start, end in self._versions:
            objects[number] = memoryview(self.body)[start:end]
            objects.update(_members(*packs[start]) if start in packs else ())
        return objects

    @cached_property
    def _versions(self) -> list[tuple[int, int, int]]:
        """The number, start and end of each object that is not packed, in the order of the file."""
        starts = [
            (number, word.end())
            for word in _KEYWORD.finditer(self.body)
            if (number := self.number_before(word.start())) is not None
        ]
        return [(number, start, end) for (number, start), (_, end) in pairwise([*starts, (0, len(self.body))])]

    def packed(self, number: int) -> bytes:
        """Return an object of an object stream, or nothing."""
        found = (member for _, pack in reversed(self._packs) for at, member in _members(*pack) if at == number)
        return bytes(next(found, b""))

    def inflated(self, source: bytes, start: int) -> bytes:
        """Return the stream that begins here, as far as it is sound."""
        stream, data = zlib.decompressobj(), bytearray()
        with suppress(zlib.error):
            for at in range(start, len(source), _PIECE_BYTES):
                piece = stream.decompress(source[at : at + _PIECE_BYTES], self._builder.bytes_left + 1)
                self._builder.spend(len(piece))
                data += piece
                if stream.eof:
                    break
        return bytes(data)

    @cached_property
    def _sources(self) -> list[bytes]:
        return [self.body, *(data for _, (data, _) in self._packs)]

    @cached_property
    def _packs(self) -> list[tuple[int, tuple[bytes, int]]]:
        """Where each object stream starts, what it holds, and where its first object lies in that."""
        packs = []
        for mark in _PACK.finditer(self.body):
            start = self.body.rfind(b"obj", max(mark.start() - _LONGEST_DICTIONARY, 0), mark.start()) + len(b"obj")
            stream = _STREAM.search(self.body, mark.end(), mark.end() + _LONGEST_DICTIONARY)
            if stream and (first := _FIRST.search(self.body, start, stream.start())):
                packs.append((start, (self.inflated(self.body, stream.end()), int(first[1]))))
        return packs


def _members(data: bytes, first: int) -> Iterator[tuple[int, memoryview]]:
    figures = [int(figure) for figure in data[:first].split() if figure.isdigit()]
    spans = pairwise([*(first + offset for offset in figures[1::2]), len(data)])
    for number, (start, end) in zip(figures[::2], spans, strict=False):
        yield number, memoryview(data)[start:end]


def _unquoted(string: bytes) -> bytes:
    if string.startswith(b"<"):
        digits = b"".join(string[1:-1].split()).decode()
        return bytes.fromhex(digits + "0" * (len(digits) % 2))
    return _ESCAPE.sub(_unescaped, string[1:-1])


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) % 256]) if code[0] in b"01234567" else _ESCAPED.get(code, code)


def _text(string: bytes) -> str:
    """A mark names the encoding. PDF's own has its letters where Latin-1 has them."""
    encoding = {b"\xfe\xff": "utf-16", b"\xff\xfe": "utf-16", b"\xef\xbb": "utf-8-sig"}.get(string[:2], "latin-1")
    return string.decode(encoding, "replace").replace("\r", "\n").rstrip("\0")
