"""Tells a person's contact from an office's, by the words in and around it."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from schulcrawler.audit.spelling import unaccented
from schulcrawler.model import Hit

_PERSON = re.compile(
    r"\b(?:Frau|Herrn?|Fr\.|Hr\.|Dr\.|Prof\.|Familie|Fam\.|Mrs?\.?|Ms\.?|Miss|Mme\.?|Sra?\.|Dott\.)\s+[^\W\d_a-z]"
    r"|(?i:\b(?:privat|private|zu ?hause|durchwahl|direct line)\b)"
)
_TWO_NAMES = re.compile(r"(?<![\w-])(?=([A-ZÀ-Þ](?:[a-zß-ž]+|\.)),?[ \t]+([A-ZÀ-Þ][a-zß-ž]+)\b)")
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _words(section: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return frozenset(lists[section].split())


@cache
def _role_endings() -> tuple[str, ...]:
    return tuple(_words("role_endings"))


def _is_role_word(word: str) -> bool:
    return word in _words("roles") or word.endswith(_role_endings())


def is_private_provider(address: str) -> bool:
    host = address.rpartition("@")[2]
    brand = re.fullmatch(r"([^.]+)\.(?:com?\.)?[a-z]{2,3}", host)
    return host in _words("provider_hosts") or bool(brand and brand[1] in _words("provider_brands"))


def is_role_address(address: str) -> bool:
    """What no list knows is taken for a name: the safer mistake."""
    local, _, host = unaccented(address).rpartition("@")
    words = _WORD.findall(local.partition("+")[0])
    if not words or _is_role_word(words[0]) or _is_role_word("".join(words)) or host.startswith(("lists.", "listen.")):
        return True
    # "tilda.info" may be a name, but "musterstadt-grundschule" and "it-support" are not.
    return words[-1].endswith(_role_endings()) or words[-1] in _words("trailing_roles")


def holder_of_number(hit: Hit) -> Literal["person", "office"] | None:
    """Whom the words on a number's line give it to. Those before it weigh more."""
    if hit.phone_type == "fax":
        return "office"
    before, _, after = hit.context.partition(hit.raw) if hit.raw else (hit.context, "", "")
    return _holder(before.rpartition("\n")[2]) or _holder(after.partition("\n")[0], first=True)


def _holder(text: str, *, first: bool = False) -> Literal["person", "office"] | None:
    cues: list[tuple[int, Literal["person", "office"]]] = [(cue.end(), "person") for cue in _PERSON.finditer(text)]
    cues += [(word.end(), "office") for word in _WORD.finditer(text) if unaccented(word[0]) in _words("offices")]
    cues += [
        (pair.end(2), "person")
        for pair in _TWO_NAMES.finditer(text)
        if any(unaccented(name) in _words("first_names") for name in pair.groups())
        and not re.match(r"[ -]?(?i:stra|str\.|weg|platz|allee|\w*schule|gymnasium)", text[pair.end(2) :])
    ]
    return (min(cues) if first else max(cues))[1] if cues else None
