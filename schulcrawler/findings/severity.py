"""How much a contact matters, and why."""

from collections import Counter

from schulcrawler.findings.people import holder_of_number, is_private_provider, is_role_address
from schulcrawler.findings.records import Concern, Severity
from schulcrawler.model import Hit
from schulcrawler.store.results import Results

MANY_PEOPLE = 8
# A number on this many pages stands in a header or footer, whoever is named near it.
SITE_WIDE_PAGES = 10

SEVERITY: dict[Concern, Severity] = {
    Concern.PASSWORD: "high",
    Concern.PRIVATE_PROVIDER: "high",
    Concern.MOBILE: "high",
    Concern.LIST_OF_PEOPLE: "high",
    Concern.OUT_OF_SIGHT: "high",
    Concern.PERSONAL_ADDRESS: "medium",
    Concern.PERSONAL_NUMBER: "medium",
    Concern.ROLE_ADDRESS: "low",
    Concern.OFFICE_NUMBER: "low",
}

_UNSEEN_PLACES = frozenset(("hidden", "comment", "script", "style", "header", "metadata"))


def is_out_of_sight(hit: Hit) -> bool:
    # A disguised data attribute is how plug-ins store an address that they then display.
    is_data = hit.place == "attribute" and "data-" in (hit.location or "") and not hit.disguise
    return is_data or hit.place in _UNSEEN_PLACES


def lists_of_people(results: Results) -> set[int]:
    """The pages that are documents with many personal addresses, or many numbers."""
    people: Counter[tuple[int, str]] = Counter()
    value, counted = "", set[int]()
    for page, hit in results.hits_in_documents(("email", "phone")):
        if hit.value != value:
            value, counted = hit.value, set()
        is_office = is_role_address(value) if hit.kind == "email" else holder_of_number(hit) == "office"
        if not (hit.doubt or is_office or page in counted):
            counted.add(page)
            people[page, hit.kind] += 1
    return {page for (page, _), count in people.items() if count >= MANY_PEOPLE}


class Evidence:
    """What the hits of one contact say of it."""

    __slots__ = ("_holders", "_is_listed", "_is_out_of_sight")

    def __init__(self) -> None:
        self._is_listed = self._is_out_of_sight = False
        self._holders: Counter[str | None] = Counter()

    def add(self, hit: Hit, *, in_list_of_people: bool) -> None:
        self._is_listed |= in_list_of_people
        self._is_out_of_sight |= is_out_of_sight(hit)
        # More samples of a footer would change nothing.
        if hit.kind == "phone" and self._holders.total() < 50:
            self._holders[holder_of_number(hit)] += 1

    def concern(self, hit: Hit, page_count: int) -> Concern:
        """Takes any hit of the contact."""
        if hit.kind == "url":
            return Concern.PASSWORD
        if hit.kind == "email":
            if is_private_provider(hit.value):
                return Concern.PRIVATE_PROVIDER
            return Concern.ROLE_ADDRESS if is_role_address(hit.value) else self._personal(Concern.PERSONAL_ADDRESS)
        if hit.phone_type == "mobile":
            return Concern.MOBILE
        named, offices = self._holders["person"], self._holders["office"]
        is_switchboard = offices > named or (page_count >= SITE_WIDE_PAGES and named * 2 < self._holders.total())
        if is_switchboard or not (named or self._is_listed):
            return Concern.OFFICE_NUMBER
        return self._personal(Concern.PERSONAL_NUMBER)

    def _personal(self, otherwise: Concern) -> Concern:
        if self._is_listed:
            return Concern.LIST_OF_PEOPLE
        return Concern.OUT_OF_SIGHT if self._is_out_of_sight else otherwise
