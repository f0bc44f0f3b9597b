"""How far an audit is. It says so in a file in its folder, and can be asked to stop by another one."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from schulcrawler.store.lock import is_being_audited
from schulcrawler.system.files import make_private_folder, open_private, remove

_PROGRESS_NAME = ".progress"
_STOP_NAME = ".stop"
_STOP_SECONDS = 60  # An older request was meant for an earlier audit.


class Progress(Struct, frozen=True):
    """How many of the URLs or sites are done. `total` grows as an audit finds links."""

    done: int = 0
    total: int = 0
    pause: float = 0  # the seconds between requests, if they are more than the user asked for
    seconds_each: float = 0  # that a URL has taken so far
    file: str = ""  # the masked path of the file whose pictures are being read
    location: str = ""  # of the picture in it


def write_progress(folder: Path, progress: Progress) -> None:
    """Tell other processes. The audit never depends on this."""
    with suppress(OSError), open(folder / _PROGRESS_NAME, "wb", opener=open_private) as file:
        file.write(msgspec.json.encode(progress))


def clear_progress(folder: Path) -> None:
    """Remove the files of an audit that ends."""
    with suppress(OSError):
        remove(folder / _PROGRESS_NAME)
        remove(folder / _STOP_NAME)


def read_progress(folder: Path) -> Progress | None:
    """Return the progress of the audit that runs in a site's folder, if one does."""
    with suppress(OSError):
        for _ in range(3):  # It may be being written.
            with suppress(msgspec.DecodeError):
                progress = msgspec.json.decode((folder / _PROGRESS_NAME).read_bytes(), type=Progress)
                return progress if is_being_audited(folder) else None
            time.sleep(0.01)
    return None


def was_killed(folder: Path) -> bool:
    """Whether the last audit ended with no report, as at a power cut. Ask only if none is running."""
    return (folder / _PROGRESS_NAME).exists()


def request_stop(folder: Path) -> None:
    """Ask the audit that runs in this folder, or is about to, to end with a partial report."""
    make_private_folder(folder)
    with open(folder / _STOP_NAME, "wb", opener=open_private) as file:
        file.write(b"\n")


def withdraw_stop(folder: Path) -> None:
    """Let the next audit run."""
    with suppress(OSError):
        remove(folder / _STOP_NAME)


def is_asked_to_stop(folder: Path) -> bool:
    """Whether `request_stop` was called a moment ago."""
    with suppress(OSError):
        return abs(time.time() - (folder / _STOP_NAME).stat().st_mtime) < _STOP_SECONDS
    return False
