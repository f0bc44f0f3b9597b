"""The URLs in a sitemap, however sloppy: an index, a feed, plain text, gzipped or not."""

import re
from html import unescape
from itertools import islice
from typing import NamedTuple

from schulcrawler.config.scope import resolve
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.system.charset import decode
from schulcrawler.system.unpacking import BrokenStreamError, gunzipped

MAX_URLS = 100_000  # twice what the protocol allows
# No XML parser: one stray ampersand would cost the rest of the file.
_ENTRY = re.compile(
    r"<(?:\w+:)?(?P<parent>sitemap|url)[\s>]"
    r"""|<link\s[^<>]{0,200}?href=["'](?P<href>[^"'<>]{1,2048})"""
    r"|<(?:\w+:)?(?:loc|link)(?:\s[^<>]{0,200})?>\s*(?:<!\[CDATA\[(?P<data>[^<>]{1,2048}?)\]\]>|(?P<text>[^<]{1,2048}))",
    re.IGNORECASE,
)
_LINE = re.compile(r"^[ \t]*((?:https?:/)?/[^\s<>]{0,2048})[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)
_ENTITY = re.compile(r"&#?\w+;")


class Sitemap(NamedTuple):
    """The URLs that one sitemap file lists."""

    pages: list[str]
    sitemaps: list[str]
    is_cut: bool


def read_sitemap(body: bytes, url: str, max_bytes: int) -> Sitemap:
    """Return the URLs in a sitemap file. Raises `Skip` if it is cut off or too large."""
    text = decode(_unpacked(body, max_bytes))
    pages: list[str] = []
    sitemaps: list[str] = []
    if not text.lstrip().startswith("<") and "<loc" not in text:
        pages = [found for line in islice(_LINE.finditer(text), MAX_URLS + 1) if (found := resolve(line[1], url))]
    current = pages
    for entry in _ENTRY.finditer(text) if not re.search(r"<html", text[:2000], re.IGNORECASE) else ():
        if len(pages) + len(sitemaps) > MAX_URLS:
            break
        if parent := entry["parent"]:
            current = sitemaps if parent.lower() == "sitemap" else pages
            continue
        escaped = entry["text"] or entry["href"]
        reference = (entry["data"] or _ENTITY.sub(lambda entity: unescape(entity[0]), escaped)).strip()
        if reference and (found := resolve(reference, url)):
            (sitemaps if re.search(r"sitemap[^/]*\.xml(\.gz)?$", found) else current).append(found)
    return Sitemap(pages, sitemaps, len(pages) + len(sitemaps) > MAX_URLS)


def _unpacked(body: bytes, max_bytes: int) -> bytes:
    unpacked = bytearray()
    try:
        for piece in gunzipped(body):
            unpacked += piece
            if len(unpacked) > max_bytes:
                raise Skip(Reason.TOO_LARGE, Message("over_size_limit_unpacked"))
    except BrokenStreamError:
        raise Skip(Reason.CONNECTION, Message("cut_off")) from None
    return bytes(unpacked)
