"""Gathers the evidence by which a finding's kind rates it."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.kinds.definition import Evidence, Listing
from schulcrawler.finders.passages import row_of_cell
from schulcrawler.findings.records import is_out_of_sight
from schulcrawler.model import BaseConcern, Concern, Hit, Holder, Kind

MANY_PEOPLE = 8
_HOLDER_SAMPLES = 200  # More samples of a footer would change nothing.


def _holder(hit: Hit) -> Holder:
    personal = KINDS[hit.kind].personal
    if hit.holder or not (personal and personal.holder):
        return hit.holder or "unknown"
    # Release 0.1.0 stored no holder, only the contact's line.
    from schulcrawler.finders.holders.attribution import block_of_context

    block = block_of_context(hit)
    return personal.holder(hit, block, block.layout)


def lists_of_people(hits: Iterable[tuple[int, Hit]]) -> dict[tuple[int, Kind, str | None], Listing]:
    """Return the files that list many people's contacts of one kind. `hits` are sorted by file and kind.

    A collection or a feed is no list: each page that it repeats counts by itself.
    """
    lists = {}
    for key, rows in groupby(hits, lambda row: (row[0], row[1].kind, row[1].copy_of)):
        if listing := _listing(hit for _, hit in rows):
            lists[key] = listing
    return lists


def _listing(hits: Iterable[Hit]) -> Listing | None:
    seen: set[str] = set()
    holders: Counter[Holder] = Counter()
    organisations: Counter[str] = Counter()
    for hit in hits:
        personal = KINDS[hit.kind].personal
        if hit.doubt or hit.value in seen or not (personal and personal.organisation):
            continue
        seen.add(hit.value)
        holder = _holder(hit)
        if personal.rate(Evidence(hit, holders=Counter([holder]))).severity == "high":
            holder = "private"
        elif holder == "unknown" and hit.holder is None and _is_in_document(hit):
            holder = "person"  # The line of a sheet's cell holds no name.
        if holder != "office":
            holders[holder] += 1
            organisations[personal.organisation(hit.value)] += 1
    count = holders.total()
    if count < MANY_PEOPLE or holders["unknown"] * 2 > count:
        return None
    is_phone = hit.kind == "phone"
    if holders["private"] * 2 >= count:
        # Among private mailboxes, one at some firm is still a work contact, unless it has a row in their sheet.
        return "private" if is_phone or row_of_cell(hit.location or "") else None
    if max(organisations.values()) * 3 >= count * 2:
        return "staff"
    # People with no employer in common are reached at home.
    return "private" if holders["work"] * 3 < count and (is_phone or _is_in_document(hit)) else None


def add_evidence(evidence: Evidence, hit: Hit, listing: Listing | None) -> None:
    """Note what one more hit says about its finding. `listing` is that of the hit's file."""
    was_doubtful = bool(evidence.hit.doubt) and not hit.doubt
    if (evidence.hit.doubt or hit.phone_type) and _weight(hit) > _weight(evidence.hit):
        evidence.hit = hit
    evidence.has_password |= hit.has_password
    if hit.listed and not (hit.doubt and not evidence.hit.doubt):
        evidence.listed = evidence.listed | hit.listed if evidence.listed and not was_doubtful else hit.listed
    evidence.is_shown = evidence.is_shown or not is_out_of_sight(hit)
    if KINDS[hit.kind].personal and (listing or evidence.holders.total() < _HOLDER_SAMPLES):
        holder = _holder(hit)
        evidence.holders[holder] += 1
        # A page has other parts than its list, so there it takes a name to belong to it.
        is_entry = holder in ("private", "person") or (holder == "unknown" and _is_in_document(hit))
        if listing == "staff" or (listing and is_entry):
            evidence.listings.add(listing)


def _is_in_document(hit: Hit) -> bool:
    """A scan is a document, also when it is saved as an image."""
    return hit.source == "document" or hit.ocr


def _weight(hit: Hit) -> tuple[bool, bool]:
    """A finding takes its fields from a certain hit that knows the type of the number, if there is one."""
    return hit.doubt is None, hit.phone_type in ("mobile", "fax")


def concern_about(evidence: Evidence) -> BaseConcern | None:
    """Return the reason for a finding's severity, or None for an entry of the inventory."""
    if evidence.has_password:
        return Concern.PASSWORD
    personal = KINDS[evidence.hit.kind].personal
    return personal.rate(evidence) if personal else None
