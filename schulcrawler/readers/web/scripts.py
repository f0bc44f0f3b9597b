"""Reads JavaScript and JSON: their string literals and comments, once the disguises among them are undone."""

import re

from schulcrawler.model import LinkRole
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.disguises.decoder import LITERAL
from schulcrawler.readers.web.disguises.registry import undo_code
from schulcrawler.readers.web.literals import Script
from schulcrawler.readers.web.shapes import words_with_address
from schulcrawler.readers.web.source_text import read_source_text
from schulcrawler.readers.web.targets import read_target

_SHORTEST_CONTACT = 6
_REFERENCE = re.compile(r"[^\s<>\"'{}\\*$^|]+")
_FILE = re.compile(r"(?<=[\w)-])\.(json|m?js|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|vcf|ics)(?:\?[^#]*)?(?:#.*)?$", re.I)
_FILE_ROLES: dict[str, LinkRole] = {"json": "data", "js": "asset", "mjs": "asset"}
_LOADING_KEYS = frozenset(("src", "import", "importScripts", "getScript", "Worker", "register"))
_NAVIGATION = re.compile(
    rf"(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|window\.open\()\s*({LITERAL})(?!\s*\+)"
)
_CHANGES_TEXT = re.compile(r"document\.write|innerHTML|eval\(")
# Address encoders that only a browser can undo.
_PACKED = re.compile(r"hiveware_enkoder|hivelogic_enkoder|eval\(kode\)|coded\.charAt")


def read_script(found: Collector, source: str, origin: Origin) -> None:
    script = Script(source)
    undo_code(script)
    for comment in script.comments:
        read_source_text(found, comment, origin)
    for key, literal in script.keyed_literals():
        if len(literal.text) >= _SHORTEST_CONTACT and not _read_file_name(found, literal.text, key, origin):
            disguised = origin.disguised(literal.disguise, literal.raw) if literal.disguise else origin
            read_source_text(found, literal.text, disguised, key)
    for navigation in _NAVIGATION.findall(script.code):
        (literal,) = script.literals_in(navigation)
        if not literal.disguise and _REFERENCE.fullmatch(literal.text):
            read_target(found, literal.text, "page", origin)
    # An address outside every literal means that a quote was misjudged, which must not hide it.
    for word in words_with_address(script.code.replace("\x00", " ").replace("\x01", " ")):
        found.add_addresses(word, origin)
    if _writes_unsolved_address(script, source):
        found.has_unsolved_disguise = True


def _read_file_name(found: Collector, text: str, key: str, origin: Origin) -> bool:
    """Link to a script that the code loads, or to a data file or document of this site that it names."""
    file = _FILE.search(text[-300:]) if "." in text else None
    is_loaded = key in _LOADING_KEYS and text.startswith(("http", "//"))
    if not (file or is_loaded) or not _REFERENCE.fullmatch(text):
        return False
    url = found.resolver.resolve(text)
    if url is None:
        return False
    role = _FILE_ROLES.get(file[1].lower(), "page") if file else "media"
    # A bare "jquery.js" or "Vue.js" is a name more often than a path.
    is_named_only = role == "asset" and "/" not in text and key not in _LOADING_KEYS
    if is_named_only or not (is_loaded or found.resolver.is_same_origin(url)):
        return False
    read_target(found, text, role, origin)
    return True


def _writes_unsolved_address(script: Script, source: str) -> bool:
    if _PACKED.search(source):
        return True
    return (
        "mailto:" in source
        and _CHANGES_TEXT.search(script.code) is not None
        and any(literal.text.endswith("mailto:") for literal in script.literals_in(script.code))
    )
