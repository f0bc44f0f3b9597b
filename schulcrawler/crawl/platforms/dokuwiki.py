"""DokuWiki. Its history and its media manager are the only ways to old revisions and to unlinked uploads."""

import re

from schulcrawler.config.scope import Address
from schulcrawler.crawl.machinery import COPIES, FORMS, ONCE, REVISIONS, Machinery, Parameters, copy_of
from schulcrawler.crawl.platforms.definition import Platform
from schulcrawler.model.copies import Copy
from schulcrawler.readers.formats import category_by_name

_EXPORT = re.compile(r"(.*/)_export/(\w+)/(.*)")


def _machinery(address: Address, parameters: Parameters) -> Machinery | None:
    if export := _EXPORT.fullmatch(address.path):
        return Machinery(f"export_{export[2]}", COPIES, Copy(f"{address.origin}{export[1]}{export[3]}"))
    if address.path.endswith("/detail.php") or "/_detail/" in address.path:
        return Machinery(f"detail {parameters.get('media', address.path)}", ONCE)
    if "/lib/exe/" in address.path or "/_media/" in address.path:
        return None
    command = parameters.get("do") or ("index" if "idx" in parameters else "show")
    is_old = bool(parameters.get("rev")) or command == "diff"
    page = copy_of(address, ["id"], "revision" if is_old else "whole")
    match command:
        case "show":
            return Machinery(f"revisions {page.of}", REVISIONS, page) if is_old else None
        case "revisions":
            return Machinery(f"history {page.of} {parameters.get('first', '')}", ONCE, page)
        case "index":
            return Machinery(f"index {parameters.get('idx', '')}", ONCE)
        case "media":
            return _media_manager(parameters)
        case "login" | "register" | "resendpwd":
            return Machinery(f"login {command}", ONCE)
        case "recent" | "search" | "backlink":
            return Machinery(command, FORMS)
    return Machinery(command, COPIES if command == "export_raw" and not is_old else FORMS, page)


def _media_manager(parameters: Parameters) -> Machinery:
    """One view of each namespace lists its files, and one view of each file leads to it."""
    file, tab = parameters.get("image"), parameters.get("tab_details", "view")
    if not file and parameters.get("tab_files", "files") == "files":
        return Machinery(f"media in {parameters.get('ns', '')}", ONCE)
    if file and tab in ("view", "history") and "mediado" not in parameters and category_by_name(file) != "media":
        return Machinery(f"media {file} {tab} {parameters.get('rev', '')}", ONCE)
    return Machinery("media manager", FORMS)


PLATFORM = Platform(
    "DokuWiki", re.compile("DokuWiki"), re.compile(r"/lib/(?:exe/(?!fetch|detail)|tpl/|plugins/)"), _machinery
)
