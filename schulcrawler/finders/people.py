"""Tells a person's contact from an office's, by the words in and around it."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from schulcrawler.finders.accents import unaccented
from schulcrawler.model import Hit, Holder

_PERSON = re.compile(
    r"""\b(?:Frau|Herrn?|Fr\.|Hr\.|Dr\.|Prof\.|Familie|Fam\.|Mrs?\.?|Ms\.?|Miss|Mme\.?|Sra?\.|Dott\.)\s[A-ZÀ-Þ]
      | (?<![\w.])(?<!\.\s)[A-ZÀ-Þ]\.\s?(?!Tel|Fax|Fon|Phone)[A-ZÀ-Þ][a-zß-ž]{2}  # an initial, but not "e. V. Berlin"
      | (?i:\b(?:privat\w*|zu\s?hause|durchwahl|direct\sline|ansprechpartner\w*)\b)""",
    re.VERBOSE,
)
_TWO_NAMES = re.compile(
    r"(?<![\w-])(?=([A-ZÀ-Þ][a-zß-ž]+),? ([A-ZÀ-Þ][a-zß-ž]+)\b(?![ -]?(?i:str|weg|platz|allee|\w*schule|gymnasium)))"
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+")
_NUMBER = re.compile(r"\d[\d\s()/.–-]{5,}\d")
_WORD = re.compile(r"[^\W\d_]+")
_BRAND = re.compile(r"([^.]+)\.(?:com?\.)?[a-z]{2,3}")


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath("people.toml").read_text(encoding="utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


@lru_cache(maxsize=1024)
def _has_role_ending(word: str) -> bool:
    return word.endswith(tuple(_lists()["role_endings"]))


def is_given_name(word: str) -> bool:
    """`word` is in small letters and has no accents."""
    return word in _lists()["first_names"]


def is_private_provider(address: str) -> bool:
    host = address.rpartition("@")[2]
    brand = _BRAND.fullmatch(host)
    return host in _lists()["provider_hosts"] or bool(brand and brand[1] in _lists()["provider_brands"])


def is_role_address(address: str) -> bool:
    """What no list knows is taken for a name: the safer mistake."""
    local, _, host = unaccented(address).rpartition("@")
    words, lists = _WORD.findall(local.partition("+")[0]), _lists()
    if not words or "".join(words) in lists["roles"] or host.startswith(("lists.", "listen.")):
        return True
    if not lists["first_names"].isdisjoint(words):
        return False
    # Two letters before a name may be initials or a title, as in hr.probe.
    leads_with_role = len(words[0]) > 2 and words[0] in lists["roles"]
    return leads_with_role or words[-1] in lists["trailing_roles"] or any(map(_has_role_ending, words))


def holder_of_number(hit: Hit) -> Holder | None:
    """Whom the words on a number's line give it to. Words beyond a neighbouring number belong to that one."""
    if hit.phone_type == "fax":
        return "office"
    before, _, after = hit.context.partition(hit.raw) if hit.raw else (hit.context, "", "")
    return _holder(_NUMBER.split(before)[-1]) or (None if _NUMBER.search(after) else _holder(after))


@lru_cache(maxsize=256)
def _holder(text: str) -> Holder | None:
    if not _lists()["offices"].isdisjoint(_WORD.findall(unaccented(text))):
        return "office"
    names = [unaccented(name) for pair in _TWO_NAMES.findall(text) for name in pair]
    is_named = _PERSON.search(text) or not _lists()["first_names"].isdisjoint(names)
    return "person" if is_named or not all(map(is_role_address, _ADDRESS.findall(text))) else None
