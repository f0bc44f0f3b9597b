"""WordPress: its archives, feeds and REST API.

In the API, `types` and `taxonomies` name the collections, and each item names the page that shows it.
"""

import json
import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import Any
from urllib.parse import unquote

from schulcrawler.cms import definition
from schulcrawler.cms.definition import API_ITEMS, ARCHIVES, COPIES, FORMS, ApiAnswer, GeneratedUrl, Parameters, link_to
from schulcrawler.config.scope import parse_any, resolve
from schulcrawler.model import Content, Copy, PageUrl, SiteLink, Via
from schulcrawler.readers.web.assets import read_script_file
from schulcrawler.readers.web.page import read_html
from schulcrawler.system.charset import decode

Item = dict[str, Any]

_POSTS, _COMMENTS = "/wp/v2/posts", "/wp/v2/comments"
_TYPES, _TAXONOMIES, _USERS = "/wp/v2/types", "/wp/v2/taxonomies", "/wp/v2/users"
_RELATION = r"""rel=["']?https://api\.w\.org/"""
_ROOT = re.compile(
    rf"""<([^<>\s]+)>;\s*{_RELATION}|<link\s(?=[^<>]{{0,500}}{_RELATION})[^<>]{{0,500}}?href=["']?([^"'<>\s]+)"""
)
_COMMENT_PAGE = re.compile(r"comment-page-\d+/?$|[?&]cpage=\d+$")
_ROUTE = re.compile(r"(?:/wp-json|[?&]rest_route=)(/[^?&]*)|(/wp/v2/[^?&]*)")
_PLAIN_ROUTE = re.compile(r"[\w/.-]+")
_RENDERED = ("title", "content", "excerpt", "caption", "description")
# Links between items, and copies of what other fields say.
_UNREAD = frozenset(("_links", "guid", "link", "source_url", "media_details", "yoast_head", "yoast_head_json"))
_TAG_OR_SPACE = re.compile(r"<[^<>]*>|\s")
_READ_MORE = re.compile(r"\[?(?:&hellip;|…|&#8230;)|<a\s")
_ARCHIVE_PATH = re.compile(
    r"/(?:(?P<term>tag|category|author)/[^/]+|(?P<date>(?<![^/]/)(?:19|20)\d\d|(?:19|20)\d\d(?:/\d\d){1,2}))"
    r"(?:/page/\d+)?/?$|/page/\d+/?$"
)
_ARCHIVE_PARAMETER = re.compile(r"cat|tag|author|m|paged|query-(?:\d+-)?page")
_FEED_PATH = re.compile(r"(.*/)feed(?:/(?:atom|rss2?|rdf))?/?")
_SCALED = re.compile(r"-(\d{2,4})x\d{2,4}(?=\.\w+(?:\?|$))|-scaled(?=\.\w+$)")
_SCALED_WIDTH = 2560  # of "-scaled"


def post_of(url: str) -> str:
    """Return the post behind a page of its comments, which shows the whole post again."""
    return _COMMENT_PAGE.sub("", url)


def _route_of(page_url: PageUrl) -> str:
    match = _ROUTE.search(unquote(page_url.path + page_url.query))
    return (match[1] or match[2]).rstrip("/") if match else ""


def _with_plain_route(url: str) -> str:
    """A route in the query may have its slashes escaped. A space or an umlaut in the path has to stay so."""
    return resolve(unquote(url)) or url


def _entries(advertisement: str, page: PageUrl) -> list[str]:
    match = _ROOT.search(advertisement)
    root = match and resolve(unescape(match[1] or match[2]), page.url)
    return [_with_plain_route(root).rstrip("/") + route for route in (_TYPES, _TAXONOMIES)] if root else []


