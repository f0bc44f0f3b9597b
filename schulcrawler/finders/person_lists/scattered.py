"""The homes, birthdays and accounts of people whose entries are no rows."""

import re
from collections.abc import Iterator

from schulcrawler.finders.characters import sketch
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Detail, Hit

# In a sketch
_PLACE = re.compile(rb"0(?:000 [a-z\xc4\xd6\xdc]|(?<=(?:sse|a\xdfe|tr\.|weg) 0))")  # a postcode or a house number
_DATE = re.compile(rb"0\. ?(?:00?\.|[a-z]{3})")
# A sheet that is too wide is printed with its last columns on a page of their own.
_NAMELESS_ACCOUNT = re.compile(r"^[^A-Za-z\n]*((?:DE|AT|CH)\d\d(?: ?\d){16,18})\b", re.MULTILINE)
_COLUMN_OF_ACCOUNTS = re.compile(r"^(?!.*[Nn]ame)(?:.*\t)?IBAN(?![^\t\n])", re.MULTILINE)


def details_of_five(content: Content, region: str) -> Iterator[tuple[Detail, list[Hit]]]:
    """Yield each detail that a file gives of five people or more, with its hits."""
    sketched = sketch("\n".join(segment.text for segment in content.segments))
    if b"\tadresse" in sketched or b"\tanschrift" in sketched or len(_PLACE.findall(sketched)) >= FEWEST_PEOPLE:
        addresses = scan(content, "postal_address", ScanOptions(region=region))
        yield from _of_five("home_address", [hit for hit in addresses if hit.holder in ("private", "person")])
    if b"geb" in sketched and len(_DATE.findall(sketched)) >= FEWEST_PEOPLE:
        yield from _of_five("birth_date", scan(content, "birth_date", ScanOptions()))
    for page in content.segments if b"iban" in sketched else ():
        if column := _COLUMN_OF_ACCOUNTS.search(page.text):
            accounts = _NAMELESS_ACCOUNT.findall(page.text, column.end())
            hits = [Hit("person_list", one, content.source, page.place, "", "", page.location) for one in accounts]
            yield from _of_five("bank_account", hits)


def _of_five(detail: Detail, hits: list[Hit]) -> Iterator[tuple[Detail, list[Hit]]]:
    certain = {hit.value: hit for hit in hits if not hit.doubt}
    if len(certain) >= FEWEST_PEOPLE:
        yield detail, list(certain.values())
