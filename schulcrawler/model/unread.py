"""Says why a file was not read whole, and names the files or parts inside it that are to blame."""

from collections.abc import Mapping
from functools import reduce

from schulcrawler.model.details import Cause, Detail
from schulcrawler.model.obstacles import Obstacle

_MOST_NAMED = 10


def explain(obstacle: Obstacle, parts: Mapping[str, Obstacle]) -> Detail:
    """`obstacle` is the file's, and is left out if it is that of a part."""
    # What may hide a list comes before the formats that nobody expects to be read.
    ordered = sorted(
        parts.items(), key=lambda part: (part[1] is not Obstacle.TOO_COSTLY, part[1] is Obstacle.UNSUPPORTED)
    )
    sentences = [Cause.IN_PART(part=name, cause=Detail.of(cause)) for name, cause in ordered[:_MOST_NAMED]]
    if obstacle not in parts.values():
        sentences.insert(0, Detail.of(obstacle))
    if len(parts) > _MOST_NAMED:
        sentences.append(Cause.MORE_PARTS(count=len(parts) - _MOST_NAMED))
    return reduce(lambda first, second: Cause.BOTH(first=first, second=second), sentences)
