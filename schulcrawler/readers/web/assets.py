"""Reads the files that go with a page: scripts and JSON, style sheets, SVG and feeds."""

import re

from schulcrawler.model import Content, LinkRole
from schulcrawler.readers.web.attributes import INERT
from schulcrawler.readers.web.collector import PHONES, Collector, Origin
from schulcrawler.readers.web.data_pictures import read_data_pictures
from schulcrawler.readers.web.disguises import entities
from schulcrawler.readers.web.page import read_inner_markup
from schulcrawler.readers.web.records import Records, may_hold_records
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.shapes import names_phone
from schulcrawler.readers.web.source_text import read_source_text
from schulcrawler.readers.web.styles import read_css
from schulcrawler.readers.web.targets import read_target
from schulcrawler.readers.web.urls import Resolver


def read_script_file(text: str, url: str) -> Content:
    """Return the contacts and links in a script or a JSON file."""
    found = Collector(Resolver(url))
    read_script(found, text, Origin("script"))
    # Markup in a script or in JSON is written into some page. The home page is the best guess.
    found.resolver = Resolver(found.resolver.resolve("/") or "")
    return _content_of(found, text)


def read_css_file(text: str, url: str) -> Content:
    """Return the contacts and links in a style sheet."""
    found = Collector(Resolver(url))
    read_css(found, text, Origin("style"))
    return _content_of(found, text)


def read_xml_file(text: str, url: str) -> Content:
    """Return the text and links of a feed, an SVG picture or other XML."""
    found = Collector(Resolver(url))
    read_xml(found, text)
    return _content_of(found, text)


def _content_of(found: Collector, source: str) -> Content:
    picture_files = read_data_pictures(found, source)
    read_inner_markup(found)
    return Content("asset", found.segments(), found.links(), picture_files=picture_files)


_TOKEN = re.compile(
    r"""<!--(?P<comment>.*?)(?:-->|\Z)
      | <!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
      | <!ENTITY\s++[^\s<>]++\s++["'](?P<entity>[^"'<>]*+)
      | <[!?][^<>]*+>?
      | <(?P<end>/)?(?P<name>[^\W\d][\w:.-]*+)(?=[\s/>])(?P<attributes>(?:[^<>"]++|"[^"<]*+")*+)>?
      | (?P<text><?[^<]*+)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_MARKUP = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*[\s/>]")
_INLINE = frozenset(("tspan", "a", "b", "i", "em", "strong", "span"))
_PROSE = frozenset(("title", "description", "subtitle", "summary", "content", "encoded", "text", "desc", "p", "div"))
_LINK_ROLES: dict[str, LinkRole] = {"link": "page", "loc": "page", "a": "page", "enclosure": "page", "image": "image"}
_MEDIA_TYPE = ("audio/", "video/")


def read_xml(found: Collector, source: str) -> None:
    """Collect the text and links of an XML file."""
    element = ""
    pieces: list[str] = []
    for token in _TOKEN.finditer(source):
        if token["name"]:
            name = token["name"].rpartition(":")[2]
            attributes = _attributes_of(token)
            if name not in _INLINE or element not in _PROSE:
                _read_content(found, element, "".join(pieces).strip())
                element, pieces = "" if token["end"] else name, []
            elif "y" in attributes or "dy" in attributes:  # a new line of SVG text
                pieces.append("\n")
            _read_attributes(found, name, attributes)
        elif token["text"]:
            pieces.append(entities.undo(token["text"]))
        elif token["cdata"]:
            pieces.append(token["cdata"])
        elif aside := token["comment"] or token["entity"]:
            read_source_text(found, aside, Origin("comment"))
    _read_content(found, element, "".join(pieces).strip())
    if may_hold_records(source):
        _read_records(Records(found, Origin("text")), source)


def _attributes_of(token: re.Match[str]) -> dict[str, str]:
    return {key: entities.undo(double or single) for key, double, single in _ATTRIBUTE.findall(token["attributes"])}


def _read_records(records: Records, source: str) -> None:
    text = ""
    for token in _TOKEN.finditer(source):
        if not token["name"]:
            text += token["cdata"] or entities.undo(token["text"] or "")
            continue
        if not token["end"]:
            records.open(token["name"].rpartition(":")[2])
            text = ""
            for key, value in _attributes_of(token).items():
                records.add(key, value)
        if token["end"] or token["attributes"].endswith("/"):
            records.close(text)
            text = ""


def _read_content(found: Collector, element: str, text: str) -> None:
    if not text:
        return
    if element == "style":
        read_css(found, text, Origin("style"))
    elif element == "script":
        read_script(found, text, Origin("script"))
    elif element in ("link", "loc") and text.startswith(("http", "/", "mailto:")):
        read_target(found, text, "page", Origin("link"))
    elif _MARKUP.search(text):
        found.add_markup(text, Origin("text"))
    elif element in _PROSE:
        found.add_text(entities.undo(text), Origin("text"))  # Feeds hold HTML, so their entities are escaped twice
    elif names_phone(element):
        found.add_text(text, Origin("text", element), PHONES, element)
    else:
        read_source_text(found, text, Origin("text", element or None), element)


def _read_attributes(found: Collector, element: str, attributes: dict[str, str]) -> None:
    for name, value in attributes.items():
        if name in ("href", "xlink:href") or (name == "url" and element == "enclosure"):
            is_media = attributes.get("type", "").startswith(_MEDIA_TYPE)
            role = "mention" if attributes.get("rel") in ("self", "hub") else _LINK_ROLES.get(element, "mention")
            read_target(found, value, "media" if is_media else role, Origin("link"))
        elif name == "style":
            read_css(found, value, Origin("style", name))
        elif name not in INERT and not name.startswith(("xmlns", "xsi:")):
            read_source_text(found, value, Origin("attribute", name), name)
