"""What the module of a kind has to say about it, and what it is given to work with."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from schulcrawler.model import BaseConcern, Content, Hit, Holder, Kind, PersonList, Scope, Segment, TextMatch

if TYPE_CHECKING:
    from schulcrawler.finders.full_names.finder import NameFinder
    from schulcrawler.finders.holders.blocks import Block
    from schulcrawler.finders.holders.layout import Layout
    from schulcrawler.finders.holders.organisation import Organisation

Listing = Literal["private", "staff"]  # a list of private contacts, or of one organisation's people


@dataclass(frozen=True, kw_only=True)
class ScanOptions:
    """What a finder may need to know besides the text."""

    region: str = "DE"  # of national phone numbers
    scope: Scope = field(default_factory=Scope)  # of the audited site
    bare: bool = True  # also find domains outside URLs and addresses
    strip_www: bool = False
    path: str = "/"  # of the file
    linked_numbers: str = ""  # the international numbers that the file's links dial
    watched: "NameFinder | None" = None  # the names of the watch list


@dataclass(slots=True)
class Evidence:
    """What all the hits of one finding say about it."""

    hit: Hit  # the one that gives the finding its fields
    organisation: "Organisation | None" = None  # the site's
    page_count: int = 0
    is_in_imprint: bool = False
    listed: PersonList | None = None
    has_password: bool = False
    is_shown: bool = False  # some page or document displays it
    listings: set[Listing] = field(default_factory=set)  # the lists of people that it is an entry of
    holders: Counter[Holder] = field(default_factory=Counter)  # what the kind's `holder` said of its hits

    @property
    def is_sites_own(self) -> bool:
        """Whether the site gives it as its own contact: in its imprint, its header or its footer."""
        return self.is_in_imprint or bool(self.organisation and self.organisation.is_everywhere(self.page_count))

    @property
    def holder(self) -> Holder:
        """Whose it is, by all its hits. An office's contact stays one when a page names who answers it."""
        holders = self.holders
        if holders["office"] > holders["private"] + holders["work"] + holders["person"]:
            return "office"
        return next((holder for holder in ("private", "work", "person") if holders[holder]), "unknown")


@dataclass(frozen=True, kw_only=True)
class PersonalData:
    """How a kind of data about people is rated and masked. Neither has a default."""

    rate: Callable[[Evidence], BaseConcern]
    mask_value: Callable[[str], str]  # leaves a hint for the owner, and too little for anyone else
    # Masks whatever could be of this kind in other text, such as a URL or another finding's context. Unlike the
    # finder, it should rather take too much than too little.
    mask_in_text: Callable[[str], str]
    # Whose it is, by one hit, the block around that, and the running text of its file.
    holder: "Callable[[Hit, Block, Layout], Holder] | None" = None
    organisation: Callable[[str], str] | None = None  # what the values of colleagues share; without it, no lists


@dataclass(frozen=True, kw_only=True)
class KindDefinition:
    """One kind of finding. A field has a default only where forgetting it can neither hide nor leak anything."""

    name: Kind
    plural: str  # the item's field, and the argument of `extract`
    # Of any confidence, in the order of the text. None if it takes a whole file to find one.
    find: Callable[[Segment, ScanOptions], list[TextMatch]] | None
    # Findings of personal data can be open, and list every occurrence. Their pages are rechecked, and are no traps.
    # With None, the kind is an inventory, and its values are masked like any other text.
    personal: PersonalData | None
    option: str | None = None  # the option that asks for it, if `kinds` does not
    find_in_file: Callable[[Content, ScanOptions], Iterable[Hit]] | None = None  # in its links, or across segments
    groups: Callable[[str], list[str]] = lambda value: [value]  # the pieces of a value that report.html sets apart

    @property
    def is_personal(self) -> bool:
        return self.personal is not None