def _read(body: bytes, page_url: PageUrl, header: Callable[[str], str]) -> ApiAnswer | None:
    route = _route_of(page_url)
    if not route or route.startswith("/oembed/") or (data := _json_in(decode(body))) is None:
        return None
    if route in (_TYPES, _TAXONOMIES):
        if data and (not isinstance(data, dict) or "code" in data):
            return None
        root = _with_plain_route(page_url.url).rpartition(route)[0]
        routes = [
            *_collections(data if isinstance(data, dict) else {}),
            *((_COMMENTS, _USERS) if route == _TYPES else ()),
        ]
        return ApiAnswer([], [_page_of(root + collection, 1) for collection in routes], [])
    if not isinstance(data, list) and not (isinstance(data, dict) and "id" in data):
        return None
    answer = ApiAnswer([], [], [])
    for item in data if isinstance(data, list) else [data]:
        _read_item(item if isinstance(item, dict) else {"value": item}, route, page_url, answer)
    if isinstance(data, list):
        number, total = definition.parameters_of(page_url).get("page", "1"), header("X-WP-TotalPages")
        # A page can hold fewer items than it counts, even none, so only the headers tell where the end is.
        page = int(number) if number.isdecimal() else 1
        if page < int(total) if total.isdecimal() else re.search(r"""rel=["']?next""", header("Link")):
            answer.links.append(_page_of(re.split(r"[?&]per_page=", page_url.url)[0], page + 1))
        else:
            answer.items.append(route)
    return answer


def _json_in(text: str) -> object:
    # PHP prints its warnings before the answer, and caches sign after it.
    start = re.search(r'\[\s*[{\]]|\{\s*"', text)
    try:
        data = json.JSONDecoder().raw_decode(text, start.start())[0] if start else None
        # An excerpt that was cut inside an emoji holds half a character.
        return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _collections(kinds: Item) -> Iterator[str]:
    for kind in kinds.values():
        if isinstance(kind, dict) and kind.get("rest_base"):
            route = f"/{kind.get('rest_namespace') or 'wp/v2'}/{kind['rest_base']}"
            if _PLAIN_ROUTE.fullmatch(route):  # Some have a slot for another item's id.
                yield route


def _page_of(collection: str, number: int) -> SiteLink:
    # By date, items of one second change places between pages, and some are never listed.
    query = "per_page=100&orderby=id" + (f"&page={number}" if number > 1 else "")
    return SiteLink(f"{collection}{'&' if '?' in collection else '?'}{query}", "api")


def _read_item(item: Item, route: str, page_url: PageUrl, answer: ApiAnswer) -> None:
    page, file = post_of(_url_in(item, "link", page_url)), _url_in(item, "source_url", page_url)
    rendered = {name: item[name]["rendered"] for name in _RENDERED if _is_rendered(item.get(name))}
    if _is_cut_from(rendered.get("excerpt", ""), rendered.get("content", "")):
        rendered.pop("excerpt", None)
    shown = read_html("".join(f"<div>{markup}</div>" for markup in rendered.values()), page or page_url.url)
    shown.source = "asset"
    if file:
        shown.links = [link for link in shown.links if page_url.server not in link.url]  # the file's link to itself
    rest = {name: value for name, value in item.items() if name not in _UNREAD and not _is_rendered(value)}
    parts = [(shown, page), (_read_fields(rest, page_url), page)]
    if isinstance(details := item.get("media_details"), dict):
        parts.append((_read_fields({**details, "sizes": None}, page_url), file))
    for content, original in parts:
        content.copy = Copy(original) if original else None
        answer.contents.append(content)
    answer.items.append(f"{route}/{item.get('id')}")
    if (via := _via(item, route)) and (link := link_to(file or page)):
        # The text of a post has just been read, and that of a document has not. A photo promises nothing.
        answer.links.append(link._replace(via=via, is_promising=bool(file) and link.budget == "page"))


def _via(item: Item, route: str) -> Via | None:
    kind = str(item.get("type"))
    if kind == "comment" or kind.startswith("wp_"):
        return None  # Comments, reusable blocks and menus have no page of their own.
    if "taxonomy" in item or route.startswith(_USERS):
        return "term"
    return "post" if kind == "post" else "index"


