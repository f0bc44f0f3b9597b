"""Looks for any number of names in one pass over a text."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, count

from schulcrawler.finders.full_names.mentions import MAX_MIDDLE_NAMES, mention_at, words_around
from schulcrawler.finders.full_names.name import (
    PARTICLES,
    TITLES,
    FullName,
    NamePattern,
    given_first_score,
    is_particle,
)
from schulcrawler.finders.full_names.spelling import fold, spellings_of, word_spans
from schulcrawler.model import TextMatch

MAX_WORDS_APART = 5  # the most words between a given name and a word of the surname
_LINE_MARGIN = 80  # characters
_NO_CUE = b""
_AT = b"at"  # the cue of a local part, whether it is written as a sign or as "[at]"
_FILLERS = frozenset(word.encode() for word in PARTICLES | TITLES)


def patterns_of(name: FullName) -> Iterator[NamePattern]:
    """Yield the pattern of a name, and that of a likely shorter form."""
    yield NamePattern(name, str(name))
    # José García López, typed in one piece, may well appear as José García.
    first, *middle = name.given.split() or [""]
    if middle and given_first_score(middle[-1], "") <= 0 and not is_particle(middle[-1]) and len(middle[-1]) > 1:
        yield NamePattern(FullName(first, middle[-1]), str(name), is_guess=True)


def finder_for(names: Iterable[FullName]) -> "NameFinder":
    """Return the finder for the people of a watch list."""
    return NameFinder(pattern for name in names for pattern in patterns_of(name))


class NameFinder:
    """Finds full names. Only a line with a surname near its given name is looked at, so their number hardly counts."""

    def __init__(self, patterns: Iterable[NamePattern]) -> None:
        self.patterns = list(patterns)
        self._by_anchor: dict[bytes, dict[bytes, list[NamePattern]]] = defaultdict(lambda: defaultdict(list))
        for pattern in self.patterns:
            cues = [word.encode() for word in pattern.cues | pattern.abbreviations] if pattern.cues else [_NO_CUE]
            for word in pattern.anchors:
                by_cue = self._by_anchor[word.encode()]
                for cue in cues:
                    by_cue[cue].append(pattern)
            for word in pattern.single_words:
                self._by_anchor[word.encode()][_NO_CUE].append(pattern)
            for word in pattern.local_parts:
                self._by_anchor[word.encode()][_AT].append(pattern)

    def find(self, text: str) -> list[TextMatch]:
        """Return the matches of any confidence, in the order of the text."""
        # These would pass for initials beside every English noun that is also a surname.
        folded = fold(text.replace(" a ", " ").replace("'s ", " ").replace("@", " at "))
        if not (candidates := list(self._candidates(folded.split()))):
            return []
        words_up_to = list(accumulate(map(len, map(bytes.split, folded.split(b"\n")))))
        by_line: dict[int, dict[str, set[NamePattern]]] = defaultdict(lambda: defaultdict(set))
        for at, word, patterns in candidates:
            by_line[bisect(words_up_to, at)][word.decode()] |= patterns
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        matches = [
            match
            for line, names in by_line.items()
            for match in _matches_on(text, starts[line], starts[line + 1], names)
        ]
        return _without_overlaps(sorted(matches, key=lambda m: (m.start, -m.end, m.confidence, m.value)))

    def _candidates(self, words: list[bytes]) -> Iterator[tuple[int, bytes, set[NamePattern]]]:
        """The number of each word that may be a surname, that word, and the names for which a cue stands near."""
        for at in compress(count(), map(self._by_anchor.__contains__, words)):
            by_cue = self._by_anchor[words[at]]
            if _NO_CUE in by_cue or not by_cue.keys().isdisjoint(
                words[max(0, at - MAX_WORDS_APART - 1) : at + MAX_WORDS_APART + 2]
            ):
                cues = (
                    _NO_CUE,
                    *_possible_given_names(words[max(0, at - MAX_WORDS_APART - 1) : at][::-1], MAX_MIDDLE_NAMES),
                )
                cues += (*_possible_given_names(words[at + 1 : at + MAX_WORDS_APART + 2], 0),)
                if patterns := {pattern for cue in cues for pattern in by_cue.get(cue, ())}:
                    yield at, words[at], patterns


def _possible_given_names(words: list[bytes], middle_names: int) -> Iterator[bytes]:
    """Those of the words from a surname outwards that may be its given name. No middle name follows an initial."""
    passed = 0
    for word in words:
        if len(word) > 1 or not passed:
            yield word
        passed += len(word) > 1 and word not in _FILLERS
        if passed > middle_names:
            return


def _matches_on(text: str, start: int, end: int, candidates: dict[str, set[NamePattern]]) -> Iterator[TextMatch]:
    """A name may reach beyond its line."""
    spans = list(word_spans(text, max(0, start - _LINE_MARGIN), end + _LINE_MARGIN))
    for number, (first, last) in enumerate(spans):
        if not (start <= first < end and (patterns := candidates.get(spellings_of(text[first:last])[0]))):
            continue
        words, at = words_around(text, spans, number)
        for pattern in patterns:
            if mention := mention_at(words, at, pattern):
                span = words[mention.first].start, words[mention.last].end
                yield TextMatch("name", pattern.value, text[slice(*span)], *span, mention.doubt)


def _without_overlaps(matches: list[TextMatch]) -> list[TextMatch]:
    """Drop a doubtful match that shares words with a certain one, and a match within a longer one of the same name."""
    certain = {at for match in matches if match.confidence == "high" for at in range(match.start, match.end)}
    kept, ends = [], dict[str, int]()
    for match in matches:
        is_overlapped = match.confidence == "low" and not certain.isdisjoint(range(match.start, match.end))
        if not is_overlapped and match.start >= ends.get(match.value, 0):
            kept.append(match)
            ends[match.value] = match.end
    return kept
