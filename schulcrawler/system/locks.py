"""Lets writers of one file take turns. The system frees a lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schulcrawler.system.files import open_private


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for the lock file."""
    with open(path, "ab", opener=open_private) as file:
        take_lock(file.fileno(), wait=True)
        yield


def take_lock(descriptor: int, *, wait: bool) -> bool:
    """False if another holds it. Closing the descriptor frees it."""
    import fcntl  # Windows lacks it, and must get as far as a command's help or our message.

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True
