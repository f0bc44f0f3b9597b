"""Reads the files that go with a page: scripts and JSON, style sheets, SVG and feeds."""

from schulcrawler.model import Content
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.page import read_inner_markup
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.styles import read_css
from schulcrawler.readers.web.urls import Resolver
from schulcrawler.readers.web.xml_files import read_xml


def read_script_file(text: str, url: str) -> Content:
    """Return the contacts and links in a script or a JSON file."""
    found = Collector(Resolver(url))
    read_script(found, text, Origin("script"))
    # Markup in a script or in JSON is written into some page. The home page is the best guess.
    found.resolver = Resolver(found.resolver.resolve("/") or "")
    return _content_of(found)


def read_css_file(text: str, url: str) -> Content:
    """Return the contacts and links in a style sheet."""
    found = Collector(Resolver(url))
    read_css(found, text, Origin("style"))
    return _content_of(found)


def read_xml_file(text: str, url: str) -> Content:
    """Return the text and links of a feed, an SVG picture or other XML."""
    found = Collector(Resolver(url))
    read_xml(found, text)
    return _content_of(found)


def _content_of(found: Collector) -> Content:
    read_inner_markup(found)
    return Content("asset", found.segments(), found.links())
