"""A Detail in a column: its code and fields as JSON."""

from msgspec import json

from schulcrawler.model.details import Detail


def to_column(detail: str | None) -> str | None:
    return json.encode(Detail.of(detail).as_stored()).decode() if detail else None


def from_column(stored: str | None) -> Detail | None:
    return Detail.from_stored(json.decode(stored)) if stored else None
