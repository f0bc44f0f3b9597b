"""Turns bytes into text. Where neither UTF-8 nor a declared charset fits, chardet names the encoding."""

import codecs
import re
from collections.abc import Callable
from functools import cache

_CHARSET_PARAMETER = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
_META_TAG = re.compile(rb"<meta\s[^<>]{0,300}?charset\s*=[^<>]{1,60}", re.IGNORECASE)
_FIRST_LINE_CHARSET = re.compile(rb"""\s*(?:<\?xml[^>]{0,100}?encoding\s*=\s*|@charset\s+)["']([\w.:-]+)""")
_SERVER_DEFAULTS = (None, "utf-8", "utf8", "iso-8859-1", "us-ascii")

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Excel also saves CSV for DOS and for the Macintosh. chardet may choose those only where their umlauts stand inside a
# word, or it would take the apostrophe of "o’brien" in windows-1252 for a Macintosh "í".
_DOS_UMLAUT = re.compile(rb"[\x81\x84\x94](?<=[A-Za-z].)[a-z]")
_MAC_UMLAUT = re.compile(rb"[\x9f\x8a](?<=[A-Za-z].)[a-z]")  # not ö, which is the š of "Dušan" in windows-1252
_WESTERN_UTF8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_TOLERATED_SHARE_OF_ERRORS = 0.1  # of the characters outside ASCII
# chardet weighs only the first 16 KB, which may all be ASCII. So it gets the words that are not.
_ACCENTED_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")
# Old sites put UTF-8 into templates in windows-1252. Any other stray byte becomes U+FFFD, which the finders doubt.
_STRAY_BYTES = {sign.encode("cp1252")[0]: sign for sign in "äöüÄÖÜßé–©\xa0"}


def decode(body: bytes, declared: str | None = None) -> str:
    """The text, without its byte-order mark. `declared` is a charset's name, and may be wrong."""
    if b"\x00" not in body and b"\x1b" not in body:  # UTF-16 and ISO-2022-JP can be valid UTF-8 too
        try:
            return body.decode("utf-8-sig")
        except UnicodeDecodeError:
            pass
    encoding = encoding_of(body, declared)
    return body.decode(encoding, "stray_bytes" if encoding == "utf-8" else "replace").removeprefix("\ufeff")


def encoding_of(body: bytes, declared: str | None = None) -> str:
    """The name of the Python codec for these bytes."""
    candidates = _narrow_candidates(body, declared)
    if b"\x00" in body or body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        candidates += _WIDE
    elif len(candidates) == 1:
        return candidates[0]
    else:
        body = b" ".join(_ACCENTED_WORD.findall(body))
    import chardet  # slow to load, and few files need it

    detected = chardet.detect(body, include_encodings=candidates, no_match_encoding=None, compat_names=False)
    return detected["encoding"] or candidates[0]


def _narrow_candidates(body: bytes, declared: str | None) -> list[str]:
    codec = _legacy_codec(declared)
    if codec and codec.startswith("iso2022") and b"\x1b$" in body:
        return [codec]
    if _fits(body, "utf-8") or (not codec and _WESTERN_UTF8.search(body)) or body.startswith(codecs.BOM_UTF8):
        return ["utf-8"]
    if codec and _fits(body, codec):
        return [codec]
    return ["mac_roman" if _MAC_UMLAUT.search(body) else "cp1252", *(["cp850"] if _DOS_UMLAUT.search(body) else [])]


def _fits(body: bytes, codec: str) -> bool:
    text = body.decode(codec, "replace")
    return text.count("\ufffd") <= (len(text) - len(text.encode("ascii", "ignore"))) * _TOLERATED_SHARE_OF_ERRORS


def decode_web_file(body: bytes, content_type: str) -> str:
    """Decode by the header's charset, or by the file's own where the header has none or a server's default."""
    declared = declared_charset(content_type)
    if declared in _SERVER_DEFAULTS:
        declared = _own_charset(body) or declared
    return decode(body, declared)


def lazy_query_charset(body: bytes, content_type: str) -> Callable[[], str]:
    """The codec in which a page's links send their queries: the page's own, so that they keep their bytes."""
    return cache(lambda: _query_charset(body, content_type))


def _query_charset(body: bytes, content_type: str) -> str:
    if not body.isascii() and body.decode(errors="ignore").encode() == body:
        return "utf-8"
    declared = declared_charset(content_type) or _own_charset(body)
    if body.isascii() or not (declared is None or declared.startswith("utf")):
        return "utf-8" if "utf" in (declared or "") else _legacy_codec(declared) or "cp1252"
    encoding = encoding_of(body, _own_charset(body))
    return "utf-8" if encoding.startswith("utf") else encoding


def declared_charset(content_type: str) -> str | None:
    """The charset parameter of a Content-Type value, in lower case."""
    parameter = _CHARSET_PARAMETER.search(content_type)
    return parameter[1].lower() if parameter else None


def _own_charset(body: bytes) -> str | None:
    """Browsers give up after 1,024 bytes, but many pages declare theirs later."""
    if meta := _META_TAG.search(body):
        return declared_charset(meta[0].decode("latin-1"))
    first_line = _FIRST_LINE_CHARSET.match(body)
    return first_line[1].decode() if first_line else None


def _legacy_codec(label: str | None) -> str | None:
    """Python's codec for a WHATWG label. None for Unicode and windows-1252, which are candidates anyway."""
    if not label:
        return None
    from w3lib.encoding import resolve_encoding  # slow to import, and most files are UTF-8

    try:
        codec = codecs.lookup(resolve_encoding(label) or label).name
        # DOS code pages are unknown to browsers, but old exports declare them.
        is_known = resolve_encoding(label) is not None or codec in ("cp437", "cp850", "cp852")
    except (LookupError, ValueError):
        return None
    return codec if is_known and codec not in ("cp1252", "x-user-defined") and not codec.startswith("utf") else None


def _read_stray_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _STRAY_BYTES.get(error.object[error.start], "\ufffd"), error.start + 1


codecs.register_error("stray_bytes", _read_stray_byte)
