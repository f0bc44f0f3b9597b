"""Lists of children, and lists that give private details of anybody."""

import re
from collections import Counter

from msgspec.structs import replace

from schulcrawler.finders.kinds.definition import Evidence, KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passages import row_of_cell
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Content, Hit, PersonList, checksum_of

_FOOTER = re.compile(r"©|e\. ?V\b|[Ss]chule\b|Gymnasium")  # in a line that gives the site's own address


class ListConcern(BaseConcern):
    """Why a list is a finding."""

    CHILDREN = "children", "high"
    PRIVATE_DETAILS = "private_details", "high"
    PERHAPS_CHILDREN = "perhaps_children", "medium"


def _find_in_file(content: Content, options: ScanOptions) -> list[Hit]:
    from schulcrawler.finders.person_lists.finder import find_lists

    return find_lists(content, options.path, options.region)


def beside_lists(lists: list[Hit], hits: list[Hit]) -> list[Hit]:
    """Return a file's other hits with no context, which would tell the names and details in its lists."""
    unnamed = Counter(copy for copy, _ in {(hit.copy, hit.value) for hit in hits if _may_be_home(hit)})
    # A list of a few people does not explain the addresses of many.
    homes = {
        hit.copy
        for hit in lists
        if hit.listed and "home_address" in hit.listed.holds and unnamed[hit.copy] <= len(hit.listed.people)
    }
    pages = {hit.copy for hit in lists}  # Each item of a collection is a page of its own.
    urgent = list(filter(is_urgent, lists))

    def changed(hit: Hit) -> Hit:
        is_listed = any(_is_entrys_own(hit, one) for one in urgent if one.copy == hit.copy)
        is_home = is_listed or (hit.copy in homes and _may_be_home(hit))
        return replace(hit, context="", holder="private" if is_home else hit.holder)

    return [changed(hit) if hit.copy in pages and not hit.listed else hit for hit in hits]


def _is_entrys_own(hit: Hit, found: Hit) -> bool:
    """Whether a number or a street stands on the line of somebody in a list. A firm's may too, as for a placement."""
    from schulcrawler.finders.person_lists.mentions import SENTENCE_END
    from schulcrawler.finders.person_lists.people import people_in

    listed = found.listed or PersonList()
    is_number = hit.kind == "phone" and hit.holder in ("person", "unknown")
    if not (is_number or (hit.kind == "postal_address" and hit.holder != "private" and "home_address" in listed.holds)):
        return False
    row, first_row = (row_of_cell(one.location or "") for one in (hit, found))
    if row and first_row:  # The context of a cell has no name.
        return row[0] == first_row[0] and 0 <= int(row[1]) - int(first_row[1]) < len(listed.people)
    entry = SENTENCE_END.split(hit.context.partition(" ".join(hit.raw.split()))[0])[-1]
    return any(checksum_of(one.name) in listed.people for one in people_in(entry, is_prose=False))


def _may_be_home(hit: Hit) -> bool:
    return hit.kind == "postal_address" and hit.holder == "unknown" and not _FOOTER.search(hit.context)


def _rate(evidence: Evidence) -> BaseConcern:
    listed = evidence.listed or PersonList()
    if listed.are_children:
        return ListConcern.CHILDREN
    if listed.holds:
        return ListConcern.PRIVATE_DETAILS
    # A page was weighed with the school's name in its title, which a document seldom has.
    is_of_school = evidence.hit.source == "document" and evidence.organisation and evidence.organisation.is_school
    return ListConcern.CHILDREN if is_of_school else ListConcern.PERHAPS_CHILDREN


def is_urgent(hit: Hit) -> bool:
    """Whether a hit is surely a list of children, or one with private details."""
    return not hit.doubt and hit.listed is not None and (hit.listed.are_children or bool(hit.listed.holds))


KIND = KindDefinition(
    name="person_list",
    plural="person_lists",
    find=None,
    find_in_file=_find_in_file,
    personal=PersonalData(rate=_rate, mask_value=lambda path: f"/{MASK}", mask_in_text=lambda text: text),
)
