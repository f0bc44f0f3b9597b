"""What Windows does by other means than POSIX. Only the other modules of this package import it, and only there."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import pywintypes
import win32api
import win32con
import win32file
import win32job
import win32security

assert sys.platform == "win32"


@cache
def _owner_alone() -> Any:
    """A security descriptor that inherits nothing, and that all files of a folder inherit."""
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user = win32security.ConvertSidToStringSid(win32security.GetTokenInformation(token, win32security.TokenUser)[0])
    return win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        f"D:P(A;OICI;FA;;;{user})", win32security.SDDL_REVISION_1
    )


def _attributes() -> Any:
    attributes = pywintypes.SECURITY_ATTRIBUTES()
    attributes.SECURITY_DESCRIPTOR, attributes.bInheritHandle = _owner_alone(), False
    return attributes


def _as_os_error(error: Any, path: str | Path) -> OSError:
    return OSError(None, error.strerror, str(path), error.winerror)


def create_folder(path: Path) -> None:
    """Create a folder for its owner alone. Raises FileExistsError like `mkdir`."""
    try:
        win32file.CreateDirectoryW(str(path), _attributes())
    except pywintypes.error as error:
        raise _as_os_error(error, path) from None


def create_file(path: str | Path, *, must_be_new: bool) -> None:
    """Create an empty file for its owner alone, unless it exists."""
    shared = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE
    disposition = win32file.CREATE_NEW if must_be_new else win32file.OPEN_ALWAYS
    try:
        win32file.CreateFileW(str(path), win32file.GENERIC_WRITE, shared, _attributes(), disposition, 0, None).Close()
    except pywintypes.error as error:
        raise _as_os_error(error, path) from None


def restrict(folder: Path) -> None:
    """Take all others' access from an existing folder, and from the files that inherit theirs from it."""
    what = win32security.DACL_SECURITY_INFORMATION | win32security.PROTECTED_DACL_SECURITY_INFORMATION
    entries = _owner_alone().GetSecurityDescriptorDacl()
    try:
        win32security.SetNamedSecurityInfo(str(folder), win32security.SE_FILE_OBJECT, what, None, None, entries, None)
    except pywintypes.error as error:
        raise _as_os_error(error, folder) from None


def extended(path: Path) -> Path:
    """Spell a path so that the limit of 260 characters does not hold for it."""
    full = os.path.abspath(path)  # noqa: PTH100
    if full.startswith("\\\\?\\"):
        return Path(full)
    return Path(f"\\\\?\\UNC{full[1:]}" if full.startswith("\\\\") else f"\\\\?\\{full}")


@cache
def _own_job() -> Any:
    job = win32job.CreateJobObject(None, "")
    win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
    return job


def cap_memory(size: int) -> None:
    """Limit what this process may commit. If it crashes, it ends with no dialog and no dump."""
    win32api.SetErrorMode(win32con.SEM_NOGPFAULTERRORBOX)
    limits = win32job.QueryInformationJobObject(_own_job(), win32job.JobObjectExtendedLimitInformation)
    limits["ProcessMemoryLimit"] = size
    limits["BasicLimitInformation"]["LimitFlags"] = (
        win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
    )
    win32job.SetInformationJobObject(_own_job(), win32job.JobObjectExtendedLimitInformation, limits)
