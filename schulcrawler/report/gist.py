"""A task in a few words with no contact in them, and its age."""

from collections.abc import Iterable
from datetime import date, timedelta

from msgspec import Struct

from schulcrawler.languages.wording import Wording
from schulcrawler.model import Severity
from schulcrawler.system import clock

# From how many days on a unit is used, and its length in days.
_UNITS = (("years", 730, 365), ("months", 91, 30), ("weeks", 14, 7), ("days", 1, 1))


class Gist(Struct, kw_only=True, omit_defaults=True):
    """What a task is about, for any language."""

    severity: Severity
    place: str  # list, page, document, asset or picture
    page_count: int
    counts: dict[str, int]  # of its gravest findings, by `count_name`
    people: int | None = None  # of a list
    are_children: bool = False
    open_since: str
    due_on: date | None = None

    @property
    def is_overdue(self) -> bool:
        return is_overdue(self.due_on)

    def what(self, words: Wording) -> str:
        """Such as "A list of 12 children" or "2 mobile numbers in a document"."""
        if self.people:
            return words(f"person_list.{'children' if self.are_children else 'private_details'}", self.people)
        return words(f"task_place.{self.place}", self.page_count, what=counted(self.counts.items(), words))

    def line(self, words: Wording) -> str:
        """Such as "a list of 12 children, open for 3 weeks"."""
        what = self.what(words)
        return f"{what[:1].lower()}{what[1:]}, {age(self.open_since, words)}"


def count_name(kind: str, severity: str, *, is_mobile: bool = False) -> str:
    """Return the name under which a finding is counted."""
    return "mobile" if is_mobile and severity == "high" else f"{kind}_{severity}"


def counted(counts: Iterable[tuple[str, int]], words: Wording) -> str:
    """Such as "12 private email addresses and 12 mobile numbers"."""
    keys: dict[str, int] = {}
    for name, count in counts:
        key = f"task_count.{name}" if name in words.tables["task_count"] else f"open_count.{name.rpartition('_')[0]}"
        keys[key] = keys.get(key, 0) + count
    return words.joined(words(key, count) for key, count in keys.items())


def due_on(severity: str, open_since: str, due_days: int) -> date | None:
    """Return the day from which an open task is overdue. Only an urgent one has such a day."""
    return clock.day_of(open_since) + timedelta(days=due_days) if due_days and severity == "high" else None


def is_overdue(day: date | None) -> bool:
    """Whether that day has come."""
    return day is not None and day <= clock.today()


def age(open_since: str, words: Wording) -> str:
    """Such as "open for 3 weeks"."""
    days = (clock.today() - clock.day_of(open_since)).days
    spans = (words(f"age.{unit}", days // length) for unit, least, length in _UNITS if days >= least)
    return next(spans, words("age.today"))
