"""What the user searches for, and one result of that search."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from schulcrawler.finders.characters import as_shown
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.scan import ScanOptions, matches_in, spelling_of
from schulcrawler.model import Confidence, Disguise, Doubt, Kind, PhoneType, Place, Segment, TextMatch

# Their finders take text as a reader gives it, and plain text comes through no reader.
_IN_WORDS = ("postal_address", "birth_date")
_RUN = re.compile(r"[^\s\xad\u200b]\S*")


class Result(Struct, gc=False, kw_only=True):
    """One match with its position. No field holds a password."""

    kind: Kind
    value: str
    raw: str
    file: str = ""
    line: int | None = None
    column: int | None = None
    location: str | None = None
    place: Place = "text"
    doubt: Doubt | None = None
    disguise: Disguise | None = None
    phone_type: PhoneType | None = None
    registrable: str | None = None
    ocr: bool = False

    @property
    def confidence(self) -> Confidence:
        return "low" if self.doubt else "high"

    @property
    def confidence_reason(self) -> str | None:
        return self.doubt.sentence if self.doubt else None


@dataclass(frozen=True)
class ExtractOptions:
    """The kinds to look for, and the flags that narrow or widen the search."""

    kinds: tuple[Kind, ...]
    options: ScanOptions = field(default_factory=ScanOptions)
    uncertain: bool = False
    ocr: str = "auto"

    def _matches(self, segment: Segment) -> list[TextMatch]:
        """The matches of all the kinds asked for, in text order."""
        found = [
            match for kind in self.kinds if kind not in _IN_WORDS for match in matches_in(segment, kind, self.options)
        ]
        if kinds := [kind for kind in self.kinds if kind in _IN_WORDS]:
            shown = replace(segment, text=as_shown(segment.text))
            in_words = [match for kind in kinds for match in matches_in(shown, kind, self.options)]
            found += _at_source(in_words, shown.text, segment.text) if in_words and shown != segment else in_words
        return sorted(found, key=attrgetter("start"))

    def results(self, segment: Segment) -> Iterator[tuple[int, Result]]:
        """Each match that is sure enough, with its offset in the segment."""
        for match in self._matches(segment):
            if self.uncertain or match.confidence == "high":
                result = Result(
                    kind=match.kind,
                    value=match.value,
                    raw=spelling_of(segment, match),
                    location=segment.location and mask_passwords(segment.location),
                    place=segment.place,
                    doubt=match.doubt,
                    disguise=segment.disguise or match.disguise,
                    phone_type=match.phone_type,
                    registrable=match.registrable,
                    ocr=segment.ocr,
                )
                yield match.start, result


def _at_source(matches: list[TextMatch], shown: str, source: str) -> Iterator[TextMatch]:
    """Move each start back into the source, which has the same runs between spaces."""
    starts, in_source = ([run.start() for run in _RUN.finditer(text)] for text in (shown, source))
    for match in matches:
        run = bisect(starts, match.start) - 1
        yield replace(match, start=match.start - starts[run] + in_source[run])
