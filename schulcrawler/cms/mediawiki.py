"""MediaWiki: histories, old revisions and special pages."""

import re
from urllib.parse import unquote

from schulcrawler.cms.definition import COPIES, FORMS, ONCE, REVISIONS, GeneratedUrl, Parameters, Platform, copy_of
from schulcrawler.model import PageUrl

_SPECIAL = re.compile(r"(?:^|/)(?:Special|Spezial|Spécial|Especial|Speciale|Speciaal):([^/]+)")
_THUMBNAIL = re.compile(r"/(\d{2,4})px-[^/]*$")
_LOGINS = ("UserLogin", "Anmelden", "CreateAccount", "Benutzerkonto_anlegen")


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    title, action = parameters.get("title", ""), parameters.get("action", "view")
    if special := _SPECIAL.search(title or unquote(page_url.path)):
        return GeneratedUrl(f"special {special[1]}", ONCE if special[1] in _LOGINS else 2)
    if not title:
        return None
    is_old = "oldid" in parameters or "diff" in parameters
    page = copy_of(page_url, ["title"], "revision" if is_old else "whole")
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
    generated_url=_generated_url,
)
