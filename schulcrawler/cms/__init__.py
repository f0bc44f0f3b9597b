"""The content management systems that the crawl knows, one module each, and the rules that hold on every site."""

import re
from math import inf

from schulcrawler.cms import contao, dokuwiki, drupal, joomla, mediawiki, typo3, wordpress
from schulcrawler.cms.definition import Api, Platform
from schulcrawler.config.scope import parse_canonical
from schulcrawler.model import PageUrl

PLATFORMS: dict[str, Platform] = {
    module.PLATFORM.name: module.PLATFORM for module in (wordpress, dokuwiki, mediawiki, typo3, joomla, contao, drupal)
}

SIGNATURES = tuple(platform.signature for platform in PLATFORMS.values() if platform.signature)


def _any(field: str, *general: str) -> str:
    """A pattern that matches this field of any platform, or one of the general patterns."""
    return "|".join(filter(None, (*(getattr(platform, field) for platform in PLATFORMS.values()), *general)))


_LIBRARY_FOLDER = re.compile(f"/(?:{_any('library_folders', 'node_modules|bower_components|vendor')})/")
_LIBRARY_CODE = re.compile(
    _any(
        "library_scripts",
        # These folders may also have a school's own names, so they count for scripts and style sheets only.
        r"/(?:themes?|templates|plugins|modules|bundles|libs?|libraries|vendors)/[^?]*\.(?:m?js|css|map|svg)(?:\?|$)",
        r"/(?:jquery|bootstrap|modernizr|mootools|font-?awesome|normalize|leaflet)[\w./-]*\.(?:js|css)(?:\?|$)",
        r"\.min\.(?:js|css)(?:\?|$)",
    ),
    re.IGNORECASE,
)
_ACTION = re.compile(_any("actions"))
_PAGE_NUMBER = re.compile("(?:" + _any("page_number", r"/\d+/?|[?&]page=\d+") + ")$")
_SCALED_BY_QUERY = re.compile(r"[?&](?:w|width|resize|fit)=(\d{2,4})[^&]*")  # as image services do
_THEME_FOLDER = re.compile(r"/(?:themes?|templates)/")
_BANNER = re.compile(rb"/\*!|@licen[cs]e|@preserve")
_ACCOUNT_FIELDS = ("author", "creator", "managingEditor", "webMaster", "email")  # of a feed
TEASER = re.compile(_any("teaser").encode())
_HEAD_BYTES = 60_000
_GENERATOR = re.compile(
    rb"""<meta\s(?=[^<>]{0,300}name=["']?generator)[^<>]{0,300}?content=["']?([^"'<>]{1,200})""", re.IGNORECASE
)


def generator_of(markup: bytes) -> str:
    """Return the platform that a page names as its generator, or nothing."""
    if markup.find(b"enerator", 0, _HEAD_BYTES) < 0:
        return ""
    named = b"\n".join(_GENERATOR.findall(markup, 0, _HEAD_BYTES)).decode("latin-1")
    return next((name for name, platform in PLATFORMS.items() if platform.generator.search(named)), "")


def api_of(page_url: PageUrl) -> Api | None:
    """Return the API to which a URL belongs."""
    apis = (platform.api for platform in PLATFORMS.values() if platform.api)
    return next((api for api in apis if api.collection_of(page_url)), None)


def is_admin_file(url: str) -> bool:
    """Whether robots.txt rightly forbids this URL."""
    page_url = parse_canonical(url)
    return page_url is not None and any(platform.admin_files.search(page_url.path) for platform in PLATFORMS.values())


def is_library_file(url: str) -> bool:
    """Whether a file came with a CMS, a theme or a library, and was not written by the site's owner."""
    return bool(_LIBRARY_FOLDER.search(url) or _LIBRARY_CODE.search(url))


def is_library_code(url: str, source: bytes) -> bool:
    """Whether a file is other people's code. A theme may have a menu that the site's owner wrote."""
    return is_library_file(url) and (not _THEME_FOLDER.search(url) or _BANNER.search(source, 0, 2000) is not None)


def place_to_edit(url: str, location: str, *, is_copy: bool) -> str | None:
    """Return the key of the advice for a contact that a CMS keeps elsewhere than in the text of a page."""
    if not (page_url := parse_canonical(url)):
        return None
    places = (platform.place_to_edit(page_url, location) for platform in PLATFORMS.values())
    return next(filter(None, places), "account" if is_copy and location in _ACCOUNT_FIELDS else None)


def is_platform_action(page_url: PageUrl) -> bool:
    """Whether this is a link by which a known CMS changes something."""
    return _ACTION.search(page_url.path + page_url.query) is not None


def first_page(url: str) -> str:
    """Return the same URL for all pages of one long article, and of its comments."""
    return _PAGE_NUMBER.sub("", url).rstrip("/")


def title_in(page_url: PageUrl) -> str | None:
    """Return the name of the page that a URL such as index.php?title=Name shows."""
    names = (platform.title_parameter for platform in PLATFORMS.values() if platform.title_parameter)
    return next(filter(None, (page_url.key.partition(f"?{name}=")[2] for name in names)), None)


def original_picture(url: str) -> tuple[str, float]:
    """Return the picture of which a URL is one size, and the width of that size."""
    if known := next(filter(None, (platform.original_picture(url) for platform in PLATFORMS.values())), None):
        return known
    scaled = _SCALED_BY_QUERY.search(url)
    return (url[: scaled.start()] + url[scaled.end() :], int(scaled[1])) if scaled else (url, inf)
