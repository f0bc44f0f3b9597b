"""What a user meets differently on each system: the shell, the language, the browser and the scheduler."""

import locale
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence

END_OF_INPUT = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
SCHEDULER = "task_scheduler" if sys.platform == "win32" else "cron"
# Chromiums that are not on PATH. Every Windows has Edge.
INSTALLED_BROWSERS = {
    "win32": [os.path.expandvars(r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe")],
    "darwin": ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
}.get(sys.platform, [])


def command_line(words: Sequence[str]) -> str:
    """Return a command as this system's shell takes it."""
    if sys.platform == "win32":
        quoted = (subprocess.list2cmdline([word]) for word in words)
        return " ".join(f'"{word}"' if set(word) & set("&|<>^;,()") and '"' not in word else word for word in quoted)
    return shlex.join(words)


def weekly(command: Sequence[str]) -> str:
    """Return the line that has this system's scheduler run a command every week."""
    if sys.platform == "win32":
        # By day, since a desk's computer is off at night.
        task = ["schtasks", "/Create", "/F", "/SC", "WEEKLY", "/ST", "10:00", "/TN", "schulcrawler"]
        return subprocess.list2cmdline([*task, "/TR", subprocess.list2cmdline(command)])
    return "0 5 * * 1 " + shlex.join(command).replace("%", "\\%")  # cron takes a percent sign for a line break


def own_language() -> str:
    """Return the two letters of the user's language, or "" if the system names none."""
    if sys.platform == "win32":
        from ctypes import windll

        return locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")[:2]
    return next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")[:2]


def has_desktop() -> bool:
    """Whether a browser can open a window."""
    return sys.platform in ("darwin", "win32") or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"})
