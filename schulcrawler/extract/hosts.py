"""Host names: their syntax, their canonical spelling and their place in the Public Suffix List."""

import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ada_url import idna

from schulcrawler.model import Doubt

if TYPE_CHECKING:
    from tldextract import ExtractResult, TLDExtract

MAX_HOST_LENGTH = 253
_MAX_LABEL_LENGTH = 63
# RFC 2606, 6761 and 6762, and what internal networks use in practice.
RESERVED_SUFFIXES = frozenset(
    ("corp", "example", "home", "intern", "internal", "intra", "intranet", "invalid")
    + ("lan", "local", "localdomain", "localhost", "lokal", "private", "test")
)


def registrable(host: str) -> str | None:
    """Return the part of `host` that its owner registered, or None if it has no such part under a public suffix."""
    return _split(host).top_domain_under_public_suffix or None


def public_suffix(host: str) -> str | None:
    """Return the public suffix of `host`, such as ``co.uk`` or ``github.io``, or None if it has none."""
    return _split(host).suffix or None


def is_registry(host: str) -> bool:
    """Say whether `host` is only an ending under which a registry hands out names, such as ``ac.jp``."""
    parts = _split(host)
    return bool(parts.suffix) and not parts.domain and not parts.is_private


@cache
def top_level_domains() -> frozenset[str]:
    """Return every public top-level domain, in Unicode."""
    return frozenset(suffix.rpartition(".")[2] for suffix in _suffix_list().tlds)


def suffix_doubt(host: str) -> Doubt | None:
    """Return why the ending of a canonical `host` is doubtful, if it is."""
    ending = host.rpartition(".")[2]
    if ending in RESERVED_SUFFIXES or host.endswith(".home.arpa"):
        return Doubt.RESERVED_SUFFIX
    return None if ending in top_level_domains() else Doubt.UNKNOWN_SUFFIX


@lru_cache(maxsize=4096)
def canonical_host(written: str) -> str | None:
    """Return a host in lower case and Unicode, or None if it breaks RFC 1123 or UTS #46."""
    encoded = written.lower() if written.isascii() else idna.encode(written).decode()
    labels = encoded.split(".")
    if len(encoded) > MAX_HOST_LENGTH or any("_" in label for label in labels[-2:]):
        return None
    if not all(0 < len(label) <= _MAX_LABEL_LENGTH and label == label.strip("-") for label in labels):
        return None
    if "xn--" not in encoded:
        return encoded
    decoded = unicodedata.normalize("NFC", idna.decode(encoded))
    return None if "-." in decoded or ".-" in f".{decoded}" else decoded


@lru_cache(maxsize=4096)
def _split(host: str) -> "ExtractResult":
    return _suffix_list().extract_str(host)


@cache
def _suffix_list() -> "TLDExtract":
    # Imported late because it pulls in requests. These options keep it off the network and out of the home folder.
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
