"""Where a photo was taken, by the position that the camera wrote into it."""

import re

from schulcrawler.finders.kinds.definition import KindDefinition, PersonalData, ScanOptions
from schulcrawler.finders.passwords import MASK
from schulcrawler.model import BaseConcern, Segment, TextMatch

POSITION_LABEL = "GPS position"  # of the segment that a reader makes of it


class PhotoConcern(BaseConcern):
    """The place may be somebody's home."""

    PHOTO_LOCATION = "photo_location", "medium"


def _find(segment: Segment, options: ScanOptions) -> list[TextMatch]:
    is_position = segment.label == POSITION_LABEL and segment.kinds == frozenset({KIND.name})
    lines = re.finditer(".+", segment.text) if is_position else ()
    return [TextMatch(KIND.name, line[0], line[0], *line.span()) for line in lines]


KIND: KindDefinition = KindDefinition(
    name="photo_location",
    plural="photo_locations",
    find=_find,
    personal=PersonalData(
        rate=lambda evidence: PhotoConcern.PHOTO_LOCATION,
        mask_value=lambda position: f"{position.partition('.')[0]}.{MASK}",
        mask_in_text=lambda text: text,
    ),
)
