"""WordPress: its archives and feeds. `wordpress_api` reads its REST API."""

import re

from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import API_ITEMS, ARCHIVES, COPIES, FORMS, GeneratedUrl, Parameters, copy_of
from schulcrawler.cms.wordpress_api import API, COMMENTS, POSTS, route_of
from schulcrawler.model.copies import Copy
from schulcrawler.model.urls import PageUrl

_ARCHIVE_PATH = re.compile(
    r"/(?:(?P<term>tag|category|author)/[^/]+|(?P<date>(?<![^/]/)(?:19|20)\d\d|(?:19|20)\d\d(?:/\d\d){1,2}))"
    r"(?:/page/\d+)?/?$|/page/\d+/?$"
)
_ARCHIVE_PARAMETER = re.compile(r"cat|tag|author|m|paged|query-(?:\d+-)?page")
_FEED_PATH = re.compile(r"(.*/)feed(?:/(?:atom|rss2?|rdf))?/?")


def _machinery(address: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if route := route_of(address):
        if route.startswith("/oembed/") and "url" in parameters:
            return GeneratedUrl("oembed", FORMS, Copy(parameters["url"]))
        return GeneratedUrl(API_ITEMS, COPIES, given_by=route) if re.search(r"/\d+$", route) else None
    if feed := _FEED_PATH.fullmatch(address.path):
        return _feed(address._replace(path=feed[1]), parameters)
    if "feed" in parameters:
        return _feed(address, {name: value for name, value in parameters.items() if name != "feed"})
    if "s" in parameters:
        return GeneratedUrl("search", FORMS)
    if "unapproved" in parameters or "share" in parameters:
        return GeneratedUrl("share", FORMS, copy_of(address, ["p", "page_id"]))
    return _archive(address, parameters)


def _archive(address: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if names := sorted(filter(_ARCHIVE_PARAMETER.fullmatch, parameters)):
        return GeneratedUrl(f"archive {names[0]}", ARCHIVES, is_archive=True)
    if "/wp-content/" not in address.path and (match := _ARCHIVE_PATH.search(address.path)):
        form = match["term"] or ("date" if match["date"] else address.path[: match.start()])
        return GeneratedUrl(f"archive {form}", ARCHIVES, is_archive=True)
    return None


def _feed(page: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """An archive's feed holds posts, and a post's feed its comments. The site's own feed is read in any case."""
    if _archive(page, parameters):
        return GeneratedUrl("feed of posts", ARCHIVES, given_by=POSTS)
    if page.path == "/" and not parameters:
        return None
    return GeneratedUrl("feed of comments", COPIES, given_by=COMMENTS)


PLATFORM = Platform(
    "WordPress",
    re.compile("WordPress"),
    re.compile(r"/(?:wp-admin/|wp-includes/|wp-content/(?:plugins|themes)/|wp-login\.php|xmlrpc\.php)"),
    _machinery,
    API,
    re.compile(rb"<body\s[^<>]{0,500}\battachmentid-\d"),
)
