"""MediaWiki's histories, old revisions and special pages. They are read where its API is closed."""

import re
from urllib.parse import unquote

from schulcrawler.cms import mediawiki_api
from schulcrawler.cms.definition import (
    COPIES,
    FORMS,
    NEVER,
    ONCE,
    REVISIONS,
    GeneratedUrl,
    Parameters,
    Platform,
    copy_of,
)
from schulcrawler.model import PageUrl

_SPECIAL = re.compile(r"(?:^|/)(?:Special|Spezial|Spécial|Especial|Speciale|Speciaal):([^/]+)")
_CURRENT_REVISION = re.compile(rb'"wgCurRevisionId":(\d+)')
_THUMBNAIL = re.compile(r"/(\d{2,4})px-[^/]*$")
_LOGINS = ("UserLogin", "Anmelden", "CreateAccount", "Benutzerkonto_anlegen")
_MANUAL = re.compile(r"Api-?(?:Help|Hilfe|Sandbox|Spielwiese)", re.IGNORECASE)
_LISTS = re.compile(
    r"""SpecialPages | Spezialseiten | RecentChanges | Letzte_Änderungen | Log | Logbuch | My\w+ | Meine_\w+
      | AllPages | Alle_Seiten | ListFiles | Dateien | NewPages | Neue_Seiten""",
    re.VERBOSE,
)


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    title, action = parameters.get("title", ""), parameters.get("action", "view")
    special = _SPECIAL.search(title or unquote(page_url.path))
    is_api = page_url.path.endswith("/api.php") or "/rest.php" in page_url.path
    if (is_api and not action.startswith("feed")) or (special and _MANUAL.fullmatch(special[1])):
        return GeneratedUrl("manual of the API", NEVER)
    if is_api:
        return GeneratedUrl(action, FORMS, given_by=mediawiki_api.REVISIONS)
    if special:
        # An extension's page may have a text of its own, and then the menu or a page links to it by its name alone.
        is_bare = special.end() == len(special.string) and parameters.keys() <= {"title"}
        may_be_own = is_bare and not _LISTS.fullmatch(special[1])
        given_by = "" if may_be_own else mediawiki_api.REVISIONS
        asks_for_older = parameters.get("offset") and parameters.keys().isdisjoint(("dir", "limit"))
        if (is_bare or asks_for_older) and _LISTS.fullmatch(special[1]):
            return GeneratedUrl(f"special {special[1]} {parameters.get('offset', '')}", ONCE, given_by=given_by)
        if special[1] in _LOGINS or _LISTS.fullmatch(special[1]):
            return GeneratedUrl(f"special {special[1]}", ONCE if special[1] in _LOGINS else 2, given_by=given_by)
        return GeneratedUrl("special pages", COPIES, given_by=given_by)
    generated = _view_of_page(page_url, parameters, title, action) if title else None
    return generated and generated._replace(given_by=mediawiki_api.REVISIONS)


def _view_of_page(page_url: PageUrl, parameters: Parameters, title: str, action: str) -> GeneratedUrl | None:
    is_old = "oldid" in parameters or "diff" in parameters
    page = copy_of(page_url, ["title"], "revision" if is_old else "whole")
    if "diff" in parameters:
        return GeneratedUrl("diff", FORMS, page)
    if action == "history":
        is_feed = "feed" in parameters
        older = "" if "dir" in parameters else parameters.get("offset", "")
        return GeneratedUrl("feed", FORMS, page) if is_feed else GeneratedUrl(f"history {title} {older}", ONCE, page)
    if action != "view":
        return GeneratedUrl(action, FORMS, page)
    if is_old:
        # "Newer" and "older" lead to the revisions that the history lists.
        is_step = "direction" in parameters
        return GeneratedUrl("step", FORMS, page) if is_step else GeneratedUrl(f"revisions {title}", REVISIONS, page)
    if "redirect" in parameters:
        return GeneratedUrl("source of a redirect", FORMS)
    return GeneratedUrl("copy printable", COPIES, page) if "printable" in parameters else None


def _current_revision(markup: bytes) -> re.Pattern[str] | None:
    number = _CURRENT_REVISION.search(markup)
    return re.compile(rf"\?title=[^&]*(?:&curid=\d+)?&oldid={number[1].decode()}$") if number else None


def _original_picture(url: str) -> tuple[str, int] | None:
    scaled = _THUMBNAIL.search(url)
    return (url[: scaled.start()].replace("/thumb/", "/"), int(scaled[1])) if scaled else None


PLATFORM = Platform(
    name="MediaWiki",
    generator=re.compile("MediaWiki"),
    admin_files=re.compile(r"/(?:load|api|rest)\.php"),
    library_scripts=r"/load\.php\?",
    actions="Spe[cz]ial(?::|%3A)(?:UserLogout|Abmelden)",
    title_parameter="title",
    original_picture=_original_picture,
    place_to_edit=mediawiki_api.place_to_edit,
    generated_url=_generated_url,
    api=mediawiki_api.API,
    links_to_itself=_current_revision,
)
