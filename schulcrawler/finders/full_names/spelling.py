"""The words of a text, and the spellings in which two words are the same name."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product

# Letters that Unicode does not take apart into a base and an accent.
_STROKED = str.maketrans(
    {"ł": "l", "ı": "i", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ə": "e", "þ": "th", "æ": "ae", "œ": "oe"}
)
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_MAY_BE_WRITTEN_OUT = re.compile("(ae|oe|ue|aa|dj)")
_MAX_FORMS = 16

# Accents that stand apart from their letter, soft hyphens and zero-width characters do not end a word.
_WITHIN_WORD = "\u0300-\u036f\xad\u200b-\u200d\u2060\ufeff"
_WORD = re.compile(rf"[^\W\d_]++(?:[{_WITHIN_WORD}]++[^\W\d_]*+)*+")
_IS_WITHIN_WORD = re.compile(f"[{_WITHIN_WORD}]").fullmatch

_ASCII = bytes(range(128))
_CASES = bytes(ord("a" if byte.islower() else "A" if byte.isupper() else " ") for byte in map(int.to_bytes, range(256)))
_LOWERED = bytes(
    byte.lower()[0] if byte.isalpha() or byte == b"\n" or not byte.isascii() else ord(" ")
    for byte in map(int.to_bytes, range(256))
)
_FEW_CHARACTERS = 40  # Up to here, one pass over the text for each is faster than one look-up a character.


def word_spans(text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of letters. A capital after two small letters begins a new one."""
    for found in _WORD.finditer(text, start, end):
        word = found[0]
        if word.istitle() or word.islower() or word.isupper():
            yield found.span()
            continue
        cases = "".join(" " if c in "ßẞ" else "a" if c.islower() else "A" if c.isupper() else " " for c in word)
        cuts = (found.start() + cut.end() for cut in re.finditer("aa(?=A)", cases))
        yield from pairwise((found.start(), *cuts, found.end()))


@lru_cache(maxsize=16_384)
def spellings_of(word: str) -> tuple[str, str]:
    """Return a word without its accents, and with them written out: muller and mueller for Müller.

    Two words are the same name if they share one of these. So Müller is Mueller, but Bauer is not Baur.
    """
    word = word.casefold()
    if word.isascii():
        return word, word
    return _without_accents(word), _without_accents(unicodedata.normalize("NFC", word).translate(_WRITTEN_OUT))


def folded_forms(spelling: str) -> set[str]:
    """Return what `fold` makes of the words that have this spelling: mueller may stand for Müller, which is muller."""
    if len(pieces := _MAY_BE_WRITTEN_OUT.split(spelling)) == 1:
        return {spelling}
    choices = [(piece, piece[0]) if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return set(map("".join, islice(product(*choices), _MAX_FORMS)))


def fold(text: str) -> bytes:
    """Return the words of `word_spans` in small letters and without accents, between spaces and on the same lines.

    All text of every audit passes here, so nothing in it runs once a word.
    """
    if not text.isascii():
        others = set(text.encode(errors="replace").translate(None, _ASCII).decode())
        if len(others) > _FEW_CHARACTERS:
            text = text.translate({ord(character): _plain(character) for character in others})
        else:
            for character in others:
                text = text.replace(character, _plain(character))
    data = text.encode(errors="replace")
    cuts = accumulate(len(piece) + 3 for piece in data.translate(_CASES).split(b"aaA"))
    parted = b" ".join(data[start:end] for start, end in pairwise((0, *(cut - 1 for cut in cuts))))
    return parted.translate(_LOWERED).replace("ß".encode(), b"ss")


def _without_accents(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word).casefold().translate(_STROKED)))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """A character without its accent. It keeps its case, and ß, which also stands among capitals, stays as it is."""
    if character in "ßẞ":
        return "ß"
    if not character.isalpha():
        return "" if _IS_WITHIN_WORD(character) else " "
    bare = _without_accents(character)
    return bare.upper() if character.isupper() and bare.isascii() else bare
