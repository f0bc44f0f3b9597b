"""The region in which a site's national phone numbers are read."""

import re

from phonenumbers import SUPPORTED_REGIONS

DEFAULT = "DE"
_SUFFIXES = {
    "uk": "GB", "scot": "GB", "wales": "GB", "cymru": "GB", "london": "GB",
    "berlin": "DE", "hamburg": "DE", "bayern": "DE", "nrw": "DE", "koeln": "DE", "ruhr": "DE", "saarland": "DE",
    "wien": "AT", "tirol": "AT", "swiss": "CH", "zuerich": "CH", "paris": "FR", "bzh": "FR",
    "cat": "ES", "eus": "ES", "gal": "ES",
}  # fmt: skip
# Sold to anybody, so they say nothing of the country.
_GENERIC_SUFFIXES = frozenset(
    ["ac", "ag", "ai", "cc", "fm", "gg", "io", "ly", "me", "nu", "sh", "tk", "to", "tv", "ws"]
)
_LANGUAGES = {
    "de": "DE", "pt": "PT", "es": "ES", "ca": "ES", "eu": "ES", "gl": "ES", "fr": "FR", "it": "IT", "nl": "NL",
    "pl": "PL", "cs": "CZ", "sk": "SK", "sl": "SI", "hr": "HR", "hu": "HU", "ro": "RO", "bg": "BG", "el": "GR",
    "da": "DK", "sv": "SE", "no": "NO", "nb": "NO", "nn": "NO", "fi": "FI", "is": "IS", "et": "EE", "lv": "LV",
    "lt": "LT", "lb": "LU", "ga": "IE", "cy": "GB", "tr": "TR", "uk": "UA", "ru": "RU", "he": "IL", "ja": "JP",
    "ko": "KR", "zh": "CN",
}  # fmt: skip


def region_of(host: str, language: str | None) -> str:
    """By the country suffix, else the page's language, else the default."""
    suffix = host.rpartition(".")[2]
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if suffix.upper() in SUPPORTED_REGIONS and suffix not in _GENERIC_SUFFIXES:
        return suffix.upper()
    first, *subtags = re.split(r"[-_]", (language or "").strip())
    countries = [subtag.upper() for subtag in subtags if subtag.upper() in SUPPORTED_REGIONS]
    return countries[0] if countries else _LANGUAGES.get(first.lower(), DEFAULT)
