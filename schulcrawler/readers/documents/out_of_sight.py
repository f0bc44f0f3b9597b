"""Parts a text into what a reader sees and what the file only holds. A contact is never cut in two."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import accumulate, compress

from msgspec.structs import replace

from schulcrawler.model import Segment

Word = re.Match[str]

WORD = re.compile(r"(?:\S|(?<=[\d/)-])[ \xa0](?=[\d/(-]))+")  # or the groups of a phone number
_LINE = re.compile(r".*\n?")
_CONTACT = re.compile(r"@|\w\.\w\w|(?:\d\D{0,3}){6}")
_PUNCTUATION = "()[]<>,;:.!?„“”\"'"
_LINES_ABOVE = 2


def spelling(word: Word) -> str:
    """Return what two mentions of a word have in common."""
    return word[0].strip(_PUNCTUATION).replace(" ", "").casefold()


def spellings_in(segments: Iterable[Segment]) -> set[str]:
    """Return the spelling of every word."""
    return {spelling(word) for segment in segments for word in WORD.finditer(segment.text)}


def words_beyond(segment: Segment, known: Collection[str]) -> list[Word]:
    """Return the words whose spelling is not known."""
    words = WORD.finditer(segment.text)
    return [word for word in words if spelling(word) not in known and any(map(str.isalnum, word[0]))]


def is_contact(word: Word) -> bool:
    """Whether it has the shape of an address, a URL, a phone number or a date."""
    return _CONTACT.search(word[0]) is not None


def without(segment: Segment, words: Iterable[Word]) -> Segment:
    """Return the segment with these of its words taken out."""
    kept = [True] * len(segment.text)
    for word in words:
        kept[word.start() : word.end()] = [False] * len(word[0])
    return _reduced(segment, kept)


def hidden_part(segment: Segment, words: list[Word]) -> Segment:
    """Return these of a segment's words. The names and labels around them stay, as they tell whose a contact is."""
    text, starts = segment.text, sorted(word.start() for word in words)
    kept, reach = [False] * len(text), 0
    for line in reversed(list(_LINE.finditer(text))):
        start, end = line.span()
        own = set(starts[bisect_left(starts, start) : bisect_left(starts, end)])
        reach = _LINES_ABOVE + 1 if own else reach - 1
        if reach > 0:
            kept[start:end] = [True] * (end - start)
            for word in WORD.finditer(text, start, end):
                if word.start() not in own and (is_contact(word) or (not own and word[0].isdigit())):
                    kept[word.start() : word.end()] = [False] * len(word[0])
    return replace(_reduced(segment, kept), place="hidden")


def _reduced(segment: Segment, kept: list[bool]) -> Segment:
    offsets = list(accumulate(kept)) if segment.unsure else []
    unsure = tuple(offsets[offset] - 1 for offset in segment.unsure if kept[offset])
    return replace(segment, text="".join(compress(segment.text, kept)), unsure=unsure)
