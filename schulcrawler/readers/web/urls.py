"""Resolves references as a browser does."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

_FETCHABLE = ("http://", "https://", "ftp://")
_LONGEST_URL = 8192
_LONGEST_CACHED = 300
_PLAIN_FRAGMENT = re.compile(r"[A-Za-z0-9_./:-]*")
_QUERY = re.compile(r"\A([^?#]*\?)([^#]*)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_FOLDER = re.compile(r"[^?#]*/")
_TEMPLATE_SLOT = re.compile(r"""\{\{|\$\{|\{\w+\}|^\$\d|<%|\{%|<\?|^\\?["']|["'] ?\+ ?\w+ ?\+""")
# These name a vocabulary or a document type. Nothing is loaded from them, and no visitor is sent there.
_VOCABULARY = re.compile(
    r"""https?://(?:www\.)?(?:
        w3\.org/(?:\d{4}/|XML/|ns/|Graphics/SVG/|TR/.*\.(?:dtd|ent)|TR/REC-html40/?$)
      | schema\.org(?:/|$) | ogp\.me/ns | purl\.org/(?:dc|rss)/ | xmlns\.com/ | ns\.adobe\.com/ | gmpg\.org/xfn/
      | schemas\.(?:microsoft\.com|openxmlformats\.org|xmlsoap\.org)/ | sitemaps\.org/schemas/ | api\.w\.org/
      | creativecommons\.org/ns | data-vocabulary\.org | rdfs\.org/ | json-schema\.org/draft
      | (?:inkscape\.org/namespaces|sodipodi\.sourceforge\.net/DTD)/
    )""",
    re.VERBOSE,
)


QueryCharset = Callable[[], str]  # asked only if a query needs it, which is rare


def in_utf8() -> str:
    """Return the charset for the queries of a file that names none."""
    return "utf-8"


class Resolver:
    """A base URL that makes references absolute. If it is empty, only those that name their host resolve."""

    def __init__(self, base: str, query_charset: QueryCharset = in_utf8) -> None:
        self._query_charset = query_charset
        self.base = _join("about:blank", base) or ""
        folder = _FOLDER.match(self.base)
        self._folder = folder[0] if folder else "about:blank"

    def resolve(self, reference: str) -> str | None:
        """The http, https or ftp URL that a reference leads to, if there is one."""
        if not self.base and reference.startswith("//"):
            reference = f"https:{reference}"
        if not reference.isascii():
            reference = _QUERY.sub(self._escape_query, reference)
        path, mark, fragment = reference.partition("#")
        # The pages of one folder share their menus, so the cache is keyed without the page and the fragment.
        if (
            0 < len(path) < _LONGEST_CACHED
            and path[0] != "?"
            and path[-1] > " "
            and _PLAIN_FRAGMENT.fullmatch(fragment)
        ):
            url = _join_cached(self._folder, path)
            return url and url + mark + fragment
        return _join(self.base or "about:blank", reference)

    def _escape_query(self, parts: re.Match[str]) -> str:
        """A path is always sent as UTF-8, but a query in the page's charset."""
        return parts[1] + _NOT_ASCII.sub(lambda run: _escaped(run[0], self._query_charset()), parts[2])

    def is_same_origin(self, url: str) -> bool:
        return url.split("/", 3)[:3] == self.base.split("/", 3)[:3]


def _escaped(text: str, charset: str) -> str:
    return quote(text.encode(charset, "xmlcharrefreplace"), safe="")


def is_vocabulary(url: str) -> bool:
    """Whether a URL only names a vocabulary or a document type."""
    return _VOCABULARY.match(url) is not None


def _join(base: str, reference: str) -> str | None:
    if len(reference) > _LONGEST_URL or _TEMPLATE_SLOT.search(reference):
        return None
    try:
        url = join_url(base, reference)
    except ValueError:
        return None
    return url if url.startswith(_FETCHABLE) else None


_join_cached = lru_cache(maxsize=8192)(_join)
