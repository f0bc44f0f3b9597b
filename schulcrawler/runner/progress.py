"""Shows how far an audit is: a bar on a terminal, a plain line now and then elsewhere."""

import asyncio
import os
from collections.abc import Callable
from itertools import count
from typing import NamedTuple, NoReturn

from schulcrawler.system.printable import say

_REDRAW_SECONDS = 0.25
_LINE_SECONDS = 60


class Standing(NamedTuple):
    done: int
    total: int
    remark: str = ""


async def show_progress(unit: str, standing: Callable[[], Standing], *, as_bar: bool) -> None:
    """Runs until it is cancelled."""
    await (_bar(unit, standing) if as_bar else _lines(unit, standing))


async def _lines(unit: str, standing: Callable[[], Standing]) -> None:
    for minutes in count(1):
        await asyncio.sleep(_LINE_SECONDS)
        done, total, remark = standing()
        say(f"After {minutes} min: {done} of {total} {unit}. {remark}".rstrip())


async def _bar(unit: str, standing: Callable[[], Standing]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    figures = TextColumn(f"{{task.completed}}/{{task.total}} {unit}")
    columns = (SpinnerColumn(), BarColumn(), figures, TimeElapsedColumn(), TextColumn("{task.description}"))
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=os.isatty(1)) as bar:
        task = bar.add_task("", total=1)
        while True:
            done, total, remark = standing()
            bar.update(task, completed=done, total=max(total, done + 1), description=remark, refresh=True)
            await asyncio.sleep(_REDRAW_SECONDS)


def exit_at_once(signal_number: int) -> NoReturn:
    """For a second signal. The store and the last report survive it."""
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # The bar has hidden the cursor.
    os._exit(128 + signal_number)
