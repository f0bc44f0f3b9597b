"""Shows how far an audit is: a bar on a terminal, a plain line now and then elsewhere."""

import asyncio
import os
from collections.abc import Callable
from itertools import count

from schulcrawler.audit.progress import Progress
from schulcrawler.system.printable import printable, say

_REDRAW_SECONDS = 0.25
_LINE_SECONDS = 60


async def show_progress(unit: str, measure: Callable[[], Progress], *, as_bar: bool) -> None:
    """Show what `measure` returns, again and again until this is cancelled."""
    await (_bar(unit, measure) if as_bar else _lines(unit, measure))


async def _lines(unit: str, measure: Callable[[], Progress]) -> None:
    for minutes in count(1):
        await asyncio.sleep(_LINE_SECONDS)
        now = measure()
        say(f"After {minutes} min: {now.done} of {now.total} {unit}. {_note(now)}".rstrip())


async def _bar(unit: str, measure: Callable[[], Progress]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    figures = TextColumn(f"{{task.completed}}/{{task.total}} {unit}")
    columns = (
        SpinnerColumn(),
        BarColumn(),
        figures,
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    console = Console(stderr=True)
    with Bar(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=os.isatty(1)) as bar:
        task = bar.add_task("", total=1)
        while True:
            now = measure()
            total = max(now.total, now.done + 1)
            bar.update(task, completed=now.done, total=total, description=_note(now), refresh=True)
            await asyncio.sleep(_REDRAW_SECONDS)


def _note(progress: Progress) -> str:
    pause = f"The pause is {progress.pause:.0f} s. " if progress.pause else ""
    place = ", ".join(filter(None, (progress.file, progress.location.partition(", ")[0])))
    return printable(f"{pause}Reading pictures in {place}." if place else pause.rstrip())
