"""This process among others: its cores, its children, and the signals that end it."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from schulcrawler.system.errors import UsageError
from schulcrawler.system.printable import discard, is_terminal


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def command_for(module: str) -> list[str]:
    """Return the command that runs one of our modules in a child."""
    return [sys.executable, "-P", "-m", module]  # -P: import nothing from the user's folder


def environment() -> dict[str, str]:
    """The child imports this very package, installed or not."""
    paths = (str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH"))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def stop_handlers(stop: Callable[[int], None], is_stopping: Callable[[], bool]) -> dict[int, Callable[[], None]]:
    """For each signal, what to call. A hang-up counts as SIGTERM, unless `nohup` has asked us to ignore it."""
    terminals = [stream for stream in (sys.stdout, sys.stderr) if is_terminal(stream)]

    def on_hang_up() -> None:
        for stream in terminals:
            if not stream.isatty():  # Writing to it would now fail.
                discard(stream)
        # The system and the shell each send one, which is no demand to exit at once.
        if not is_stopping():
            stop(signal.SIGTERM)

    handlers: dict[int, Callable[[], None]] = {
        signal.SIGINT: lambda: stop(signal.SIGINT),
        signal.SIGTERM: lambda: stop(signal.SIGTERM),
    }
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        handlers[signal.SIGHUP] = on_hang_up
    return handlers


def require_posix(command: str) -> None:
    """Raise `UsageError` on Windows."""
    if sys.platform != "win32":
        with suppress(ImportError):
            import fcntl  # noqa: F401

            return
    raise UsageError(
        f"{command} does not run on Windows itself; run it in WSL (`wsl --install`). `schulcrawler extract` works here"
    )
