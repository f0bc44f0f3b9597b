"""Find hosts that have no scheme, and tell them from file names, program code and run-on sentences."""

import re
from collections.abc import Iterator
from functools import cache

import regex

from schulcrawler.finders.characters import (
    ALPHANUMERIC,
    HYPHENS,
    INVISIBLE,
    UNSPACED,
    as_typed,
    before,
    is_broken_word,
    visible,
)
from schulcrawler.finders.host_bounds import trim_host
from schulcrawler.finders.hosts import MAX_HOST_LENGTH, canonical_host, is_registry, public_suffix, suffix_doubt
from schulcrawler.finders.records import Host
from schulcrawler.finders.suffixes import top_level_domains
from schulcrawler.finders.words import WORDS, any_of
from schulcrawler.model import Doubt

_REACH = MAX_HOST_LENGTH + 50
# A label after a dot, up to where a word may run on from it. Labels outside ASCII are left to the slower checks.
_ANCHOR = re.compile(
    r"\.(?<=[^\s.]\.)(?:([a-z]{2,24}+|[A-Z][A-Za-z]{1,23}+)(?!_+[^\W_]|(?<!\.org)(?<!\.com)\(|[^\W\d_A-Z]|[\xad\u200b])"
    rf"|[A-Za-z]{{0,24}}+(?:[^\W\d_A-Za-z]|[{INVISIBLE}]\w))"
)
_LABEL_CHARACTER = rf"[{ALPHANUMERIC}{INVISIBLE}_\u0f0b{HYPHENS}]"
_LABELS_BEFORE = regex.compile(rf"(?r)(?:{_LABEL_CHARACTER}++\.)++")
_LABELS_AFTER = regex.compile(rf"(?:\.{_LABEL_CHARACTER}++)++")
# A host begins after emphasis, a dash, text in another script, or a word that runs into "www.".
_LEAD_IN = regex.compile(
    rf"^(?:[^.]*[^.w]\.|\p{{Lu}}\p{{Ll}}{{2,}}(?<!w)-?)(?=www\.[^.]+\.)"
    rf"|^[^.]*[{UNSPACED}](?=[A-Za-z\d][!-~]*\Z)|^[_{INVISIBLE}-]+"
)

# Before a host, these make it part of a handle, a path or an expression. A "//" that opens a link does not.
_PART_OF_SOMETHING = re.compile(r"(?:[@\\$%]|(?<!\.\.)(?<!\*)\.|(?<![\s\"'(=]/)(?<!^/)/|\w&|->|::)\Z")
_LOCAL_PART_GOES_ON = re.compile(r"[\w.+'%-]{0,64}@")
_SITE_LABEL = re.compile(rf"\b{any_of('site_labels')}:?\s\Z")
# A path speaks for a host, unless it is a second file name, as in "README.md/setup.py".
_PATH = re.compile(r"(?::\d{2,5})?/(?![\w-]+\.(?!html?\b|php\b|pdf\b)\w{1,4}\b(?!/))[\w~@#?]")
# "Lehrer.in", "étudiant.es", "directeur.se"
_INCLUSIVE_FORM = re.compile(r"[A-ZÄÖÜ][\w-]+\.in|[\w-]*(?:é|élu|[ae]nt)\.es|[\w-]+eur\.se")
_ASSIGNMENT = re.compile(r" ?(?:[=\[]|[+!]=)")


def bare_hosts(text: str) -> Iterator[Host]:
    """Yield what may be a host without a scheme. The caller skips those inside URLs and addresses."""
    position, endings = 0, _endings()
    for anchor in _ANCHOR.finditer(text):
        ending = anchor[1]
        if (ending and ending.lower() not in endings) or (dot := anchor.start()) < position:
            continue
        left = _LABELS_BEFORE.match(text, max(position, dot - _REACH), dot + 1)
        right = left and _LABELS_AFTER.match(text, dot)
        if not left or not right:
            continue
        position = right.end()
        if position - left.start() < _REACH and (host := _read_host(text, left.start(), position)):
            yield host


