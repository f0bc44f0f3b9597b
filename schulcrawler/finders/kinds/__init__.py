"""The kinds of finding. Scans, items, counts, filters and masks all follow this list, and reports keep its order.

Importing it loads no finder: a kind imports what is slow to load when it is first asked to find something.
"""

from collections.abc import Iterable

from schulcrawler.finders.kinds import (
    birth_date,
    domain,
    email,
    name,
    person_list,
    phone,
    photo_location,
    postal_address,
    url,
)
from schulcrawler.finders.kinds.definition import KindDefinition
from schulcrawler.model import BaseConcern, Kind
from schulcrawler.system.errors import UsageError, nearest

_MODULES = (email, phone, url, domain, postal_address, birth_date, name, person_list, photo_location)
KINDS: dict[Kind, KindDefinition] = {module.KIND.name: module.KIND for module in _MODULES}
EXTRACTED_BY_DEFAULT = (email.KIND.name, phone.KIND.name, url.KIND.name, domain.KIND.name)


def selectable_kinds() -> tuple[Kind, ...]:
    """Return what the option `kinds` can name. An audit looks for all of them by default."""
    return tuple(name for name, kind in KINDS.items() if kind.option is None)


def extractable_kinds() -> tuple[Kind, ...]:
    """Return those that can be found in a text as it streams by."""
    return tuple(name for name in selectable_kinds() if KINDS[name].find)


def selected_kinds(given: Iterable[str]) -> tuple[Kind, ...]:
    """Return the kinds that a user has listed, in the order of the registry. A plural names its kind too."""
    names = {spelling: kind for kind in KINDS.values() for spelling in (kind.name, kind.plural)}
    choices, selected = selectable_kinds(), set[Kind]()
    for typed in " ".join(given).replace(",", " ").split():
        word = typed.lower().replace("-", "_")
        if word == "all":
            selected.update(choices)
        elif word not in names:
            raise UsageError(f"kinds cannot hold {typed!r}; {nearest(word, (*choices, 'all'))}")
        elif option := names[word].option:
            raise UsageError(f"kinds cannot hold {typed!r}; the option {option} asks for that kind")
        else:
            selected.add(names[word].name)
    if not selected:
        raise UsageError(f"kinds cannot be empty; give all, or some of {', '.join(choices)}")
    return tuple(name for name in choices if name in selected)


def personal_kinds() -> tuple[Kind, ...]:
    """Return the kinds that are data about people."""
    return tuple(name for name, kind in KINDS.items() if kind.is_personal)


def all_concerns() -> list[BaseConcern]:
    """Return the shared concerns, and then those that the kinds' modules define."""
    return [concern for concerns in BaseConcern.__subclasses__() for concern in concerns]
