"""What the module of a kind has to say about it, and what it is given to work with."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from schulcrawler.model import BaseConcern, Concern, Content, Hit, Holder, Kind, Match, Segment


@dataclass(frozen=True, kw_only=True)
class ScanOptions:
    """What a finder may need to know besides the text."""

    region: str = "DE"  # of national phone numbers
    is_own: Callable[[str], bool] = lambda url: False  # whether a URL belongs to the audited site
    bare: bool = True  # also find domains outside URLs and addresses
    strip_www: bool = False


@dataclass(slots=True)
class Evidence:
    """What all the hits of one finding say about it."""

    hit: Hit  # the one that speaks for the finding
    page_count: int = 0
    has_password: bool = False
    is_listed: bool = False  # in a document that lists many people
    is_out_of_sight: bool = False
    holders: Counter[Holder | None] = field(default_factory=Counter)  # what the kind's `holder` said of its hits

    def of_person(self, otherwise: BaseConcern) -> BaseConcern:
        """Return the concern about a person's contact, which is graver in a list or out of sight."""
        if self.is_listed:
            return Concern.LIST_OF_PEOPLE
        return Concern.OUT_OF_SIGHT if self.is_out_of_sight else otherwise


@dataclass(frozen=True, kw_only=True)
class PersonalData:
    """How a kind of data about people is rated and masked. Neither has a default."""

    rate: Callable[[Evidence], BaseConcern]
    mask_value: Callable[[str], str]  # leaves a hint for the owner, and too little for anyone else
    # Masks whatever could be of this kind in other text, such as a URL or another finding's context. Unlike the
    # finder, it should rather take too much than too little.
    mask_in_text: Callable[[str], str]
    holder: Callable[[Hit], Holder | None] = lambda hit: None  # whose it is, as far as one hit tells


@dataclass(frozen=True, kw_only=True)
class KindDefinition:
    """One kind of finding. A field has a default only where forgetting it can neither hide nor leak anything."""

    name: Kind
    plural: str  # the item's field, and the argument of `extract`
    is_default: bool  # looked for without being asked for
    find: Callable[[Segment, ScanOptions], list[Match]]  # of any confidence, in the order of the text
    # Findings of personal data can be open, and list every occurrence. Their pages are rechecked, and are no traps.
    # With None, the kind is an inventory, and its values are masked like any other text.
    personal: PersonalData | None
    option: str | None = None  # the option that asks for it, if `kinds` does not
    find_in_links: Callable[[Content, ScanOptions], Iterable[Hit]] | None = None
    groups: Callable[[str], list[str]] = lambda value: [value]  # the pieces of a value that report.html sets apart

    @property
    def is_personal(self) -> bool:
        return self.personal is not None
