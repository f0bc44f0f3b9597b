"""vCard (RFC 6350, and version 2.1) and iCalendar (RFC 5545), which share one line format."""

import base64
import html
import quopri
import re
from collections.abc import Iterator

from schulcrawler.model import Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import decode

_PROPERTY = re.compile(rb'(?:[\w-]+\.)?([\w-]+)((?:;(?:"[^"]*"|[^":])*+)?):(.*)', re.DOTALL)
_PARAMETER = re.compile(r';(?:([\w-]+)=)?((?:"[^"]*"|[^";])*)')
_QUOTED_PRINTABLE = re.compile(rb"[^:]*QUOTED-PRINTABLE", re.IGNORECASE)
_ESCAPE_OR_SEPARATOR = re.compile(r"\\(.)|;")
# Identifiers, times and coordinates only look like addresses and numbers.
_NOT_CONTACTS = re.compile(
    r"BEGIN|END|VERSION|PRODID|RELATED-TO|GEO|REV|ANNIVERSARY|CREATED|LAST-MODIFIED|DUE|TRIGGER|FREEBUSY"
    r"|(?:DT|TZ(?!URL)).*|(?:R|EX)(?:DATE|RULE)|.*(?:UID|-ID|CALID)|CLIENTPIDMAP|X-APPLE-STRUCTURED-LOCATION"
)
_STRUCTURED = ("N", "ADR", "ORG")
_NAMING_PARAMETERS = ("CN", "EMAIL", "SENT-BY", "DELEGATED-TO", "DELEGATED-FROM", "MEMBER", "ALTREP", "DIR", "LABEL")
_URI = re.compile(r"(?:mailto|tel|sms|smsto|whatsapp|https?):\S+", re.IGNORECASE)


def read_cards(file: File, builder: ContentBuilder) -> None:
    body = file.body
    if b"\x00" in body[:32]:
        body = decode(body).encode()
    for number, line in _unfolded_lines(body.removeprefix(b"\xef\xbb\xbf")):
        if found := _PROPERTY.match(line):
            name = found[1].decode().upper()
            if not _NOT_CONTACTS.fullmatch(name):
                _read_property(name, decode(found[2]), found[3], f"{name}, line {number}", builder)
        else:
            builder.add_text(decode(line), "text", f"line {number}")


def _unfolded_lines(body: bytes) -> Iterator[tuple[int, bytes]]:
    """Unfolds bytes, not text, because a fold may fall inside a character."""
    start, line = 1, bytearray()
    pieces = body.splitlines()
    # A space before a fold is part of the text, unless an export has padded every line.
    if pieces and pieces[0].endswith(b" "):
        pieces = [piece.rstrip() for piece in pieces]
    for number, piece in enumerate(pieces, 1):
        if line.endswith(b"=") and _QUOTED_PRINTABLE.match(line):
            line[-1:] = piece
        elif piece.startswith((b" ", b"\t")):
            line += piece[1:]
        elif piece:
            yield start, bytes(line).strip()
            start, line = number, bytearray(piece)
    yield start, bytes(line).strip()


def _read_property(name: str, parameter_text: str, raw_value: bytes, location: str, builder: ContentBuilder) -> None:
    parameters = {key.upper(): value.replace('"', "") for key, value in _PARAMETER.findall(parameter_text)}
    flags = parameter_text.upper()
    for key in _NAMING_PARAMETERS:
        _add_value(parameters.get(key, ""), "", location, builder)
    if "BASE64" in flags or parameters.get("ENCODING", "").upper() == "B" or raw_value.startswith(b"data:"):
        if name == "ATTACH":
            builder.attach(location, base64.b64decode(raw_value.rpartition(b",")[2] + b"=="))
        return
    if "QUOTED-PRINTABLE" in flags:
        raw_value = quopri.decodestring(raw_value)
    value = _unescape(decode(raw_value, parameters.get("CHARSET")), is_structured=name in _STRUCTURED)
    if name == "TEL":
        number = value.removeprefix("tel:").partition(";")[0]
        builder.add(Segment(number, location=location, label=_use(flags) + ("fax" if "FAX" in flags else "tel")))
    elif name == "BDAY":
        builder.add(Segment(value, location=location, label=name, kinds=frozenset({"birth_date"})))
    else:
        if name == "ADR":
            _add_address(value, flags, location, builder)
        _add_value(html.unescape(value) if "TEXT/HTML" in flags else value, name, location, builder)


def _use(flags: str) -> str:
    return "private " if "HOME" in flags else "work " if "WORK" in flags else ""


def _add_address(value: str, flags: str, location: str, builder: ContentBuilder) -> None:
    _, _, street, town, _, postcode, *_ = value.split("\t") + [""] * 5
    address = f"{street}, {postcode} {town}"
    builder.add(Segment(address, location=location, label=_use(flags), kinds=frozenset({"postal_address"})))


def _add_value(value: str, label: str, location: str, builder: ContentBuilder) -> None:
    if _URI.fullmatch(value):
        builder.add_target(value, location)
    else:
        builder.add(Segment(value, location=location, label=label))


def _unescape(value: str, *, is_structured: bool) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[0] == ";":
            return "\t" if is_structured else ";"
        return "\n" if found[1] in "nN" else found[1]

    return _ESCAPE_OR_SEPARATOR.sub(meaning, value).replace("\r\n", "\n")
