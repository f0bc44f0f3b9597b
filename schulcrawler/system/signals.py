"""The signals that end a run: the first lets it write partial reports, and the second ends it at once."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from schulcrawler.system.printable import discard, is_terminal

_WAKE_SECONDS = 0.2


class StopSignals:
    """Calls `stop` in the event loop on the first signal. `received` is then SIGINT or SIGTERM."""

    def __init__(self, loop: asyncio.AbstractEventLoop, stop: Callable[[], None]) -> None:
        self._loop, self._stop = loop, stop
        self._terminals = [stream for stream in (sys.stdout, sys.stderr) if is_terminal(stream)]
        self.received = 0
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        if sys.platform == "win32":
            signal.signal(signal.SIGBREAK, self._on_hang_up)  # Ctrl-Break, or the window is closed
            # Python prints a traceback if it finds the loop's wake-up socket busy.
            signal.set_wakeup_fd(-1)
            self._keep_waking()
        elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under `nohup`
            signal.signal(signal.SIGHUP, self._on_hang_up)

    def _keep_waking(self) -> None:
        """On Windows, a signal does not end the loop's wait."""
        self._loop.call_later(_WAKE_SECONDS, self._keep_waking)

    def _on_signal(self, number: int, _frame: object) -> None:
        if self.received:
            _exit_at_once(number)
        self.received = number
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._stop)

    def _on_hang_up(self, _number: int, frame: object) -> None:
        for stream in self._terminals:
            if not stream.isatty():  # Writing to it would now fail.
                discard(stream)
        # The system and the shell each send one, which is no demand to exit at once.
        if not self.received:
            self._on_signal(signal.SIGTERM, frame)


def _exit_at_once(number: int) -> NoReturn:
    """The store and the last report stay intact."""
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # The progress bar has hidden the cursor.
    os._exit(128 + number)
