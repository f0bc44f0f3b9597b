"""Finds the lines whose font has no Unicode table, or a wrong one. They look right, and read as nonsense."""

import re
from collections import defaultdict

from schulcrawler.readers.documents.pdf.glyphs import Glyphs

_LONG_WORD = re.compile(r"[A-Za-z]{5,}")
# Two consonants that are seldom neighbours in a European language
_ODD_PAIR = re.compile(r"(?=[bcdfghjkmpqvwxz][bcdfgjkmnpqvwxz]|[lnrst][jqx]|[jqx][hlrst]|q[aeioy]|[aeiouy]q)")
_USUAL_PAIRS = re.compile(r"ck|pf|ff|mm|pp|mp|mb|h[mn]|gn|cz")
_UNPRINTABLE = re.compile("[\x00-\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SIGN_IN_WORD = re.compile(r"[!\"#$%&*<=>^`{|}~\\](?=[^\s\d])(?<=\S.)")
_RULE = re.compile(r"([*=~#$^])\1{3,}")  # a line of stars
_NONSENSE = 0.13  # of the letters; prose has under 0.04, and shifted letters about 0.25
_FEWEST_LETTERS = 60  # to judge by spelling alone
_FEWEST_SIGNS = 6  # different ones; bullets and icons are fewer
_SAMPLE = 400  # characters


def garbled_lines(lines: list[Glyphs]) -> set[int]:
    """Return their numbers. A font with no table may still use ASCII's codes, so the text has to look wrong too."""
    by_font: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
    for number, line in enumerate(lines):
        if line.text:
            by_font[line.main_font()].append(number)
    garbled = set()
    for (_, lacks_table), numbers in by_font.items():
        if _is_nonsense("\n".join(lines[number].text for number in numbers), lacks_table=lacks_table):
            garbled.update(numbers)
    return garbled


def _is_nonsense(text: str, *, lacks_table: bool) -> bool:
    sample = _RULE.sub("", text[: 10 * _SAMPLE])[:_SAMPLE]
    if len(set(sample)) <= _FEWEST_SIGNS:
        return False
    if len(_UNPRINTABLE.findall(sample)) > len(sample) * (0.1 if lacks_table else 0.4):
        return True
    if len(_SIGN_IN_WORD.findall(sample)) > max(len(sample) * _NONSENSE, _FEWEST_SIGNS):
        return True
    words = " ".join(dict.fromkeys(_LONG_WORD.findall(sample))).lower()
    odd = len(_ODD_PAIR.findall(words)) - len(_USUAL_PAIRS.findall(words))
    return odd > len(words) * _NONSENSE and (lacks_table or len(words) >= _FEWEST_LETTERS)
