"""The kinds of finding. Scans, items, counts, filters and masks all follow this list, and reports keep its order.

Importing it loads no finder: a kind imports what is slow to load when it is first asked to find something.
"""

from schulcrawler.finders.kinds import domain, email, phone, url
from schulcrawler.finders.kinds.definition import KindDefinition
from schulcrawler.model import BaseConcern, Kind

KINDS: dict[Kind, KindDefinition] = {
    kind.name: kind
    for kind in (
        email.KIND,
        phone.KIND,
        url.KIND,
        domain.KIND,
    )
}


def default_kinds() -> tuple[Kind, ...]:
    return tuple(name for name, kind in KINDS.items() if kind.is_default)


def personal_kinds() -> tuple[Kind, ...]:
    return tuple(name for name, kind in KINDS.items() if kind.is_personal)


def all_concerns() -> list[BaseConcern]:
    """Return the shared concerns, and then those that the kinds' modules define."""
    return [concern for concerns in BaseConcern.__subclasses__() for concern in concerns]
