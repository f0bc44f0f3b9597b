"""Turn bytes into text, however wrongly their encoding is declared."""

import codecs
import re

# The little-endian mark of UTF-32 starts with that of UTF-16, so the order matters.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CHARSET_PARAMETER = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
# Browsers map the five bytes that Python's cp1252 rejects to the control characters of the same number.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# UTF-8 for Western letters and punctuation. As windows-1252 ("Ã¼", "â€“") nobody writes these on purpose.
_WESTERN_UTF8 = re.compile(rb"([\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2})")
_BYTE_IN_WORD = re.compile(rb"[\x80-\xff](?<=[a-zA-Z].)(?=[a-z])")
_GERMAN_LETTERS = "äöüßé"
_META_TAG = re.compile(rb"<meta\s[^<>]{0,300}?charset\s*=[^<>]{1,60}", re.IGNORECASE)
_FIRST_LINE_CHARSET = re.compile(rb"""\s*(?:<\?xml[^>]{0,100}?encoding\s*=\s*|@charset\s+)["']([\w.:-]+)""")
_SERVER_DEFAULTS = (None, "utf-8", "utf8", "iso-8859-1", "us-ascii")
_SAMPLE_BYTES = 256 * 1024
_TOLERATED_SHARE_OF_ERRORS = 0.1


def declared_charset(content_type: str) -> str | None:
    """The charset parameter of a Content-Type value, in lower case."""
    parameter = _CHARSET_PARAMETER.search(content_type)
    return parameter[1].lower() if parameter else None


def decode(body: bytes, declared: str | None = None) -> str:
    """Decode by the byte-order mark, else as declared if the bytes fit that, else as UTF-8, else as windows-1252."""
    for mark, codec in _BYTE_ORDER_MARKS:
        if body.startswith(mark):
            return body[len(mark) :].decode(codec, "replace")
    if body.startswith(codecs.BOM_UTF8):
        body, declared = body[len(codecs.BOM_UTF8) :], None
    if utf16 := _unmarked_utf16(body):
        return body.decode(utf16, "replace")
    # ISO-2022-JP is the one legacy encoding whose bytes are always valid UTF-8.
    if b"\x1b$" in body and _legacy_codec(declared):
        return _decode_legacy(body, declared)
    try:
        return body.decode()
    except UnicodeDecodeError:
        text = body.decode("utf-8", "surrogateescape")
    if _is_utf8_with_strays(body, text, declared):
        return _STRAY_BYTE.sub(lambda stray: _WINDOWS_1252[ord(stray[0]) & 0xFF], text)
    return _decode_legacy(body, declared)


def decode_web_file(body: bytes, content_type: str) -> str:
    """Decode by the header's charset, or by the file's own where the header has none or a server's default."""
    declared = declared_charset(content_type)
    if declared in _SERVER_DEFAULTS:
        declared = _own_charset(body) or declared
    return decode(body, declared)


def _own_charset(body: bytes) -> str | None:
    """Browsers give up after 1,024 bytes, but many pages declare theirs later."""
    if meta := _META_TAG.search(body):
        return declared_charset(meta[0].decode("latin-1"))
    first_line = _FIRST_LINE_CHARSET.match(body)
    return first_line[1].decode() if first_line else None


def _unmarked_utf16(body: bytes) -> str | None:
    """In UTF-16, every other byte of markup, digits and Latin letters is zero."""
    head = body[:2048]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, len(head) // 10) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _is_utf8_with_strays(body: bytes, escaped: str, declared: str | None) -> bool:
    strays = len(body) - len(escaped.encode("utf-8", "ignore"))
    valid = _count_non_ascii(escaped) - strays
    if not _legacy_codec(declared):
        return valid >= strays
    # In the East Asian encodings, many pairs of bytes are valid UTF-8 by chance.
    return strays <= max(len(_WESTERN_UTF8.findall(body)), valid * _TOLERATED_SHARE_OF_ERRORS)


def _decode_legacy(body: bytes, declared: str | None) -> str:
    if codec := _legacy_codec(declared):
        text = body.decode(codec, "replace")
        if text.count("\ufffd") <= _count_non_ascii(text) * _TOLERATED_SHARE_OF_ERRORS:
            return text
    if codec := _western_codec(body):
        return body.decode(codec)
    # Old sites often put content in UTF-8 into a template in windows-1252.
    parts = _WESTERN_UTF8.split(body)
    return "".join(
        part.decode() if index % 2 else codecs.charmap_decode(part, "strict", _WINDOWS_1252)[0]
        for index, part in enumerate(parts)
    )


def _western_codec(body: bytes) -> str | None:
    """Excel's CSV for DOS and for the Macintosh. Inside words, their umlauts are bytes that windows-1252 avoids."""
    inside_words = b"".join(_BYTE_IN_WORD.findall(body[:_SAMPLE_BYTES]))
    letters = {
        codec: sum(letter in _GERMAN_LETTERS for letter in inside_words.decode(codec, "ignore"))
        for codec in ("cp850", "mac_roman")
    }
    best = max(letters, key=letters.__getitem__)
    # "ü" is the evidence: the other bytes also stand for quotation marks and Czech letters.
    return best if "ü".encode(best) in inside_words and letters[best] * 2 > len(inside_words) else None


def _legacy_codec(label: str | None) -> str | None:
    """Python's codec for a WHATWG label, unless it is one of those that `decode` tries anyway."""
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


def _count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
