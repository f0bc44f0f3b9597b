"""Says whose each value in one file is, by all the places where it stands there."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.layout import Layout
from schulcrawler.finders.holders.lexicon import sign_of_written
from schulcrawler.finders.holders.surroundings import Surroundings
from schulcrawler.model import Content, Hit, Holder, Match, Segment

# An office's contact stays one where a person is named beside it too, unless it is that person's at home.
_PRECEDENCE: tuple[Holder, ...] = ("private", "office", "work", "person", "unknown")
_PLACES_A_VALUE = 6
_ROWS_ALIKE = 30
_LONGEST_ROW = 600  # characters
_WORD = re.compile(r"[^\W\d_]{2,}")


class _LongList:
    """Spares the rows of a long table of people their reading, once many like them have had the same holder."""

    def __init__(self) -> None:
        self._streaks: dict[Hashable, tuple[Holder, int]] = {}
        self._shape: Hashable = None
        self._row = -1

    def holder_like(self, hit: Hit, layout: Layout, place: tuple[int, int] | None) -> Holder | None:
        if place is None or len(line := layout.lines[place[0]]) > _LONGEST_ROW or "\t" not in line:
            self._shape = None
            return None
        row, column = place
        signs = frozenset(map(sign_of_written, _WORD.findall(line)))
        self._shape = line.count("\t", 0, column), hit.phone_type, signs
        # A line in between may be the heading of another table.
        is_next, self._row = 0 <= row - self._row <= 1, row
        holder, count = self._streaks.get(self._shape, (None, 0))
        if not is_next or count < _ROWS_ALIKE:
            return None
        layout.skip_to(row)
        return holder

    def note(self, holder: Holder) -> None:
        """Take the holder that the row just asked about turned out to have."""
        known, count = self._streaks.get(self._shape, (holder, 0))
        if known != holder or holder in ("office", "unknown"):
            self._streaks.pop(self._shape, None)
            if count >= _ROWS_ALIKE:
                self._streaks.clear()
        elif self._shape:
            self._streaks[self._shape] = holder, count + 1


def holders_in(
    content: Content, found: Sequence[tuple[Segment, Match, Hit]], holder: Callable[[Hit, Block, Layout], Holder]
) -> dict[str, Holder]:
    surroundings, long_list = Surroundings(content), _LongList()
    holders: dict[str, Holder] = {}
    places: Counter[tuple[str, str]] = Counter()
    shown = {hit.value for segment, _, hit in found if segment.place == "text" and not segment.kinds}
    for segment, match, hit in found:
        if segment.kinds and segment.place in ("text", "link") and hit.value in shown:
            continue  # The same once more, without what stands around it.
        places[hit.value, hit.place] += 1
        if places[hit.value, hit.place] > _PLACES_A_VALUE:
            continue
        page = surroundings.layout
        here = long_list.holder_like(
            hit, page, surroundings.place(segment, match) if len(found) > _ROWS_ALIKE else None
        )
        if here is None:
            here = holder(hit, surroundings.block(segment, match), page)
            long_list.note(here)
        holders[hit.value] = min(here, holders[hit.value], key=_PRECEDENCE.index) if hit.value in holders else here
    return holders
