"""Lets writers of one file take turns."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schulcrawler.system.files import open_private


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for the lock file. The system frees it when its holder dies."""
    with open(path, "ab", opener=open_private) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
