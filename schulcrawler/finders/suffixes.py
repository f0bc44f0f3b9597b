"""The Public Suffix List, as tldextract ships it. Nothing here touches the network or the home folder."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_RULE = re.compile(r"^[^\s/]+", re.MULTILINE)
_PRIVATE_PART = "// ===BEGIN PRIVATE DOMAINS==="


class Parts(NamedTuple):
    """The end of a host. A part that is missing is empty."""

    name: str  # the label before the suffix
    suffix: str
    is_private: bool = False  # the suffix belongs to a company, as "github.io" does


@cache
def top_level_domains() -> frozenset[str]:
    """Return every public top-level domain, in Unicode."""
    return frozenset(rule.rpartition(".")[2] for rule in _rules())


@lru_cache(maxsize=4096)
def split_host(host: str) -> Parts:
    """Split a canonical `host` at its public suffix. The longest rule wins."""
    rules, name, suffix = _rules(), "", host
    while suffix:
        label, _, parent = suffix.partition(".")
        is_private = rules.get(suffix, rules.get(f"*.{parent}"))
        if is_private is not None and f"!{suffix}" not in rules:
            return Parts(name, suffix, is_private)
        if is_private is not None:
            return Parts(label, parent, is_private)
        name, suffix = label, parent
    return Parts("", "")


@cache
def _rules() -> dict[str, bool]:
    """Return each rule, and whether it is in the list's private part."""
    # Importing tldextract would load requests, which takes longer than all else that a short text needs.
    package = find_spec("tldextract")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'tldextract'", name="tldextract")
    snapshot = Path(package.origin).with_name(".tld_set_snapshot").read_text(encoding="utf-8")
    public, _, private = snapshot.partition(_PRIVATE_PART)
    return dict.fromkeys(_RULE.findall(private), True) | dict.fromkeys(_RULE.findall(public), False)
