"""Turns bytes into text. Where neither UTF-8 nor a declared charset fits, chardet names the encoding."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

_CHARSET_PARAMETER = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
_META_TAG = re.compile(rb"<meta\s[^<>]{0,300}?charset\s*=[^<>]{1,60}", re.IGNORECASE)
_FIRST_LINE_CHARSET = re.compile(rb"""\s*(?:<\?xml[^>]{0,100}?encoding\s*=\s*|@charset\s+)["']([\w.:-]+)""")
_SERVER_DEFAULTS = (None, "utf-8", "utf8", "iso-8859-1", "us-ascii")

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = ("cp1252", "cp850", "mac_roman")  # Excel saves CSV in these, for Windows, DOS and the Macintosh.
_TOLERATED_SHARE_OF_ERRORS = 0.1  # of the characters outside ASCII
# chardet scores only the first 16 KB, which may all be ASCII. So it gets the words that have another byte inside.
_NON_ASCII_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]++[\x80-\xff]++[a-z][A-Za-z\x80-\xff]*")


def decode(body: bytes, declared: str | None = None) -> str:
    """Return the text without its byte-order mark. `declared` is a charset's name, and may be wrong."""
    if b"\x00" not in body and b"\x1b" not in body:  # UTF-16 and ISO-2022-JP can be valid UTF-8 too.
        with suppress(UnicodeDecodeError):
            return body.decode("utf-8-sig")
    return body.decode(encoding_of(body, declared), "replace").removeprefix("\ufeff")


def encoding_of(body: bytes, declared: str | None = None) -> str:
    """Return the name of the Python codec for these bytes."""
    known = _utf8_or_declared(body, declared)
    may_be_wide = b"\x00" in body or body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if known and not may_be_wide:
        return known
    import chardet  # It is slow to import, and few files need it.

    candidates = (known,) if known else _CODE_PAGES
    detected = chardet.detect(
        body if may_be_wide else b" ".join(_NON_ASCII_WORD.findall(body)),
        include_encodings=candidates + _WIDE if may_be_wide else candidates,
        no_match_encoding=None,
        empty_input_encoding=None,
        compat_names=False,
    )
    return detected["encoding"] or candidates[0]


def _utf8_or_declared(body: bytes, declared: str | None) -> str | None:
    codec = _legacy_codec(declared)
    is_iso_2022 = codec and codec.startswith("iso2022")
    if is_iso_2022 and b"\x1b$" in body:  # Its escape sequences are ASCII, and so valid UTF-8 too.
        return codec
    if body.startswith(codecs.BOM_UTF8) or _fits(body, "utf-8"):
        return "utf-8"
    return codec if codec and _fits(body, codec) else None


def _fits(body: bytes, codec: str) -> bool:
    """Whether the codec decodes nearly all of the bytes. A CMS may cut an excerpt in the middle of a character."""
    text = body.decode(codec, "replace")
    return text.count("\ufffd") <= (len(text) - len(text.encode("ascii", "ignore"))) * _TOLERATED_SHARE_OF_ERRORS


def decode_web_file(body: bytes, content_type: str) -> str:
    """Decode by the header's charset, or by the file's own where the header has none or a server's default."""
    declared = declared_charset(content_type)
    if declared in _SERVER_DEFAULTS:
        declared = _own_charset(body) or declared
    return decode(body, declared)


def lazy_query_charset(body: bytes, content_type: str) -> Callable[[], str]:
    """Return a function that names the codec for the queries of a page's links. A browser uses the page's own."""
    return cache(lambda: _query_charset(body, content_type))


def _query_charset(body: bytes, content_type: str) -> str:
    if not body.isascii() and body.decode(errors="ignore").encode() == body:
        return "utf-8"
    declared = declared_charset(content_type) or _own_charset(body)
    declares_legacy = declared is not None and not declared.startswith("utf")
    if body.isascii() or declares_legacy:
        return "utf-8" if "utf" in (declared or "") else _legacy_codec(declared) or "cp1252"
    encoding = encoding_of(body, _own_charset(body))
    return "utf-8" if encoding.startswith("utf") else encoding


def declared_charset(content_type: str) -> str | None:
    """Return the charset parameter of a Content-Type value, in lower case."""
    parameter = _CHARSET_PARAMETER.search(content_type)
    return parameter[1].lower() if parameter else None


def _own_charset(body: bytes) -> str | None:
    """The charset that the file declares. Browsers look in the first 1,024 bytes, but many pages declare it later."""
    if meta := _META_TAG.search(body):
        return declared_charset(meta[0].decode("latin-1"))
    first_line = _FIRST_LINE_CHARSET.match(body)
    return first_line[1].decode() if first_line else None


def _legacy_codec(label: str | None) -> str | None:
    """Python's codec for a WHATWG label. None for Unicode, which the bytes show, and for an unknown label."""
    if not label:
        return None
    from w3lib.encoding import resolve_encoding  # slow to import, and most files are UTF-8

    try:
        codec = codecs.lookup(resolve_encoding(label) or label).name
        # DOS code pages are unknown to browsers, but old exports declare them.
        is_known = resolve_encoding(label) is not None or codec in ("cp437", "cp850", "cp852")
    except (LookupError, ValueError):
        return None
    return codec if is_known and not codec.startswith(("utf", "x-user-defined")) else None