def _url_in(item: Item, name: str, base: PageUrl) -> str:
    written = item.get(name)
    page_url = parse_any(written, base.url) if written and isinstance(written, str) else None
    return page_url.url if page_url else ""


def _is_rendered(field: object) -> bool:
    return isinstance(field, dict) and isinstance(field.get("rendered"), str)


def _is_cut_from(excerpt: str, content: str) -> bool:
    """WordPress made the excerpt by dropping the content's tags. It holds nothing more, only glued words."""
    opening, whole = (unescape(_TAG_OR_SPACE.sub("", text)) for text in (_READ_MORE.split(excerpt)[0], content))
    return opening in whole


def _read_fields(fields: Item, page_url: PageUrl) -> Content:
    return read_script_file(json.dumps(fields, ensure_ascii=False), page_url.url)


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if route := _route_of(page_url):
        if route.startswith("/oembed/") and "url" in parameters:
            return GeneratedUrl("oembed", FORMS, Copy(parameters["url"]))
        return GeneratedUrl(API_ITEMS, COPIES, given_by=route) if re.search(r"/\d+$", route) else None
    if feed := _FEED_PATH.fullmatch(page_url.path):
        return _feed(page_url._replace(path=feed[1]), parameters)
    if "feed" in parameters:
        return _feed(page_url, {name: value for name, value in parameters.items() if name != "feed"})
    if "s" in parameters:
        return GeneratedUrl("search", FORMS)
    if "unapproved" in parameters or "share" in parameters:
        return GeneratedUrl("share", FORMS, definition.copy_of(page_url, ["p", "page_id"]))
    return _archive(page_url, parameters)


def _archive(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if names := sorted(filter(_ARCHIVE_PARAMETER.fullmatch, parameters)):
        return GeneratedUrl(f"archive {names[0]}", ARCHIVES, is_archive=True)
    if "/wp-content/" not in page_url.path and (match := _ARCHIVE_PATH.search(page_url.path)):
        form = match["term"] or ("date" if match["date"] else page_url.path[: match.start()])
        return GeneratedUrl(f"archive {form}", ARCHIVES, is_archive=True)
    return None


def _feed(page: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """An archive's feed holds posts, and a post's feed its comments. The site's own feed is read in any case."""
    if _archive(page, parameters):
        return GeneratedUrl("feed of posts", ARCHIVES, given_by=_POSTS)
    if page.path == "/" and not parameters:
        return None
    return GeneratedUrl("feed of comments", COPIES, given_by=_COMMENTS)


def _original_picture(url: str) -> tuple[str, int] | None:
    scaled = _SCALED.search(url)
    return (url[: scaled.start()] + url[scaled.end() :], int(scaled[1] or _SCALED_WIDTH)) if scaled else None


PLATFORM = definition.Platform(
    name="WordPress",
    generator=re.compile("WordPress"),
    admin_files=re.compile(r"/(?:wp-admin/|wp-includes/|wp-content/(?:plugins|themes)/|wp-login\.php|xmlrpc\.php)"),
    library_folders="wp-includes|wp-content/(?:themes|plugins|mu-plugins|languages|cache)",
    actions="[?&](?:_wpnonce=|na=(?:u|uc|c)&)",  # its own forms, and a newsletter plug-in
    page_number=r"/comment-page-\d+/?|[?&]cpage=\d+",
    original_picture=_original_picture,
    generated_url=_generated_url,
    api=definition.Api(
        sign=b"api.w.org",
        entries=_entries,
        read=_read,
        is_entry=lambda page_url: _route_of(page_url) in (_TYPES, _TAXONOMIES),
        is_past_end=lambda page_url, status: status == 400 and "&page=" in page_url.query,
    ),
    upload_page=re.compile(rb"<body\s[^<>]{0,500}\battachmentid-\d"),
)
