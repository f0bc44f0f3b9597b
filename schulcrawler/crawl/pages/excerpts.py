"""The parts of a feed, an archive or a page's own summary that repeat other text."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from msgspec.structs import replace

from schulcrawler.cms.wordpress import post_of
from schulcrawler.config.scope import Site, parse_any
from schulcrawler.crawl.visit import Visit
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.finders.passages import Passage
from schulcrawler.model import Copy, Hit, Kind, PageUrl
from schulcrawler.readers.formats import category_by_name

_HREF = r"""href=["']?([^"'<>\s#][^"'<>\s]{0,2000})"""
# An excerpt begins with a title that is a link: in a heading, around one, or marked as a title.
_TITLE = re.compile(
    rf"""<(?:h[1-5][^<>]{{0,300}}+>\s*+(?:<span[^<>]{{0,200}}+>\s*+)?<a\s[^<>]{{0,300}}?{_HREF}
           | a\s(?=class=["'][^"'<>]{{0,100}}post-title)[^<>]{{0,300}}?{_HREF})""".encode(),
    re.VERBOSE,
)
_END = re.compile(
    rb"""</article>|</main>|<aside|<nav|<h1|<footer(?![^<>]{0,100}entry)
       | <(?:div|section)\s[^<>]{0,100}(?:id|class)=["'](?:site-)?(?:footer|sidebar)""",
    re.VERBOSE,
)
_CANONICAL = re.compile(rf"""<link\s(?=[^<>]{{0,300}}rel=["']?canonical)[^<>]{{0,300}}?{_HREF}""".encode())
_TAG = re.compile(r"<[^<>]*>")
_FEED_ROOT = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_FEED_ENTRY = re.compile(r"<(item|entry)[\s>](?:(?!<\1[\s>]).)*?</\1>", re.DOTALL)
_ENTRY_LINK = re.compile(
    r"""<link>\s*(?:<!\[CDATA\[)?([^<>\s\]]+)
      | <link\s(?![^<>]{0,500}rel=["'](?!alternate))[^<>]{0,500}?href=["']([^"'<>]+)""",
    re.VERBOSE,
)
_SUMMARY_PLACES = ("metadata", "script", "attribute")
_SUMMARISED_HITS = 300  # A summary is of a page's beginning.


class Excerpt(NamedTuple):
    """A stretch of a page's markup, and the page that its title leads to."""

    page: str
    start: int
    end: int


def _other_page(reference: str, base: PageUrl, site: Site) -> PageUrl | None:
    page_url = parse_any(unescape(reference), base.url)
    is_page = page_url and site.serves(page_url) and page_url.key != base.key and not category_by_name(page_url.path)
    return page_url if is_page else None


def is_feed(body: bytes) -> bool:
    """Whether a file is an RSS or Atom feed."""
    return _FEED_ROOT.search(body, 0, 2000) is not None


def feed_parts(feed: str, page_url: PageUrl, site: Site) -> Iterator[tuple[str, PageUrl | None]]:
    """Yield each entry with its page, and last the rest of the feed."""
    rest, position = [], 0
    for entry in _FEED_ENTRY.finditer(feed):
        link = _ENTRY_LINK.search(entry[0])
        if page := link and _other_page(link[1] or link[2], page_url, site):
            yield entry[0], page
            rest.append(feed[position : entry.start()])
            position = entry.end()
    yield "".join([*rest, feed[position:]]), None


def excerpts_in(markup: bytes, page_url: PageUrl, site: Site) -> list[Excerpt]:
    """Return the stretches of a page that begin with a link to another page as their title."""
    titles = list(_TITLE.finditer(markup))
    excerpts = []
    for title, limit in zip(titles, [*(title.start() for title in titles[1:]), len(markup)], strict=False):
        if page := _other_page((title[1] or title[2]).decode(errors="replace"), page_url, site):
            end = _END.search(markup, title.end(), limit)
            excerpts.append(Excerpt(page.url, title.start(), end.start() if end else limit))
    return excerpts


def _canonical_page(markup: bytes, page_url: PageUrl, site: Site) -> str | None:
    """The other page that this one says it is."""
    if (post := post_of(page_url.url)) != page_url.url:
        return post
    link = _CANONICAL.search(markup, 0, max(0, markup.find(b"</head>")) or len(markup))
    page = link and _other_page(link[1].decode(errors="replace"), page_url, site)
    return page.url if page else None


def attribute_copies(
    visit: Visit, copy: Copy | None, hits: list[Hit], passages: list[Passage], site: Site
) -> tuple[list[Hit], list[Passage]]:
    """Give each hit and passage of a page the other page that it repeats, if any, and drop the glued hits.

    `copy` is what the URL alone says, as that of a print view, an export or a revision does.
    """
    hits, markup = _without_glued(hits, passages), visit.page.markup if visit.page else b""
    if copy:
        passages = [replace(passage, copy=passage.copy or copy) for passage in passages]
    elif markup and {hit.kind for hit in hits}.intersection(personal_kinds()):  # Most pages are spared the search.
        if excerpts := excerpts_in(markup, visit.current, site):
            hits = _claimed_for_excerpts(hits, markup, excerpts)
        if page := _canonical_page(markup, visit.current, site):
            copy = Copy(page, "claimed")
    return [replace(hit, copy=hit.copy or copy) for hit in hits] if copy else hits, passages


def _without_glued(hits: list[Hit], passages: list[Passage]) -> list[Hit]:
    """A page's description for search engines is often its text less the tags, which glues words to its contacts."""
    values = {hit.value for hit in hits if hit.place == "text"}
    unshown = [hit for hit in hits if hit.place in _SUMMARY_PLACES and hit.value not in values]
    if not (values and {hit.kind for hit in unshown}.intersection(personal_kinds())):
        return hits
    shown: dict[tuple[Kind, Copy | None], list[str]] = {}  # Each item of a collection is a page of its own.
    for hit in hits:
        if hit.place == "text":
            shown.setdefault((hit.kind, hit.copy), []).append(_squeezed(hit.raw))
    text = _squeezed("".join(passage.text for passage in passages if passage.place == "text"))

    def is_glued(hit: Hit) -> bool:
        written = _squeezed(hit.raw)
        sources = shown.get((hit.kind, hit.copy), [])[:_SUMMARISED_HITS]
        return any(raw in written and raw != written for raw in sources) and written in text

    glued = set(filter(is_glued, unshown))
    return [hit for hit in hits if hit not in glued]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _claimed_for_excerpts(hits: list[Hit], markup: bytes, excerpts: list[Excerpt]) -> list[Hit]:
    """Mark the hits that stand in an excerpt and nowhere else on the page."""
    edges = [0, *(edge for excerpt in excerpts for edge in excerpt[1:]), len(markup)]
    rest = _spellings(b" ".join(markup[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    texts = [(Copy(page, "claimed"), _spellings(markup[start:end])) for page, start, end in excerpts]

    def claimed(hit: Hit) -> Hit:
        written = _squeezed(hit.raw)
        copy = None if written in rest else next((copy for copy, text in texts if written in text), None)
        return replace(hit, copy=copy) if copy else hit

    return list(map(claimed, hits))


def _spellings(markup: bytes) -> str:
    """As in the source and as it is shown, with no spaces."""
    source = markup.decode(errors="replace")
    return _squeezed(f"{source}|{unescape(source)}|{unescape(_TAG.sub('', source))}")
