"""What a PDF's form holds beside its values: where it is sent, its scripts, tooltips and choices.

PDFium has no functions for most of these. It can write the file again, though: decrypted, with every object unpacked
and spelled in one way, which a few patterns can read.
"""

import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from schulcrawler.model import Place
from schulcrawler.readers.documents.builder import ContentBuilder

_STRING = rb"\((?:[^\\)]|\\.)*+\)|<[0-9A-Fa-f]*+>"
_ARRAY = rb"\[(?:%b|\[(?:%b|\s)*+\]|\s)*+\]" % (_STRING, _STRING)
_VALUE = re.compile(rb"\s*+(?:(?P<direct>%b|%b)|(?P<number>\d+) 0 R)" % (_STRING, _ARRAY), re.DOTALL)
_ANY_STRING = re.compile(_STRING, re.DOTALL)
_OBJECT = re.compile(rb"\n(\d+) 0 obj\r?\n")
_STREAM = re.compile(rb"<<(.{0,300}?)>>\s*stream\r?\n(.*?)\r?\nendstream", re.DOTALL)
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r"}
_URL = re.compile(r"(?:mailto|tel|https?):", re.IGNORECASE)
_TEXTS: dict[str, tuple[Place, str]] = {
    "TU": ("attribute", "tooltip"),
    "CA": ("text", "button"),
    "Opt": ("hidden", "choice list"),
    "DV": ("hidden", "default value"),
}


def read_form(document: pdfium.PdfDocument, builder: ContentBuilder, known_targets: set[str]) -> None:
    objects = _Objects(document, builder)
    for target in dict.fromkeys((*objects.texts("URI"), *objects.texts("F"))):
        if _URL.match(target) and target not in known_targets:
            builder.add_target(target, "form action")
    shown = {segment.text for segment in builder.content.segments}
    for key, (place, location) in _TEXTS.items():
        for text in dict.fromkeys(objects.texts(key)):
            if text not in shown:
                builder.add_text(text, place, location)
    if scripts := "\n".join(dict.fromkeys(objects.texts("JS"))):
        builder.attach("script", scripts.encode(), "text/javascript; charset=utf-8")


class _Objects:
    """A PDF as PDFium writes it."""

    def __init__(self, document: pdfium.PdfDocument, builder: ContentBuilder) -> None:
        document.save(saved := BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        self._body = saved.getvalue()
        self._builder = builder

    def texts(self, key: str) -> Iterator[str]:
        """The strings under this key, in any dictionary."""
        for entry in re.finditer(rb"/%b(?=[(<\[ ])" % key.encode(), self._body):
            value = _VALUE.match(self._body, entry.end())
            if value and value["number"] in self._starts:
                start = self._starts[value["number"]]
                value = _VALUE.match(self._body, start)
                if key == "JS" and (stream := _STREAM.match(self._body, start)):
                    yield _text(self._inflated(stream[2]) if b"/FlateDecode" in stream[1] else stream[2])
            if value and value["direct"]:
                yield from (_text(_unquoted(string)) for string in _ANY_STRING.findall(value["direct"]))

    @cached_property
    def _starts(self) -> dict[bytes, int]:
        return {found[1]: found.end() for found in _OBJECT.finditer(self._body)}

    def _inflated(self, stream: bytes) -> bytes:
        data = zlib.decompressobj().decompress(stream, self._builder.bytes_left + 1)
        self._builder.spend(len(data))
        return data


def _unquoted(string: bytes) -> bytes:
    if string.startswith(b"<"):
        return bytes.fromhex(string[1:-1].decode())
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), string[1:-1])


def _text(string: bytes) -> str:
    """A mark names the encoding. PDF's own has its letters where Latin-1 has them."""
    encoding = {b"\xfe\xff": "utf-16", b"\xff\xfe": "utf-16", b"\xef\xbb": "utf-8-sig"}.get(string[:2], "latin-1")
    return string.decode(encoding, "replace").replace("\r", "\n")
