"""The word lists in words.toml. A list given by language is the union of its languages."""

import tomllib
from pathlib import Path


def _load() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {name: frozenset(" ".join(groups.values()).split()) for name, groups in lists.items()}


WORDS = _load()


def any_of(name: str) -> str:
    """Return a pattern for any word of a list, longest first. The words hold no special characters."""
    return "(?:" + "|".join(sorted(WORDS[name], key=lambda word: (-len(word), word))) + ")"
