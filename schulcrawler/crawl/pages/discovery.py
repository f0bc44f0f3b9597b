"""What a response says beyond its own text: its platform and API, the pages it repeats, the files it lists."""

from collections.abc import Callable
from zlib import crc32

from msgspec.structs import replace

from schulcrawler.cms import PLATFORMS, generator_of
from schulcrawler.cms.library_files import is_library_file
from schulcrawler.config.scope import Site
from schulcrawler.crawl.frontier.sampling import Sampler
from schulcrawler.crawl.pages.excerpts import canonical_page, claim_for_excerpts, excerpts_in, feed_parts, is_feed
from schulcrawler.crawl.pages.links import promises_contacts, take_site_links
from schulcrawler.crawl.pages.listings import entries_of, is_listing
from schulcrawler.crawl.visit import Visit
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model import Content, Hit
from schulcrawler.model.copies import Copy
from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.model.readings import Reading, SiteLink
from schulcrawler.readers.web.assets import read_xml_file
from schulcrawler.system.charset import decode_web_file

Header = Callable[[str], str]

_APIS = {name: platform.api for name, platform in PLATFORMS.items() if platform.api}


class Discovery:
    """Looks at each response that was read anew. What it learns goes into the reading, and so outlasts a 304."""

    def __init__(self, site: Site, sampler: Sampler) -> None:
        self._site = site
        self._sampler = sampler
        self._personal_kinds = frozenset(personal_kinds())

    def parts(self, visit: Visit, body: bytes, header: Header, whole: Content, reading: Reading) -> list[Content]:
        """A collection item by item and a feed entry by entry, each as a copy of its page. Other files stay whole."""
        if visit.budget == "api" or whole.source == "asset":
            for api in _APIS.values():
                if answer := api.read(body, visit.address, header):
                    reading.links += answer.links
                    reading.gives = answer.gives
                    return answer.contents
        if visit.budget == "api":
            raise Skip(Reason.UNREADABLE, Cause.NO_API_ANSWER())
        if whole.source == "asset" and is_library_file(visit.address.url):
            reading.links += map(_icon_aside, take_site_links(whole, self._site))
        if whole.source != "asset" or not is_feed(body):
            return [whole]
        contents = []
        for markup, page in feed_parts(decode_web_file(body, header("Content-Type")), visit.address, self._site):
            contents.append(content := read_xml_file(markup, visit.address.url))
            reading.links += [link._replace(via="aside") for link in take_site_links(content, self._site)]
            if page:
                machinery = self._sampler.by_url(page)  # A wiki's feed links to comparisons.
                content.copy = Copy(machinery.copy.of if machinery and machinery.copy else page.url, "entry")
        return contents

    def examine(self, visit: Visit, markup: bytes, header: Header, reading: Reading) -> None:
        """For a page in HTML, once the reading has its links."""
        address = visit.address
        if self._site.folder:
            return
        if is_listing(markup):
            reading.is_listing, reading.links = True, list(entries_of(address, reading.links))
            return
        machinery = self._sampler.machinery_of(address, visit.role)
        if (machinery and not machinery.is_archive) or (visit.is_unlinked and self._is_upload_page(markup)):
            reading.links = [link._replace(via="aside") for link in reading.links]
        elif machinery and machinery.is_doubtful and len(excerpts := excerpts_in(markup, address, self._site)) > 1:
            reading.excerpts = [crc32(excerpt.page.encode()) for excerpt in excerpts]
        reading.platform = generator_of(markup)
        for name, api in _APIS.items():
            places = (place for place in (header("Link").encode(), markup) if api.sign in place)
            if urls := next(filter(None, (api.entries(place.decode("latin-1"), address) for place in places)), None):
                reading.platform = name
                reading.links += [SiteLink(url, "api") for url in urls]

    def _is_upload_page(self, markup: bytes) -> bool:
        return any(one.upload_page and one.upload_page.search(markup) for one in self._sampler.platforms)

    def copy_by_url(self, visit: Visit) -> Copy | None:
        """The page that a print view, an export or a revision repeats."""
        machinery = self._sampler.machinery_of(visit.address, visit.role)
        return machinery.copy if machinery else None

    def attribute(self, visit: Visit, markup: bytes, hits: list[Hit]) -> list[Hit]:
        """Gives each hit the page that it repeats, if any. `markup` is empty unless the response was HTML."""
        copy = self.copy_by_url(visit)
        # Most pages hold no contact, and are spared the search.
        if not copy and markup and any(hit.kind in self._personal_kinds for hit in hits):
            if excerpts := excerpts_in(markup, visit.address, self._site):
                hits = claim_for_excerpts(hits, markup, excerpts)
            if page := canonical_page(markup, visit.address, self._site):
                copy = Copy(page, "claimed")
        return [hit if hit.copy else replace(hit, copy=copy) for hit in hits] if copy else hits


def _icon_aside(link: SiteLink) -> SiteLink:
    """A theme's style sheet names dozens of icons, which are sampled like machinery."""
    return link._replace(via="aside") if ".svg" in link.url and not promises_contacts(link.url) else link
