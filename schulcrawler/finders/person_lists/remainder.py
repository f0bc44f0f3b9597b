"""A list of children is not gone while they are still named, whatever an edit has done to the words around them."""

from collections.abc import Iterable

from msgspec.structs import replace

from schulcrawler.finders.person_lists.lines import lines_of, texts_of
from schulcrawler.finders.person_lists.people import FEWEST_NAMES, people_in
from schulcrawler.model import Content, Hit, PersonList, checksum_of


def remainders(earlier: list[Hit], contents: Iterable[Content]) -> list[Hit]:
    """Return a page's earlier lists of children, each with those of its people whom the page still names in full."""
    lists = [(hit, hit.listed) for hit in earlier if hit.listed and hit.listed.are_children and not hit.doubt]
    if not lists:
        return []
    lines = (line for content in contents for segments in texts_of(content) for line in lines_of(segments, content))
    people = (person for line in lines for person in people_in(line.text, is_prose=line.is_prose))
    named = {checksum_of(person.name) for person in people if person.form != "partial"}
    return [
        replace(hit, listed=PersonList(left, are_children=True))
        for hit, listed in lists
        if len(left := tuple(one for one in listed.people if one in named)) >= FEWEST_NAMES
    ]
