"""Gathers the evidence by which a finding's kind rates it."""

from collections import Counter

from schulcrawler.finders.kinds import KINDS, personal_kinds
from schulcrawler.finders.kinds.definition import Evidence
from schulcrawler.model import BaseConcern, Concern, Hit, Holder
from schulcrawler.store.results import Results

MANY_PEOPLE = 8
_HOLDER_SAMPLES = 50  # More samples of a footer would change nothing.
_UNSEEN_PLACES = frozenset(("hidden", "comment", "script", "style", "header", "metadata"))


def _is_out_of_sight(hit: Hit) -> bool:
    # A disguised data attribute is how plug-ins store an address that they then display.
    is_data = hit.place == "attribute" and "data-" in (hit.location or "") and not hit.disguise
    return is_data or hit.place in _UNSEEN_PLACES


def _holder(hit: Hit) -> Holder | None:
    personal = KINDS[hit.kind].personal
    return personal.holder(hit) if personal else None


def lists_of_people(results: Results) -> set[int]:
    """The pages that are documents with many values of one kind that are no office's."""
    people: Counter[tuple[int, str]] = Counter()
    value, counted = "", set[int]()
    for page, hit in results.hits_in_documents(personal_kinds()):
        if hit.value != value:
            value, counted = hit.value, set()
        if not (hit.doubt or page in counted or _holder(hit) == "office"):
            counted.add(page)
            people[page, hit.kind] += 1
    return {page for (page, _), count in people.items() if count >= MANY_PEOPLE}


def add_evidence(evidence: Evidence, hit: Hit, *, in_list_of_people: bool) -> None:
    """Note what one more hit says about its finding."""
    if (evidence.hit.doubt or hit.phone_type) and _weight(hit) > _weight(evidence.hit):
        evidence.hit = hit
    evidence.has_password |= hit.has_password
    if KINDS[hit.kind].personal:
        evidence.is_listed |= in_list_of_people
        evidence.is_out_of_sight |= _is_out_of_sight(hit)
        if evidence.holders.total() < _HOLDER_SAMPLES:
            evidence.holders[_holder(hit)] += 1


def _weight(hit: Hit) -> tuple[bool, bool]:
    """The hit that speaks for a finding is certain, and knows what kind of line a number is."""
    return hit.doubt is None, hit.phone_type in ("mobile", "fax")


def concern_about(evidence: Evidence) -> BaseConcern | None:
    """None for an entry of the inventory."""
    if evidence.has_password:
        return Concern.PASSWORD
    personal = KINDS[evidence.hit.kind].personal
    return personal.rate(evidence) if personal else None
