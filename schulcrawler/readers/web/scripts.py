"""Reads JavaScript and JSON: their string literals and comments, once the disguises among them are undone."""

import re
from urllib.parse import urlsplit

from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.model import LinkRole
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.disguises.decoder import LITERAL
from schulcrawler.readers.web.disguises.registry import undo_code
from schulcrawler.readers.web.literals import OBJECT_KEY, Script, join_logins
from schulcrawler.readers.web.records import may_hold_records, read_records
from schulcrawler.readers.web.shapes import DOCUMENT_PATH, addresses_in
from schulcrawler.readers.web.source_text import read_comments, read_source_text
from schulcrawler.readers.web.targets import read_target

_SHORTEST_CONTACT = 6
# Frameworks put JSON into strings, and tag managers whole scripts.
_INNER_CODE = re.compile(r'(?:\w{1,4}:\w?)?\s*+[\[{][\s\[{]*+"|\s*+[;(!]*+function ?\(|[^<]*?[{,]"[\w$@-]++":["\[{]')
_DEEPEST_CODE = 3
_REFERENCE = re.compile(r"[^\s<>\"'{}\\*$^|]+")
_CODE_PATH = re.compile(r"(?<=[\w-])\.(json|m?js)(?:[?#].*)?$", re.IGNORECASE)
_SCRIPT_FILE = re.compile(r"\.m?js(?:\?|$)")
_FILE_ROLES: dict[str, LinkRole] = {"json": "data", "js": "asset", "mjs": "asset"}
_LOADING_KEYS = frozenset(("src", "import", "importScripts", "getScript", "Worker", "register"))
_NAVIGATION = re.compile(
    rf"(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|window\.open\()\s*({LITERAL})(?!\s*\+)"
)
# What follows the URL, up to the end of the call's options, may name another method than GET.
_REQUEST = re.compile(
    rf"""(?: \b(?:fetch|axios(?:\.get)?|getJSON)\( | (?:\$|jQuery)\.(?:get|ajax)\( | \)\.load\(
           | \.open\(\s*(?P<method>{LITERAL})\s*, | \b(?:ajax|axios)\(\s*\{{(?P<before>[^{{}}]{{0,200}}?)\burl\s*: )
        \s*(?P<url>{LITERAL})\s*(?=[,)}}])(?=(?P<after>(?:(?!function|=>)[^;)]){{0,300}}))""",
    re.VERBOSE,
)
_OTHER_METHODS = ("post", "put", "patch", "delete")
_CHANGES_TEXT = re.compile(r"document\.write|innerHTML|eval\(")
_UNFINISHED = re.compile(rf"{LITERAL}\s*\+")
_OPEN_MAIL_LINK = re.compile(r"""href=["']?mailto:$""")
# Address encoders that only a browser can undo.
_PACKED = re.compile(r"hiveware_enkoder|hivelogic_enkoder|eval\(kode\)|key\.indexOf\(coded\.charAt")


def read_script(found: Collector, source: str, origin: Origin, depth: int = 0) -> None:
    """Collect the contacts and links in a script's literals and comments."""
    script = Script(source)
    undo_code(script)
    join_logins(script)
    read_comments(found, script.comments, origin)
    for key, literal in script.keyed_literals():
        if len(literal.text) < _SHORTEST_CONTACT or _read_file_name(found, literal.text, key, origin):
            continue
        disguised = origin.disguised(literal.disguise, literal.raw) if literal.disguise else origin
        if depth < _DEEPEST_CODE and (key == "eval" or _INNER_CODE.match(literal.text)):
            read_script(found, literal.text, disguised, depth + 1)
        else:
            read_source_text(found, literal.text, disguised, key)
    if may_hold_records(source):
        read_records(found, script, origin)
    for navigation in _NAVIGATION.findall(script.code):
        (literal,) = script.literals_in(navigation)
        if not literal.disguise and _REFERENCE.fullmatch(literal.text):
            read_target(found, literal.text, "page", origin)
    _read_requests(found, script, origin)
    # An address outside every literal means that a quote was misjudged, which must not hide it.
    for address in addresses_in(script.code) and addresses_in(mask_passwords(script.code)):
        found.add_addresses(address, origin)
    if _writes_unsolved_address(script, source):
        found.has_unsolved_disguise = True


def _read_requests(found: Collector, script: Script, origin: Origin) -> None:
    """Link to each URL of this site that the code gets, where that is one whole literal."""
    for request in _REQUEST.finditer(script.code):
        options = script.literals_in("".join(filter(None, request.group("method", "before", "after"))))
        (target,) = (literal.text for literal in script.literals_in(request["url"]))
        is_get = options[0].text.lower() == "get" if request["method"] else True
        if not is_get or any(option.text.lower() in _OTHER_METHODS for option in options):
            continue
        if _SCRIPT_FILE.search(found.resolver.base) and not target.startswith(("http", "/")):
            target = f"/{target}"  # The page that runs the file is unknown, and the home page is the best guess.
        url = found.resolver.resolve(target) if _REFERENCE.fullmatch(target) else None
        if url and _server_of(url) == _server_of(found.resolver.base):
            read_target(found, target, "data", origin)


def _server_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def _read_file_name(found: Collector, text: str, key: str, origin: Origin) -> bool:
    """Link to a script that the code loads, or to a data file or document of this site that it names."""
    file = _CODE_PATH.search(text[-200:]) or DOCUMENT_PATH.search(text[-200:]) if "." in text else None
    is_loaded = key in _LOADING_KEYS and text.startswith(("http", "//"))
    if key == OBJECT_KEY or not (file or is_loaded) or not _REFERENCE.fullmatch(text):
        return False
    url = found.resolver.resolve(text)
    if url is None:
        return False
    role = _FILE_ROLES.get(file[1].lower(), "page") if file else "media"
    is_relative = not text.startswith(("http", "/"))
    # In a bundle, "./menu.js" is the name of a module that it already holds.
    if role == "asset" and is_relative and key not in _LOADING_KEYS:
        return False
    if not (is_loaded or found.resolver.is_same_origin(url)):
        return False
    read_target(found, text, role, origin)
    # A script file's paths start from the page that runs it, which we don't know. The home page is the best guess.
    if is_relative and key != "import" and _SCRIPT_FILE.search(found.resolver.base):
        read_target(found, f"/{text}", role, origin)
    return True


def _writes_unsolved_address(script: Script, source: str) -> bool:
    if _PACKED.search(source):
        return True
    if "mailto:" not in source or not _CHANGES_TEXT.search(script.code):
        return False
    unfinished = script.literals_in("".join(_UNFINISHED.findall(script.code)))
    return any(_OPEN_MAIL_LINK.search(literal.text[-20:]) for literal in unfinished)
