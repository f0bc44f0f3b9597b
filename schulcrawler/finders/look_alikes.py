"""Tells an address from a picture that is probably a misreading of one in real text."""

import re
import unicodedata
from collections.abc import Iterable

from schulcrawler.model import Doubt
from schulcrawler.model.pictures import QR_CODE

_PAIRS = {"rn": "m", "vv": "w", "cl": "d", "ß": "b"}
_LETTERS = str.maketrans("1ij!05896q2ey_-", "llllosbgbgzcv..")
_DOUBLED = re.compile(r"([l.])\1+")


def _shape_of(address: str) -> str:
    """The same for addresses that differ only by characters that look alike."""
    shape = "".join(part for part in unicodedata.normalize("NFD", address.lower()) if not unicodedata.combining(part))
    for pair, letter in _PAIRS.items():
        shape = shape.replace(pair, letter)
    return _DOUBLED.sub(r"\1", shape.translate(_LETTERS))


class LookAlikes:
    """The addresses that stand in real text, to compare those from pictures with."""

    def __init__(self, written: Iterable[str]) -> None:
        self._written = set(written)
        self._shapes = set(map(_shape_of, self._written))

    def doubt_about(self, address: str, location: str | None) -> Doubt | None:
        """A QR code has a checksum, and is never misread."""
        is_exact = address in self._written or (location or "").endswith(QR_CODE)
        return Doubt.LOOK_ALIKE if not is_exact and _shape_of(address) in self._shapes else None
