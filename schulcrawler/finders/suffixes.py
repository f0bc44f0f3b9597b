"""The Public Suffix List, as tldextract ships it. Nothing here touches the network or the home folder."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import ExtractResult, TLDExtract


@cache
def top_level_domains() -> frozenset[str]:
    """Return every public top-level domain, in Unicode."""
    return frozenset(rule.rpartition(".")[2] for rule in _extractor().tlds)


@lru_cache(maxsize=4096)
def split_host(host: str) -> "ExtractResult":
    """Split a canonical `host` at its public suffix. A company's suffix, such as "github.io", counts too."""
    return _extractor()(host)


@cache
def _extractor() -> "TLDExtract":
    from tldextract import TLDExtract  # slow to import, since it loads requests

    # With no URLs and no cache folder, it uses the list in its own package.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
