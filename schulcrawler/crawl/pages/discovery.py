"""What a response says beyond its own text: its platform and API, the pages it repeats, the files it lists."""

from collections.abc import Callable
from typing import NamedTuple

from schulcrawler.cms import PLATFORMS, generator_of, is_library_code, is_library_file
from schulcrawler.config.scope import Site, is_download, parse_stored
from schulcrawler.crawl.frontier.sampling import Sampler
from schulcrawler.crawl.frontier.traps import sentence_digests
from schulcrawler.crawl.pages.articles import article_in
from schulcrawler.crawl.pages.excerpts import (
    Excerpt,
    canonical_page,
    excerpts_in,
    feed_parts,
    is_feed,
    own_text,
    page_digest,
)
from schulcrawler.crawl.pages.links import promises_contacts, split_links
from schulcrawler.crawl.pages.listings import entries_of, is_listing
from schulcrawler.crawl.visit import Visit
from schulcrawler.languages.wording import Message
from schulcrawler.model import INDIRECT, Content, Copy, PageUrl, Reason, SiteLink, Skip
from schulcrawler.readers.web.assets import read_xml_file
from schulcrawler.system.charset import decode_web_file

Header = Callable[[str], str]

_APIS = {name: platform.api for name, platform in PLATFORMS.items() if platform.api}


class Parts(NamedTuple):
    """A response, cut into the contents that the finders read."""

    contents: list[Content]
    links: list[SiteLink]  # to the site, besides those that the contents still hold
    api_items: list[str]


class PageFacts(NamedTuple):
    """What an HTML page says about the site."""

    links: list[SiteLink]
    platform: str = ""
    is_listing: bool = False
    excerpts: tuple[int, ...] = ()
    own_text: tuple[int, ...] = ()
    canonical: str = ""
    article: str = ""


class Discovery:
    """Looks at each response that was read anew. What it learns goes into the reading, and so outlasts a 304."""

    def __init__(self, site: Site, sampler: Sampler) -> None:
        self._site = site
        self._sampler = sampler

    def parts(self, visit: Visit, body: bytes, header: Header, whole: Content) -> Parts:
        """Cut a collection into its items and a feed into its entries, each a copy of its page. Others stay whole."""
        if visit.budget == "api" or whole.source == "asset":
            for api in _APIS.values():
                if answer := api.read(body, visit.current, header):
                    return Parts(answer.contents, answer.links, answer.items)
        if visit.budget == "api":
            raise Skip(Reason.UNREADABLE, Message("no_api_answer"))
        if whole.source == "asset" and is_feed(body):
            return self._entries_of(decode_web_file(body, header("Content-Type")), visit.current)
        if whole.source == "asset" and is_library_file(visit.current.url):
            content, links = split_links(whole, self._site)
            if is_library_code(visit.current.url, body):  # Its markup tests the browser, and leads nowhere.
                links = [link for link in links if link.budget not in ("page", "data") or _is_file(link)]
            return Parts([content], [_indirect(link) if _is_icon(link) else link for link in links], [])
        return Parts([whole], [], [])

    def _entries_of(self, feed: str, url: PageUrl) -> Parts:
        parts = Parts([], [], [])
        for markup, page in feed_parts(feed, url, self._site):
            content, links = split_links(read_xml_file(markup, url.url), self._site)
            if page:
                generated = self._sampler.by_url(page)  # A wiki's feed links to comparisons.
                content.copy = Copy(generated.copy.of if generated and generated.copy else page.url, "entry")
            parts.contents.append(content)
            parts.links.extend(map(_indirect, links))
        return parts

    def facts(self, visit: Visit, markup: bytes, header: Header, links: list[SiteLink]) -> PageFacts:
        """Return what an HTML page with these links says about the site."""
        url, excerpts = visit.current, list[Excerpt]()
        if not self._site.discovers_urls:
            return PageFacts(links)
        if is_listing(markup):
            return PageFacts(list(entries_of(url, links)), is_listing=True)
        generated, sentences = self._sampler.generated_of(url, visit.role), list[int]()
        named = PLATFORMS.get(platform := generator_of(markup))
        article = article_in(markup, named.article) if named and named.article else ""
        is_copy = generated is not None and not generated.is_archive
        if is_copy or (visit.is_unlinked and self._is_upload_page(markup)):
            links = list(map(_indirect, links))
        elif generated:
            excerpts = excerpts_in(markup, url, self._site)
            sentences = sentence_digests(own_text(markup, excerpts), url) if not article else []
        if named and (itself := named.links_to_itself(markup)):
            links = [link for link in links if not itself.search(link.url)]
        for name, api in _APIS.items():
            places = (place for place in (header("Link").encode(), markup) if api.sign in place)
            if entries := next(filter(None, (api.entries(place.decode("latin-1"), url) for place in places)), None):
                platform, links = name, [*links, *(SiteLink(entry, "api") for entry in entries)]
        digests = tuple(page_digest(excerpt.page) for excerpt in excerpts) if len(excerpts) > 1 else ()
        canonical = canonical_page(markup, url, self._site)
        return PageFacts(links, platform, False, digests, tuple(sentences), canonical.key if canonical else "", article)

    def _is_upload_page(self, markup: bytes) -> bool:
        return any(one.upload_page and one.upload_page.search(markup) for one in self._sampler.platforms)


def _indirect(link: SiteLink) -> SiteLink:
    return link._replace(via=INDIRECT)


def _is_file(link: SiteLink) -> bool:
    return is_download(parse_stored(link.url))


def _is_icon(link: SiteLink) -> bool:
    """A theme's style sheet names dozens of icons, of which a sample is enough."""
    return ".svg" in link.url and not promises_contacts(link.url)
