"""What the crawl needs to know of one CMS."""

import re
from collections.abc import Callable
from typing import NamedTuple

from schulcrawler.cms.generated_urls import GeneratedUrl, Parameters
from schulcrawler.model import Content
from schulcrawler.model.readings import SiteLink
from schulcrawler.model.urls import PageUrl


class ApiAnswer(NamedTuple):
    """What one response of an API holds."""

    contents: list[Content]  # each marked as a copy of the page that shows it
    links: list[SiteLink]
    gives: list[str]  # the items and whole collections whose copies need not be fetched, as in `GeneratedUrl.given_by`


class Api(NamedTuple):
    """How to read the API that a CMS advertises."""

    sign: bytes  # a response that advertises it holds these bytes, in its Link header or its body
    entries: Callable[[str, PageUrl], list[str]]  # from that header and markup to the URLs to begin with
    # Takes the body, its URL and a function that gives a header. None if this is no answer of the API.
    read: Callable[[bytes, PageUrl, Callable[[str], str]], ApiAnswer | None]
    is_entry: Callable[[PageUrl], bool]  # if an entry is closed, so is the API; any other collection may well be


class Platform(NamedTuple):
    """One CMS. Its rules apply once a page has named it as its generator or advertised its API."""

    name: str
    generator: re.Pattern[str]
    admin_files: re.Pattern[str]  # paths that robots.txt rightly forbids, on any site
    machinery: Callable[[PageUrl, Parameters], GeneratedUrl | None] = lambda address, parameters: None
    api: Api | None = None
    upload_page: re.Pattern[bytes] | None = None  # in the markup of a page that the CMS makes for each upload
