"""The Public Suffix List, as tldextract ships it. Nothing here touches the network or the home folder."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tldextract import TLDExtract

_RULE = re.compile(r"^[^\s/]+", re.MULTILINE)


class Parts(NamedTuple):
    """The end of a host. A part that is missing is empty."""

    name: str  # the label before the suffix
    suffix: str
    is_private: bool = False  # the suffix belongs to a company, as "github.io" does


class _Endings(NamedTuple):
    top_level: frozenset[str]
    of_rules: frozenset[str]  # the last two labels of every rule, or its only one


def top_level_domains() -> frozenset[str]:
    """Return every public top-level domain, in Unicode."""
    return _endings().top_level


@lru_cache(maxsize=4096)
def split_host(host: str) -> Parts:
    """Split `host` at its public suffix."""
    rest, _, last = host.rpartition(".")
    name = rest.rpartition(".")[2]
    rules = _endings().of_rules
    is_canonical = host.isascii() and host.islower() and "xn--" not in host and bool(name and last)
    if is_canonical and rules.isdisjoint((f"{name}.{last}", f"*.{last}")):
        return Parts(name, last) if last in rules else Parts("", "")
    parts = _extractor().extract_str(host)
    return Parts(parts.domain if parts.suffix else "", parts.suffix, parts.is_private)


@cache
def _endings() -> _Endings:
    rules = [rule.split(".") for rule in _rules()]
    return _Endings(frozenset(rule[-1] for rule in rules), frozenset(".".join(rule[-2:]) for rule in rules))


def _rules() -> list[str]:
    # Importing tldextract loads requests, which takes longer than all else that a short text needs.
    # Its list alone settles every host that no rule of several labels can apply to.
    package = find_spec("tldextract")
    snapshot = Path(package.origin).with_name(".tld_set_snapshot") if package and package.origin else None
    if snapshot is None or not snapshot.is_file():
        return _extractor().tlds
    return _RULE.findall(snapshot.read_text(encoding="utf-8"))


@cache
def _extractor() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
