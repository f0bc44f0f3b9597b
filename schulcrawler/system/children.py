"""How one of our modules is started as a process of its own."""

import os
import sys
from pathlib import Path


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def command_for(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]  # -P: import nothing from the user's folder


def environment() -> dict[str, str]:
    """The child imports this very package, installed or not."""
    paths = (str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH"))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
