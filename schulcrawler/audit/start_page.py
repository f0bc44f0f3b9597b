"""The first page that an audit reads fixes the origin to ask and the region of phone numbers, or only forwards."""

import re

from phonenumbers import SUPPORTED_REGIONS

from schulcrawler.config.scope import Site, parse_stored
from schulcrawler.model import Content, PageUrl
from schulcrawler.store.audits import AuditRow

_DEFAULT_REGION = "DE"
_SUFFIXES = {
    "uk": "GB", "scot": "GB", "wales": "GB", "cymru": "GB", "london": "GB",
    "berlin": "DE", "hamburg": "DE", "bayern": "DE", "nrw": "DE", "koeln": "DE", "ruhr": "DE", "saarland": "DE",
    "wien": "AT", "tirol": "AT", "swiss": "CH", "zuerich": "CH", "paris": "FR", "bzh": "FR",
    "cat": "ES", "eus": "ES", "gal": "ES",
}  # fmt: skip
# Anybody can buy these, so they say nothing of the country.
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


class StartPage:
    """What the start page has fixed. A resumed audit takes that from the store."""

    def __init__(self, row: AuditRow, site: Site, region: str) -> None:
        self._row = row
        self._site = site
        facts = row.facts()
        self.is_read = facts.home is not None
        self.region = facts.region or region or row.kept_region()  # If it is empty, the first page gives it.
        if facts.home:
            site.use_origin(parse_stored(facts.home))

    def fix_region(self, language: str | None) -> str:
        """Return the audit's region. If there is none yet, the host or this language of a page gives it."""
        self.region = self.region or region_of(self._site.start.host, language)
        return self.region

    def record(self, url: PageUrl, forwards_to: str | None) -> None:
        """Store where the start page answered. The caller commits."""
        self.is_read = True
        self._site.use_origin(url)
        self._row.record_start_page(self._site.home.url, self.region, forwards_to)


def region_of(host: str, language: str | None) -> str:
    """Return the region by the host's country suffix, else by the page's language, or else the default."""
    suffix = host.rpartition(".")[2]
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if suffix.upper() in SUPPORTED_REGIONS and suffix not in _GENERIC_SUFFIXES:
        return suffix.upper()
    first, *subtags = re.split(r"[-_]", (language or "").strip())
    countries = [subtag.upper() for subtag in subtags if subtag.upper() in SUPPORTED_REGIONS]
    return countries[0] if countries else _LANGUAGES.get(first.lower(), _DEFAULT_REGION)


_STUB_LENGTH = 500
# A refresh for browsers without scripts, or one that is commented out.
_FALLBACK = re.compile(rb"(?:<noscript>|<!--)\s*<meta[^<>]{0,200}refresh", re.IGNORECASE)


def forward_target(body: bytes, contents: list[Content]) -> str | None:
    """Return where the refresh, the one frame or the script of a page with hardly any text leads."""
    links = [link for content in contents for link in content.links if link.role in ("page", "frame")]
    text = contents[0].visible_text
    if len(text) > _STUB_LENGTH:
        return None
    for link in links:
        if (link.location or "").lower() == "refresh" and not _FALLBACK.search(body):
            return link.url
    if len({link.url for link in links}) != 1 or "@" in text or _FALLBACK.search(body):
        return None
    is_forward = b"<frameset" in body.lower() or any(link.place == "script" for link in links)
    return links[0].url if is_forward else None
