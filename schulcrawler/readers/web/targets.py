"""Reads what a link in a page or a document leads to: a URL, the recipients of a mail, or a phone number."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes

from schulcrawler.finders.passwords import MASK
from schulcrawler.model import Doubt, LinkRole
from schulcrawler.readers.web.collector import EMAILS, PHONES, URLS, Collector, Origin
from schulcrawler.readers.web.disguises import base64_text, cloudflare, percent, spelled
from schulcrawler.readers.web.shapes import DOCUMENT_PATH, FILE_SUFFIX, has_address, is_address, names_phone
from schulcrawler.readers.web.urls import is_vocabulary
from schulcrawler.system.charset import decode

PHONE_SCHEMES = ("tel", "telprompt", "phone", "fon", "fax", "callto", "sms", "smsto", "facetime", "facetime-audio")

# A plain path or URL, which holds no contact. Nearly all targets are such, and skip `read_target`.
PLAIN_TARGET = re.compile(
    r"(?!(?i:[a-z:/.]{0,12}wa\.me/))(?:https?://|(?!www\.))[\w./-]*+(?<=[\w/])(?<!email-protection)(?:#[\w.-]*+)?"
)

_MAIL_SCHEMES = ("mailto", "mail", "email", "e-mail", "malito", "maito")
_FORM_TARGETS = ("action", "formaction")
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+-]*) ?:")
_TRIMMED = "".join(map(chr, range(0x21)))
_LINE_BREAKS = dict.fromkeys(map(ord, "\t\n\r"))
_MAIL_FIELD = re.compile(r"[?&](?:amp;)?([a-zA-Z-]+)=")
_PARAMETER = re.compile(r"[?&;#]")
_MESSENGER = re.compile(
    r"""(?:(?:https?:)?(?://)?(?:\w+\.)?
            (?:wa\.me/(?:c/)? | whatsapp\.com/send/?\?(?:[^#]*&)?phone= | signal\.me/\#p/ | t\.me/(?=\+))
        | whatsapp:/*(?:send/?\?(?:[^#]*&)?phone=)? | viber:/*\w+\?number= | skype:(?=\+))
        ([+ ]*\d[\d ()-]{5,24})(?![\w-])""",
    re.VERBOSE | re.IGNORECASE,
)
_GOOGLE_CALENDAR = re.compile(r"https?://(?:calendar|www)\.google\.com/calendar/")
_CALENDAR_ID = re.compile(r"(?:/ical/|[?&](?:src|cid)=)([^/&#]+)")
_INTERNATIONAL_NUMBER = re.compile(r"\+\d[\d ()/-]{6,24}")
_ADDRESS_AS_HOST = re.compile(r"https?://([^/:]+)/?")
_MISPLACED_SCHEME = re.compile(rf"/((?:mailto|{'|'.join(PHONE_SCHEMES)}):.+)", re.IGNORECASE)


def read_target(found: Collector, target: str, role: LinkRole, origin: Origin, text: str = "") -> None:
    """Collect what a link leads to: a URL, the recipients of a mail, or a phone number."""
    target = target.strip(_TRIMMED)
    if not target.isprintable():
        target = target.translate(_LINE_BREAKS)
    target, origin = found.without_passwords(target, origin)
    prefix = _SCHEME.match(target)
    scheme, rest = (prefix[1].lower(), target[prefix.end() :]) if prefix else ("", target)
    if scheme in ("", "http", "https", "ftp"):
        _read_web_target(found, target, role, origin, text)
    elif scheme in _MAIL_SCHEMES:
        _read_mailto(found, rest, origin)
    elif scheme in PHONE_SCHEMES:
        _read_numbers(found, rest, scheme, origin)
    elif scheme in ("webcal", "webcals", "feed") and rest.startswith("//"):
        _read_web_target(found, f"https:{rest}", role, origin, text)
    elif scheme in ("sip", "sips", "xmpp"):
        found.add_text(unquote(rest), origin, EMAILS, doubt=Doubt.IDENTIFIER)
    elif scheme == "file" or len(scheme) == 1:
        # Word turns an address that lacks its "mailto:" into a path on the author's disk.
        if has_address(path := unquote(target)):
            found.add_text(path, origin, EMAILS)
    elif scheme not in ("data", "blob", "cid", "javascript"):
        read_contacts_in_url(found, target, origin)


def read_contacts_in_url(found: Collector, url: str, origin: Origin) -> None:
    """Collect the addresses and numbers in a URL's query or fragment, and the number that a messenger link calls."""
    if chat := _MESSENGER.match(unquote(url)):
        number = chat[1].strip()
        number = number if number.startswith(("+", "0")) else f"+{number}"
        found.add_text(number, origin, PHONES, "WhatsApp")
        found.link_targets.append(number)
    # The id of a person's calendar is their address. The code for embedding it has that in Base64.
    for written in _CALENDAR_ID.findall(url) if _GOOGLE_CALENDAR.match(url) else ():
        decoded = base64_text.decode_text(unquote(written))
        found.add_addresses(decoded or unquote(written), origin.disguised("base64", written) if decoded else origin)
    for parameter in _PARAMETER.split(url)[1:]:
        key, _, value = parameter.partition("=")
        # A redirect's target is encoded twice, and a form writes a space as "+".
        plain = unquote(unquote((value or key).replace("+", " ") if "%40" in parameter else value or key))
        plain, unmasked = found.without_passwords(plain, origin)[0], plain
        if has_address(plain) or f"{MASK}@" in plain:
            found.add_addresses(plain, origin)
            if "@" not in parameter and plain == unmasked:
                found.add_spelling(plain, "percent", value or key, (origin.place,))
        elif value and not chat and names_phone(key):
            found.add_text(plain, origin, PHONES, key)


def _read_web_target(found: Collector, target: str, role: LinkRole, origin: Origin, text: str) -> None:
    if not target or cloudflare.PATH in target:
        return
    if "@" in target or "%" in target or "(" in target or "[" in target:
        plain = unquote(target).partition("?")[0].strip()
        if is_address(spelled.with_at_sign(plain)):
            _read_mailto(found, target, origin)
            return
        # Editors put "http://" before an address too. A login would come with a path or a port.
        if role == "page" and (slipped := _ADDRESS_AS_HOST.fullmatch(plain)) and is_address(slipped[1]):
            _read_mailto(found, slipped[1], origin)
            return
        if role in ("page", "frame") or origin.location in _FORM_TARGETS:
            _read_addresses_in_path(found, plain, origin)
    if target[0] == "+" and _INTERNATIONAL_NUMBER.fullmatch(target):
        _read_numbers(found, target, "tel", origin)
        return
    # Editors put "http://" or the page's own path before whatever is typed into their link dialog.
    if ":" in target[6:] and (misplaced := _MISPLACED_SCHEME.search(target.partition("?")[0])):
        read_target(found, misplaced[1].rstrip("/"), role, origin)
        return
    if "?" in target or "@" in target or "%40" in target or ".me/" in target.lower():
        read_contacts_in_url(found, target, origin)
    if target.startswith("www."):
        found.add_text(target, origin, URLS)
    elif target[0] != "#" or target.startswith(("#/", "#!")) or DOCUMENT_PATH.search(target.partition("&")[0]):
        url = found.resolver.resolve(target)
        if url and (role == "page" or not is_vocabulary(url)):
            found.add_link(url, role, origin, text)


def _read_addresses_in_path(found: Collector, url: str, origin: Origin) -> None:
    """A path may name a mailbox, but message ids, profiles and packages look the same. A form mails to it."""
    doubt = None if origin.location in _FORM_TARGETS else Doubt.IDENTIFIER
    for step in url.partition("#")[0].replace("\\", "/").split("/")[3 if "//" in url else 0 :]:
        if is_address(step):
            found.add_text(step, origin, EMAILS, doubt=doubt)


def _read_mailto(found: Collector, rest: str, origin: Origin) -> None:
    recipients, *fields = _MAIL_FIELD.split(rest.lstrip("/"))
    _read_recipients(found, recipients.rstrip("?"), origin)
    for name, value in zip(fields[::2], fields[1::2], strict=True):
        if name.lower() in ("to", "cc", "bcc"):
            _read_recipients(found, value, origin)
        else:
            prose = unquote(value)
            found.add_text(prose, origin, PHONES)
            if has_address(prose):
                found.add_addresses(prose, origin)


def _read_recipients(found: Collector, written: str, origin: Origin) -> None:
    # Old pages percent-encode the bytes of windows-1252.
    plain = decode(unquote_to_bytes(written.encode(errors="replace")), "windows-1252").strip()
    if percent.hides_address(written):
        found.add_spelling(plain, "percent", written, (origin.place,))
    if mended := spelled.mend_recipient(plain):
        plain, origin = mended, origin.disguised("spelled", written)
    if not FILE_SUFFIX.search(plain):
        found.add_addresses(plain, origin)
        found.link_targets.append(plain)


def _read_numbers(found: Collector, rest: str, scheme: str, origin: Origin) -> None:
    numbers = _PARAMETER.split(unquote(rest).strip("/ "), maxsplit=1)[0]
    if scheme in ("sms", "smsto"):
        numbers = numbers.partition(":")[0]  # The message follows.
    for number in numbers.split(","):
        if has_address(number):
            found.add_addresses(number, origin)
        else:
            found.add_text(number.strip(), origin, PHONES, "fax" if scheme == "fax" else "tel")
            found.link_targets.append(number.strip())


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
    """Return the target of each file in a `srcset`, and its width or density if it states one."""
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
