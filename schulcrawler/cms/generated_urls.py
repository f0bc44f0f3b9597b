"""The general rules for the URLs that any CMS makes around its content: archives, copies and forms."""

import re

from schulcrawler.cms import SIGNATURES
from schulcrawler.cms.calendars import calendar_view
from schulcrawler.cms.definition import ALL, ARCHIVES, COPIES, FORMS, ONCE, GeneratedUrl, Parameters, copy_of
from schulcrawler.config.scope import is_download
from schulcrawler.model import Copy, PageUrl
from schulcrawler.readers.formats import category_by_name

_LOGIN_PATH = re.compile(
    r"/(?:wp-login|log-?in|log-?on|sign-?in|einloggen|lost-?password|passwort-vergessen)(?:\.\w{2,4})?/?$",
    re.IGNORECASE,
)
_STATIC_VIEWER = re.compile(r"viewer\.html?$", re.IGNORECASE)
_LOGINS = frozenset(("login", "signin", "lostpassword"))
_WAYS_BACK = re.compile(r"redirect(?:_?(?:to|ur[li]))?|return(?:_?(?:to|url))?|back_?url|referr?er", re.IGNORECASE)
_MAY_BE_WAYS_BACK = ("next", "destination", "goto")  # if they hold a path
_COMMAND_NAMES = ("do", "action", "task", "view", "layout", "aktion")
_PAGE_VIEWS = frozenset(("edit", "bearbeiten", "diff", "source"))
_COPY_PARAMETER = re.compile(
    r"""(?:print(?:able|view|er|page)?|druck(?:en|ansicht|version)?|amp|embed)=(?:\d*|yes|true|ja|print|pdf)
      | (?:format|output|view|layout|mode|do|action|task)=(?:print|pdf|raw|json|amp|drucken|export\w*)
      | tmpl=(?:component|print) | type=98 | (?:outlook-)?ical=1""",
    re.VERBOSE | re.IGNORECASE,
)
_COPY_PATH = re.compile(r"(.*[^/])/(print|drucken|druckansicht|amp|embed)(/?)")
_TERM_PATH = re.compile(r"/(tag|category|author)/[^/.]+(?:/page/\d+)?/?$")
_ARCHIVE_PATH = re.compile(
    r"""/(?:(?P<term>tags?|categor(?:y|ies)|kategorien?|schlagwort|autor)/[^/]+
          | (?:page|seite)[/-]\d+(?:\.html)?
          | (?P<date>(?:19|20)\d\d(?:/\d\d?){0,2}))/?$""",
    re.VERBOSE,
)
_NUMBERED_PATH = re.compile(r"/(?:page|seite)/\d+/?$")
_PAGE_PARAMETER = re.compile(
    r"page(?:_[a-z]\d+)?|paged|seite|start|limitstart|offset|.*\[(?:currentPage|page|pointer)\].*"
)
_ARCHIVE_PARAMETER = re.compile(
    rf"""{_PAGE_PARAMETER.pattern} | year | month | day | jahr | monat | tag | cat | category | kategorie | author
      | filter_tag.* | .*\[(?:year|month|day|overwriteDemand)\].*""",
    re.VERBOSE,
)
_ANY_HINT = re.compile(
    r"log|sign|passwor|print|druck|amp|embed|tag|[ck]ategor|schlagwort|aut|page|seite|/(?:19|20)\d\d"
    r"|event|termin|alend|veranstalt|agenda",
    re.IGNORECASE,
)


def generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """Return what kind of generated URL this is on any site, or None for content."""
    if not (parameters or _ANY_HINT.search(page_url.path)) or category_by_name(page_url.path):
        return None
    if parameters.get("format") in ("vcf", "vcard"):  # It has fields that its page hides, so each one is read.
        return GeneratedUrl("vCard", ALL, copy_of(page_url, parameters.keys() - {"format"}))
    if generated := _form(page_url, parameters) or calendar_view(page_url, parameters) or _copy(page_url, parameters):
        return generated
    return None if is_download(page_url) else _archive(page_url, parameters)


def first_of_list(page_url: PageUrl, parameters: Parameters, *, is_list: bool) -> str | None:
    """Return the first page of the list of which a URL asks for a numbered page."""
    numbers = {name for name, value in parameters.items() if _PAGE_PARAMETER.fullmatch(name) and value.isdecimal()}
    if numbers and (is_list or numbers.isdisjoint(("page", "seite"))):  # These two may be the id of any page.
        return copy_of(page_url, parameters.keys() - {*numbers, *SIGNATURES}).of
    numbered = _NUMBERED_PATH.search(page_url.path)
    return page_url._replace(path=page_url.path[: numbered.start() + 1]).url if numbered else None


