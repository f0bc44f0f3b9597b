"""Weighs the signs around each name, where no column or heading settles who the people are."""

import re
import tomllib
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import product
from math import inf
from pathlib import Path
from typing import Literal

from schulcrawler.finders.person_lists.cues import FOR_CHILDREN, Signs
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.mentions import Mention
from schulcrawler.finders.person_lists.passages import passages_in
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE

_TABLES = tomllib.loads(Path(__file__).with_name("weights.toml").read_text(encoding="utf-8"))
_WEIGHTS: Signs = {f"{place} {cue}": weight for place, cues in _TABLES.items() for cue, weight in cues.items()}
Likelihood = Literal["sure", "perhaps", "unlikely"]

_LEAST_WEIGHTS: dict[Likelihood, float] = {"sure": 0, "perhaps": -0.5, "unlikely": -1}  # of the fifth name
_FEW_NAMES = 40
# One of these must hold. Young given names and "Kinder" in some other paragraph fit a club's adults too.
_GROUNDS = [
    *map(" ".join, product(["path", "title", "outer", "heading", "lead", "label", "below", "sentence"], FOR_CHILDREN)),
    *("site school", "passage pupils", "passage age", "section age", "line age", "line young", "run age"),
]
_LEAST_SHARE = 0.15  # Among very many names, five come near by chance.


def children_in(
    lines: list[Line], of_page: Signs, adults: Container[str], listed: Container[str]
) -> Iterator[tuple[Line, list[str], Likelihood]]:
    """Yield each passage that may name five children: its first such line, their names, and how likely that is.

    `listed` are the names in the text's lists, and `adults` those of them whom a heading or a role calls so.
    """
    for passage in passages_in(lines, of_page):
        mentions = list(_vouched(passage, listed))
        weights = _weights_by_name(mentions, adults)
        names = [name for name, weight in weights.items() if weight > _LEAST_WEIGHTS["unlikely"]]
        if len(names) >= FEWEST_PEOPLE:
            fifth, fourth = sorted(weights.values())[-FEWEST_PEOPLE:][:2]
            fifth = max(fifth, 0) if fourth > 0 else fifth  # Beside four children, one more is worth a look.
            likelihood = next(word for word, least in _LEAST_WEIGHTS.items() if fifth > least)
            if likelihood == "sure" or len(names) >= len(weights) * _LEAST_SHARE:
                yield next(mention.line for mention in mentions if mention.name == names[0]), names, likelihood


def _vouched(mentions: list[Mention], listed: Container[str]) -> Iterator[Mention]:
    """Outside prose, two unknown words are a name only where the other rows of a list have theirs."""
    for mention in mentions:
        if mention.name in listed:
            yield mention.without_doubt()
        elif mention.line.is_prose or "own lone" not in mention.own:
            yield mention


def _own_signs(mentions: list[Mention], adults: Container[str]) -> dict[str, Signs]:
    """A role or a class is given once, and holds for each mention. Whoever has a role is left out."""
    own: dict[str, Signs] = {}
    for mention in mentions:
        is_listed = mention.name in adults and not mention.around["heading council"]
        own.setdefault(mention.name, {}).update(mention.own, **{"own listed_role": is_listed})
    for mention in mentions:
        if mention.around["run many"]:  # The generation of its enumeration counts instead.
            own[mention.name].pop("own older", None)
    return {name: signs for name, signs in own.items() if "own role" not in signs}


def _weights_by_name(mentions: list[Mention], adults: Container[str]) -> dict[str, float]:
    """Of what stands around a name, the most telling mention counts."""
    around: dict[str, float] = {}
    for mention in mentions:
        weight = _weight(mention.around)
        around[mention.name] = max(weight, around.get(mention.name, weight))
    own = _own_signs(mentions, adults)
    grounded = {mention.name for mention in mentions if any(map(mention.around.get, _GROUNDS))}
    # Two unknown words may be no name at all, so they too never make a list sure.
    limits = {name: inf if name in grounded and "own guessed" not in signs else 0 for name, signs in own.items()}
    return {name: min(around[name] + _weight(own[name]), limits[name]) for name in _distinct(own)}


def _distinct(names: Collection[str]) -> Iterable[str]:
    """The names "Ole Dorn" and "Ole Jan Dorn" are one person, which matters only in a short list."""
    if len(names) > _FEW_NAMES:
        return names
    words = {name: set(re.split("[ -]", name)) for name in names}
    return (name for name in names if not any(words[name] > other for other in words.values()))


def _weight(signs: Signs) -> float:
    return sum(_WEIGHTS.get(sign, 0) * strength for sign, strength in signs.items())
