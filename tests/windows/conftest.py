"""CPython for Windows under Wine, against servers on this machine's loopback."""

import subprocess

import pytest

from tests.support.product import ROOT, Product


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(Product):
    """The product on Windows, with umlauts and a space in its folder. Its pipes have the code page 1252."""

    def __init__(self, folder):
        super().__init__(folder)
        self.out = folder / "Meine Prüfungen"
        self.env |= {"PYTHONPATH": on_drive(ROOT), "WINDOWS_SAME_NETWORK": "1", "LC_ALL": "C.UTF-8"}
        self.env |= {"XDG_STATE_HOME": on_drive(folder / "state"), "PYTHONPYCACHEPREFIX": r"C:\bytecode"}
        del self.env["SSL_CERT_FILE"]

    def python(self, *arguments, **popen):
        words = (on_drive(word) if hasattr(word, "parts") else word for word in arguments)
        popen = {"stdin": subprocess.DEVNULL, "encoding": "cp1252", "errors": "surrogateescape", **popen}
        return self.start(ROOT / "tools/windows-python", *words, **popen)

    def begin(self, *arguments):
        return self.python("-m", "schulcrawler", *arguments, "--out", self.out)

    def cli(self, *arguments):
        return self.finish(self.begin(*arguments))


@pytest.fixture(scope="session")
def _wine_server(tmp_path_factory):
    """Wine's services inherit the pipes of its first program, and would keep them open."""
    windows = Windows(tmp_path_factory.mktemp("wine"))
    keeper = windows.python("-c", "print(flush=True); input()", stdin=subprocess.PIPE)
    keeper.stdout.readline()
    yield
    keeper.stdin.close()
    keeper.wait()


@pytest.fixture
def windows(tmp_path, _wine_server):
    windows = Windows(tmp_path)
    yield windows
    for process in windows.processes:
        process.kill()
        process.wait()
