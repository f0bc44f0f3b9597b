"""ROT13, as several WordPress plugins and REDAXO write it."""

import codecs
import re

from selectolax.lexbor import LexborNode

from schulcrawler.readers.web.disguises import entities
from schulcrawler.readers.web.disguises.decoder import LITERAL, ClickDecoder, CodeDecoder, ElementDecoder, ValueDecoder

DISGUISE = "rot13"
EXAMPLES = {
    """<a href="javascript:__eae_open('vasb@rknzcyr.bet');">Mail</a>""": "info@example.org",
    '<span class="__eae_r13">vasb@rknzcyr.bet</span>': "info@example.org",
    '<a href="javascript:;" data-enc-email="vasb[at]rknzcyr.bet">Mail</a>': "info@example.org",
    '<a href="znvygb:vasb@rknzcyr.bet">Mail</a>': "info@example.org",
    '<a href="javascript:decryptUnicorn(vasb|rknzcyr.bet)">Mail</a>': "info@example.org",
    '<a data-mail="vasb@rknzcyr.pbz">Mail</a>': "info@example.com",
    r"""<script>document.write("<n uers=\"znvygb:vasb@rknzcyr.bet\">Znvy</n>".replace(/[a-zA-Z]/g, function(c){
    return String.fromCharCode((c<="Z"?90:122)>=(c=c.charCodeAt(0)+13)?c:c-26)}))</script>""": "info@example.org",
}

_KEY = re.compile(r"__eae_open|enc-email|rot13|r13", re.IGNORECASE)


def _rotate(text: str) -> str:
    return codecs.decode(text, "rot13")


# Rotated ".de", ".com" and ".ch" are no top-level domains, so they show that a text is rotated. Rotated ".org" is one.
_ROTATED_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\.(?:qr|pbz|pu)")


def _decode_value(value: str, key: str) -> str | None:
    if "znvygb:" in value or ("@" in value and _ROTATED_ADDRESS.fullmatch(value)) or (key and _KEY.search(key)):
        return _rotate(entities.undo(value).replace("[at]", "@"))
    return None


def _decode_element(node: LexborNode) -> str:
    return _rotate(node.text())


def _decode_call(code: str, texts: list[str]) -> str | None:
    return _rotate(texts[0]) if "@" in texts[0] else None


def _decode_redaxo(call: re.Match[str]) -> str:
    return _rotate(call[1]).replace("|", "@").replace("#", "?")


REDAXO = ClickDecoder("rot13", "decryptUnicorn", re.compile(r"""decryptUnicorn\(["']?([^"')]+)"""), _decode_redaxo)
VALUE = ValueDecoder("rot13", _decode_value)
ELEMENT = ElementDecoder("rot13", "__eae_r13", ".__eae_r13", _decode_element)
CALL = CodeDecoder(
    "rot13",
    "[a-zA-Z]/g",
    re.compile(rf"{LITERAL}(?=\.replace\(/\[a-zA-Z\]/g.{{0,200}}?\b13\b)", re.DOTALL),
    _decode_call,
)
