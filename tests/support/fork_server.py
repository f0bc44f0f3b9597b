"""Runs the product's commands in forks of one process that has imported everything.

Each command gets a clean process with its own environment, folder, output and exit status, at a fifth of the cost of a
new interpreter. A line of the server's input is one command, and its answer is the exit status.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from importlib import import_module
from pathlib import Path

TIMEOUT_SECONDS = 240


class ForkServer:
    """The tests' side of the server, which starts with the first command and ends with the tests."""

    def __init__(self, env):
        self._env, self._process = env, None
        self._busy = threading.Lock()

    def can_run(self, env):
        """Whether the server is free, and `env` would set up an interpreter like the server's."""
        return not self._busy.locked() and _read_at_start(env) == _read_at_start(self._env)

    def run(self, module, arguments, cwd, env):
        """The exit status, output and errors of `python -m module`."""
        with self._busy, tempfile.TemporaryDirectory() as folder:
            streams = {name: Path(folder, name) for name in ("stdout", "stderr")}
            command = {"module": module, "arguments": arguments, "cwd": cwd, "env": env, **streams}
            process = self._process or self._start()
            try:
                print(json.dumps(command, default=str), file=process.stdin, flush=True)
                status = int(process.stdout.readline())
            except BaseException:
                self.close()  # Otherwise the next command would get this one's answer.
                raise
            return status, *(path.read_text() for path in streams.values())

    def _start(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen([sys.executable, "-P", __file__], env=self._env, process_group=0, **pipes)
        return self._process

    def close(self):
        if process := self._process:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            self._process = None


def _read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_", "TZ"))}


def _run_in_fork(module, arguments, cwd, env, stdout, stderr, at_exit=lambda: None):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    status = 1
    try:
        signal.alarm(TIMEOUT_SECONDS)
        for number, path in enumerate((os.devnull, stdout, stderr)):
            with Path(path).open("wb" if number else "rb") as file:
                os.dup2(file.fileno(), number)
        os.chdir(cwd)
        sys.path.insert(0, str(cwd))
        os.environ.clear()
        os.environ.update(env)
        # An import in the server has set this already, which the same import would do in a new process.
        os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
        sys.argv[1:] = arguments
        status = _run_as_main(module)
        at_exit()
    finally:
        os._exit(status)  # Freeing the modules would take as long as a short audit.


def _run_as_main(module):
    """Runs and ends a module as the interpreter does."""
    status = 0
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as end:
        status = int(end.code or 0)
    except BaseException:
        traceback.print_exc()
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


def _modules_of_an_audit():
    """Learnt from an audit in a fork, since Twisted's reactor cannot run twice in one process."""
    folder = Path(os.environ["GUARD_LOG"]).parent
    site, listing = folder / "site", folder / "modules"
    site.mkdir(exist_ok=True)
    (site / "index.html").write_text("<p>Frau Probe: a@example.org, Tel. 030 23125 100")
    arguments = ["crawl", "site", "-a", f"start={site}", "-a", f"out={folder / 'out'}"]
    env = {**os.environ, "SCRAPY_SETTINGS_MODULE": "schulcrawler.settings"}

    def list_modules():
        listing.write_text(" ".join(sys.modules))

    _run_in_fork("scrapy", arguments, folder, env, os.devnull, folder / "log", list_modules)
    return listing.read_text().split()


def main():
    gc.disable()
    import_module("schulcrawler.spider")
    for name in _modules_of_an_audit():
        if name not in sys.modules and name != "twisted.internet.reactor":
            import_module(name)
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        print(_run_in_fork(**json.loads(line)), flush=True)


if __name__ == "__main__":
    main()
