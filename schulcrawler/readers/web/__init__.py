"""Reads HTML pages, the scripts, data, style sheets, SVG and feeds that go with them, and response headers."""

from schulcrawler.model import Content
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.formats import identify, text_of
from schulcrawler.readers.web.headers import read_headers
from schulcrawler.readers.web.page import read_html, read_inner_markup
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.styles import read_css
from schulcrawler.readers.web.urls import Resolver
from schulcrawler.readers.web.xml_files import read_xml

__all__ = ["read_headers", "read_html", "read_web"]


def read_web(body: bytes, url: str, content_type: str) -> Content | None:
    """Read a page or an asset, or return None if the bytes are something else.

    `content_type` may be empty or wrong. `url` may be empty, and relative links are then dropped.
    """
    file_format = identify(body, url, content_type)
    if file_format is None:
        return None
    text = text_of(body, content_type)
    if file_format == "html":
        return read_html(text, url)
    found = Collector(Resolver(url))
    if file_format == "xml":
        read_xml(found, text)
    elif file_format == "css":
        read_css(found, text, Origin("style"))
    else:
        read_script(found, text, Origin("script"))
        # Markup in a script or in JSON is written into some page. The home page is the best guess.
        found.resolver = Resolver(found.resolver.resolve("/") or "")
    read_inner_markup(found)
    return Content("asset", found.segments(), found.links())
