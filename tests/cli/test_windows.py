"""Windows, as far as it can be simulated: Python without the modules, functions and signals that it lacks there."""

import sys

import pytest

from schulcrawler.cli.main import _COMMANDS
from tests.support.in_process import invoke
from tests.support.product import ROOT, first_is_quick

# As `sitecustomize`, this holds for the document worker too.
WINDOWS = """
import os, signal, sys, warnings

warnings.filterwarnings("ignore", "only soft file lock")  # A library has another way on the real one.
for name in ("fcntl", "resource", "pwd", "grp", "termios", "tty", "pty"):
    sys.modules[name] = None
for name in "SIGHUP SIGPIPE SIGALRM SIGUSR1 SIGUSR2 SIGQUIT SIGCHLD alarm setitimer pthread_sigmask".split():
    delattr(signal, name)
for name in "killpg setsid getuid geteuid sched_getaffinity sysconf nice pread pwrite".split():
    delattr(os, name)
"""
HELP_OF_ALL = """
from schulcrawler import find_emails
from schulcrawler.cli.main import _COMMANDS, main

print(find_emails("a@example.org")[0].value)
for command in _COMMANDS:
    try:
        main([command, "--help"])
    except SystemExit as end:
        assert not end.code
"""


@pytest.fixture
def on_windows(product):
    (product.folder / "sitecustomize.py").write_text(WINDOWS)
    product.env["PYTHONPATH"] = f"{product.folder}:{ROOT}"
    return lambda *arguments: product.finish(product.start(sys.executable, *arguments))


@pytest.mark.parametrize("command", [name for name in _COMMANDS if name not in ("check", "extract")])
def test_a_command_that_cannot_run_points_to_wsl(monkeypatch, command):
    monkeypatch.setattr(sys, "platform", "win32")
    status, stdout, stderr = invoke(command, "site")
    assert (status, stdout, len(stderr.splitlines()), "WSL" in stderr) == (2, "", 1, True)


@pytest.mark.parametrize("command", first_is_quick(["crawl site", "parse http://127.0.0.1:1/"]))
def test_so_does_scrapy(on_windows, command):
    run = on_windows("-m", "scrapy", *command.split())
    assert (run.status, len(run.stderr.splitlines()), "WSL" in run.stderr) == (2, 1, True)


def test_the_functions_and_every_help_work(on_windows):
    run = on_windows("-c", HELP_OF_ALL)
    assert (run.status, run.stdout.split()[0], run.stdout.count("usage:")) == (0, "a@example.org", len(_COMMANDS))


def test_extract_reads_pages_and_documents(on_windows):
    files = ("site/kontakt.html", "site/dokumente/klassenliste.pdf", "site/dokumente/elternbrief.docx")
    run = on_windows("-m", "schulcrawler", "extract", "all", *files)
    assert (run.status, run.stdout) == (0, invoke("extract", "all", *(ROOT / file for file in files)).stdout)
