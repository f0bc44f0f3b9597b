"""MediaWiki's API: the source and the summary of each revision, each version of each file, and the logs."""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import Any
from urllib.parse import quote, urlencode

from msgspec.structs import replace

from schulcrawler.cms.definition import Api, ApiAnswer, json_in, link_to, parameters_of
from schulcrawler.config.scope import parse_any, resolve
from schulcrawler.model import Content, Copy, PageUrl, SiteLink, Via
from schulcrawler.readers.web.page import read_html
from schulcrawler.system.charset import decode

Item = dict[str, Any]

REVISIONS, FILES, LOGS = "allrevisions", "allimages", "logevents"
_QUERIES = {
    REVISIONS: "generator=allrevisions&garvlimit=50&prop=info%7Crevisions&inprop=url"
    "&rvprop=ids%7Cuser%7Ccomment%7Ccontent&rvslots=main&garvdir=",
    FILES: "generator=allimages&gailimit=500&prop=imageinfo&iiprop=url&iilimit=500&gaidir=",
    LOGS: "list=logevents&lelimit=500&leprop=ids%7Ctitle%7Cuser%7Ccomment&ledir=",
}
# The oldest come first, so that a page of a list keeps its URL from one audit to the next.
_DIRECTIONS = {REVISIONS: ("newer", "older"), FILES: ("ascending", "descending"), LOGS: ("newer", "older")}
_INCLUDED = (8, 10, 828)  # The namespaces of messages, templates and modules, which are in use without a link.
_ADVERTISED = re.compile(r"""<link\s(?=[^<>]{0,300}EditURI)[^<>]{0,300}?href=["']?([^"'<>\s?]*api\.php)\?action=rsd""")
# By the location of a text, which is the query that shows it in the wiki.
_PLACES_TO_EDIT = {"action": "wiki_source", "oldid": "old_revision", "diff": "edit_summary", "logid": "log_entry"}
_CUT_WORD = re.compile(r"\+?\d[\d ()/-]{0,24}(?:…|\.\.\.)|(?<!\S)\S*(?:…|\.\.\.)(?=\W{0,3}$)")
_AS_HTML = [
    (re.compile(pattern, re.MULTILINE), markup)
    for pattern, markup in (
        (r"'{2,5}|</?nowiki ?/?>", ""),
        (r"\[((?:mailto:|tel:|https?://)[^\s\[\]<>\"]{1,2000}) ?([^\[\]\n]{0,500})\]", r'<a href="\1">\2</a>'),
        (r"\[\[(?:[^\[\]|\n]{0,300}\|)?([^\[\]\n]{0,500})\]\]", r"\1"),
        (r"^(={1,4})([^=\n]{1,300})\1[ \t]*$", r"<h3>\2</h3>"),
        (r"^\{\|.*", "<table><tr>"),
        (r"^\|\}", "</table>"),
        (r"^\|-.*", "<tr>"),
        (r"\n?^[|!]|\|\||!!", " <td>"),
        (r"\|([\w -]{1,40})=", r"<br>\1: "),  # a template's field
        (r"\{\{|\}\}|\||^[*#:;]+", " "),
        (r"\n(?!\s*</?t[adr])", "\n<br>"),
    )
]


def collection_of(page_url: PageUrl) -> str:
    """Return the list that a URL of the API asks for, or nothing."""
    parameters = parameters_of(page_url) if page_url.path.endswith("/api.php") else {}
    name = parameters.get("generator") or parameters.get("list", "")
    return name if name in _QUERIES else ""


def _first_page(script: str, collection: str, *, is_reversed: bool = False) -> str:
    query = _QUERIES[collection] + _DIRECTIONS[collection][is_reversed]
    return f"{script}?action=query&format=json&formatversion=2&{query}"


def _entries(advertisement: str, page: PageUrl) -> list[str]:
    match = _ADVERTISED.search(advertisement)
    script = match and resolve(unescape(match[1]), page.url)
    return [_first_page(script, collection) for collection in _QUERIES] if script else []


def _is_reversed(page_url: PageUrl) -> bool:
    return f"dir={_DIRECTIONS[collection_of(page_url)][1]}" in page_url.query


