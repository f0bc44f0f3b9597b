"""Says whose each value in one file is, by all the places where it stands there."""

from collections import Counter
from collections.abc import Callable, Sequence

from schulcrawler.finders.holders.blocks import Block, Layout
from schulcrawler.finders.holders.surroundings import Surroundings
from schulcrawler.model import Content, Hit, Holder, Match, Segment

# An office's contact stays one where a person is named beside it too, unless it is that person's at home.
_PRECEDENCE: tuple[Holder, ...] = ("private", "office", "work", "person", "unknown")
_PLACES_A_VALUE = 6


def holders_in(
    content: Content, found: Sequence[tuple[Segment, Match, Hit]], holder: Callable[[Hit, Block, Layout], Holder]
) -> dict[str, Holder]:
    surroundings = Surroundings(content)
    holders: dict[str, Holder] = {}
    places: Counter[tuple[str, str]] = Counter()
    shown = {hit.value for segment, _, hit in found if segment.place == "text" and not segment.kinds}
    for segment, match, hit in found:
        if segment.kinds and segment.place in ("text", "link") and hit.value in shown:
            continue  # The same once more, without what stands around it.
        places[hit.value, hit.place] += 1
        if places[hit.value, hit.place] <= _PLACES_A_VALUE:
            here = holder(hit, surroundings.block(segment, match), surroundings.layout)
            holders[hit.value] = min(here, holders.get(hit.value, here), key=_PRECEDENCE.index)
    return holders
