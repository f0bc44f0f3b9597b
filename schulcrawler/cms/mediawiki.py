"""MediaWiki: histories, old revisions and special pages."""

import re
from urllib.parse import unquote

from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import COPIES, FORMS, ONCE, REVISIONS, GeneratedUrl, Parameters, copy_of
from schulcrawler.model.urls import PageUrl

_SPECIAL = re.compile(r"(?:^|/)(?:Special|Spezial|Spécial|Especial|Speciale|Speciaal):([^/]+)")
_LOGINS = ("UserLogin", "Anmelden", "CreateAccount", "Benutzerkonto_anlegen")


def _machinery(address: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    title, action = parameters.get("title", ""), parameters.get("action", "view")
    if special := _SPECIAL.search(title or unquote(address.path)):
        return GeneratedUrl(f"special {special[1]}", ONCE if special[1] in _LOGINS else 2)
    if not title:
        return None
    is_old = "oldid" in parameters or "diff" in parameters
    page = copy_of(address, ["title"], "revision" if is_old else "whole")
    if "diff" in parameters:
        return GeneratedUrl("diff", FORMS, page)
    if action == "history":
        return GeneratedUrl(f"history {title}", ONCE, page)
    if action != "view":
        return GeneratedUrl(action, FORMS, page)
    if is_old:
        # "Newer" and "older" lead to the revisions that the history lists.
        is_step = "direction" in parameters
        return GeneratedUrl("step", FORMS, page) if is_step else GeneratedUrl(f"revisions {title}", REVISIONS, page)
    return GeneratedUrl("copy printable", COPIES, page) if "printable" in parameters else None


PLATFORM = Platform("MediaWiki", re.compile("MediaWiki"), re.compile(r"/(?:load|api|rest)\.php"), _machinery)
