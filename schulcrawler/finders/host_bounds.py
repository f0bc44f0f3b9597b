"""Tell where a host ends when prose runs on from it without a space."""

import re

import regex

from schulcrawler.finders.characters import INVISIBLE, UNSPACED, visible
from schulcrawler.finders.hosts import MAX_HOST_LENGTH, public_suffix
from schulcrawler.finders.suffixes import top_level_domains
from schulcrawler.finders.words import WORDS, any_of

_UNSPACED_TAIL = regex.compile(rf"(?<=\.[A-Za-z]{{2,24}})(?:[{UNSPACED}][^.]*|\.[{UNSPACED}]{{7}}.*)\Z")
_COMPOUND = re.compile(r"\.([A-Za-z]{2,})(-[^.]*)\Z")
_GLUED_WORD = re.compile(r"\.([a-z]{2,})((?:[A-ZÄÖÜ]|\d)[^.]*(?:\.\d[^.]*)*)\Z")
_GLUED_WWW = re.compile(rf"\.{any_of('common_suffixes')}(?=www\.)")


def trim_host(written: str) -> tuple[str, bool]:
    """Return the host with which `written` begins, and whether that is a guess."""
    host = written.rstrip("._-" + INVISIBLE)
    if len(host) > 2 * MAX_HOST_LENGTH:
        return host, False
    if not host.isascii() and (tail := _UNSPACED_TAIL.search(host)):
        host = host[: tail.start()]
    if "www." in host and (glued_www := _GLUED_WWW.search(host)):
        return host[: glued_www.end()], True  # "example.orgwww.example.org"
    head, _, last = host.rpartition(".")
    if last in WORDS["common_suffixes"]:
        return host, False
    if _starts_sentence(head, last):
        return head, False
    if visible(last).lower() not in top_level_domains():
        if (compound := _COMPOUND.search(host)) and compound[1].lower() in WORDS["common_suffixes"]:
            return host[: compound.start(2)], False  # "example.org-Konto"
        if (glued := _GLUED_WORD.search(host)) and glued[1] in WORDS["common_suffixes"]:
            return host[: glued.start(2)], True  # "example.orgTelefon"
    return host, False


def has_two_endings(name: str) -> bool:
    """Say whether a canonical host may end in the first word of the next sentence, as in "example.de.im"."""
    *labels, ending, last = name.split(".")
    if not labels or ending not in ("com", "de", "org") or last in WORDS["common_suffixes"]:
        return False
    return public_suffix(name) == last


def _starts_sentence(head: str, last: str) -> bool:
    """Say whether `last` is the next sentence's first word, as in "example.org.Es folgt"."""
    name, _, ending = head.rpartition(".")
    if name in ("", "www") or not last[:1].isupper() or ending.lower() not in WORDS["common_suffixes"]:
        return False
    return (last.istitle() and ending.islower()) or last.lower() not in top_level_domains()
