"""What Windows lacks: file locks, signals and permissions as an audit uses them."""

import sys
from contextlib import suppress

from schulcrawler.system.errors import UsageError


def require_posix(command: str) -> None:
    if sys.platform != "win32":
        with suppress(ImportError):
            import fcntl  # noqa: F401

            return
    raise UsageError(
        f"{command} does not run on Windows itself; run it in WSL (`wsl --install`). `schulcrawler extract` works here"
    )
