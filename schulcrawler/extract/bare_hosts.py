"""Find hosts that have no scheme, and tell them from file names, program code and run-on sentences."""

import re
from collections.abc import Iterator

import regex

from schulcrawler.extract.characters import ALPHANUMERIC, INVISIBLE, UNSPACED, before, visible
from schulcrawler.extract.host_bounds import trim_host
from schulcrawler.extract.hosts import (
    MAX_HOST_LENGTH,
    RESERVED_SUFFIXES,
    canonical_host,
    is_registry,
    public_suffix,
    suffix_doubt,
    top_level_domains,
)
from schulcrawler.extract.records import Host
from schulcrawler.extract.words import WORDS, any_of
from schulcrawler.model import Doubt

_REACH = MAX_HOST_LENGTH + 50
# The start of a label after a dot: lower-case letters up to a capital, or letters of one script.
_ANCHOR = re.compile(
    r"\.(?<=[^\s.]\.)([a-z]{2,24}+(?![a-z_(])|[A-Z][A-Za-z]{1,23}+(?![_(])|[^\W\d_a-zA-Z]|[\xad\u200b]\w)"
)
_LABEL_CHARACTER = rf"[{ALPHANUMERIC}{INVISIBLE}_\u0f0b-]"
_LABELS_BEFORE = regex.compile(rf"(?r)(?:{_LABEL_CHARACTER}++\.)++")
_LABELS_AFTER = regex.compile(rf"(?:\.{_LABEL_CHARACTER}++)++")
# A host begins after emphasis, a dash, text in another script, or a word that runs into "www.".
_LEAD_IN = regex.compile(rf"^[^.]*[^.w]\.(?=www\.[^.]+\.)|^[^.]*[{UNSPACED}](?=[A-Za-z\d][!-~]*\Z)|^[_{INVISIBLE}-]+")

_PART_OF_SOMETHING = re.compile(r"(?:[@\\$%]|(?<!\.\.)\.|(?<![\s\"'(=]/)(?<!^/)/|\w&|->|::)\Z")
_LOCAL_PART_GOES_ON = re.compile(r"[\w.+'%-]{0,64}@")
_SITE_LABEL = re.compile(rf"\b{any_of('site_labels')}:?\s\Z")
_PATH = re.compile(r"(?::\d{2,5})?/(?![\w-]+\.(?!html?\b|php\b|pdf\b)\w{1,4}\b(?!/))[\w~@#?]")
_ASSIGNMENT = re.compile(r" ?(?:[=\[]|[+!]=)")


def bare_hosts(text: str) -> Iterator[Host]:
    """Yield what may be a host without a scheme. The caller skips those inside URLs and addresses."""
    position = 0
    for anchor in _ANCHOR.finditer(text):
        if anchor.start() < position or not _may_end_host(text, anchor):
            continue
        dot = anchor.start()
        left = _LABELS_BEFORE.match(text, max(position, dot - _REACH), dot + 1)
        right = _LABELS_AFTER.match(text, dot)
        position = right.end() if right else dot + 1
        if left and position - left.start() < _REACH and (host := _read_host(text, left.start(), position)):
            yield host


def _may_end_host(text: str, anchor: re.Match[str]) -> bool:
    letters = anchor[1].lower()
    if letters in top_level_domains() or letters in RESERVED_SUFFIXES or letters == "xn":
        return True
    return not text[anchor.start() : anchor.end() + 1].isascii()


def _read_host(text: str, start: int, end: int) -> Host | None:
    if lead_in := _LEAD_IN.match(text[start:end]):
        start += lead_in.end()
    written, is_guess = trim_host(text[start:end])
    name = canonical_host(visible(written))
    if name is None or "." not in name or _LOCAL_PART_GOES_ON.match(text, end):
        return None
    has_www = name.startswith("www.")
    lead = before(text, start, 4)
    if _PART_OF_SOMETHING.search(lead) and not (has_www and not lead.endswith(("@", "//"))):
        return None
    doubt = suffix_doubt(name)
    if (doubt is Doubt.UNKNOWN_SUFFIX and not has_www) or is_registry(name):
        return None
    end = start + len(written)
    has_path = _PATH.match(text, end, end + 80) is not None
    if is_guess:
        doubt = Doubt.UNCLEAR_BOUNDS
    elif not has_www:
        doubt = doubt or _lookalike_doubt(text, Host(name, start, end), has_path)
    return Host(name, start, end, doubt, is_bare=not (has_www or has_path))


def _lookalike_doubt(text: str, host: Host, has_path: bool) -> Doubt | None:
    labels = host.name.split(".")
    ending = labels[-1]
    if host.name in WORDS["not_hosts"] or text.startswith("(", host.end):
        return Doubt.FILE_OR_CODE
    if _is_run_on(visible(text[host.start : host.end]).split("."), has_path):
        return Doubt.RUN_ON
    if has_path or ending in ("com", "org"):
        return None
    if labels[0] in WORDS["code_receivers"] or "_" in host.name or _ASSIGNMENT.match(text, host.end):
        return Doubt.FILE_OR_CODE
    if "." in (public_suffix(host.name) or ""):
        return None
    if ending in WORDS["file_suffixes"]:
        return Doubt.FILE_OR_CODE
    if ending in WORDS["word_suffixes"]:
        # Names in code hold no hyphen.
        is_site = "-" in host.name or _SITE_LABEL.search(before(text, host.start, 20).lower())
        return None if is_site else Doubt.FILE_OR_CODE
    return None


def _is_run_on(labels: list[str], has_path: bool) -> bool:
    """Say whether these are words or abbreviations, as in "Schule.Es", "Dr.med", "3.de" and "Lehrer.in"."""
    first, last = labels[0], labels[-1]
    if last.lower() in ("com", "org", "net") or not last.isascii():
        return False
    if last.istitle() or (last == "in" and first.istitle()):
        return True
    if last.isupper() and not has_path and (not first.isupper() or last.lower() not in WORDS["common_suffixes"]):
        return not last.startswith("XN--")
    if len(labels) > 2 and first.islower():
        return False
    return not has_path and (
        first.isdigit() or (first.lower() in WORDS["abbreviations"]) or (first.isupper() and len(first) == 1)
    )
