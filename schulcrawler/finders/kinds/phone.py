"""Phone and fax numbers."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from schulcrawler.finders.kinds.definition import Evidence, KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Concern, Content, Hit, Holder, Segment, TextMatch

if TYPE_CHECKING:
    from schulcrawler.finders.holders.blocks import Block
    from schulcrawler.finders.holders.layout import Layout

# A number on this many pages stands in a header or footer, whoever is named near it.
_SITE_WIDE_PAGES = 10

_BELOW_LABEL = re.compile(r"^([^\d\n@]{1,60})\n(?=([^\n]{1,60}))", re.MULTILINE)
_LONG_NUMBER = re.compile(r"\d(?:[\s()\[\]./+_|·•‐-―−-]{0,4}\d){5,}")
_LOCAL_NUMBER = re.compile(r"((?:\b(?:tel|fon|fax|festnetz|rufn)|☎)[a-z .:/+_-]{0,14})\d(?: ?\d){4}\b", re.IGNORECASE)
_DATE = re.compile(r"(?:19|20)\d\d([/._-])[01]\d(?:\1[0-3]\d)?|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d|20\d\d[/_-](?:20)?\d\d")
# Digits that name a server: an IP address, or a port.
_SERVER = re.compile(
    r"""( (?:(?<=://)|(?<!\S)) [1-9]\d{0,2}(?:\.\d{1,3}){3} (?::\d{1,5})? (?![\d.])
        | (?<=://) (?:\[[\da-f:.]+\] | (?:[a-z.-]\d{0,2})++) :\d{1,5}(?=/) )""",
    re.VERBOSE,
)


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    from schulcrawler.finders.phones.finder import search_phones

    return search_phones(segment.text, options.region, segment.label, segment.country, options.linked_numbers)


def _holder(hit: Hit, block: "Block", page: "Layout") -> Holder:
    from schulcrawler.finders.holders.numbers import holder_of_number

    return holder_of_number(hit.raw, block, is_mobile=hit.phone_type == "mobile", is_fax=hit.phone_type == "fax")


def _rate(evidence: Evidence) -> BaseConcern:
    holder, holders = evidence.holder, evidence.holders
    is_mobile = evidence.hit.phone_type == "mobile"
    # A club's footer gives its chair's mobile as its own, and its people have no desk.
    is_at_home = holders["private"] if is_mobile else holder == "person" and not holders["office"]
    if evidence.organisation and evidence.organisation.is_club:
        holder = "private" if is_at_home else holder
    elif evidence.is_in_imprint and holders["office"] and not is_mobile:
        holder = "office"  # The head of a school writes "Rufen Sie mich an" too.
    if holder == "private" and not is_mobile and holders["work"] > 2 * holders["private"]:
        holder = "work"  # One page's wording does not outweigh many.
    if holder == "office" or (holder != "private" and holders["office"] and evidence.is_sites_own):
        return Concern.OFFICE_NUMBER
    if is_mobile and holder != "work":
        return Concern.MOBILE
    if evidence.page_count >= _SITE_WIDE_PAGES and holders["unknown"] * 2 > holders.total() and holder != "private":
        return Concern.OFFICE_NUMBER
    if "private" in evidence.listings:
        return Concern.LIST_OF_PEOPLE
    if holder == "private":
        return Concern.HOME_NUMBER
    if holder == "unknown":
        return Concern.STAFF_LIST if evidence.listings and evidence.hit.source == "document" else Concern.OFFICE_NUMBER
    return Concern.STAFF_LIST if evidence.listings else Concern.PERSONAL_NUMBER


def bare_mobiles(hits: list[Hit], contents: Iterable[Content]) -> set[str]:
    """Return a page's mobiles that pass for an office's only by the entry above them."""
    mobiles = [hit for hit in hits if hit.phone_type == "mobile" and hit.holder == "office" and hit.source == "html"]
    if not mobiles:
        return set()
    from schulcrawler.finders.holders.numbers import names_office

    if not (untold := {hit.value for hit in mobiles} - {hit.value for hit in mobiles if names_office(hit.context)}):
        return set()
    texts = (segment.text for content in contents for segment in content.segments)
    above = {line: label for text in texts for label, line in _BELOW_LABEL.findall(text)}
    return untold - {hit.value for hit in mobiles if names_office(above.get(hit.context, ""))}


def _mask_value(number: str) -> str:
    # The switchboard is public, so even the last two digits would give an extension away.
    return number[:3] + MASK


def _mask_in_text(text: str) -> str:
    parts = _SERVER.split(text)
    parts[::2] = [
        _LONG_NUMBER.sub(lambda run: run[0] if _DATE.fullmatch(run[0]) else MASK, part) for part in parts[::2]
    ]
    return _LOCAL_NUMBER.sub(rf"\1{MASK}", "".join(parts))


def _groups(number: str) -> list[str]:
    import phonenumbers

    try:
        spaced = phonenumbers.format_number(phonenumbers.parse(number), phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    except phonenumbers.NumberParseException:
        return [number]
    groups = re.findall(r"\+?\d+", spaced)
    return groups if "".join(groups) == number else [number]


KIND = KindDefinition(
    name="phone",
    plural="phones",
    find=_find,
    personal=PersonalData(
        rate=_rate,
        mask_value=_mask_value,
        mask_in_text=_mask_in_text,
        holder=_holder,
        organisation=lambda number: number[:-3],
    ),
    groups=_groups,
)
