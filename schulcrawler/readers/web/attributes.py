"""Reads an element's attributes: where they lead, and what they say."""

import base64
import re
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes

from selectolax.lexbor import LexborNode

from schulcrawler.model import Doubt, LinkRole
from schulcrawler.readers.web import marks
from schulcrawler.readers.web.collector import PHONES, Collector, Origin
from schulcrawler.readers.web.disguises import split
from schulcrawler.readers.web.disguises.registry import undo_value
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.shapes import COMMON_SUFFIXES, DOCUMENT_PATH, names_phone
from schulcrawler.readers.web.source_text import read_source_text
from schulcrawler.readers.web.styles import read_css
from schulcrawler.readers.web.targets import (
    PLAIN_TARGET,
    REFERENCE_ATTRIBUTES,
    SOURCE_SETS,
    candidates_in,
    read_target,
    role_of,
)
from schulcrawler.readers.web.urls import is_vocabulary
from schulcrawler.system.charset import declared_charset, decode

Attributes = Mapping[str, str | None]

# Layout, behaviour, drawing instructions and vocabularies. Every other attribute is read, whatever its name.
INERT = frozenset(
    """accept accesskey align allow aria-controls aria-describedby aria-hidden aria-labelledby as async autocomplete
    bgcolor border cellpadding cellspacing charset class clip-path color colspan crossorigin cx cy d datatype datetime
    decoding defer dir enctype face fill filter for frameborder height hreflang http-equiv id integrity itemprop
    itemscope itemtype lang loading mask maxlength media method nonce pattern points prefix profile property r
    referrerpolicy rel rev role rowspan rx ry sandbox scheme scope shape coords size sizes stroke stroke-width tabindex
    target transform type typeof valign version viewBox vocab width x x1 x2 xml:lang xmlns xsi:schemalocation y y1
    y2""".split()  # noqa: SIM905
)

_HREF = Origin("link")
_PROSE = {
    name: Origin("attribute", name)
    for name in ("title", "alt", "aria-label", "aria-description", "label", "summary", "abbr")
}
_PLACEHOLDERS = frozenset(("placeholder", "data-placeholder", "aria-placeholder"))
_PROSE_METADATA = re.compile(r"description|author|title|publisher|copyright|contact|reply-to|creator", re.IGNORECASE)
_INERT_METADATA = frozenset(("content-type", "viewport", "robots", "x-ua-compatible", "theme-color"))
_REFRESH = re.compile(r"""\s*+[\d.]*+\s*+[;,]?\s*+(?:url\s*+=\s*+)?["']?([^"']+)""", re.IGNORECASE)
_JUMP_TARGET = re.compile(r"(?:https?://|mailto:|\.{0,2}/)\S+|[\w./-]+\.(?:html?|php|aspx?|pdf)(?:[?#]\S*)?")
_FRAMES = ("iframe", "frame", "embed", "object")
_PARKED_URL = re.compile(r"(?:https?://|\.{0,2}/)[^\s<>\"']+|[\w./-]+\.(?:html?|php|aspx?)(?:[?#]\S*)?")
_NAMES_FRAME_OR_DOWNLOAD = re.compile(r"download|frame|embed|pdf|document|attachment|file(?:[-_]?(?:url|src|link))?$")
_FRAME_OR_DOWNLOAD = re.compile(r"^[^?]*\.html?(?:[?#]|$)|download|wpdmdl=|/(?:file|document|spreadsheets)/d/")
_SIMPLE_VALUE = re.compile(r"[a-zA-Z_ -]{0,11}|[\w-]{0,5}")
# A link's text that holds no contact and needs no tidying of spaces.
_PLAIN_LINK_TEXT = re.compile(r"(?![+0]|www\.)[\w.,-]++(?: [\w.,-]++)*+(?:\(\))?")
_HOST_AS_TEXT = re.compile(rf"(?:[\w-]+\.)+(?:{'|'.join(COMMON_SUFFIXES)})")
_SAMPLE_LEAD = re.compile(
    r"\b(?:z\. ?B\.|zB\b|e\. ?g\.|(?:bsp|bspw)\.|(?:beispiel|format|muster|example):? )", re.IGNORECASE
)
_PLAIN_FRAGMENT = re.compile(r"#[\w.-]*")
_LONGEST_LINK_TEXT = 80


