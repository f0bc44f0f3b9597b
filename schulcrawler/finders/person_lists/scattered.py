"""The homes and birthdays of people whose entries are no rows, as the finders of those kinds see them."""

import re
from collections.abc import Iterator

from schulcrawler.finders.characters import sketch
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Detail, Hit

# In a sketch
_PLACE = re.compile(rb"0(?:000 [a-z\xc4\xd6\xdc]|(?<=(?:sse|a\xdfe|tr\.|weg) 0))")  # a postcode or a house number
_DATE = re.compile(rb"0\. ?(?:00?\.|[a-z]{3})")


def details_of_five(content: Content, region: str) -> Iterator[tuple[Detail, list[Hit]]]:
    """Yield each detail that a file gives of five people or more, with its hits."""
    sketched = sketch("\n".join(segment.text for segment in content.segments))
    if b"\tadresse" in sketched or b"\tanschrift" in sketched or len(_PLACE.findall(sketched)) >= FEWEST_PEOPLE:
        addresses = scan(content, "postal_address", ScanOptions(region=region))
        yield from _of_five("home_address", [hit for hit in addresses if hit.holder in ("private", "person")])
    if b"geb" in sketched and len(_DATE.findall(sketched)) >= FEWEST_PEOPLE:
        yield from _of_five("birth_date", scan(content, "birth_date", ScanOptions()))


def _of_five(detail: Detail, hits: list[Hit]) -> Iterator[tuple[Detail, list[Hit]]]:
    certain = {hit.value: hit for hit in hits if not hit.doubt}
    if len(certain) >= FEWEST_PEOPLE:
        yield detail, list(certain.values())
