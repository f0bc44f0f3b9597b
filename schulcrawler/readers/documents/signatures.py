"""Tells a file's format from its first bytes, since names and content types are often wrong."""

import re
from typing import Literal

Format = Literal["pdf", "zip", "ole", "rtf", "image", "card", "flat_odf"]

_HEAD_BYTES = 4096
_SIGNATURES: dict[Format, re.Pattern[bytes]] = {
    "zip": re.compile(rb"PK(?:\x03\x04|\x05\x06|\x07\x08)"),
    "ole": re.compile(rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    "rtf": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "image": re.compile(
        rb"\xff\xd8\xff | \x89PNG\r\n | GIF8[79]a | II[*+]\x00 | MM\x00[*+] | RIFF.{4}WEBP"
        rb"| BM.{4}\x00{4} | \x00\x00\x01\x00[\x01-\x20]\x00 | .{4}ftyp(?:avi[fs]|hei[cx]|mif1)",
        re.DOTALL | re.VERBOSE,
    ),
    # Viewers accept junk before the header, such as a script's warning. Binary bytes tell that from a mere mention.
    "pdf": re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-|.{1,1024}?%PDF-\d\.\d\s+%[\x80-\xff]{4}", re.DOTALL),
    "flat_odf": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<office:document\s"),
}
_CARD = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*BEGIN:V(?:CARD|CALENDAR)\s", re.IGNORECASE)
# Not .doc or .xls: many programs export text or HTML under those names.
_BINARY_NAME = re.compile(r"\.(?:pdf|docx|xlsx|pptx|od[tsp])$", re.IGNORECASE)
_CONTROL_BYTES = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\x00\x00\xfe\xff|(?:[\t-~\xa0-\xff]\x00){4}|(?:\x00[\t-~\xa0-\xff]){4}")
_OTHER_BINARY = re.compile(
    rb"\x1f\x8b | BZh\d1AY | \xfd7zXZ | \x28\xb5\x2f\xfd | 7z\xbc\xaf | Rar!\x1a | ID3[\x02-\x04] | .{4}ftyp",
    re.DOTALL | re.VERBOSE,
)


def format_of(body: bytes) -> Format | None:
    head = body[:_HEAD_BYTES]
    for name, signature in _SIGNATURES.items():
        if signature.match(head):
            return name
    # Without its zero bytes, ASCII in UTF-16 reads like ASCII.
    return "card" if _CARD.match(head[:256].replace(b"\x00", b"")) else None


def is_document(body: bytes) -> bool:
    """Whether the bytes begin a PDF, an office file, an archive, an image, a vCard or an iCalendar file."""
    return format_of(body) is not None


def is_text(body: bytes) -> bool:
    """Whether the bytes begin text in some encoding. A few stray control characters are allowed."""
    head = body[:_HEAD_BYTES]
    if _OTHER_BINARY.match(head):
        return False
    return bool(_WIDE_TEXT.match(head)) or len(_CONTROL_BYTES.findall(head)) <= 2 + len(head) // 50


def promises_binary(url: str) -> bool:
    """Whether the name is that of a format which always has a signature, so that a file without one is damaged."""
    return bool(_BINARY_NAME.search(url.partition("?")[0]))
