"""Reads HTML pages, the scripts, data, style sheets, SVG and feeds that go with them, and response headers."""

from schulcrawler.model import Content
from schulcrawler.readers.formats import File, format_of
from schulcrawler.readers.read import read
from schulcrawler.readers.web.headers import read_headers
from schulcrawler.readers.web.page import read_html

__all__ = ["read_headers", "read_html", "read_web"]


def read_web(body: bytes, url: str, content_type: str) -> Content | None:
    file = File(body, url, content_type)
    return read(file) if format_of(file).is_web else None
