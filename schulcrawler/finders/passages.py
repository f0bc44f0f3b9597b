"""The text of a file in which a person may be named, as it is searched and stored."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from string import ascii_uppercase, digits
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from schulcrawler.model import Content, Copy, Place, Segment, Source

_WRAPPED_WORD = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=[a-zß-ÿ])(?!und |oder )")
_ESCAPE = re.compile("%[2-9A-Fa-f][0-9A-Fa-f]")


class Passage(Struct, frozen=True, gc=False, omit_defaults=True):
    """Text from one place of a file, with no password in it."""

    text: str
    source: Source
    place: Place
    location: str | None = None
    copy: Copy | None = None


def with_urls(contents: Sequence[Content], url: str, site_links: Iterable[str]) -> list[Content]:
    """Add a file's own URL and its links within the site, which the crawl has taken out of its contents."""
    origin = "/".join(url.split("/", 3)[:3])
    paths = "\n".join(dict.fromkeys(link.removeprefix(origin) for link in site_links if link != url))
    segments = [Segment(url.removeprefix(origin), "metadata", "URL"), Segment(paths, "link")]
    return [*contents, Content(contents[0].source, segments)] if contents else []


def searched_segments(content: Content, mask: Callable[[str], str]) -> Iterator[Segment]:
    """Yield a content's prose, addresses and links. `mask` takes the passwords out."""
    segments = [segment for segment in content.segments if segment.admits("name") or segment.admits("email")]
    for segment in (*_with_rows_joined(segments), Segment("\n".join(link.url for link in content.links), "link")):
        if text := _plain_text(segment, content.source, mask):
            location = segment.location and mask(segment.location)
            unsure = segment.unsure if text == segment.text else ()
            yield replace(segment, text=text, location=location, disguise=None, raw=None, kinds=None, unsure=unsure)


def passages_of(contents: Iterable[Content], mask: Callable[[str], str]) -> list[Passage]:
    """Return the distinct passages of a page's contents, with `mask` applied."""
    passages = (
        Passage(segment.text, content.source, segment.place, segment.location, content.copy)
        for content in contents
        for segment in searched_segments(content, mask)
    )
    return list(dict.fromkeys(passages))


def _plain_text(segment: Segment, source: Source, mask: Callable[[str], str]) -> str:
    text = mask(segment.text)
    if "%" in text and _ESCAPE.search(text):
        text = mask(unquote(text))
    if source == "document":
        return mask(_WRAPPED_WORD.sub("", text)) if "-\n" in text else text
    # A script's escapes may give half a character, which cannot be stored.
    return text if segment.place == "text" else text.encode(errors="replace").decode()


def _with_rows_joined(segments: list[Segment]) -> Iterator[Segment]:
    """A sheet's cells are segments of their own, and a name may fill two. A row is located by its first cell."""
    for row, group in groupby(segments, _row_of):
        if row:
            cells = list(group)
            yield replace(cells[0], text="\t".join(cell.text for cell in cells))
        else:
            yield from group


def _row_of(segment: Segment) -> tuple[str, str] | None:
    return row_of_cell(segment.location) if segment.location and segment.place in ("text", "hidden") else None


def is_in_flow(segment: Segment, source: Source) -> bool:
    """Whether it is part of the running text, as a document's hidden words and rows are."""
    return segment.place == "text" or (segment.place == "hidden" and source == "document")


def is_header(segment: Segment) -> bool:
    """Whether it is a document's, which a reader hands over after the text."""
    return (segment.location or "").endswith("header")


def row_of_cell(location: str) -> tuple[str, str] | None:
    """Return the sheet and the row of a location such as "Eltern!B12". None if it is no cell."""
    column = location.rstrip(digits)
    sheet = column.rstrip(ascii_uppercase)
    is_cell = len(sheet) < len(column) < len(location) and (not sheet or sheet.endswith(("!", ", ")))
    return (sheet, location[len(column) :]) if is_cell else None
