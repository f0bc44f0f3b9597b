"""The date and time. Tests shift them here, so no other module asks the system."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_FIRST_YEAR = 1993  # Builds and archives date their files 1970 or 1980.
DAYS_TO_STALE = 35  # A monthly audit is still in time.


def today() -> date:
    """The date in this machine's time zone."""
    return datetime.now().date()


def now() -> str:
    """The present as a timestamp."""
    return days_ago(0)


def days_ago(days: int) -> str:
    """The timestamp of this time of day, `days` ago."""
    return timestamp(datetime.now(UTC) - timedelta(days=days))


def is_within(days: int, moment: str) -> bool:
    """Whether a timestamp lies in the last `days`. One in the future, which a wrong clock has left, does not."""
    return days_ago(days) < moment < days_ago(-1)


def stale_at(audited_at: str) -> str:
    """The timestamp from which an audit is too old to go by."""
    return timestamp(datetime.fromisoformat(audited_at) + timedelta(days=DAYS_TO_STALE))


def day_of(moment: str) -> date:
    """The day of a timestamp in this machine's time zone."""
    return datetime.fromisoformat(moment).astimezone().date()


@lru_cache(maxsize=64)
def from_http(text: str | None) -> str | None:
    """The timestamp of an HTTP date. None for any other text, and for the dates of servers that know none."""
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(text or "")
        return utc(moment) if moment.year >= _FIRST_YEAR else None
    except (ValueError, OverflowError):
        return None


def utc(moment: datetime) -> str:
    """The timestamp of a time in any zone. One with no zone counts as UTC."""
    return timestamp(moment.astimezone(UTC) if moment.tzinfo else moment)


def timestamp(moment: datetime) -> str:
    """A UTC time as the store and the reports write it. Such strings sort by time."""
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
