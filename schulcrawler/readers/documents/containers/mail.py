"""Mail as MIME: EML and mbox, and MHT, which holds a web page or an office file in the same way."""

import re
import zlib
from collections.abc import Iterable
from email import errors, message_from_bytes, policy
from email.message import Message

from schulcrawler.model import Obstacle, Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.metafiles import read_metafile
from schulcrawler.readers.formats import File
from schulcrawler.readers.web.collector import EMAILS
from schulcrawler.system.charset import decode

_NEXT_IN_MBOX = re.compile(rb"(?<=\n)(?=From \S+ .*\r?\n[\w-]+:)")
# RFC 2045, 6.7 allows spaces at a line's end. After these, they keep the library from decoding.
_PADDING = re.compile(rb"(=|quoted-printable|base64)[ \t]++(?=\r?\n)", re.IGNORECASE)
_SHOWN_HEADERS = frozenset(("from", "sender", "reply-to", "to", "cc", "bcc", "subject"))
# Identifiers and signatures, many in the shape of an address
_MACHINE_HEADER = re.compile(r".*-id$|references|in-reply-to|content-|dkim-|arc-|x-google-|x-ms-|x-microsoft-")
_RECEIVED_FOR = re.compile(r"\bfor\s+<?([^\s<>;]+@[^\s<>;]+)")
_ENCRYPTED_TYPE = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime(?!.*signed-data)", re.DOTALL)
_WITHOUT_TEXT = re.compile(r"font/|application/(?:(?:x-)?font|(?:x-)?p(?:kcs7|gp)-signature|x-mso|vnd\.ms-officetheme)")
_OFFICE_DRAWING = re.compile(r"\.(?:[we]m[zf])$", re.IGNORECASE)
_LOSSES = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect, errors.InvalidBase64LengthDefect)


def read_mail(file: File, builder: ContentBuilder) -> None:
    body = file.body.removeprefix(b"\xef\xbb\xbf").lstrip()
    body = _PADDING.sub(rb"\1", body if b"\n" in body else body.replace(b"\r", b"\n"))
    for source in _NEXT_IN_MBOX.split(body) if body.startswith(b"From ") else [body]:
        with builder.part():
            _read_part(message_from_bytes(source), builder, is_message=True)


def read_headers(headers: Iterable[tuple[str, str]], builder: ContentBuilder) -> None:
    for name, written in headers:
        # Read as a subject, any header is only unfolded and decoded, however badly it is formed.
        value = str(policy.default.header_fetch_parse("Subject", written))
        if name.lower() in _SHOWN_HEADERS:
            builder.add_text(value, "text", name.title())
        elif name.lower() == "received":
            builder.add(Segment(" ".join(_RECEIVED_FOR.findall(value)), "metadata", name, kinds=EMAILS))
        elif "@" in value and not _MACHINE_HEADER.match(name.lower()):
            builder.add(Segment(value, "metadata", name, kinds=EMAILS))


def _read_part(part: Message, builder: ContentBuilder, *, is_message: bool) -> None:
    if is_message:
        read_headers(((name, _as_text(value)) for name, value in part.raw_items()), builder)
    content_type, name = part.get_content_type(), _name_of(part)
    if _ENCRYPTED_TYPE.match(str(part.get("Content-Type", "")).lower()):
        builder.report(Obstacle.ENCRYPTED, name)
    elif part.is_multipart():
        for inner in part.get_payload():
            if isinstance(inner, Message):
                _read_part(inner, builder, is_message=content_type.startswith("message/"))
    elif not _WITHOUT_TEXT.match(content_type) and isinstance(body := part.get_payload(decode=True), bytes):
        if _OFFICE_DRAWING.search(name):
            with builder.part(name):
                read_metafile(_unpacked(body, builder) if body.startswith(b"\x1f\x8b") else body, name, builder)
        else:
            builder.attach(name, body, f"{content_type}; charset={part.get_content_charset('')}")
    if any(isinstance(defect, _LOSSES) for defect in part.defects):
        builder.report(Obstacle.DAMAGED)


def _unpacked(packed: bytes, builder: ContentBuilder) -> bytes:
    body = zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(packed, builder.bytes_left + 1)
    builder.spend(len(body))
    return body


def _name_of(part: Message) -> str:
    place = str(part.get("Content-Location", "")).partition("?")[0].rpartition("/")[2]
    name = part.get_filename() or ("" if place.startswith("cid:") else place)
    unnamed = "body" if part.get_content_maintype() in ("text", "multipart") else "attachment"
    return str(policy.default.header_fetch_parse("Subject", _as_text(name))) or unnamed


def _as_text(header: str) -> str:
    """The parser keeps the bytes of a header that is not ASCII."""
    return decode(header.encode(errors="surrogateescape"))
