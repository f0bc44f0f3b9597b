"""Compare names with the addresses that are built from them."""

import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def unaccented(text: str) -> str:
    """A word as an ASCII address would spell it: Müller as mueller, José as jose."""
    text = text.casefold()
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text.translate(_UMLAUTS)) if not unicodedata.combining(c))
