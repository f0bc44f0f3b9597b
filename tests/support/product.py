"""Runs the product as a user does: in a process of its own.

`audit`, `cli` and `run` fork that process from one that has imported the product. `start` begins a new interpreter, for
tests of signals, terminals, imports and limits.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import pytest

from tests.support.fork_server import TIMEOUT_SECONDS

ROOT = Path(__file__).parents[2]
SCRAPY = (sys.executable, "-m", "scrapy")
SCHULCRAWLER = (sys.executable, "-m", "schulcrawler")


@cache
def _schema():
    return jsonschema.Draft202012Validator(json.loads((ROOT / "schulcrawler/report/report.schema.json").read_text()))


def path_of(url):
    parts = urlsplit(url)
    return parts.path + (f"?{parts.query}" if parts.query else "")


class Report(dict):
    @classmethod
    def at(cls, path):
        report = cls(json.loads(path.read_text()))
        _schema().validate(report)
        return report

    @property
    def verdict(self):
        return self["crawl"]["status"], self["crawl"].get("reason")

    @property
    def read(self):
        return {path_of(entry["url"]) for entry in self["pages"]}

    @property
    def skipped(self):
        return {path_of(entry["url"]): entry["reason"] for entry in self["skipped"]}

    def values_of(self, *kinds):
        return {
            found["value"] for found in self["findings"] if found["kind"] in kinds and found["confidence"] == "high"
        }

    @property
    def contacts(self):
        return self.values_of("email", "phone")

    @property
    def undated(self):
        """The findings without the times at which they were seen."""
        return [{**found, "first_seen": None, "last_seen": None} for found in self["findings"]]

    def finding(self, value):
        (found,) = (found for found in self["findings"] if found["value"] == value)
        return found

    @property
    def changes(self):
        entries = (*self["findings"], *self["gone"])
        return {entry["value"]: entry["change"] for entry in entries if entry["kind"] in ("email", "phone")}


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    report: Report | None


class Product:
    def __init__(self, folder, fork_server=None):
        self.folder, self._fork_server = folder, fork_server
        self.out = folder / "out"
        self.guard_log = folder / "guard.log"
        self.env = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, (ROOT / "tests/support/guard", ROOT))),
            "GUARD_LOG": str(self.guard_log),
            "XDG_STATE_HOME": str(folder / "state"),
            "SSL_CERT_FILE": os.devnull,  # Loading the public authorities is a tenth of a short audit.
        }
        self.processes = []

    def start(self, *command, **popen):
        popen = {"cwd": ROOT, "env": self.env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        self.processes.append(subprocess.Popen([str(word) for word in command], text=True, **popen))
        return self.processes[-1]

    def finish(self, process, out=None):
        stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
        return self._checked(process.returncode, stdout, stderr, out)

    def run(self, *command, cwd=ROOT, out=None):
        """Runs a command that begins with SCRAPY or SCHULCRAWLER to its end."""
        if not (self._fork_server and self._fork_server.can_run(self.env)):
            return self.finish(self.start(*command, cwd=cwd), out)
        _, _, module, *arguments = map(str, command)
        return self._checked(*self._fork_server.run(module, arguments, cwd, self.env), out)

    def _checked(self, status, stdout, stderr, out):
        assert "Traceback" not in (stderr or ""), stderr
        reports = list(Path(out or self.out).glob("*/report.json"))
        return Run(status, stdout, stderr, Report.at(reports[0]) if len(reports) == 1 else None)

    def command(self, start, *extra, **options):
        options = {"start": getattr(start, "url", start), "out": self.out, "delay": 0, **options}
        pairs = (("-a", f"{name}={value}") for name, value in options.items() if value is not None)
        return [*SCRAPY, "crawl", "site", *(word for pair in pairs for word in pair), *extra]

    def audit(self, start, *extra, **options):
        return self.run(*self.command(start, *extra, **options), out=options.get("out"))

    def cli(self, *arguments):
        return self.run(*SCHULCRAWLER, *arguments, cwd=self.folder)


def first_is_quick(cases):
    """The first case runs in `make test`, and the others in `make test-system`."""
    first, *others = cases
    return [
        first,
        *(pytest.param(*case if type(case) is tuple else [case], marks=pytest.mark.system) for case in others),
    ]
