"""Tell where a host ends when prose runs on from it without a space."""

import re

import regex

from schulcrawler.extract.characters import INVISIBLE, UNSPACED, visible
from schulcrawler.extract.hosts import MAX_HOST_LENGTH
from schulcrawler.extract.suffixes import top_level_domains
from schulcrawler.extract.words import WORDS

_UNSPACED_TAIL = regex.compile(rf"(?<=\.[A-Za-z]{{2,24}})(?:[{UNSPACED}][^.]*|\.[{UNSPACED}]{{7}}.*)\Z")
_COMPOUND = re.compile(r"\.([A-Za-z]{2,})(-[^.]*)\Z")
_GLUED_WORD = re.compile(r"\.([a-z]{2,})((?:[A-ZÄÖÜ]|\d{3})[^.]*(?:\.\d[^.]*)*)\Z")


def trim_host(written: str) -> tuple[str, bool]:
    """Return the host with which `written` begins, and whether that is a guess."""
    host = written.rstrip("._-" + INVISIBLE)
    if len(host) > 2 * MAX_HOST_LENGTH:
        return host, False
    if not host.isascii() and (tail := _UNSPACED_TAIL.search(host)):
        host = host[: tail.start()]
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


def _starts_sentence(head: str, last: str) -> bool:
    """Say whether `last` is the next sentence's first word, as in "example.org.Es folgt"."""
    name, _, ending = head.rpartition(".")
    is_word = last.istitle() or (last[:1].isupper() and last.lower() not in top_level_domains())
    return is_word and name not in ("", "www") and ending in WORDS["common_suffixes"]
