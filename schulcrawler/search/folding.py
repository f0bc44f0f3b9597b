"""Folds what many pages repeat, such as a footer, into one line."""

from collections.abc import Sequence
from typing import NamedTuple

from schulcrawler.search.lookup import SearchHit

_REPEATED = 4  # pages


class Folded(NamedTuple):
    """A hit, and the further pages on which the same words stand in the same place."""

    hit: SearchHit
    others: list[str]


def folded(hits: Sequence[SearchHit]) -> list[Folded]:
    """Return the single hits in their order, and then the repeated ones."""
    groups: dict[tuple[object, ...], list[SearchHit]] = {}
    for hit in hits:
        # Each document has to be replaced by itself, so none is folded.
        own = hit.url if hit.source == "document" else None
        groups.setdefault((own, hit.place, hit.location, hit.context, hit.last_seen is None), []).append(hit)
    repeated, taken = [], set[int]()
    for group in groups.values():
        if len(pages := dict.fromkeys(hit.page for hit in group)) >= _REPEATED:
            repeated.append(Folded(group[0], list(pages)[1:]))
            taken.update(map(id, group))
    return [*(Folded(hit, []) for hit in hits if id(hit) not in taken), *repeated]
