"""The signals that end a run with a partial report."""

import signal
import sys
from collections.abc import Callable

from schulcrawler.system.printable import discard, is_terminal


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
