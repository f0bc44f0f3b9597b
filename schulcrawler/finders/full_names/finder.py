"""Looks for any number of names in one pass over a text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from schulcrawler.finders.full_names.mentions import mention_at
from schulcrawler.finders.full_names.name import FullName, is_particle, leaning
from schulcrawler.finders.full_names.pattern import NamePattern
from schulcrawler.finders.full_names.spelling import fold
from schulcrawler.finders.full_names.words import words_in
from schulcrawler.finders.records import rating
from schulcrawler.model import Match

NEAR = 5  # the most words between a given name and a word of the surname


def patterns_of(name: FullName) -> Iterator[NamePattern]:
    yield NamePattern(name, str(name))
    # José García López, typed in one piece, may well appear as José García.
    first, *middle = name.given.split() or [""]
    if middle and not leaning(middle[-1], "") and not is_particle(middle[-1]) and len(middle[-1]) > 1:
        yield NamePattern(FullName(first, middle[-1]), str(name), is_guess=True)


class NameFinder:
    """Finds full names. Its time hardly grows with their number, since only the lines with a surname are looked at."""

    def __init__(self, patterns: Iterable[NamePattern]) -> None:
        self.patterns = list(patterns)
        self._by_anchor: dict[bytes, list[tuple[NamePattern, set[bytes]]]] = defaultdict(list)
        for pattern in self.patterns:
            cues = {word.encode() for word in pattern.cues | pattern.abbreviations} if pattern.cues else set()
            for word in pattern.anchors:
                self._by_anchor[word.encode()].append((pattern, cues))
            for word in pattern.single_words:
                self._by_anchor[word.encode()].append((pattern, set()))
        self._anchors = frozenset(self._by_anchor)

    def find(self, text: str) -> list[Match]:
        """Return the matches of any confidence, in the order of the text."""
        folded = fold(text)
        if not (present := self._anchors.intersection(folded.split())):
            return []
        found: dict[tuple[int, int, str], Match] = {}
        starts: list[int] = []
        for line, candidates in self._candidates(folded, present):
            starts = starts or [0, *accumulate(len(piece) + 1 for piece in text.split("\n"))]
            for match in _matches_on(text, starts, line, candidates):
                known = found.setdefault(key := (match.start, match.end, match.value), match)
                found[key] = match if match.confidence == "high" else known
        return _without_overlaps(sorted(found.values(), key=lambda match: (match.start, -match.end)))

    def _candidates(
        self, folded: bytes, present: frozenset[bytes]
    ) -> Iterator[tuple[int, dict[str, list[NamePattern]]]]:
        """Each line on which a surname stands near its given name, with those names by the folded word."""
        lines = [b"", *folded.split(b"\n"), b""]
        for number in range(1, len(lines) - 1):
            if present.isdisjoint(own := lines[number].split()):
                continue
            before = lines[number - 1].rsplit(maxsplit=NEAR + 1)[-NEAR - 1 :]
            words = before + own + lines[number + 1].split(maxsplit=NEAR + 1)[: NEAR + 1]
            candidates: dict[str, list[NamePattern]] = defaultdict(list)
            for at, word in enumerate(own, len(before)):
                if word in present:
                    near = words[max(0, at - NEAR - 1) : at + NEAR + 2]
                    for pattern, cues in self._by_anchor[word]:
                        if not (cues and cues.isdisjoint(near)) and pattern not in candidates[word.decode()]:
                            candidates[word.decode()].append(pattern)
            if candidates:
                yield number - 1, candidates


def _matches_on(text: str, starts: list[int], line: int, candidates: dict[str, list[NamePattern]]) -> Iterator[Match]:
    """A name may reach into the lines before and after."""
    start, end = starts[line], starts[line + 1]
    reach = 200
    words = words_in(text, max(starts[max(0, line - 1)], start - reach), min(len(text), end + reach))
    for at, word in enumerate(words):
        for pattern in candidates.get(word.spellings[0], ()) if start <= word.start < end else ():
            if mention := mention_at(words, at, pattern):
                first, last = words[mention.first].start, words[mention.last].end
                yield Match("name", pattern.value, text[first:last], first, last, *rating(mention.doubt))


def _without_overlaps(matches: list[Match]) -> list[Match]:
    """Drop a doubtful match that shares words with a certain one, and a match within a longer one of the same name."""
    certain = {at for match in matches if match.confidence == "high" for at in range(match.start, match.end)}
    kept, ends = [], dict[str, int]()
    for match in matches:
        is_outdone = match.confidence == "low" and not certain.isdisjoint(range(match.start, match.end))
        if not is_outdone and match.start >= ends.get(match.value, 0):
            kept.append(match)
            ends[match.value] = match.end
    return kept
