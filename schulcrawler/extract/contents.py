"""Searches what a reader made of a document or a web file."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from schulcrawler.extract.options import ExtractOptions, Result
from schulcrawler.extract.streaming import Cursor
from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.finders.scan import overruled, scan
from schulcrawler.model import Content, Link, Place, Segment

# Relative links are resolved against this, and are no findings.
BASE_URL = "https://local-file.invalid/"

_MARKUP = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z))|(?P<code><(script|style)\b.*?(?:</\3|\Z))|(?P<tag><[a-z][^<>]*+)|(?P<text>.[^<]*)",
    re.DOTALL | re.IGNORECASE,
)
# The parts of a page's source in which each place can lie.
_PARTS: dict[Place, tuple[str, ...]] = {
    "text": ("text",),
    "hidden": ("text", "tag"),
    "comment": ("comment",),
    "script": ("code", "tag"),
    "style": ("code", "tag"),
}
_PARTS_OF_ATTRIBUTES = ("tag", "code", "text")


def search_content(content: Content, query: ExtractOptions) -> Iterator[Result]:
    """Yield each result in a file's text and links."""
    found = [(segment, one) for segment in content.segments for _, one in query.results(segment)]
    is_overruled = overruled(found)
    found = [one for one in found if not is_overruled(*one)]
    if any(result.ocr for _, result in found):
        _doubt_look_alikes([result for _, result in found if result.kind == "email"])
        found = [(segment, result) for segment, result in found if query.uncertain or result.confidence == "high"]
    # A reader may hand over a decoded text beside the plain one. Both are one result.
    twins = Counter((one.kind, one.value, one.place) for segment, one in found if segment.disguise)
    for _, result in found:
        key = (result.kind, result.value, result.place)
        if twins[key] and not result.disguise:
            twins[key] -= 1
        else:
            yield result
    for link in content.links:
        if not link.url.startswith(BASE_URL):
            yield from _search_link(link, content, query)


def _doubt_look_alikes(addresses: list[Result]) -> None:
    look_alikes = LookAlikes(result.value for result in addresses if not result.ocr)
    for result in addresses:
        result.doubt = result.doubt or look_alikes.doubt_about(result.value, result.location)


def search_web_file(content: Content, source: str, query: ExtractOptions, first_line: int = 1) -> list[Result]:
    """Like `search_content`, in source order, with the line and column of each value that the source spells out."""
    spelled = _spelled_out(source, content.source == "html", query)
    ordered = []
    offset = 0  # A result that the source does not spell out is sorted right after the previous one.
    for result in search_content(content, query):
        parts = _PARTS.get(result.place, _PARTS_OF_ATTRIBUTES) if content.source == "html" else ("text",)
        offsets = next(filter(None, (spelled.get((result.kind, result.value, part)) for part in parts)), None)
        found = offsets.popleft() if offsets else source.find(result.raw) if result.disguise else -1
        offset = found if found >= 0 else offset
        ordered.append((offset, found >= 0, result))
    cursor = Cursor(first_line)
    return [
        cursor.mark(result, source, offset) if is_spelled else result
        for offset, is_spelled, result in sorted(ordered, key=itemgetter(0))
    ]


def _spelled_out(source: str, is_page: bool, query: ExtractOptions) -> dict[tuple[str, str, str], deque[int]]:
    """The offsets at which the source, read as plain text, has each kind and value, by the part they lie in."""
    parts = [(part.start(), str(part.lastgroup)) for part in _MARKUP.finditer(source)] if is_page else [(0, "text")]
    spelled = defaultdict[tuple[str, str, str], deque[int]](deque)
    widest = replace(query, uncertain=True, options=replace(query.options, bare=True))
    for offset, plain in widest.results(Segment(source)):
        _, part = parts[bisect_right(parts, offset, key=itemgetter(0)) - 1]
        spelled[plain.kind, plain.value, part].append(offset)
    return spelled


def _search_link(link: Link, content: Content, query: ExtractOptions) -> Iterator[Result]:
    """A link's URL is taken whole: in prose, a last full stop or bracket would not be part of it."""
    alone = Content(content.source, links=[link])
    # The domain is found in the text of the link's origin below, where the flags for domains apply.
    for hit in (hit for kind in query.kinds if kind != "domain" for hit in scan(alone, kind, query.options)):
        if query.uncertain or not hit.doubt:
            yield hit.as_record(Result)
    origin = "/".join(link.url.split("/", 3)[:3])
    for _, result in query.results(Segment(origin, link.place, link.location, kinds=frozenset({"domain"}))):
        yield result
