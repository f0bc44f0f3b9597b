"""told.json in a site's folder: what each recipient has been sent, so that nothing goes twice. It holds no contact."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from schulcrawler.store.lock import locked
from schulcrawler.system import clock
from schulcrawler.system.errors import cannot_write
from schulcrawler.system.files import replacing
from schulcrawler.system.printable import complain

_NAME = "told.json"
_DAYS_BETWEEN_REMINDERS = 7


class ToldTask(Struct):
    """A task that a webmaster knows of."""

    title: str  # as the message had it
    keys: list[str]  # of its sightings
    gravest: list[list[str]]  # the lives of each of its gravest findings


class Recipient(Struct, omit_defaults=True):
    """What one webmaster or one endpoint has been told of a site."""

    reminded_on: date | None = None
    tasks: list[ToldTask] = []
    outage_since: str | None = None
    endings: list[date] = []
    unsent: list[str] = []  # news that an endpoint did not take

    @property
    def is_reminder_due(self) -> bool:
        return not self.reminded_on or not 0 <= (clock.today() - self.reminded_on).days < _DAYS_BETWEEN_REMINDERS


class Told(Struct):
    """The file. A recipient is known by a digest, since an endpoint's URL is a secret."""

    version: Literal[1] = 1
    recipients: dict[str, Recipient] = {}

    def of(self, address: str) -> Recipient:
        return self.recipients.get(_digest(address), Recipient())

    def set(self, address: str, state: Recipient) -> None:
        self.recipients[_digest(address)] = state


def _digest(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()[:16]


def read_told(folder: Path) -> Told:
    """Return the file's contents. Without a valid file, all is sent again, which is better than nothing."""
    try:
        return msgspec.json.decode((folder / _NAME).read_bytes(), type=Told)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError):
        complain(f"{folder / _NAME} cannot be read, so some messages may be sent a second time")
    return Told()


@contextmanager
def editing_told(folder: Path) -> Iterator[Told]:
    """Yield the contents to one writer at a time, and store them. Raises AuditError."""
    try:
        with locked(folder / ".told.lock"), replacing(folder / _NAME) as file:
            told = read_told(folder)
            yield told
            file.write(msgspec.json.encode(told))
    except OSError as error:
        raise cannot_write(folder / _NAME, error) from None
