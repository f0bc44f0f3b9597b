"""WordPress's REST API: `types` and `taxonomies` name the collections, and each item names the page that shows it."""

import json
import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import Any
from urllib.parse import unquote

from schulcrawler.cms.definition import Api, ApiAnswer
from schulcrawler.cms.generated_urls import parameters_of
from schulcrawler.cms.links import link_to
from schulcrawler.config.scope import parse_any, resolve
from schulcrawler.model import Content
from schulcrawler.model.copies import Copy
from schulcrawler.model.readings import SiteLink, Via
from schulcrawler.model.urls import PageUrl
from schulcrawler.readers.web.assets import read_script_file
from schulcrawler.readers.web.page import read_html
from schulcrawler.system.charset import decode

Item = dict[str, Any]

POSTS, COMMENTS = "/wp/v2/posts", "/wp/v2/comments"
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


def post_of(url: str) -> str:
    """Each page of comments shows the whole post again."""
    return _COMMENT_PAGE.sub("", url)


def route_of(address: PageUrl) -> str:
    match = _ROUTE.search(unquote(address.path + address.query))
    return (match[1] or match[2]).rstrip("/") if match else ""


def _with_plain_route(url: str) -> str:
    """A route in the query may have its slashes escaped. A space or an umlaut in the path has to stay so."""
    return resolve(unquote(url)) or url


def _entries(advertisement: str, page: PageUrl) -> list[str]:
    match = _ROOT.search(advertisement)
    root = match and resolve(unescape(match[1] or match[2]), page.url)
    return [_with_plain_route(root).rstrip("/") + route for route in (_TYPES, _TAXONOMIES)] if root else []


def _read(body: bytes, address: PageUrl, header: Callable[[str], str]) -> ApiAnswer | None:
    route = route_of(address)
    if not route or route.startswith("/oembed/") or (data := _json_in(decode(body))) is None:
        return None
    if route in (_TYPES, _TAXONOMIES):
        if data and (not isinstance(data, dict) or "code" in data):
            return None
        root = _with_plain_route(address.url).rpartition(route)[0]
        routes = [
            *_collections(data if isinstance(data, dict) else {}),
            *((COMMENTS, _USERS) if route == _TYPES else ()),
        ]
        return ApiAnswer([], [_page_of(root + collection, 1) for collection in routes], [])
    if not isinstance(data, list) and not (isinstance(data, dict) and "id" in data):
        return None
    answer = ApiAnswer([], [], [])
    for item in data if isinstance(data, list) else [data]:
        _read_item(item if isinstance(item, dict) else {"value": item}, route, address, answer)
    if isinstance(data, list):
        number, total = parameters_of(address).get("page", "1"), header("X-WP-TotalPages")
        # A page can hold fewer items than it counts, even none, so only the headers tell where the end is.
        page = int(number) if number.isdecimal() else 1
        if page < int(total) if total.isdecimal() else re.search(r"""rel=["']?next""", header("Link")):
            answer.links.append(_page_of(re.split(r"[?&]per_page=", address.url)[0], page + 1))
        else:
            answer.gives.append(route)
    return answer


def _json_in(text: str) -> object:
    # PHP prints its warnings before the answer, and caches sign after it.
    start = re.search(r'\[\s*[{\]]|\{\s*"', text)
    try:
        return json.JSONDecoder().raw_decode(text, start.start())[0] if start else None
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


def _read_item(item: Item, route: str, address: PageUrl, answer: ApiAnswer) -> None:
    page, file = post_of(_url_in(item, "link", address)), _url_in(item, "source_url", address)
    rendered = {name: item[name]["rendered"] for name in _RENDERED if _is_rendered(item.get(name))}
    if _is_cut_from(rendered.get("excerpt", ""), rendered.get("content", "")):
        rendered.pop("excerpt", None)
    shown = read_html("".join(f"<div>{markup}</div>" for markup in rendered.values()), page or address.url)
    shown.source = "asset"
    if file:
        shown.links = [link for link in shown.links if address.server not in link.url]  # the file's link to itself
    rest = {name: value for name, value in item.items() if name not in _UNREAD and not _is_rendered(value)}
    parts = [(shown, page), (_read_fields(rest, address), page)]
    if isinstance(details := item.get("media_details"), dict):
        parts.append((_read_fields({**details, "sizes": None}, address), file))
    for content, original in parts:
        content.copy = Copy(original) if original else None
        answer.contents.append(content)
    answer.gives.append(f"{route}/{item.get('id')}")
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
    address = parse_any(written, base.url) if written and isinstance(written, str) else None
    return address.url if address else ""


def _is_rendered(field: object) -> bool:
    return isinstance(field, dict) and isinstance(field.get("rendered"), str)


def _is_cut_from(excerpt: str, content: str) -> bool:
    """WordPress made the excerpt by dropping the content's tags. It holds nothing more, only glued words."""
    opening, whole = (unescape(_TAG_OR_SPACE.sub("", text)) for text in (_READ_MORE.split(excerpt)[0], content))
    return opening in whole


def _read_fields(fields: Item, address: PageUrl) -> Content:
    return read_script_file(json.dumps(fields, ensure_ascii=False), address.url)


API = Api(b"api.w.org", _entries, _read, lambda address: route_of(address) in (_TYPES, _TAXONOMIES))