@cache
def _endings() -> frozenset[str]:
    return top_level_domains() | WORDS["reserved_suffixes"] | {"xn"}


def _read_host(text: str, start: int, end: int) -> Host | None:
    written, is_guess = trim_host(text[start:end])
    is_service = (
        written.startswith("_") and written.count(".") > 1 and "_" not in text[start + len(written) : end + 120]
    )
    if not is_service and (lead_in := _LEAD_IN.match(written)):  # "_dmarc.example.org" keeps its underscore
        start, written = start + lead_in.end(), written[lead_in.end() :]
    name = canonical_host(as_typed(written))
    if name is None or "." not in name or _LOCAL_PART_GOES_ON.match(text, end):
        return None
    has_www = name.startswith("www.")
    lead = before(text, start, 10)
    if _PART_OF_SOMETHING.search(lead) and not (has_www and not lead.endswith(("@", "//"))):
        return None
    end = start + len(written)
    has_path = _PATH.match(text, end, end + 80) is not None
    doubt = suffix_doubt(name)
    if (doubt is Doubt.UNKNOWN_SUFFIX and not has_www) or (is_registry(name) and not has_path):
        return None
    if is_guess or (not has_www and is_broken_word(lead)):
        doubt = Doubt.UNCLEAR_BOUNDS
    elif not has_www:
        doubt = doubt or _lookalike_doubt(text, Host(name, start, end), has_path)
    return Host(name, start, end, doubt, is_bare=not (has_www or has_path))


def _lookalike_doubt(text: str, host: Host, has_path: bool) -> Doubt | None:
    first, *middle, ending = host.name.split(".")
    if host.name in WORDS["not_hosts"] or (text.startswith("(", host.end) and ending not in ("com", "org")):
        return Doubt.FILE_OR_CODE
    if _is_run_on(visible(text[host.start : host.end]), has_path):
        return Doubt.RUN_ON
    if has_path or ending in ("com", "org"):
        return None
    if first in WORDS["code_receivers"] or "_" in host.name or _ASSIGNMENT.match(text, host.end):
        return Doubt.FILE_OR_CODE
    if "." in (public_suffix(host.name) or ""):
        return None
    if ending in WORDS["mostly_file_suffixes"] or _is_file_or_variable(first, middle, ending):
        return Doubt.FILE_OR_CODE
    if middle and first in WORDS["subdomains"]:
        return None
    if ending in WORDS["file_suffixes"]:
        return Doubt.FILE_OR_CODE
    if ending in WORDS["word_suffixes"]:
        # Names in code hold no hyphen.
        is_site = "-" in host.name or _SITE_LABEL.search(before(text, host.start, 20).lower())
        return None if is_site else Doubt.FILE_OR_CODE
    return None


def _is_file_or_variable(first: str, middle: list[str], ending: str) -> bool:
    """Say whether these are a file name or code, as in "index.html.de", "v1.2.de", "README.fr" and "t.city"."""
    if len(middle) > 1 and first in ("com", "org"):
        return True  # a Java package, which spells a domain backwards
    if middle:
        return middle[-1] in WORDS["file_extensions"] or (middle[-1].isdigit() and first[-1].isdigit())
    if len(first) == 1:
        return len(ending) > 3
    return first in WORDS["stems"] and ending not in ("edu", "gov")


def _is_run_on(written: str, has_path: bool) -> bool:
    """Say whether these are words or abbreviations, as in "Schule.Es", "Dr.med", "3.de" and "Lehrer.in"."""
    first, *middle, last = written.split(".")
    if last.lower() in ("com", "org", "net") or not last.isascii() or last.lower().startswith("xn--"):
        return False
    if last.istitle() or _INCLUSIVE_FORM.fullmatch(written):
        return True
    if has_path or (middle and (first.islower() or (first.isdigit() and len(first) > 4))):
        return False
    if last.isupper() and not (first.isupper() and last.lower() in WORDS["common_suffixes"] - {"be", "es", "it"}):
        return True
    return first.isdigit() or first.lower() in WORDS["abbreviations"] or (len(first) == 1 and first.isupper())
