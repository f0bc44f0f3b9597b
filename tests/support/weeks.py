"""Audits a site week after week. All audits share one process, since starting one costs more than ten of them."""

import json
import signal
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from tests.support.product import Product, Report, Run


class Weeks:
    def __init__(self, process, out):
        self._process, self.out, self.day = process, out, 0
        self.stubs = {}  # functions of the product by their import path, each with what it is to return

    @property
    def folder(self):
        (folder,) = self.out.iterdir()
        return folder

    def begin(self, site, *, days=7, pages=(), **options):
        self.day += days
        options = {"start": site.url, "out": self.out, "delay": 0, **options}
        order = {"options": {name: str(value) for name, value in options.items()}, "day": self.day, "stubs": self.stubs}
        order["pages"] = [urljoin(site.url, path) for path in pages]
        print(json.dumps(order), file=self._process.stdin, flush=True)

    def interrupt(self):
        self._process.send_signal(signal.SIGUSR1)

    def finish(self):
        status, error = json.loads(self._process.stdout.readline())
        return Run(status, "", error, None if error else Report.at(self.folder / "report.json"))

    def audit(self, site, **options):
        """`days` after the last one. With `pages`, it is a "Check again" of those paths."""
        self.begin(site, **options)
        return self.finish()


@pytest.fixture(scope="session")
def auditor_process(tmp_path_factory):
    product = Product(tmp_path_factory.mktemp("auditor"))
    with (product.folder / "stderr").open("w+") as stderr:
        process = product.start(sys.executable, "-m", "tests.support.auditor", stdin=subprocess.PIPE, stderr=stderr)
        yield process
        try:
            process.communicate(timeout=60)
        finally:
            process.kill()
        stderr.seek(0)
        assert stderr.read() == ""
    assert not product.guard_log.exists(), product.guard_log.read_text()


@pytest.fixture
def weeks(auditor_process, tmp_path):
    return Weeks(auditor_process, tmp_path / "out")
