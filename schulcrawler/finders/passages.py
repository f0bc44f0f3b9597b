"""The text of a file in which a person may be named, as it is searched and stored."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from urllib.parse import unquote

from msgspec import Struct

from schulcrawler.model import Content, Place, Segment, Source
from schulcrawler.model.copies import Copy

_CELL = re.compile(r"(?<![^ !])[A-Z]{1,3}(?=\d+$)")
_WRAPPED_WORD = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=[a-zß-ÿ])(?!und |oder )")
_ESCAPE = re.compile("%[2-9A-Fa-f][0-9A-Fa-f]")


class Passage(Struct, frozen=True, gc=False, omit_defaults=True):
    """Text from one place of a file, with no password in it."""

    text: str
    source: Source
    place: Place
    location: str | None = None
    copy: Copy | None = None


def passages_of(
    contents: Iterable[Content], url: str, site_links: Iterable[str], mask: Callable[[str], str]
) -> list[Passage]:
    """Return a file's prose, addresses and links, and its own URL. `mask` takes the passwords out."""
    origin = "/".join(url.split("/", 3)[:3])
    paths = "\n".join(dict.fromkeys(link.removeprefix(origin) for link in site_links if link != url))
    passages = []
    for number, content in enumerate(contents):
        segments = [segment for segment in content.segments if segment.admits("name") or segment.admits("email")]
        segments.append(Segment("\n".join(link.url for link in content.links), "link"))
        if number == 0:
            segments += [Segment(paths, "link"), Segment(url.removeprefix(origin), "metadata", "URL")]
        for segment in _with_rows_joined(segments):
            if text := _plain_text(segment, content.source, mask):
                location = segment.location and mask(segment.location)
                passages.append(Passage(text, content.source, segment.place, location, content.copy))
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
            yield Segment("\t".join(cell.text for cell in cells), cells[0].place, cells[0].location)
        else:
            yield from group


def _row_of(segment: Segment) -> str | None:
    row, is_cell = _CELL.subn("", segment.location or "")
    return row if is_cell and segment.place in ("text", "hidden") else None
