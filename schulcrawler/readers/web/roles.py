"""What a page does with the URL in an attribute."""

import re
from collections.abc import Mapping

from schulcrawler.model import LinkRole

# Lazy loaders and consent managers hold the real value back in a data attribute, so those come first.
SOURCES = ("data-src", "data-lazy-src", "data-original", "data-cookieblock-src", "data-cmp-src", "src")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset", "imagesrcset")

_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+(?=\s|$)|\s*+(\d+(?:\.\d+)?)?[^,]*)")
_BY_ATTRIBUTE: dict[str, LinkRole] = {
    "action": "mention",
    "formaction": "mention",
    "cite": "mention",
    "ping": "mention",
    "longdesc": "page",
    "poster": "image",
    "background": "image",
    "manifest": "asset",
}
_SOURCE_BY_TAG: dict[str, LinkRole] = {
    "script": "asset",
    "iframe": "frame",
    "frame": "frame",
    "embed": "frame",
    "img": "image",
    "input": "image",
    "video": "media",
    "audio": "media",
    "source": "media",
    "track": "media",
}
_HREF_BY_TAG: dict[str, LinkRole] = {"base": "mention", "use": "asset", "image": "image", "script": "asset"}
_BY_RELATION: dict[str, LinkRole] = {
    **dict.fromkeys(("stylesheet", "manifest", "modulepreload"), "asset"),
    **dict.fromkeys(("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon", "image_src"), "image"),
    **dict.fromkeys(("preconnect", "dns-prefetch", "pingback", "profile", "edituri", "wlwmanifest"), "mention"),
    **dict.fromkeys(("shortlink", "webmention", "hub", "search", "https://api.w.org/"), "mention"),
}
_BY_PRELOAD: dict[str | None, LinkRole] = {"script": "asset", "style": "asset", "image": "image", "fetch": "data"}
_DATA_TYPE = re.compile(r"rss|atom|json|rdf|/xml")
_SVG_FILE = re.compile(r"\.svg(?:[?#]|$)", re.IGNORECASE)

REFERENCE_ATTRIBUTES = frozenset(("href", "xlink:href", "data", *SOURCES, *_BY_ATTRIBUTE))


def role_of(tag: str, name: str, attributes: Mapping[str, str | None]) -> LinkRole | None:
    """Return the role of one of `REFERENCE_ATTRIBUTES`, or None if it holds no URL on this element."""
    role: LinkRole | None
    if name in ("href", "xlink:href"):
        role = _role_of_link(attributes) if tag == "link" else _HREF_BY_TAG.get(tag, "page")
    elif name in SOURCES:
        role = _SOURCE_BY_TAG.get(tag)
    elif name == "data":
        role = "frame" if tag == "object" else None
    else:
        role = _BY_ATTRIBUTE[name]
    # An SVG picture is text, and is read without the option that fetches images.
    return "asset" if role == "image" and _SVG_FILE.search(attributes[name] or "") else role


def candidates_in(source_set: str) -> list[tuple[str, str]]:
    """Yield the target of each file in a `srcset`, and its width or density if it states one."""
    return _CANDIDATE.findall(source_set.strip(", \t\n"))


def _role_of_link(attributes: Mapping[str, str | None]) -> LinkRole:
    relations = (attributes.get("rel") or "").lower().split()
    for relation in relations:
        if role := _BY_RELATION.get(relation):
            return role
    if "preload" in relations or "prefetch" in relations:
        return _BY_PRELOAD.get(attributes.get("as"), "media")
    if any(relation.startswith("schema.") for relation in relations):
        return "mention"
    media_type = attributes.get("type") or ""
    if "oembed" in media_type:  # a copy of the page's own title and author, twice for every page
        return "mention"
    return "data" if _DATA_TYPE.search(media_type) else "page"
