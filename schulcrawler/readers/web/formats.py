"""Tells the formats of the web apart, and finds the charset that they declare. Content types are often wrong."""

import re
from typing import Literal

from schulcrawler.readers.charset import declared_charset, decode
from schulcrawler.readers.documents.signatures import is_document, is_text

Format = Literal["html", "xml", "script", "css"]

_HEAD_BYTES = 4096
_USUAL_PAGE = re.compile(rb"\s*+(?:<\?xml[^>]*+>\s*+)?<!doctype html", re.IGNORECASE)
_PROLOG = re.compile(r"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+", re.DOTALL)
_HTML_START = re.compile(
    r"<(?:!doctype\s+html|html|head|body|meta|title|script|style|link|base|div|p|a|b|i|u|br|hr|h[1-6]|table|tr|td|span"
    r"|font|center|[uod]l|li|img|form|input|i?frame|frameset|section|article|header|footer|nav|main|address|pre|strong"
    r"|em|small|blockquote|textarea|bdo"
    r"|noscript|template|button|select|label|figure|aside|joomla-hidden-mail)(?=[\s/>])",
    re.IGNORECASE,
)
_HTML_DOCUMENT = re.compile(r"^(?:.{0,200}>)?[ \t]*<(?:!doctype\s+html|html[\s>])", re.IGNORECASE | re.MULTILINE)
_HTML_INSIDE = re.compile(r"</(?:a|p|div|span|td|li|b|body)>|<br ?/?>|<a href=", re.IGNORECASE)
_XML_START = re.compile(r"<(?:!DOCTYPE\s|[^\W\d][\w:.-]*(?:\s+[\w:.-]+\s*=|\s*/?>))")
_FEED_START = re.compile(r"<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_JSON_START = re.compile(r"""\s*(?:\[\s*)*(?:\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\[\s*"(?:[^"\\\n]|\\.)*"\s*[,\]])""")
_META_TAG = re.compile(rb"<meta\s[^<>]{0,300}?charset\s*=[^<>]{1,60}", re.IGNORECASE)
_FIRST_LINE_CHARSET = re.compile(rb"""\s*(?:<\?xml[^>]{0,100}?encoding\s*=\s*|@charset\s+)["']([\w.:-]+)""")
_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(("html", "htm", "xhtml", "shtml"), "html"),
    **dict.fromkeys(("js", "mjs", "json", "jsonld", "geojson", "webmanifest", "map"), "script"),
    "css": "css",
}
_SERVER_DEFAULTS = (None, "utf-8", "utf8", "iso-8859-1", "us-ascii")
_PLAIN_SUFFIXES = ("txt", "csv", "tsv", "md", "log")


def identify(body: bytes, url: str, content_type: str) -> Format | None:
    if _USUAL_PAGE.match(body):
        return "html"
    if is_document(body) or not is_text(body):
        return None
    head = decode(body[:_HEAD_BYTES]).lstrip("\ufeff")
    suffix = re.split("[?#]", url, maxsplit=1)[0].rpartition(".")[2].lower()
    claimed = _claimed_format(content_type.partition(";")[0].strip().lower(), suffix)
    prolog = _PROLOG.match(head)
    start = head[prolog.end() if prolog else 0 :]
    # Old scripts and style sheets start with "<!--", to hide from browsers that knew neither.
    starts_with_comment = start.startswith("<!--") or (not start and "<!--" in head)
    if _HTML_START.match(start) or (starts_with_comment and claimed not in ("script", "css")):
        return "html"
    if _XML_START.match(start):
        is_page = claimed == "html" and "<?xml" not in head and not _FEED_START.match(start)
        return "html" if is_page or _HTML_DOCUMENT.search(head) else "xml"
    if _JSON_START.match(head):
        return "script"
    if claimed in ("script", "css"):
        return claimed
    if suffix in _PLAIN_SUFFIXES and not _HTML_DOCUMENT.search(head):
        return None
    # A server's warning or a stray word may come before the markup.
    is_labelled_plain = content_type.lower().startswith(("text/plain", "text/csv"))
    if _HTML_DOCUMENT.search(head) or (not is_labelled_plain and _HTML_INSIDE.search(head)):
        return "html"
    return "html" if claimed == "html" and (not body.strip() or re.search(rb"<[a-zA-Z]+[\s/>]|&#\w+;", body)) else None


def text_of(body: bytes, content_type: str) -> str:
    """Decode by the header's charset, or by the file's own where the header has none or a default that is wrong."""
    declared = declared_charset(content_type)
    if declared in _SERVER_DEFAULTS:
        declared = _own_charset(body) or declared
    return decode(body, declared)


def _claimed_format(media_type: str, suffix: str) -> Format | None:
    if media_type.endswith(("javascript", "ecmascript", "json")):
        return "script"
    if media_type == "text/css":
        return "css"
    return _BY_SUFFIX.get(suffix) or ("html" if "html" in media_type else None)


def _own_charset(body: bytes) -> str | None:
    """Browsers give up after 1,024 bytes, but many pages declare theirs later."""
    if meta := _META_TAG.search(body):
        return declared_charset(meta[0].decode("latin-1"))
    first_line = _FIRST_LINE_CHARSET.match(body)
    return first_line[1].decode() if first_line else None
