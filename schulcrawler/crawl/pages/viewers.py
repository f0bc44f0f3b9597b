"""The document that a viewer shows, which its URL names in the query or the fragment."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from schulcrawler.config.scope import Site, resolve
from schulcrawler.model import Link
from schulcrawler.readers.formats import category_by_name

_VIEWER = re.compile(r"viewer|gview|pdf[._-]?js|flipbook|/(?:embed|view)\.aspx|/reader", re.IGNORECASE)
_FILE_PARAMETERS = ("file", "url", "src", "pdf")
_SEPARATOR = re.compile(r"[?&#]")
_MAY_NAME_FILE = re.compile(r"[?#].*?(?:[/%]|\.\w{3,4}(?:$|[&#]))")


def documents_behind(link: Link, site: Site) -> Iterator[str]:
    """The site's own documents only. The viewer may be another site's."""
    if not _MAY_NAME_FILE.search(link.url):
        return
    viewer, *parameters = _SEPARATOR.split(link.url)
    is_viewer = _VIEWER.search(viewer) is not None
    for parameter in parameters:
        name, _, value = parameter.partition("=")
        target = unquote(value or name)
        # Elsewhere a relative name is one that a download script looks up, and no URL.
        is_url = is_viewer or target.startswith(("http:", "https:")) or (link.role == "frame" and target[:1] == "/")
        is_file = is_viewer and name.lower() in _FILE_PARAMETERS
        url = resolve(target, viewer) if is_url and (is_file or category_by_name(target) == "document") else None
        if url and site.is_own(url):
            yield url.partition("#")[0]
