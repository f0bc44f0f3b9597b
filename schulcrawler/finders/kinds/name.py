"""The people of a watch list."""

from schulcrawler.finders.kinds.definition import KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Segment, TextMatch


class NameConcern(BaseConcern):
    """Why a name is a finding."""

    WATCHED = "watched", "high"


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    return options.watched.find(segment.text) if options.watched else []


def _mask_value(name: str) -> str:
    given, _, rest = name.partition(" ")
    return f"{given[:1]}{MASK} {rest.rpartition(' ')[2][:1]}{MASK}"


KIND = KindDefinition(
    name="name",
    plural="names",
    option="watch",
    find=_find,
    personal=PersonalData(
        rate=lambda evidence: NameConcern.WATCHED,
        mask_value=_mask_value,
        # No shape tells a name. `NameMask` has the list, and masks what it holds.
        mask_in_text=lambda text: text,
    ),
)
