"""Postal addresses in Germany, Austria and Switzerland."""

import re
from collections.abc import Container, Iterable
from functools import cache
from typing import TYPE_CHECKING

from schulcrawler.finders import streets
from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.kinds.definition import Evidence, KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Hit, Holder, Segment, TextMatch

if TYPE_CHECKING:
    from schulcrawler.finders.holders.blocks import Block
    from schulcrawler.finders.holders.layout import Layout

_MAY_HOLD_STREET = re.compile(r"[^\W\d_]{2}\.?[\s+_-]?\d")


class PostalConcern(BaseConcern):
    """Whether somebody lives there."""

    HOME_ADDRESS = "home_address", "high"
    PERHAPS_HOME = "perhaps_home", "medium"
    OFFICE_ADDRESS = "office_address", "info"


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    from schulcrawler.finders.postal_addresses.finder import search_postal_addresses

    return search_postal_addresses(segment.text, options.region, segment.label)


def _holder(hit: Hit, block: "Block", page: "Layout") -> Holder:
    from schulcrawler.finders.holders.streets import holder_of_street

    return holder_of_street(re.split(r"[,\n\t]", hit.raw)[0], block)


def _rate(evidence: Evidence) -> BaseConcern:
    holders = evidence.holders
    if holders["private"]:
        from schulcrawler.finders.holders.streets import is_public_street

        # A footer repeats itself, so it takes twice as many pages to outweigh a home, unless the street is a school's.
        weight = 1 if is_public_street(evidence.hit.value.partition(",")[0]) else 2
        is_sure = holders["office"] <= weight * holders["private"] + holders["person"]
    elif holders["person"] and not holders["office"]:  # An imprint may set the club's address below its chair.
        is_sure = holders["unknown"] < holders["person"]
    elif holders["work"] and not holders["office"]:  # It stands at somebody's name, and may be where they work.
        is_sure = False
    else:
        return PostalConcern.OFFICE_ADDRESS
    return PostalConcern.HOME_ADDRESS if is_sure else PostalConcern.PERHAPS_HOME


def one_spelling(addresses: Iterable[str], known: Container[str] = ()) -> dict[str, str]:
    """Map each further spelling of an address to the one that stands for all. A `known` one keeps that place."""
    kept: dict[tuple[str, str], str] = {}
    further = {}
    for address in sorted(addresses, key=lambda one: (one not in known, ", " not in one, -one.count("-"), one)):
        street, _, place = unaccented(address).partition(", ")
        street = re.sub(r"\W|(?<=str)asse", "", street)
        # With no postcode, it is the address of that street which has one.
        same = kept.setdefault((street, place.partition(" ")[0]), address)
        kept.setdefault((street, ""), same)
        if same != address:
            further[address] = same
    return further


def _mask_value(address: str) -> str:
    street, _, place = address.partition(", ")
    return f"{street[:1]}{MASK}, {place[:2]}{MASK}" if place else street[:1] + MASK


@cache
def _any_street() -> re.Pattern[str]:
    # Compiled on first use, since most runs mask nothing. In a URL, a street is in small letters and has no spaces.
    in_url = r"[a-zäöüß][a-zäöüß-]{2,40}(?:stra(?:ss|ß)e|str\.?|weg|gasse|allee)[+_-]?[1-9]\d{0,2}[a-h]?(?!\d)"
    street = rf"(?:{streets.SUFFIX_STREET}|{streets.PREPOSITION_STREET}|{streets.ANY_STREET}(?=\s\w+,?\s\d{{4}}))"
    place = rf"(?:[,\s]+{streets.POSTCODE}\s{streets.TOWN})?"
    return re.compile(rf"(?<![^\W_])(?!I[mn] (?:Raum|Zimmer))(?:{street}[\s+]?{streets.HOUSE_NUMBER}{place}|{in_url})")


def _mask_in_text(text: str) -> str:
    return _any_street().sub(MASK, text) if _MAY_HOLD_STREET.search(text) else text


KIND = KindDefinition(
    name="postal_address",
    plural="postal_addresses",
    find=_find,
    personal=PersonalData(rate=_rate, mask_value=_mask_value, mask_in_text=_mask_in_text, holder=_holder),
)
