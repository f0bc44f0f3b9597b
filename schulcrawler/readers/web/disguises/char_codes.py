"""Characters given by number: `String.fromCharCode`, and the simple ciphers of CryptX and Email Encoder."""

import re
import sys
from urllib.parse import unquote

from schulcrawler.readers.web.disguises.decoder import STRING, CodeDecoder, ValueDecoder

DISGUISE = "char_codes"
EXAMPLES = {
    "<script>document.write(String.fromCharCode(105,110,102,111,0x40) + 'example.org')</script>": "info@example.org",
    "<script>var m = [105,64,101,120,97,109,112,108,101,46,111,114,103];"
    "write(String.fromCharCode.apply(null, m))</script>": "i@example.org",
    """<a href="javascript:DeCryptX('1j0n2h3r0@1f2z0a3p1q0l2g1/0o3u1h')">Mail</a>""": "info@example.org",
    '<a href="#" data-cx="1j0n2h3r0@1f2z0a3p1q0l2g1/0o3u1h" data-cxm="legacy">Mail</a>': "info@example.org",
    '<script>var ml="%04aefgilmnoprx.",mi="7:5;0214>39<84?;=6",o="";for(var j=0;j<mi.length;j++)'
    "o+=ml.charAt(mi.charCodeAt(j)-48)</script>": "info@example.org",
}

_NUMBER = r"\s*+(?:0[xX][0-9a-fA-F]{1,5}|\d{1,6})\s*+"
_NUMBERS = rf"{_NUMBER}(?:,{_NUMBER})*+"
_SHIFTED_PAIRS = re.compile(r"(?:[0-3].)+")
_FIRST_INDEX = ord("0")


def _decode_numbers(code: str, texts: list[str]) -> str | None:
    numbers = [int(number, 16 if "x" in number else 10) for number in re.findall(r"0x[0-9a-f]+|\d+", code.lower())]
    text = "".join(chr(number) for number in numbers if number <= sys.maxunicode)
    # A list is taken for text only if it looks like it.
    return text if text.isprintable() and ("fromCharCode" in code or "@" in text) else None


def _decode_lookup(code: str, texts: list[str]) -> str | None:
    """Email Encoder sorts the characters into one string, and spells the text by their positions in another."""
    alphabet, positions = texts[0], [ord(position) - _FIRST_INDEX for position in texts[1]]
    if not all(0 <= position < len(alphabet) for position in positions):
        return None
    return unquote("".join(alphabet[position] for position in positions))


def _decode_cryptx(value: str, key: str) -> str | None:
    """Each character follows the digit that was added to it."""
    if key not in ("DeCryptX", "data-cx") or not _SHIFTED_PAIRS.fullmatch(value):
        return None
    pairs = zip(value[::2], value[1::2], strict=True)
    return "mailto:" + "".join(chr(max(ord(shifted) - int(shift), 0x20)) for shift, shifted in pairs)


CALL = CodeDecoder(
    "char_codes", "fromCharCode", re.compile(rf"String\.fromCharCode\({_NUMBERS}\)|\[{_NUMBERS}\]"), _decode_numbers
)
LOOKUP_TABLE = CodeDecoder(
    "char_codes", "ml.charAt", re.compile(rf"\bml\s*={STRING},\s*mi\s*={STRING}"), _decode_lookup
)
CRYPTX = ValueDecoder("char_codes", _decode_cryptx)
