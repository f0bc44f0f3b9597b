"""The word lists in words.toml. A list given by language is the union of its languages."""

import tomllib
from pathlib import Path


def merged(lists: dict[str, dict[str, str]]) -> dict[str, frozenset[str]]:
    """Return the words of each list in all its languages."""
    return {name: frozenset(" ".join(languages.values()).split()) for name, languages in lists.items()}


WORDS = merged(tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8")))


def any_of(name: str) -> str:
    """Return a pattern for any word of a list, longest first. The words hold no special characters."""
    return "(?:" + "|".join(sorted(WORDS[name], key=lambda word: (-len(word), word))) + ")"
