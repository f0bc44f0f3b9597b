"""What the crawl needs to know of one CMS, and what their modules share."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from schulcrawler.config.scope import parse_canonical
from schulcrawler.model import Content, Copy, CopyKind, LinkRole, PageUrl, SiteLink
from schulcrawler.readers.formats import category_by_name

# How many URLs of a family in a row may bring nothing new before the rest is left out.
NEVER = -1  # not even one
ONCE = 0  # one URL, whatever it brings
FORMS = 3
ARCHIVES = 5
COPIES = 20  # A print view or an export can show what the page hides, so it takes more to rule that out.
REVISIONS = 25  # of one page
CALENDAR = 60  # of all its views together
ALL = 10**9

API_ITEMS = "items of an API"  # the family of JSON copies

Parameters = Mapping[str, str]

_JSON_START = re.compile(r'\[\s*[{\]]|\{\s*"')
_PAGE_MARKUP = re.compile(r"<(?:!doctype|html|head|body|title|script|form|input)\b", re.IGNORECASE)


class GeneratedUrl(NamedTuple):
    """A URL that a CMS makes around its content, such as an archive, a copy or a form."""

    family: str  # URLs that are sampled together
    sample_size: int
    copy: Copy | None = None
    is_archive: bool = False  # a visitor finds pages this way, so its links count as links
    is_view: bool = False  # an archive that only rearranges what others show, so its sample is enough
    is_doubtful: bool = False  # a page of its own may have such a URL; it takes excerpts or an original as proof
    is_paged: bool = False  # one of an archive's numbered pages, each of which is the way to the next
    given_by: str = ""  # the collection or item of an API that holds all of its content, or an archive's posts
    rarity: int = 1  # it gets one turn in the queue for so many of its family's others


class ApiAnswer(NamedTuple):
    """What one response of an API holds."""

    contents: list[Content]  # each marked as a copy of the page that shows it
    links: list[SiteLink]
    items: list[str]  # the items and whole collections whose copies need not be fetched, as in `GeneratedUrl.given_by`


class Api(NamedTuple):
    """How to read the API that a CMS advertises."""

    sign: bytes  # a response that advertises it holds these bytes, in its Link header or its body
    entries: Callable[[str, PageUrl], list[str]]  # from that header and markup to the URLs to begin with
    # Takes the body, its URL and a function that gives a header. None if this is no answer of the API.
    read: Callable[[bytes, PageUrl, Callable[[str], str]], ApiAnswer | None]
    collection_of: Callable[[PageUrl], str]  # as in `ApiAnswer.items`; empty for a URL that is not this API's
    way_around: Callable[[PageUrl], str | None]  # from a page of a collection that failed to the URL to go on with
    is_closed: Callable[[PageUrl, int | None], bool]  # by URL and status: the public no longer gets what stood there
    is_entry: Callable[[PageUrl], bool] = lambda page_url: True  # if an entry is closed, so is the API
    has_shifting_urls: bool = False  # a deletion changes the URLs of all later pages of a collection


class Article(NamedTuple):
    """How a CMS without canonical links shows one article."""

    sign: re.Pattern[bytes]  # in the markup of such a page
    selector: str  # of the article's text
    name_in: Callable[[PageUrl], str | None]  # what all URLs of one article have in common
    parts: tuple[str, ...]  # the parameters that choose a page of a split article


class Platform(NamedTuple):
    """One CMS. A site often hides which one it runs on, so most rules hold on every site."""

    name: str
    generator: re.Pattern[str]
    admin_files: re.Pattern[str]  # paths that robots.txt rightly forbids
    library_folders: str = ""  # a pattern for the folders of its own code, themes and plug-ins
    library_scripts: str = ""  # a pattern for the scripts that bundle such code
    actions: str = ""  # a pattern for the links that change something
    page_number: str = ""  # a pattern for the end of a URL that numbers the pages of one article
    signature: str = ""  # a parameter that hashes the others, and so differs between a page and its copy
    title_parameter: str = ""  # a parameter that names a page, which is shown at a path that ends in this name
    teaser: str = ""  # a pattern for the markup around an excerpt that the CMS takes from the page
    article: Article | None = None
    # From the URL and the location of a contact to a key of the advice, if it is not edited in a page.
    place_to_edit: Callable[[PageUrl, str], str | None] = lambda page_url, location: None
    # From the URL of a scaled picture to the original's URL and the scaled width.
    original_picture: Callable[[str], tuple[str, int] | None] = lambda url: None
    # The rest applies only once a page has named it as its generator or advertised its API.
    generated_url: Callable[[PageUrl, Parameters], GeneratedUrl | None] = lambda page_url, parameters: None
    api: Api | None = None
    # From a page's markup to a pattern for the further URLs that show just the same.
    links_to_itself: Callable[[bytes], re.Pattern[str] | None] = lambda markup: None
    upload_page: re.Pattern[bytes] | None = None  # in the markup of a page that the CMS makes for each upload


def parameters_of(page_url: PageUrl) -> Parameters:
    """Return the parameters of a URL's query."""
    return dict(parse_qsl(page_url.query[1:], keep_blank_values=True)) if page_url.query else {}


def json_in(text: str) -> object:
    """Return an API's answer, or None. PHP prints its warnings before it, and caches sign after it."""
    start = _JSON_START.search(text)
    if not start or _PAGE_MARKUP.search(text, 0, start.start()):
        return None
    try:
        data, end = json.JSONDecoder().raw_decode(text, start.start())
        # A "[]" in the middle of a line is a part of some sentence.
        if not data and text[end:].partition("\n")[0].partition("<!--")[0].strip():
            return None
        # An excerpt that was cut inside an emoji holds half a character.
        return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def copy_of(page_url: PageUrl, kept: Iterable[str], kind: CopyKind = "whole") -> Copy:
    """Return the page at the same path with these parameters alone."""
    names = set(kept)
    query = "&".join(pair for pair in page_url.query[1:].split("&") if unquote(pair.partition("=")[0]) in names)
    return Copy(page_url._replace(query=query and f"?{query}").url, kind)


@lru_cache(maxsize=4096)
def link_to(url: str, role: LinkRole = "page") -> SiteLink | None:
    """Return the link to a URL, or None if it is never requested."""
    if role == "mention" or not (page_url := parse_canonical(url)):
        return None
    expected = category_by_name(page_url.path)
    if expected in ("image", "media", "asset", "data"):
        return SiteLink(page_url.url, expected)
    if expected or role in ("page", "frame"):
        return SiteLink(page_url.url, "page")
    return SiteLink(page_url.url, role)
