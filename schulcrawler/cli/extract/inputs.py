"""Opens each input, tells its format, and hands it to the search for that format."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from schulcrawler.cli.extract.contents import BASE_URL, search_content, search_web_file
from schulcrawler.cli.extract.query import Occurrence, Query
from schulcrawler.cli.extract.streaming import decoded, search_table, search_text
from schulcrawler.model import Content, Obstacle, Segment
from schulcrawler.readers.documents.delimited import is_named_as_table, lines_of, separator_of
from schulcrawler.readers.documents.signatures import format_of, is_document, is_text, promises_binary

if TYPE_CHECKING:
    from schulcrawler.readers.documents.worker import DocumentWorker

STANDARD_INPUT = "-"

_BLOCK_BYTES = 256 * 1024
_MAX_WHOLE_BYTES = 256 * 1024 * 1024
_LINES_AT_ONCE = 1000
_CONTENT_TYPE = "text/plain"  # so that a stray tag does not make a text a page
_WEB_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".js", ".mjs", ".css", ".json", ".jsonld", ".webmanifest")
_MAY_BE_WEB = re.compile(rb"<\x00*[a-zA-Z!?]|\A[\s\x00\xbb\xbf\xef\xfe\xff]*[\[{]")
_JSON_LINES = re.compile(rb"(?:\xef\xbb\xbf)?\{.*\}\r?\n\{")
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
        # After a short block, a terminal would wait for a second end of input.
        rest = iter(partial(file.read, _BLOCK_BYTES), b"") if len(head) == _BLOCK_BYTES else iter(())
        url = f"{BASE_URL}file{Path(name).suffix.lower()}"
        if is_document(head) or promises_binary(url):
            return self._search_whole(name, chain([head], rest), url)
        if not is_text(head):
            self._report_gap(name, f"not read: {Obstacle.UNSUPPORTED}")
            return iter(())
        if not _is_web_file(head, url):
            return _search_stream(decoded(head, rest), is_named_as_table(url, ""), self._query)
        if _JSON_LINES.match(head):
            return _search_json_lines(decoded(head, rest), self._query)
        return self._search_whole(name, chain([head], rest), url)

    def _search_whole(self, name: str, blocks: Iterator[bytes], url: str) -> Iterator[Occurrence]:
        body = b"".join(islice(blocks, _MAX_WHOLE_BYTES // _BLOCK_BYTES))
        if next(blocks, None):
            self._report_gap(name, f"not read: {Obstacle.TOO_COSTLY}")
            return
        if not is_document(body) and (page := _read_web(body, url)):
            content, source = page
            yield from search_web_file(content, source, self._query)
        else:
            content = self._worker.read(body, url, "")
            yield from search_content(content, self._query)
        if content.obstacle:
            is_partial = any(segment.place != "metadata" for segment in content.segments)
            self._report_gap(name, f"{'not fully read' if is_partial else 'not read'}: {content.obstacle}")
        elif promises_binary(url) and not is_document(body):
            self._report_gap(name, "not read as a document: It is a web page under a document's name")
        elif content.needs_browser:
            self._warn(name, _NEEDS_BROWSER[content.needs_browser])
        elif format_of(body) == "image":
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


def _search_stream(pieces: Iterator[str], is_table: bool, query: Query) -> Iterator[Occurrence]:
    first = next(pieces)
    if separator := separator_of(first, is_table):
        return search_table(chain([first], pieces), separator, query)
    return search_text(chain([first], pieces), query)


def _search_json_lines(pieces: Iterator[str], query: Query) -> Iterator[Occurrence]:
    """A log may be huge, but each of its lines stands alone."""
    lines = lines_of(pieces)
    first_line = 1
    while batch := "".join(islice(lines, _LINES_AT_ONCE)):
        as_text = Content("asset", [Segment(batch)]), batch
        content, source = _read_web(batch.encode(), f"{BASE_URL}file.json") or as_text
        yield from search_web_file(content, source, query, first_line)
        first_line += _LINES_AT_ONCE


def _is_web_file(head: bytes, url: str) -> bool:
    if not url.endswith(_WEB_SUFFIXES) and not _MAY_BE_WEB.search(head):
        return False
    from schulcrawler.readers.web.formats import identify  # Plain text is spared the time to load it.

    return identify(head, url, _CONTENT_TYPE) is not None


def _read_web(body: bytes, url: str) -> tuple[Content, str] | None:
    """What a web file holds, and its source."""
    from schulcrawler.readers.web import read_web
    from schulcrawler.readers.web.formats import text_of

    content = read_web(body, url, _CONTENT_TYPE)
    if content is None:
        return None
    return content, text_of(body, _CONTENT_TYPE).replace("\r\n", "\n").replace("\r", "\n")
