"""The first page that an audit reads fixes the origin to ask and the region of phone numbers, or only forwards."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from phonenumbers import SUPPORTED_REGIONS

from schulcrawler.config.scope import Site, parse_stored
from schulcrawler.finders.phones.countries import prevailing_country
from schulcrawler.model import Content, PageUrl
from schulcrawler.store.audits import AuditRow

_TELLING_LENGTH = 100_000  # characters of a start page
_DEFAULT_REGION = "DE"
_REGIONS = tomllib.loads(Path(__file__).with_name("regions.toml").read_text("utf-8"))


_GERMAN = re.compile(r"\b(?:[Dd](?:er|ie|as)|und|für|mit|ist|[Uu]nser\w*|Impressum|Kontakt|Telefon|Schule)\b")
_COUNTRY_HOST = re.compile(r"(?<=[./@])([a-z\d-]+)\.(de|at|ch)(?![\w-]|\.\w)")
_ENGLISH = re.compile(r"\b(?:[Tt]he|and|for|with|is|[Oo]ur|of|Contact|[Ss]chool)\b")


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

    def fix_region(self, language: str | None, page: Content) -> str:
        """Return the audit's region. If there is none yet, the host or this page gives it."""
        if not self.region:
            self.region = region_of(self._site.start.host, language, page.visible_text, [one.url for one in page.links])
        return self.region

    def record(self, url: PageUrl, forwards_to: str | None) -> None:
        """Store where the start page answered. The caller commits."""
        self.is_read = True
        self._site.use_origin(url)
        self._row.record_start_page(self._site.home.url, self.region, forwards_to)


def region_of(host: str, language: str | None, text: str = "", links: Iterable[str] = ()) -> str:
    """Return the region by the host's country suffix, else by a page's language, text and links, else the default."""
    suffix = host.rpartition(".")[2]
    if region := _listed("by_suffix", suffix):
        return region
    if suffix.upper() in SUPPORTED_REGIONS and suffix not in _REGIONS["generic_suffixes"].split():
        return suffix.upper()
    text = text[:_TELLING_LENGTH]
    first, *subtags = re.split(r"[-_]", (language or "").strip())
    english, german = len(_ENGLISH.findall(text)), len(_GERMAN.findall(text))
    if first.lower() == "en" and (german > english or (german == english and "".join(subtags).upper() == "US")):
        first, subtags = "de", []  # It is the theme's default, which nobody has changed.
    may_be_neighbour = first.lower() in ("de", "") and "".join(subtags).upper() in ("", "DE")  # also a theme's default
    if may_be_neighbour and (region := prevailing_country(text) or _linked_country(text, links)):
        return region
    countries = [subtag.upper() for subtag in subtags if subtag.upper() in SUPPORTED_REGIONS]
    return countries[0] if countries else _listed("by_language", first.lower()) or _DEFAULT_REGION


def _linked_country(text: str, links: Iterable[str]) -> str | None:
    """Return the country of most of the hosts that a page names. One alone may be that of the site's maker."""
    hosts = set(_COUNTRY_HOST.findall(" ".join([text, *links]).lower()))
    counts = Counter(suffix.upper() for _, suffix in hosts)
    region = next((one for one, count in counts.items() if count > 1 and count * 3 > counts.total() * 2), None)
    return None if region == "CH" and "ß" in text else region  # which the Swiss do not write


def _listed(table: str, code: str) -> str | None:
    return next((region for region, codes in _REGIONS[table].items() if code in codes.split()), None)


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
