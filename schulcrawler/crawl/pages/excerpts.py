"""The parts of a feed, an archive or a page's own summary that repeat other text."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from schulcrawler.cms import PLATFORMS, TEASER
from schulcrawler.cms.definition import copy_of, parameters_of
from schulcrawler.cms.wordpress import post_of
from schulcrawler.config.scope import Site, parse_any, parse_canonical
from schulcrawler.crawl.visit import Visit
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.finders.passages import Passage
from schulcrawler.model import Copy, Hit, Kind, PageUrl
from schulcrawler.readers.formats import category_by_name
from schulcrawler.readers.web.page import read_html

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
_ARTICLE_END = re.compile(rb"</article>")
_CANONICAL = re.compile(rf"""<link\s(?=[^<>]{{0,300}}rel=["']?canonical)[^<>]{{0,300}}?{_HREF}""".encode())
_TAG = re.compile(r"<[^<>]*>")
_UNSHOWN = re.compile(r"<(script|style|head|nav|select)\b(?:[^<]++|<(?!/\1))*+", re.IGNORECASE)
_LINK = re.compile(r"<a\s[^<>]*+>[^<]*+")
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|t[dhr]|h\d|d[dt]|br|section)\b[^<>]*>", re.IGNORECASE)
_TEASER_REACH = 600  # from the element that holds a teaser to its title
_PART_PARAMETERS = frozenset(name for one in PLATFORMS.values() if one.article for name in one.article.parts)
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


def page_digest(url: str) -> int:
    """Return the number by which a reading names a page that it quotes."""
    return crc32(url.encode())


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
        target = (title[1] or title[2]).decode(errors="replace")
        # A comment's title links to the page on which it stands, under another URL.
        if "#comment" not in target and (page := _other_page(target, page_url, site)):
            # An article's own footer or menu may stand before its text.
            before = markup[max(0, title.start() - _TEASER_REACH) : title.start()]
            is_in_article = before.rfind(b"<article") > before.rfind(b"</article>")
            end = is_in_article and _ARTICLE_END.search(markup, title.end(), limit)
            end = end or _END.search(markup, title.end(), limit)
            excerpts.append(Excerpt(page.url, title.start(), end.start() if end else limit))
    return excerpts


def _outside(markup: bytes, excerpts: list[Excerpt]) -> bytes:
    edges = [0, *(edge for excerpt in excerpts for edge in excerpt[1:]), len(markup)]
    return b" ".join(markup[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def own_text(markup: bytes, excerpts: list[Excerpt]) -> str:
    """Return the lines of an archive that are neither excerpts nor links."""
    source = _LINK.sub(" ", _UNSHOWN.sub(" ", _outside(markup, excerpts).decode(errors="replace")))
    return unescape(_TAG.sub(" ", _BLOCK_TAG.sub("\n", " ".join(source.split()))))


def canonical_page(markup: bytes, page_url: PageUrl, site: Site) -> PageUrl | None:
    """Return the other page that this one says it is."""
    if (post := post_of(page_url.url)) != page_url.url:
        return parse_canonical(post)
    link = _CANONICAL.search(markup, 0, max(0, markup.find(b"</head>")) or len(markup))
    return _other_page(link[1].decode(errors="replace"), page_url, site) if link else None


def _whole_article(visit: Visit) -> Copy | None:
    """The article of which this is one page."""
    names = parameters_of(visit.current).keys()
    is_part = visit.page and visit.page.reading.article and not names.isdisjoint(_PART_PARAMETERS)
    return copy_of(visit.current, names - _PART_PARAMETERS, "part") if is_part else None


def attribute_copies(
    visit: Visit, copy: Copy | None, hits: list[Hit], passages: list[Passage], site: Site
) -> tuple[list[Hit], list[Passage]]:
    """Give each hit and passage of a page the other page that it repeats, if any, and drop the glued hits.

    `copy` is what the URL alone says, as that of a print view, an export or a revision does.
    """
    hits, markup = _without_glued(hits, passages), visit.page.markup if visit.page else b""
    canonical = canonical_page(markup, visit.current, site) if markup else None
    if copy:
        # A canonical link outranks what the URL suggests, unless a theme has given all pages the start page's.
        if canonical and canonical.key != site.home.key and canonical.path + canonical.query != "/":
            copy = Copy(canonical.url, copy.kind)
        passages = [replace(passage, copy=passage.copy or copy) for passage in passages]
    elif markup and {hit.kind for hit in hits}.intersection(personal_kinds()):  # Most pages are spared the search.
        if excerpts := excerpts_in(markup, visit.current, site):
            hits = _claimed_for_excerpts(hits, markup, excerpts, visit.current)
        copy = _whole_article(visit) or (Copy(canonical.url, "claimed") if canonical else None)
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


def _claimed_for_excerpts(hits: list[Hit], markup: bytes, excerpts: list[Excerpt], page_url: PageUrl) -> list[Hit]:
    """Mark the hits that stand in an excerpt and nowhere else on the page."""
    has_disguise = any(hit.disguise for hit in hits)

    def spellings(piece: bytes) -> str:
        # A script spells its address in no one piece of the source.
        segments = read_html(piece.decode(errors="replace"), page_url.url).segments if has_disguise else []
        return _spellings(piece) + "|".join(segment.text.lower() for segment in segments if segment.disguise)

    rest, texts = spellings(_outside(markup, excerpts)), []
    for page, start, end in excerpts:
        is_teaser = TEASER.search(markup, max(0, start - _TEASER_REACH), start)
        texts.append((Copy(page, "part" if is_teaser else "claimed"), spellings(markup[start:end])))

    def claimed(hit: Hit) -> Hit:
        is_decoded = hit.disguise and any(hit.value in text for text in (rest, *(text for _, text in texts)))
        written = hit.value if is_decoded else _squeezed(hit.raw)
        copy = None if written in rest else next((copy for copy, text in texts if written in text), None)
        return replace(hit, copy=copy) if copy else hit

    return list(map(claimed, hits))


def _spellings(markup: bytes) -> str:
    """As in the source and as it is shown, with no spaces."""
    source = markup.decode(errors="replace")
    return _squeezed(f"{source}|{unescape(source)}|{unescape(_TAG.sub('', source))}")
