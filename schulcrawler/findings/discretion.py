"""Takes contacts and names out of a page's URL or a remark, and leaves enough to find the page."""

import re
from functools import cached_property, lru_cache

from schulcrawler.finders.full_names.name import SALUTATIONS
from schulcrawler.finders.full_names.spelling import spellings_of, word_spans
from schulcrawler.finders.holders.lexicon import is_given_name, is_surname, may_be_surname, tag_of
from schulcrawler.finders.passwords import MASK
from schulcrawler.findings.masking import NameMask, decoded, mask_text
from schulcrawler.store.results import Results

_ORIGIN = re.compile(r"https?://[^/]*")
_FIGURES = re.compile(r"\d[\d\s()./_+-]{4,}\d")
_TAIL = 6  # A number's last digits are the same in all its spellings.
_WITHIN_NAME = re.compile(r"[ _+-]?|\. ?|, ")
_FILE_TYPE = re.compile(r"\.[a-z0-9]{2,5}(?:$|[?#])", re.IGNORECASE)


class Discretion:
    """The masks for what leaves a site's folder though the report is not masked: mails, the sheet and the record."""

    def __init__(self, results: Results) -> None:
        self._watched, self._numbers = NameMask(results.watched()), results.values("phone")
        self.anonymous = lru_cache(4096)(self._anonymous)

    @cached_property
    def _tails(self) -> set[str]:
        return {number[-_TAIL:] for number in self._numbers}

    def without_contacts(self, text: str) -> str:
        """Mask contacts and watched names. Figures that are none of the site's numbers stay, so that a link works."""
        origin, rest = _parted(text)
        plain = decoded(rest)
        wordy = _FIGURES.sub("0", plain)
        if mask_text(wordy) != wordy or any(map(self._is_number, _FIGURES.findall(plain))):
            rest = mask_text(rest)
        return origin + self._watched.text(rest)

    def _is_number(self, figures: str) -> bool:
        digits = re.sub(r"\D", "", figures)
        return any(digits[at : at + _TAIL] in self._tails for at in range(len(digits)))

    def _anonymous(self, text: str) -> str:
        """Also mask whatever could be a number or anybody's name."""
        origin, rest = _parted(text)
        return origin + _without_names(decoded(self._watched.text(mask_text(rest))))


def _parted(text: str) -> tuple[str, str]:
    """A school's host may be named after a person, and is no secret."""
    origin = match[0] if (match := _ORIGIN.match(text)) else ""
    return origin, text[len(origin) :]


def _without_names(text: str) -> str:
    """Mask each known given name with its neighbours in a name, each known surname, and what follows "Frau"."""
    spans = list(word_spans(text))
    words = [spellings_of(text[start:end]) for start, end in spans]
    given = {at for at, forms in enumerate(words) if len(forms[0]) > 2 and any(map(is_given_name, forms))}
    named = given | {at for at, forms in enumerate(words) if len(forms[0]) > 3 and any(map(_is_name, forms))}
    for at in range(1, len(spans)):
        end = spans[at - 1][1]
        if _WITHIN_NAME.fullmatch(text[end : spans[at][0]]) and not _FILE_TYPE.match(text, end):
            if at - 1 in given or words[at - 1][0] in SALUTATIONS or (len(words[at - 1][0]) == 1 and text[end] == "."):
                named.add(at)
            # "Probe_Tilda" ends with the given name.
            if at in given and (at + 1 == len(spans) or _ends_name(text, spans[at][1], spans[at + 1][0])):
                named.add(at - 1)
    for at in sorted(named, reverse=True):
        text = text[: spans[at][0]] + MASK + text[spans[at][1] :]
    return text


def _is_name(word: str) -> bool:
    """A surname, also one that is glued to a given name."""
    is_glued = any(is_given_name(word[:at]) and may_be_surname(word[at:]) for at in range(3, len(word) - 3))
    return not tag_of(word) and (is_surname(word) or is_glued)


def _ends_name(text: str, end: int, following: int) -> bool:
    return bool(_FILE_TYPE.match(text, end)) or not _WITHIN_NAME.fullmatch(text[end:following])
