"""Which links lead further into the site, which limit each counts against, and which promise contacts."""

import re
from functools import lru_cache

from msgspec.structs import replace

from schulcrawler.cms.links import link_to
from schulcrawler.config.scope import Site
from schulcrawler.crawl.pages.viewers import documents_behind
from schulcrawler.model import Content, Hit
from schulcrawler.model.readings import SiteLink
from schulcrawler.readers.formats import category_by_name

_CONTACT_WORDS = re.compile(
    r"""impressum | imprint | kontakt | contact | contato | contatt | kollegium | lehrer | lehrkr | lehrpers | ansprech
      | schulleitung | sekretariat | verwaltung | mitarbeit | sprechstunde | sprechzeit | eltern(?:bei|ver|rat)
      | (?:f|foe|fo|fö|f%c3%b6)rderverein | datenschutz | beratung | sozialarbeit | (?:ue|ü|%c3%bc)ber.uns
      | (?<![a-z])(?:team|staff|people|personal|personen|faculty|about|directory|equipa|equipe|equipo)(?![a-z])
      | teachers | governors | docentes | professor | profesor | secretar | enseignants | mentions.l | aviso.legal""",
    re.VERBOSE,
)
_WRITTEN_PLACES = ("text", "hidden", "comment")


@lru_cache(maxsize=4096)
def promises_contacts(words: str) -> bool:
    return _CONTACT_WORDS.search(words.lower()) is not None


def split_links(content: Content, site: Site) -> tuple[Content, list[SiteLink]]:
    """Return the content without its links to the site, and those links. Only one with a login can be a finding."""
    own: dict[SiteLink, None] = {}
    kept = []
    for link in content.links:
        is_own = site.is_own(link.url)
        if not is_own or "@" in link.url:
            kept.append(link)
        if is_own and (site_link := link_to(link.url.partition("#")[0], link.role)):
            own[site_link._replace(is_promising=True) if promises_contacts(link.text) else site_link] = None
        if "?" in link.url or "#" in link.url:
            own.update((document, None) for url in documents_behind(link, site) if (document := link_to(url)))
    return replace(content, links=kept), list(own)


def link_in_text(hit: Hit) -> SiteLink | None:
    """A URL of the site that is written out. In code it is more often an endpoint than a page."""
    if hit.ocr and hit.doubt:
        return None  # A misread URL would be a guess.
    link = link_to(hit.value.partition("#")[0])
    is_document = category_by_name(hit.value.partition("?")[0]) == "document"
    return link if hit.place in _WRITTEN_PLACES or is_document else None
