"""The lock that gives a store one writer at a time. Its file names the machine of the last one."""

import os
import platform
from contextlib import suppress
from pathlib import Path

from schulcrawler.system.errors import AuditError
from schulcrawler.system.files import open_private
from schulcrawler.system.locks import take_lock
from schulcrawler.system.platform import require_posix

LOCK_NAME = ".lock"


def lock_store(folder: Path, label: str) -> int:
    """The descriptor that holds the lock."""
    require_posix("an audit")  # Whoever runs a spider of their own gets past the commands' check.
    descriptor = open_private(folder / LOCK_NAME, os.O_CREAT | os.O_RDWR)
    try:
        if not take_lock(descriptor, wait=False):
            raise AuditError(f"another audit of {label} is already running in {folder}; wait for it to end")
        if _last_machine(descriptor) != (machine := _this_machine()):
            os.ftruncate(descriptor, os.pwrite(descriptor, machine, 0))
            os.fsync(descriptor)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def is_being_audited(folder: Path) -> bool:
    with suppress(FileNotFoundError), (folder / LOCK_NAME).open("r+b") as file:
        return not take_lock(file.fileno(), wait=False)
    return False


def is_written_here(folder: Path) -> bool:
    """The index of SQLite's log is shared memory, which only the machine that writes it may use."""
    try:
        return (folder / LOCK_NAME).read_bytes() in (b"", _this_machine())
    except OSError as error:  # SMB lets nobody read a locked file.
        return isinstance(error, FileNotFoundError)


def _last_machine(descriptor: int) -> bytes:
    return os.pread(descriptor, 1000, 0)


def _this_machine() -> bytes:
    boot = b""  # tells two machines of one name apart
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_bytes()
    return os.fsencode(platform.node()) + b"\n" + boot
