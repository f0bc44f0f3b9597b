"""Masks the people of a site's lists where a report would quote their names from elsewhere."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from operator import add

from msgspec.structs import replace

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.full_names.spelling import word_spans
from schulcrawler.finders.holders.lexicon import LISTS
from schulcrawler.findings.masking import masked_where
from schulcrawler.findings.records import Finding, Occurrence
from schulcrawler.model import Hit, checksum_of

_WITHIN_NAME = re.compile(r"[\s_+.,(-]{0,3}")
_MOST_WORDS = 4


class ListedNames:
    """Knows each name by its checksum alone, and so only as a whole."""

    def __init__(self, lists: Iterable[Hit]) -> None:
        self._people = {person for hit in lists if hit.listed and not hit.doubt for person in hit.listed.people}
        self._is_name = lru_cache(16_384)(self._is_listed)
        self.text = lru_cache(1024)(lambda text: masked_where(text, self._names_in) if self._people else text)

    def finding(self, finding: Finding) -> Finding:
        """A contact and the address of its page stay whole, since somebody has to remove it there."""
        if not self._people:
            return finding
        value = self.text(finding.value) if finding.kind == "url" and not finding.is_contact else finding.value
        return replace(finding, value=value, occurrences=self.occurrences(finding, finding.occurrences))

    def occurrences(self, finding: Finding, occurrences: list[Occurrence]) -> list[Occurrence]:
        return [self._occurrence(finding, one) for one in occurrences] if self._people else occurrences

    def _occurrence(self, finding: Finding, occurrence: Occurrence) -> Occurrence:
        raw, context = occurrence.raw, occurrence.context
        if not finding.is_contact:
            return replace(occurrence, raw=self.text(raw), context=self.text(context))
        contact = raw if raw and raw in context else finding.value
        return replace(occurrence, context=contact.join(map(self.text, context.split(contact))))

    def _names_in(self, text: str) -> Iterator[tuple[int, int]]:
        spans, position = list(word_spans(text)), 0
        for first, (start, _) in enumerate(spans):
            if start >= position and (ends := list(self._ends(text, spans[first : first + _MOST_WORDS]))):
                position = ends[-1]
                yield start, position

    def _ends(self, text: str, spans: list[tuple[int, int]]) -> Iterator[int]:
        """Yield the end of each name that begins with the first of the words."""
        (start, position), words = spans[0], list[str]()
        first = text[start:position]
        for start, end in spans[1:]:
            if not _WITHIN_NAME.fullmatch(text, position, start):
                return
            position = end
            if (word := text[start:end]) not in LISTS["particles"]:
                words.append(word)
                if self._is_name(first, *words):
                    yield end

    def _is_listed(self, first: str, *others: str) -> bool:
        """A URL has hyphens for spaces too, so each gap may be either."""
        spellings = (first + "".join(map(add, gaps, others)) for gaps in product(" -", repeat=len(others)))
        return any(checksum_of(" ".join(sorted(unaccented(one).split()))) in self._people for one in spellings)
