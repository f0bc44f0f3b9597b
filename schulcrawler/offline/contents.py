"""Searches what a reader made of a document or a web file."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from schulcrawler.model import Content, Link, Segment
from schulcrawler.offline.query import Occurrence, Query
from schulcrawler.offline.streaming import decoded, search_text
from schulcrawler.scan import scan_urls

# Relative links are resolved against this, and are no findings.
BASE_URL = "https://local-file.invalid/"


def search_content(content: Content, query: Query) -> Iterator[Occurrence]:
    for segment in content.segments:
        for _, occurrence in query.occurrences(segment):
            yield occurrence
    for link in content.links:
        if not link.url.startswith(BASE_URL):
            yield from _search_link(link, content, query)


def search_web_file(content: Content, source: bytes, query: Query) -> list[Occurrence]:
    """Like `search_content`, in source order, with the line and column of each value that the source spells out."""
    spelled: defaultdict[tuple[str, str], deque[tuple[int, int]]] = defaultdict(deque)
    for plain in search_text(decoded(source, ()), replace(query, uncertain=True, bare=True)):
        spelled[plain.kind, plain.value].append((plain.line or 0, plain.column or 0))
    ordered = []
    position = (0, 0)  # One without a position of its own stays behind the one before it.
    for occurrence in search_content(content, query):
        if positions := spelled.get((occurrence.kind, occurrence.value)):
            occurrence.line, occurrence.column = position = positions.popleft()
        ordered.append((position, occurrence))
    return [occurrence for _, occurrence in sorted(ordered, key=itemgetter(0))]


def _search_link(link: Link, content: Content, query: Query) -> Iterator[Occurrence]:
    """A link's URL is taken whole: in prose, a last full stop or bracket would not be part of it."""
    if "url" in query.kinds:
        for hit in scan_urls(Content(content.source, links=[link]), lambda _: False):
            yield Occurrence(
                kind="url",
                value=hit.value,
                raw=hit.raw,
                confidence="high",
                location=hit.location,
                place=hit.place,
                registrable=hit.registrable,
            )
    origin = "/".join(link.url.split("/", 3)[:3])
    for _, occurrence in query.occurrences(Segment(origin, link.place, link.location, kinds=frozenset({"domain"}))):
        yield occurrence
