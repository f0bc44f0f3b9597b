"""Runs `extract` from its inputs to its exit status."""

import gc
import sys
from collections.abc import Iterable

from schulcrawler.extract.inputs import STANDARD_INPUT, Inputs
from schulcrawler.extract.options import ExtractOptions
from schulcrawler.extract.output import OutputFormat, render
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.system.errors import Exit
from schulcrawler.system.printable import complain, discard


def run(names: list[str], query: ExtractOptions, output_format: OutputFormat, *, sort: bool, count: bool) -> Exit:
    if sys.stdout is None:
        _warn("standard output", "not written: It is closed")
        return Exit.NO_AUDIT
    if not names and sys.stdin and sys.stdin.isatty():
        _warn(STANDARD_INPUT, "type or paste the text, and end it with Ctrl-D")
    inputs = Inputs(query, _warn)
    results = inputs.search(*(names or [STANDARD_INPUT]))
    is_written = _write(render(results, output_format, sort=sort, count=count))
    gc.freeze()  # A last collection at exit would only take time.
    return Exit.OK if is_written and not inputs.has_gaps else Exit.NO_AUDIT


def _write(pieces: Iterable[str]) -> bool:
    """Write UTF-8 whatever the locale, and at once, so that the next command in a pipe need not wait."""
    try:
        for piece in pieces:
            sys.stdout.buffer.write(piece.encode())
            sys.stdout.buffer.flush()
    except OSError as error:
        discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):  # A closed pipe is no error: `head` closes it when it has enough.
            _warn("standard output", f"not written: {error.strerror}")
            return False
    return True


def _warn(name: str, message: str) -> None:
    shown = "standard input" if name == STANDARD_INPUT else mask_passwords(name)
    complain(f"{shown}: {message}")
