"""Cloudflare's email obfuscation: hex, whose first byte is the XOR key of the rest."""

import re

from selectolax.lexbor import LexborNode

from schulcrawler.readers.web.disguises import entities
from schulcrawler.readers.web.disguises.decoder import ElementDecoder, ValueDecoder
from schulcrawler.system.charset import decode

DISGUISE = "cloudflare"
EXAMPLES = {
    '<a href="/cdn-cgi/l/email-protection" class="__cf_email__" data-cfemail="5a33343c351a3f223b372a363f7435283d">'
    "[email&#160;protected]</a>": "info@example.org",
    '<a href="/cdn-cgi/l/email-protection#c3a1007fb1ac83a6bba2aeb3afa6edacb1a4">Mail</a>': "büro@example.org",
    '<a href="/cdn-cgi/l/email-protection#5a33343c351a3f223b372a363f7435283d?subject=Hallo">Mail</a>': (
        "info@example.org"
    ),
}

PATH = "/cdn-cgi/l/email-protection"
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}){2,}")


def _unmask(written: str) -> str | None:
    digits = _HEX.match(written)
    if digits is None:
        return None
    key, *masked = bytes.fromhex(digits[0])
    return entities.undo(decode(bytes(byte ^ key for byte in masked)))


def _decode_target(value: str, key: str) -> str | None:
    if f"{PATH}#" not in value or "<" in value:
        return None
    plain = _unmask(value.partition(f"{PATH}#")[2])
    return plain and f"mailto:{plain}"


def _decode_element(node: LexborNode) -> str | None:
    return _unmask(node.attributes["data-cfemail"] or "")


TARGET = ValueDecoder("cloudflare", _decode_target)
ELEMENT = ElementDecoder("cloudflare", "data-cfemail", "[data-cfemail]", _decode_element)
