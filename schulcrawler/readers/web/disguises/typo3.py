"""TYPO3's spam protection: a Caesar shift of the whole "mailto:" target.

The known start shows the shift, so a token is recognised wherever it stands, whatever function it is passed to.
"""

import re
from urllib.parse import unquote

from schulcrawler.readers.web.disguises.decoder import ClickDecoder, ValueDecoder

DISGUISE = "typo3"
EXAMPLES = {
    """<a href="javascript:linkTo_UnCryptMailto('ocknvq,v0rtqdgBgzcorng0qti');">Mail</a>""": "t.probe@example.org",
    """<a href="javascript:linkTo_UnCryptMailto(%27ocknvq%2Cv0rtqdgBgzcorng0qti%27);">Mail</a>""": (
        "t.probe@example.org"
    ),
    r"""<a href="javascript:linkTo_UnCryptMailto('nbjmup+u\/qspcfAfybnqmf\/psh');">Mail</a>""": "t.probe@example.org",
    """<a href="javascript:linkTo_UnCryptMailto('nbjmup;gsju{Afybnqmf/psh');">Mail</a>""": "fritz@example.org",
    '<a href="#" data-mailto-token="jxfiql7q+molybXbuxjmib+lod" data-mailto-vector="-3">Mail</a>': (
        "t.probe@example.org"
    ),
    """<a href="javascript:linkTo_UnCryptMailto('w1surehChadpsoh1ruj',-3)">Mail</a>""": "t.probe@example.org",
}

_RANGES = (range(0x2B, 0x3B), range(0x40, 0x5B), range(0x61, 0x7B))
_SCHEME = "mailto:"


def _cyclic(shift: int) -> dict[int, int]:
    return {codes[(index + shift) % len(codes)]: code for codes in _RANGES for index, code in enumerate(codes)}


def _start(table: dict[int, int]) -> str:
    return _SCHEME.translate({plain: shifted for shifted, plain in table.items()})


# A stand-alone copy of the cipher adds one to every character, without wrapping.
_UNWRAPPED = {code + 1: code for code in range(0x20, 0x100)}
_TABLES = {_start(table): table for table in (_UNWRAPPED, *(_cyclic(shift) for shift in range(-12, 13) if shift))}


def _decode(value: str, key: str) -> str | None:
    token = unquote(value) if "%" in value[: len(_SCHEME)] else value
    table = _TABLES.get(token[: len(_SCHEME)])
    return token.translate(table) if table else None


def _decode_neos(call: re.Match[str]) -> str:
    """Neos leaves out the "mailto:", and passes the shift."""
    return call[1].replace("\\/", "/").translate(_cyclic(-int(call[2])))


TOKEN = ValueDecoder("typo3", _decode)
NEOS = ClickDecoder(
    "typo3", "UnCryptMailto", re.compile(r"""UnCryptMailto\(["']([^"']+)["'],\s*(-?\d{1,3})\)"""), _decode_neos
)
