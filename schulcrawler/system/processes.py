"""This process among others: its cores, its children, and how a child of ours sets itself up."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio

if sys.platform == "win32":
    from schulcrawler.system import windows

    _OUT_OF_REACH: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _CRASHES = (0xC0000005, 0xC00000FD)  # an access violation, a stack overflow
else:
    import resource

    _OUT_OF_REACH: dict[str, Any] = {"start_new_session": True}
    _CRASHES = (-signal.SIGSEGV, -signal.SIGBUS)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_root() -> bool:
    """Whether this process runs as the superuser of a POSIX system."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


def command_for(module: str) -> list[str]:
    """Return the command that runs one of our modules in a child."""
    return [sys.executable, "-P", "-m", module]  # -P: import nothing from the user's folder


def child_options() -> dict[str, Any]:
    """Return `Popen`'s options for a child that imports this very package, and that Ctrl-C does not reach."""
    paths = (str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH"))
    return {"env": {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}, **_OUT_OF_REACH}


def subprocess_loop() -> "asyncio.AbstractEventLoop":
    """Return a new event loop that can start children, whichever kind Scrapy has made the default."""
    import asyncio  # slow to import, and the workers have no use for it

    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.SelectorEventLoop()


def has_crashed(status: int | None) -> bool:
    """Whether a child's exit status points to a fault in a library, and not to a limit on time or memory."""
    return status in _CRASHES


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In a child, return the pipes from and to its parent. What a library prints goes to standard error instead."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library would wait for the thread that reads standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)  # It reaches every process of a console.
    return pipes


def cap_memory(size: int) -> None:
    """Limit this process's memory, and rule out a core dump, which would hold the document."""
    if sys.platform == "win32":
        windows.cap_memory(size)
    else:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # A lower cap is already in force, or the system has none.
            resource.setrlimit(resource.RLIMIT_AS, (size, resource.getrlimit(resource.RLIMIT_AS)[1]))
