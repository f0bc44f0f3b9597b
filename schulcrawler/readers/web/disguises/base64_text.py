"""Base64, in a call of `atob` or as any value that decodes to a contact."""

import base64
import re
from urllib.parse import unquote

from schulcrawler.readers.web.disguises.decoder import STRING, CodeDecoder, ValueDecoder
from schulcrawler.readers.web.shapes import has_address

DISGUISE = "base64"
EXAMPLES = {
    "<script>document.write(atob('PGEgaHJlZj0ibWFpbHRvOmluZm9AZXhhbXBsZS5vcmciPk1haWw8L2E+'))</script>": (
        "info@example.org"
    ),
    "<script>link.href = 'mailto:' + window.atob('aW5mbw==') + '@example.org'</script>": "info@example.org",
    '<span data-contact="aW5mb0BleGFtcGxlLm9yZw=="></span>': "info@example.org",
}

_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{2,20000}={0,2}")


def decode_text(written: str) -> str | None:
    """Return the text that `written` encodes, unless it is no base64 or encodes something binary."""
    if not _BASE64.fullmatch(written):
        return None
    try:
        text = base64.urlsafe_b64decode(written + "==").decode()
    except ValueError:
        return None
    return text if "".join(text.split()).isprintable() else None


def _decode_value(value: str, key: str) -> str | None:
    text = decode_text(value)
    if text is None:
        return None
    if "%40" in text:  # page builders percent-encode first
        text = unquote(text)
    return text if has_address(text) or text.startswith(("mailto:", "tel:")) or "&#64;" in text else None


def _decode_call(code: str, texts: list[str]) -> str | None:
    return decode_text(texts[0].strip())


VALUE = ValueDecoder("base64", _decode_value)
CALL = CodeDecoder("base64", "atob", re.compile(rf"(?:window\.)?atob\({STRING}\)"), _decode_call)
