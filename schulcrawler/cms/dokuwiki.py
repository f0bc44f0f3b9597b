"""DokuWiki. Its history and its media manager are the only ways to old revisions and to unlinked uploads."""

import re

from schulcrawler.cms.definition import FORMS, ONCE, REVISIONS, GeneratedUrl, Parameters, Platform, copy_of
from schulcrawler.model import Copy, PageUrl
from schulcrawler.readers.formats import category_by_name

_EXPORT = re.compile(r"(.*/)_export/(\w+)/(.*)")


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    if export := _EXPORT.fullmatch(page_url.path):
        return GeneratedUrl(f"export_{export[2]}", FORMS, Copy(f"{page_url.origin}{export[1]}{export[3]}"))
    if page_url.path.endswith("/detail.php") or "/_detail/" in page_url.path:
        return _file_view(
            parameters.get("media") or page_url.path.partition("/_detail/")[2].replace("/", ":"), parameters
        )
    if "/lib/exe/" in page_url.path or "/_media/" in page_url.path:
        return None
    command = parameters.get("do") or ("index" if "idx" in parameters else "show")
    is_old = bool(parameters.get("rev")) or command == "diff"
    page = copy_of(page_url, ["id"], "revision" if is_old else "whole")
    match command:
        case "show":
            if is_old:
                return GeneratedUrl(f"revisions {page.of}", REVISIONS, page)
            # Each form's way back to its page has an empty command.
            return GeneratedUrl("show", 1, page, is_doubtful=True) if "do" in parameters else None
        case "revisions":
            return GeneratedUrl(f"history {page.of} {parameters.get('first', '')}", ONCE, page)
        case "index":
            return GeneratedUrl(f"index {parameters.get('idx', '')}", ONCE)
        case "media":
            return _media_manager(parameters)
        case "login" | "register" | "resendpwd":
            return GeneratedUrl(f"login {command}", ONCE)
        case "recent" | "search" | "backlink":
            return GeneratedUrl(command, FORMS)
    return GeneratedUrl(command, FORMS, page)


def _media_manager(parameters: Parameters) -> GeneratedUrl:
    """One view of each namespace lists its files, and one view of each file leads to it."""
    file, tab = parameters.get("image"), parameters.get("tab_details", "view")
    if not file and parameters.get("tab_files", "files") == "files":
        return GeneratedUrl(f"media in {parameters.get('ns', '')}", ONCE)
    if file and "mediado" not in parameters and (category := category_by_name(file)) != "media":
        if tab == "view":
            return _file_view(file, parameters)
        if tab == "history" and category != "image":
            return GeneratedUrl(f"history of {file}", ONCE)
    return GeneratedUrl("media manager", FORMS)


def _file_view(file: str, parameters: Parameters) -> GeneratedUrl:
    return GeneratedUrl(f"view of {file} {parameters.get('rev', '')}", ONCE)


PLATFORM = Platform(
    name="DokuWiki",
    generator=re.compile("DokuWiki"),
    admin_files=re.compile(r"/lib/(?:exe/(?!fetch|detail)|tpl/|plugins/)"),
    library_folders="lib/(?:tpl|plugins|scripts|styles|images)",
    library_scripts=r"/lib/exe/(?:js|css|jquery)\.php",
    generated_url=_generated_url,
)
