"""Files that hold personal data: readable by their owner alone, and never seen half written."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    from schulcrawler.system import windows

# Windows neither replaces nor deletes a file that is open. A virus scanner or the review page has it for a moment.
_SECONDS_IN_USE = 3 if sys.platform == "win32" else 0


def make_private_folder(path: Path) -> None:
    """Make a folder and its missing parents, for their owner alone."""
    if path.parent != path and not path.parent.exists():
        make_private_folder(path.parent)
    try:
        if sys.platform == "win32":
            windows.create_folder(path)
        else:
            path.mkdir(mode=0o700)
    except OSError:
        if not path.is_dir():
            raise


def make_database_folder(path: Path) -> None:
    """Make a private folder. SQLite's side files get the access of their database on POSIX, but of this on Windows."""
    make_private_folder(path)
    if sys.platform == "win32":
        with suppress(OSError):  # A memory stick has no access lists.
            windows.restrict(path)


def open_private(path: str | Path, flags: int) -> int:
    """An opener for `open` that creates a file for its owner alone."""
    if sys.platform == "win32" and flags & os.O_CREAT:
        windows.create_file(path, must_be_new=bool(flags & os.O_EXCL))
        flags &= ~(os.O_CREAT | os.O_EXCL)
    return os.open(path, flags, 0o600)


@contextmanager
def replacing(path: Path, *, or_beside: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is whole and on disk.

    With `or_beside`, it gets another name while a program such as Excel holds `path`. `newest` finds it then.
    """
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=open_private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if or_beside:
            _place_or_put_beside(draft, path)
        else:
            _when_free(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def _place_or_put_beside(draft: Path, path: Path) -> None:
    for earlier in _beside(path):
        remove(earlier)
    try:
        _when_free(lambda: draft.replace(path))
    except PermissionError:
        draft.replace(path.with_stem(f"{path.stem}-new-{time.strftime('%Y%m%d-%H%M%S')}"))


def _beside(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{path.stem}-new-[0-9]*{path.suffix}"))


def newest(path: Path) -> Path:
    """Return `path`, or the file that `replacing` had to put beside it."""
    return max(filter(Path.exists, (path, *_beside(path))), key=lambda one: one.stat().st_mtime_ns, default=path)


def remove(path: Path) -> None:
    """Delete a file if it exists. One that another program keeps open stays until the next time."""
    with suppress(PermissionError):
        _when_free(lambda: path.unlink(missing_ok=True))


def _when_free(change: Callable[[], object]) -> None:
    deadline = time.monotonic() + _SECONDS_IN_USE
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.02)
    change()
