"""Shows how far an audit is: a bar on a terminal, a plain line now and then elsewhere."""

import asyncio
import os
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from schulcrawler.system.printable import say

_REDRAW_SECONDS = 0.25
_LINE_SECONDS = 60


class Progress(NamedTuple):
    """How many of the URLs or sites are done. `total` grows as an audit finds links."""

    done: int
    total: int
    pause: float = 0  # the seconds between requests, if they are more than the user asked for


async def show_progress(unit: str, measure: Callable[[], Progress], *, as_bar: bool) -> None:
    """Show what `measure` returns, again and again until this is cancelled."""
    await (_bar(unit, measure) if as_bar else _lines(unit, measure))


async def _lines(unit: str, measure: Callable[[], Progress]) -> None:
    for minutes in count(1):
        await asyncio.sleep(_LINE_SECONDS)
        done, total, pause = measure()
        say(f"After {minutes} min: {done} of {total} {unit}. {_pause_note(pause)}".rstrip())


async def _bar(unit: str, measure: Callable[[], Progress]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    figures = TextColumn(f"{{task.completed}}/{{task.total}} {unit}")
    columns = (SpinnerColumn(), BarColumn(), figures, TimeElapsedColumn(), TextColumn("{task.description}"))
    console = Console(stderr=True)
    with Bar(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=os.isatty(1)) as bar:
        task = bar.add_task("", total=1)
        while True:
            done, total, pause = measure()
            bar.update(task, completed=done, total=max(total, done + 1), description=_pause_note(pause), refresh=True)
            await asyncio.sleep(_REDRAW_SECONDS)


def _pause_note(pause: float) -> str:
    return f"The pause is {pause:.0f} s." if pause else ""