def _way_around(page_url: PageUrl) -> str | None:
    """Only a page names the next one, so what follows a bad page is read from the list's other end."""
    script = page_url.origin + page_url.path
    return None if _is_reversed(page_url) else _first_page(script, collection_of(page_url), is_reversed=True)


def _read(body: bytes, page_url: PageUrl, header: Callable[[str], str]) -> ApiAnswer | None:
    if not (collection := collection_of(page_url)):
        return None
    data = json_in(decode(body))
    if not isinstance(data, dict) or data.keys().isdisjoint(("batchcomplete", "continue")):
        return None
    answer = ApiAnswer([], [], [])
    for page in _listed(data.get("query"), "pages"):
        _read_page(page, page_url, answer)
    for event in _listed(data.get("query"), LOGS):
        page_of_event = Copy(_url_of(event, page_url), "revision")
        answer.contents.extend(_read_summary(event, f"logid={event.get('logid')}", page_of_event))
    if isinstance(rest := data.get("continue"), dict):
        first = _first_page(page_url.origin + page_url.path, collection, is_reversed=_is_reversed(page_url))
        answer.links.append(SiteLink(f"{first}&{urlencode(rest)}", "api"))
    else:
        answer.items.append(collection)
    return answer


def _listed(parent: object, name: str) -> list[Item]:
    items = parent.get(name) if isinstance(parent, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _url_of(item: Item, api: PageUrl) -> str:
    title = quote(str(item.get("title", "")).replace(" ", "_"), safe=";@$!*(),/~:")
    page_url = parse_any(str(item.get("fullurl") or f"index.php?title={title}"), api.url)
    return (page_url or api).url


def _read_page(page: Item, api: PageUrl, answer: ApiAnswer) -> None:
    url = _url_of(page, api)
    # A redirect shows its target, which is listed too.
    targets = [url] if page.get("fullurl") and not page.get("redirect") else []
    targets += [resolve(str(file["url"]), api.url) or "" for file in _listed(page, "imageinfo") if "url" in file]
    via: Via = "link" if page.get("ns") in _INCLUDED else "index"
    answer.links.extend(link._replace(via=via) for link in map(link_to, targets) if link)
    for revision in _listed(page, "revisions"):
        number = revision.get("revid")
        is_current = number == page.get("lastrevid")
        location, copy = ("action=edit", Copy(url)) if is_current else (f"oldid={number}", Copy(url, "revision"))
        slots = revision.get("slots")
        main = slots.get("main") if isinstance(slots, dict) else revision  # Slots came with version 1.32.
        if isinstance(main, dict) and isinstance(source := main.get("content"), str):
            is_wikitext = main.get("contentmodel", "wikitext") == "wikitext"
            markup = _as_html(source) if is_wikitext else f"<script>{source}</script>"
            answer.contents.append(_content(markup, location, copy))
        answer.contents.extend(_read_summary(revision, f"diff={number}", Copy(url, "revision")))


def _read_summary(change: Item, location: str, copy: Copy) -> Iterator[Content]:
    # An automatic summary quotes the page, and may end in the middle of a contact.
    summary, user = _CUT_WORD.sub("", str(change.get("comment", ""))), str(change.get("user", ""))
    if summary or "@" in user:
        yield _content(_as_html(escape(f"{summary}\n{user}", quote=False)), location, copy)


def _as_html(wikitext: str) -> str:
    for pattern, markup in _AS_HTML:
        wikitext = pattern.sub(markup, wikitext)
    return wikitext


def _content(markup: str, location: str, copy: Copy) -> Content:
    content = read_html(markup, copy.of)
    content.source, content.copy = "asset", copy
    content.segments = [replace(segment, location=location) for segment in content.segments]
    return content


def place_to_edit(page_url: PageUrl, location: str) -> str | None:
    """Return the advice for a contact that only the API or the archive of files gives."""
    if "/images/archive/" in page_url.path:
        return "file_version"
    if not collection_of(page_url):
        return None
    return _PLACES_TO_EDIT.get(location.partition("=")[0])


API = Api(
    sign=b"action=rsd",
    entries=_entries,
    read=_read,
    collection_of=collection_of,
    way_around=_way_around,
    # What the API gave is still in the histories and logs once it is closed.
    is_closed=lambda page_url, status: False,
    has_shifting_urls=True,
)
