"""Opens each input, tells its format, and hands it to the search for that format."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from schulcrawler.model import Content, Obstacle
from schulcrawler.offline.contents import BASE_URL, search_content, search_web_file
from schulcrawler.offline.query import Occurrence, Query
from schulcrawler.offline.streaming import decoded, search_table, search_text
from schulcrawler.readers.charset import decode
from schulcrawler.readers.documents.delimited import is_named_as_table, separator_of
from schulcrawler.readers.documents.signatures import format_of, is_document, is_text, promises_binary

if TYPE_CHECKING:
    from schulcrawler.readers.documents.worker import DocumentWorker

STANDARD_INPUT = "-"

_BLOCK_BYTES = 256 * 1024
_MAX_WHOLE_BYTES = 256 * 1024 * 1024
_WEB_TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "text/html"),
    **dict.fromkeys((".js", ".mjs"), "text/javascript"),
    **dict.fromkeys((".json", ".jsonld", ".webmanifest"), "application/json"),
    **dict.fromkeys((".xml", ".rss", ".atom"), "application/xml"),
    ".svg": "image/svg+xml",
    ".css": "text/css",
}
_PROSE_SUFFIXES = (".txt", ".md", ".markdown", ".log", ".csv", ".tsv")
_PAGE_START = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)
_WEB_STARTS = {
    "image/svg+xml": re.compile(r"\s*<svg\s"),
    "application/xml": re.compile(r"\s*<(?:\?xml|rss|feed)\s"),
    # Not any "<": a list of recipients begins with one too.
    "text/html": re.compile(
        r"\s*<(?:!--|(?:head|body|meta|script|div|p|span|a|b|ul|li|table|h\d)[\s>])", re.IGNORECASE
    ),
    # Not JSON Lines, which is a log and is streamed.
    "application/json": re.compile(r'\s*(?!\{.*\}\s*\n\s*\{)(?:\[\s*)?[\[{]\s*"(?:[^"\\\n]|\\.)*+"\s*[:,\]]'),
}
_NEEDS_BROWSER = {
    "empty_shell": "a script builds this page, and what it adds was not read",
    "disguise": "a script disguises an address, and only a browser could undo that",
}


class Inputs(ExitStack):
    """Searches files one after another. What cannot be read goes to `warn`, and sets `has_gaps`."""

    def __init__(self, query: Query, warn: Callable[[str, str], None]) -> None:
        super().__init__()
        self.has_gaps = False
        self._query = query
        self._warn = warn

    def search(self, name: str) -> Iterator[Occurrence]:
        try:
            with nullcontext(_standard_input()) if name == STANDARD_INPUT else Path(name).open("rb") as file:
                for occurrence in self._search_file(name, file):
                    occurrence.file = name
                    yield occurrence
        except OSError as error:
            self._report_gap(name, f"not read: {_cause(name, error)}")

    def _search_file(self, name: str, file: BinaryIO) -> Iterator[Occurrence]:
        head = file.read(_BLOCK_BYTES)
        # A terminal would wait for a second end of input.
        rest = iter(partial(file.read, _BLOCK_BYTES), b"") if len(head) == _BLOCK_BYTES else iter(())
        suffix = Path(name).suffix.lower()
        if is_document(head) or promises_binary(suffix):
            yield from self._search_whole(name, head, file, None)
        elif not is_text(head):
            self._report_gap(name, f"not read: {Obstacle.UNSUPPORTED}")
        elif web_type := _web_type(suffix, decode(head[:4096])):
            yield from self._search_whole(name, head, file, web_type)
        else:
            yield from self._search_stream(decoded(head, rest), is_named_as_table(suffix, ""))

    def _search_stream(self, pieces: Iterator[str], is_table: bool) -> Iterator[Occurrence]:
        first = next(pieces)
        if separator := separator_of(first, is_table):
            return search_table(chain([first], pieces), separator, self._query)
        return search_text(chain([first], pieces), self._query)

    def _search_whole(self, name: str, head: bytes, file: BinaryIO, web_type: str | None) -> Iterator[Occurrence]:
        body = head + file.read(_MAX_WHOLE_BYTES) if len(head) == _BLOCK_BYTES else head
        if len(body) > _MAX_WHOLE_BYTES:
            self._report_gap(name, f"not read: {Obstacle.TOO_COSTLY}")
            return
        url = f"{BASE_URL}file{Path(name).suffix.lower()}"
        if web_type and (content := _read_web(body, url, web_type)):
            yield from search_web_file(content, body, self._query)
        else:
            content = self._worker.read(body, url, "")
            yield from search_content(content, self._query)
        if content.obstacle:
            extent = "not fully read" if content.segments else "not read"
            self._report_gap(name, f"{extent}: {content.obstacle}")
        elif content.needs_browser:
            self._warn(name, _NEEDS_BROWSER[content.needs_browser])
        elif format_of(head) == "image":
            self._warn(name, "an image: its metadata was read, but not what it shows")

    @cached_property
    def _worker(self) -> "DocumentWorker":
        from schulcrawler.readers.documents.worker import DocumentWorker

        return self.enter_context(DocumentWorker())

    def _report_gap(self, name: str, message: str) -> None:
        self.has_gaps = True
        self._warn(name, message)


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError("It is closed")
    return sys.stdin.buffer


def _cause(name: str, error: OSError) -> str:
    if name.lower().startswith(("http://", "https://")):
        return "This is a URL, and `extract` opens no connection. To audit a site, use `schulcrawler crawl`"
    if isinstance(error, IsADirectoryError):
        return "This is a folder. Name its files, or audit it with `schulcrawler crawl`"
    return error.strerror or str(error)


def _web_type(suffix: str, start: str) -> str | None:
    if _PAGE_START.match(start):
        return "text/html"
    if suffix in _WEB_TYPES or suffix in _PROSE_SUFFIXES:
        return _WEB_TYPES.get(suffix)
    return next((web_type for web_type, pattern in _WEB_STARTS.items() if pattern.match(start)), None)


def _read_web(body: bytes, url: str, web_type: str) -> Content | None:
    from schulcrawler.readers.web import read_web  # Plain text is spared the time to load it.

    return read_web(body, url, web_type)
