"""Host names: their syntax, their canonical spelling and their place in the Public Suffix List."""

import unicodedata
from functools import lru_cache

from ada_url import idna

from schulcrawler.finders.suffixes import split_host, top_level_domains
from schulcrawler.finders.words import WORDS
from schulcrawler.model import Doubt

MAX_HOST_LENGTH = 253
_MAX_LABEL_LENGTH = 63


def registrable(host: str) -> str | None:
    """Return the part of `host` that its owner registered, or None if it has no such part under a public suffix."""
    return split_host(host).top_domain_under_public_suffix or None


def public_suffix(host: str) -> str | None:
    """Return the public suffix of `host`, such as ``co.uk`` or ``github.io``, or None if it has none."""
    return split_host(host).suffix or None


def is_registry(host: str) -> bool:
    """Say whether `host` is only an ending under which a registry hands out names, such as ``ac.jp``."""
    parts = split_host(host)
    return bool(parts.suffix) and not parts.domain and not parts.is_private


def suffix_doubt(host: str) -> Doubt | None:
    """Return why the ending of a canonical `host` is doubtful, if it is."""
    ending = host.rpartition(".")[2]
    if ending in WORDS["reserved_suffixes"] or host.endswith(".home.arpa"):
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
