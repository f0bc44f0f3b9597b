"""Dates of birth."""

from schulcrawler.finders.kinds.definition import KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Segment, TextMatch


class BirthConcern(BaseConcern):
    """A date of birth is always somebody's own."""

    BIRTH_DATE = "birth_date", "high"


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    from schulcrawler.finders.birth_dates import search_birth_dates

    return search_birth_dates(segment.text, segment.label)


def _mask_in_text(text: str) -> str:
    from schulcrawler.finders.birth_dates import mask_birth_dates

    return mask_birth_dates(text, MASK)


KIND = KindDefinition(
    name="birth_date",
    plural="birth_dates",
    find=_find,
    personal=PersonalData(
        rate=lambda evidence: BirthConcern.BIRTH_DATE, mask_value=lambda day: day[:3] + MASK, mask_in_text=_mask_in_text
    ),
)
