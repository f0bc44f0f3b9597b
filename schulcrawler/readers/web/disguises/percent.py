"""Percent escapes for characters that need none."""

import re
from urllib.parse import unquote

from schulcrawler.readers.web.disguises.decoder import STRING, CodeDecoder, ValueDecoder
from schulcrawler.readers.web.shapes import has_address

DISGUISE = "percent"
EXAMPLES = {
    '<a href="mailto:%69%6e%66%6f%40example.org">Mail</a>': "info@example.org",
    '<a href="https://forms.example.net/?to=info%40example.org">Formular</a>': "info@example.org",
    '<span data-contact="info%40example.org"></span>': "info@example.org",
    "<script>document.write(unescape('%3Cb%3E%69nfo%40example.org%3C/b%3E'))</script>": "info@example.org",
    "<script>eval(unescape('document.write%28%27info%40example.org%27%29'))</script>": "info@example.org",
}

_NEEDLESS_ESCAPE = re.compile(r"%(?:40|2e|[46][1-9a-f]|[57][0-9a])", re.IGNORECASE)
_WIDE_ESCAPE = re.compile(r"%u([0-9a-fA-F]{4})")
_URL_START = re.compile(r"\s*(?:[a-zA-Z]+:|[./?#])|[^?]*\?\w+=")


def hides_address(written: str) -> bool:
    """Whether percent escapes disguise an address in this text."""
    return "%" in written and _NEEDLESS_ESCAPE.search(written) is not None


def _decode_value(value: str, key: str) -> str | None:
    if "%40" not in value or "/" in value or _URL_START.match(value):  # `read_target` decodes URLs, part by part
        return None
    plain = unquote(value)
    return plain if has_address(plain) and key not in ("href", "src") else None


def _decode_call(code: str, texts: list[str]) -> str:
    if code.startswith("unescape"):  # unescape() predates UTF-8
        return unquote(_WIDE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), texts[0]), "latin-1")
    return unquote(texts[0])


VALUE = ValueDecoder("percent", _decode_value)
CALL = CodeDecoder("percent", "(", re.compile(rf"(?:unescape|decodeURI(?:Component)?)\({STRING}\)"), _decode_call)
