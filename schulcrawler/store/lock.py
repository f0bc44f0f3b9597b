"""The lock files that give a store, a report or an overview one writer at a time.

Every release takes `flock` on the same files, or `LockFileEx` on Windows, so releases exclude each other.
`lock_descriptor` does only that: it never changes or removes the file, and has no soft fallback. The system frees a
lock when its holder dies.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

from schulcrawler.languages.wording import Message
from schulcrawler.system.errors import AuditError
from schulcrawler.system.files import open_private

LOCK_NAME = ".lock"
_PAUSES = (0, 0.02, 0.1)  # seconds before each try, since `is_being_audited` holds the lock for an instant


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold the lock file during the block. Without `wait`, yield False if another process holds it."""
    with open(path, "ab", opener=open_private) as file:
        yield lock_descriptor(file.fileno(), blocking=wait)


@contextmanager
def store_lock(folder: Path, label: str) -> Iterator[None]:
    """Hold the store's lock during the block, or raise AuditError if another audit holds it."""
    for pause in _PAUSES:
        time.sleep(pause)
        with locked(folder / LOCK_NAME, wait=False) as is_ours:
            if is_ours:
                yield
                return
    raise AuditError(Message("already_running", site=label, folder=folder))


def is_being_audited(folder: Path) -> bool:
    """Whether an audit holds the store's lock. This creates no file."""
    with suppress(FileNotFoundError), (folder / LOCK_NAME).open("r+b") as file:
        return not lock_descriptor(file.fileno(), blocking=False)
    return False
