"""Open directory listings: which folders to ask for, and what a listing of Apache, nginx or IIS leads to."""

import re
from collections.abc import Iterable, Iterator

from schulcrawler.cms import is_library_file
from schulcrawler.model import PageUrl, SiteLink, path_of
from schulcrawler.readers.formats import category_by_name

_HEAD_BYTES = 4000
_TITLE = re.compile(
    rb"<(?:title|h1)>\s*(?:Index of|Directory listing for|Index von) /|<title>\S+ - /[^<>]*</title></head><body><H1>",
    re.IGNORECASE,
)
_UPLOADS = re.compile(r"/(?:uploads?|user_upload|fileadmin|files|dateien|downloads?)/", re.IGNORECASE)
# Beside the formats that are known by name. A server may run any other file, and one with a suffix before these.
_PLAIN_FILE = re.compile(r"/(?:index\.php)?$|\.(?:x?html?|txt|md|log|xml|sql|bak|old|pub|mdb|accdb|odb|xps)$", re.I)
_INNER_SUFFIX = re.compile(r"\.(?:ph\w{1,3}|cgi|pl|py)\.", re.IGNORECASE)


def is_listing(body: bytes) -> bool:
    """Whether a page is a web server's list of a folder."""
    return _TITLE.search(body, 0, _HEAD_BYTES) is not None


def folders_above(page_url: PageUrl) -> Iterator[PageUrl]:
    """Yield the folders above a document or an upload, the nearest first."""
    # What follows a script's name is no folder.
    category = None if ".php/" in page_url.path else category_by_name(page_url.path)
    if category in ("document", "archive") or (category in ("image", "media") and _UPLOADS.search(page_url.path)):
        path = page_url.path
        while (path := path.rpartition("/")[0]) and not is_library_file(page_url.path):
            yield page_url._replace(path=f"{path}/", query="")


def entries_of(folder: PageUrl, links: Iterable[SiteLink]) -> Iterator[SiteLink]:
    """Yield a listing's links without those that sort it, its icons, and the folders of themes and plug-ins."""
    for link in links:
        path = path_of(link.url)
        if "?" in path or is_library_file(path) or (link.budget == "image" and not path.startswith(folder.path)):
            continue
        if folder.path.startswith(path):
            yield link._replace(via="probe")
        else:
            is_safe = (category_by_name(path) or _PLAIN_FILE.search(path)) and not _INNER_SUFFIX.search(path)
            yield link._replace(via="index" if is_safe else "program")