def read_attributes(found: Collector, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """Collect the links and the text in one element's attributes."""
    for name, value in attributes.items():
        if name in INERT:
            continue
        if not value:
            if "@" in name:  # what a missing quote left over
                found.add_addresses(name, Origin("attribute"))
            continue
        if name == "href" and tag == "a":
            text = read_link_text(node, value)
            if not _PLAIN_FRAGMENT.fullmatch(value) or ("." in value and DOCUMENT_PATH.search(value)):
                _read_reference(found, value, "page", name, text)
        elif tag in ("input", "textarea") and name in ("title", "value") and _is_sample(value, attributes):
            found.add_text(value, Origin("attribute", name), doubt=Doubt.PLACEHOLDER)
        elif name in _PROSE:
            _read_prose(found, value, _PROSE[name])
        elif name in REFERENCE_ATTRIBUTES and (role := role_of(tag, name, attributes)):
            _read_reference(found, value, role, name)
        elif name == "style":
            if "(" in value:
                read_css(found, value, Origin("style", name))
        elif name == "content" and tag == "meta":
            _read_meta(found, value, attributes)
        elif not _SIMPLE_VALUE.fullmatch(value) and not name.startswith("xmlns"):
            _read_other(found, tag, name, value, attributes)


def read_refresh(found: Collector, value: str, origin: Origin) -> None:
    """Collect the target of a Refresh header or meta element."""
    if target := _REFRESH.match(value):
        read_target(found, target[1], "page", origin)


def _read_prose(found: Collector, text: str, origin: Origin) -> None:
    if "<" in text or "&#" in text:  # tooltips and lightboxes keep markup here
        read_source_text(found, text, origin)
    else:
        found.add_text(text, origin)


def read_link_text(link: LexborNode, target: str) -> str:
    """Return the start of a link's text. If the text is a whole contact, mark it off from its neighbours."""
    text = link.text()
    if len(text) <= _LONGEST_LINK_TEXT and _PLAIN_LINK_TEXT.fullmatch(text):
        # Only its end is marked, since the host may be the second half of an address.
        if "." in text and _HOST_AS_TEXT.fullmatch(text) and "@" not in target:
            link.insert_after(marks.EDGE)
        return text
    text = text.replace(marks.EDGE, " ").replace(marks.AT_PICTURE, "@").strip()
    if split.is_whole_contact(text, target):
        link.insert_before(marks.EDGE)
        link.insert_after(marks.EDGE)
    return " ".join(text[: 4 * _LONGEST_LINK_TEXT].split())[:_LONGEST_LINK_TEXT]


def _read_reference(found: Collector, target: str, role: LinkRole, name: str, text: str = "") -> None:
    origin = _HREF if name == "href" else Origin("link", name)
    if PLAIN_TARGET.fullmatch(target):
        if (url := found.resolver.resolve(target)) and (role == "page" or not is_vocabulary(url)):
            found.add_link(url, role, origin, text)
    elif ":" in target and target.lstrip()[:11].lower() == "javascript:":
        read_script(found, unquote(target.lstrip()[11:]), origin)
    elif target.startswith("data:"):
        read_data_url(found, target, origin)
    elif undone := undo_value(target, name):
        disguise, plain = undone
        read_source_text(found, plain, origin.disguised(disguise, target))
    else:
        read_target(found, target, role, origin, text)


def _read_meta(found: Collector, content: str, attributes: Attributes) -> None:
    names = (attributes.get(name) for name in ("name", "property", "itemprop", "http-equiv"))
    key = next(filter(None, names), "")[:60]
    origin = Origin("metadata", key or None)
    if key.lower() in _INERT_METADATA and "@" not in content:
        return
    if key.lower() == "refresh":
        read_refresh(found, content, Origin("link", "refresh"))
    elif _PROSE_METADATA.search(key) and not names_phone(key):
        _read_prose(found, content, origin)
    else:
        read_source_text(found, content, origin, key)


def _read_other(found: Collector, tag: str, name: str, value: str, attributes: Attributes) -> None:
    origin = Origin("attribute", name)
    if name in SOURCE_SETS:
        for target, _ in candidates_in(value):
            read_target(found, target, "image", Origin("link", name))
    elif name in _PLACEHOLDERS or (name == "value" and _clears_itself(attributes)):
        found.add_text(value, origin, doubt=Doubt.PLACEHOLDER)
    elif name == "srcdoc":
        found.add_markup(value, Origin("text", name))
    elif name.startswith("on") or value.lstrip().startswith(("{", '["', "[{", "['", "javascript:")):
        if not _clears_itself({name: value}):
            read_script(found, value, origin)
    elif _is_followed_by_script(tag, name, value):
        read_target(found, value, "frame" if tag in _FRAMES else "page", Origin("link", name))
    elif name in ("value", "content"):
        key = attributes.get("itemprop") or attributes.get("name") or ""
        if attributes.get("type") == "tel":
            found.add_text(value, origin, PHONES, "tel")
        read_source_text(found, value, origin, key)
    elif not value.startswith("data:"):
        read_source_text(found, value, origin, name)


def _is_followed_by_script(tag: str, name: str, value: str) -> bool:
    """Jump menus, clickable rows, document viewers and consent managers keep their targets outside an href."""
    is_parked = name.startswith("data-") and _PARKED_URL.fullmatch(value)
    if is_parked and (tag in _FRAMES or _NAMES_FRAME_OR_DOWNLOAD.search(name) or _FRAME_OR_DOWNLOAD.search(value)):
        return True
    if (tag, name) == ("option", "value") or name in ("data-href", "data-link"):
        return _JUMP_TARGET.fullmatch(value) is not None
    return "/" in value and " " not in value and DOCUMENT_PATH.search(value[-200:]) is not None


def _is_sample(value: str, attributes: Attributes) -> bool:
    return value == attributes.get("placeholder") or _SAMPLE_LEAD.search(value) is not None


def _clears_itself(attributes: Attributes) -> bool:
    """Before `placeholder`, sample text was a value that a handler cleared and put back."""
    return any("this.value" in (attributes.get(handler) or "") for handler in ("onfocus", "onblur"))


_TEXT_URL = re.compile(r"data:((?:text/|application/(?:x-)?(?:javascript|json))[^,]{0,100}),", re.IGNORECASE)


def read_data_url(found: Collector, url: str, origin: Origin) -> None:
    """Collect the text in a data URL, by its media type."""
    prefix = _TEXT_URL.match(url)
    if prefix is None:
        return
    media_type, body = prefix[1].lower(), unquote_to_bytes(url[prefix.end() :])
    if media_type.endswith(";base64"):
        try:
            body = base64.b64decode(body + b"==")
        except ValueError:
            return
        origin = origin.disguised("base64", url)
    text = decode(body, declared_charset(media_type))
    if "javascript" in media_type or "json" in media_type:
        read_script(found, text, origin._replace(place="script"))
    else:
        read_source_text(found, text, origin)