def _form(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if _LOGIN_PATH.search(page_url.path):
        return GeneratedUrl(f"login {page_url.server}{page_url.path}", ONCE)
    if _STATIC_VIEWER.search(page_url.path) and parameters:
        return GeneratedUrl(f"viewer {page_url.path}", ONCE)  # the same file, whichever document it is to show
    for name in _COMMAND_NAMES:
        command = parameters.get(name, "").lower()
        if command in _LOGINS:
            return GeneratedUrl(f"login {page_url.server} {command}", ONCE)
        if command in _PAGE_VIEWS:
            return GeneratedUrl(command, FORMS, copy_of(page_url, parameters.keys() - {name}))
    if ways_back := [name for name, value in parameters.items() if _is_way_back(name, value)]:
        others = sorted(pair for pair in parameters.items() if pair[0] not in (*ways_back, *SIGNATURES))
        return GeneratedUrl(f"way back {page_url.path} {others}", 1)
    return None


def _is_way_back(name: str, value: str) -> bool:
    """A script that counts downloads has such a parameter too, and leads on to the document."""
    is_named_so = _WAYS_BACK.fullmatch(name) or (name in _MAY_BE_WAYS_BACK and "/" in value)
    return bool(is_named_so) and category_by_name(value) not in ("document", "archive")


def _copy(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    marks = [name for name, value in parameters.items() if _COPY_PARAMETER.fullmatch(f"{name}={value}")]
    if marks:
        # Joomla adds an empty page number and its default layout.
        kept = [
            name
            for name, value in parameters.items()
            if name not in (*marks, *SIGNATURES, "no_cache") and value not in ("", "default")
        ]
        form = "&".join(f"{name}={parameters[name].rstrip('0123456789')}" for name in sorted(marks))
        return GeneratedUrl(f"copy {form}", COPIES, copy_of(page_url, kept), is_doubtful=True)
    if match := _COPY_PATH.fullmatch(page_url.path):
        page = page_url._replace(path=match[1] + match[3])
        return GeneratedUrl(f"copy {match[2]}", COPIES, Copy(page.url), is_doubtful=True)
    return None


def _archive(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if term := _TERM_PATH.search(page_url.path):
        return GeneratedUrl(f"archive {term[1]}", ARCHIVES, is_archive=True, is_doubtful=True)
    if match := _ARCHIVE_PATH.search(page_url.path):
        form = match["term"] or ("date" if match["date"] else "page")
        family, is_paged = f"archive {page_url.path[: match.start()]} {form}", form == "page"
    elif names := sorted(filter(_ARCHIVE_PARAMETER.fullmatch, parameters)):
        others = sorted(pair for pair in parameters.items() if pair[0] not in (*names, *SIGNATURES))
        family, is_paged = f"archive {page_url.path} {names} {others}", any(map(_PAGE_PARAMETER.fullmatch, names))
    else:
        return None
    return GeneratedUrl(family, ARCHIVES, is_archive=True, is_doubtful=True, is_paged=is_paged)


_LOGIN_URL = re.compile(
    r"^(?:sso|login|auth|idp|accounts)\.|[/=:_-](?:log-?in|log-?on|sign-?in|sso|saml2?|oauth2?|auth|anmelden)\b",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    r"""/(?:admin(?:istrator)? | backend | search | suche | suchergebnisse? | feed | rss | atom | trackback | wp-json
          | user/(?:register|password) | node/add | filter/tips | comment/reply | cart | warenkorb | checkout
          | cdn-cgi | captcha | api\.php | (?:Spe[cz]ial|Hilfe|Help)(?::|%3A)[^/]*)(?:\.\w{2,4})?(?:[/?]|$)
      | [?&](?:s|q|search\w*|suche|searchword|keywords|tx_(?:indexedsearch|kesearch|solr)[^=]*|feed)=
      | =(?:feed|rss)\b""",
    re.VERBOSE | re.IGNORECASE,
)


def is_login(url: str) -> bool:
    """Whether a URL, or its key, is that of a login page on any host."""
    return not category_by_name(url) and _LOGIN_URL.search(url.rpartition("://")[2]) is not None


def is_housekeeping(url: str) -> bool:
    """Whether a URL, or its key, is one of the pages for logging in, administering or searching that any CMS has."""
    return is_login(url) or (category_by_name(url) != "document" and _HOUSEKEEPING.search(url) is not None)
