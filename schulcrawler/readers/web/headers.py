"""Reads response headers."""

import re
from collections.abc import Iterable

from schulcrawler.model import Content
from schulcrawler.readers.web.attributes import read_refresh
from schulcrawler.readers.web.collector import DOMAINS, Collector, Origin
from schulcrawler.readers.web.page import read_inner_markup
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.source_text import read_source_text
from schulcrawler.readers.web.targets import read_target
from schulcrawler.readers.web.urls import Resolver

# Cookies and credentials are secrets, and must not reach a report. The others never hold a contact.
_UNREAD = frozenset(
    """set-cookie set-cookie2 cookie authorization proxy-authorization accept-ranges age cache-control connection
    content-encoding content-length content-type date etag expires keep-alive last-modified transfer-encoding
    vary""".split()  # noqa: SIM905
)
_PRODUCT = re.compile(r"[A-Za-z-]+(?:/\d{1,3}(?:\.\d{1,3}){0,2})?(?: \([A-Za-z]+\))?")  # "Apache/2.4.62 (Debian)"
_LINK_TARGET = re.compile(r"<([^<>]*)>")
_POLICY_HOST = re.compile(r"(?<![^\s;])(?:[a-z]+://)?(?:\*\.)?((?:[\w-]+\.)+[a-z]{2,})(?![^\s;:/])")


def read_headers(headers: Iterable[tuple[str, str]], url: str) -> Content:
    """Return the contacts and links in a response's headers, each with its header's name as the location."""
    content = Content("html")
    if not (headers := [(name, value) for name, value in headers if not _says_nothing(name.lower(), value)]):
        return content
    found = Collector(Resolver(url))
    for name, value in headers:
        key = name.lower()
        origin = Origin("header", name)
        if key == "refresh":
            read_refresh(found, value, origin)
        elif key == "link":
            for target in _LINK_TARGET.findall(value):
                read_target(found, target, "mention", origin)
        elif key == "content-language":
            content.language = value.partition(",")[0].strip() or None
        elif key.startswith("content-security-policy"):
            found.add_text(" ".join(_POLICY_HOST.findall(value)), origin, DOMAINS)
        elif value.startswith("{"):
            read_script(found, value, origin)
        else:
            read_source_text(found, value, origin, name)
    read_inner_markup(found)
    content.segments, content.links = found.segments(), found.links()
    return content


def _says_nothing(key: str, value: str) -> bool:
    return key in _UNREAD or (key == "server" and _PRODUCT.fullmatch(value) is not None)
