"""Tells text from binary, and the formats of the web from each other. They have no signature to go by."""

import re

from schulcrawler.system.charset import decode

HEAD_BYTES = 4096

_CONTROL_BYTES = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\x00\x00\xfe\xff|(?:[\t-~\xa0-\xff]\x00){4}|(?:\x00[\t-~\xa0-\xff]){4}")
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
_CODE = ("script", "json", "css")


def is_text(body: bytes) -> bool:
    """Whether the bytes begin text in some encoding. A few stray control characters are allowed."""
    head = body[:HEAD_BYTES]
    return bool(_WIDE_TEXT.match(head)) or len(_CONTROL_BYTES.findall(head)) <= 2 + len(head) // 50


def is_usual_page(body: bytes) -> bool:
    """Whether the bytes begin as an ordinary HTML page does."""
    return _USUAL_PAGE.match(body) is not None


def web_format(body: bytes, by_suffix: str, by_type: str, content_type: str) -> str | None:
    """Return the name of a text's web format, if it has one. `by_suffix` and `by_type` name those that it claims."""
    # Markup is ASCII, so only UTF-16 and UTF-32 need to be decoded properly.
    start_bytes = body[:HEAD_BYTES]
    head = (decode(start_bytes) if b"\x00" in start_bytes else start_bytes.decode(errors="replace")).lstrip("\ufeff")
    claimed = next((name for name in (by_type, by_suffix) if name in _CODE), None)
    if "html" in (by_suffix, by_type) and by_type not in _CODE and by_suffix not in _CODE:
        claimed = "html"
    prolog = _PROLOG.match(head)
    start = head[prolog.end() if prolog else 0 :]
    # Old scripts and style sheets start with "<!--", to hide from browsers that knew neither.
    starts_with_comment = start.startswith("<!--") or (not start and "<!--" in head)
    if _HTML_START.match(start) or (starts_with_comment and claimed not in _CODE):
        return "html"
    if _XML_START.match(start):
        is_page = claimed == "html" and "<?xml" not in head and not _FEED_START.match(start)
        return "html" if is_page or _HTML_DOCUMENT.search(head) else "xml"
    if _JSON_START.match(head):
        return "json"
    if claimed in _CODE:
        return claimed
    if by_suffix in ("text", "csv") and not _HTML_DOCUMENT.search(head):
        return None
    # A server's warning or a stray word may come before the markup.
    is_labelled_plain = content_type.lower().startswith(("text/plain", "text/csv"))
    if _HTML_DOCUMENT.search(head) or (not is_labelled_plain and _HTML_INSIDE.search(head)):
        return "html"
    return "html" if claimed == "html" and (not body.strip() or re.search(rb"<[a-zA-Z]+[\s/>]|&#\w+;", body)) else None
