"""A `Message` in a column: its code and fields as JSON."""

from typing import Any

from msgspec import json

from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.languages.wording import Message


def to_column(detail: str | None) -> str | None:
    """Return a message as JSON, with any password masked."""
    return json.encode(_masked(Message.of(detail).as_stored())).decode() if detail else None


def _masked(stored: dict[str, Any]) -> dict[str, Any]:
    """A detail may quote whatever a server sent."""
    return {name: _masked(part) if isinstance(part, dict) else mask_passwords(part) for name, part in stored.items()}


def from_column(stored: str | None) -> Message | None:
    """Undo `to_column`."""
    return Message.from_stored(json.decode(stored)) if stored else None
