"""Has a release write its files: `python -m tests.released.make_fixtures CHECKOUT 0.2.0`. Needs faketime."""

import json
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.released.school import CONFIG, LAST_WEEK, RULES, START, UNUSED_RULE, poster_school, school, wordpress_school
from tests.support.pictures import png
from tests.support.product import ROOT, SCHULCRAWLER, Product, Report
from tests.support.server import Answer, Website, page, wait_until

SEARCHES = ("probe", "Müller", "0171 3920012", "elternrat", "ehemalig", "example.com")
MONDAYS = ("2026-11-02", "2026-11-09", "2026-11-16", "2026-11-23")
# The stores of 0.2.0, each with what is searched for in it.
STORES = {
    "complete": ("Tilda Probe", "fest@", "entwurf", "gedruckt", "0171 3920013", "rektor", "vertretung"),
    "weeks": SEARCHES,
    "wall": ("Tilda Probe", "Wartungsarbeiten"),
    "interrupted": ("Tilda Probe", "ehemalig"),
    "killed": ("Tilda Probe", "ehemalig"),
    "checked_again": ("Tilda Probe", "ehemalig"),
    "watched": ("Tilda Probe",),
    "pictures": ("hausmeister", "aula"),
    "pictures_checked_again": ("hausmeister", "aula"),
}
_GUARD = ROOT / "tests/support/guard"
_CHECK_AGAIN = """
import asyncio, pathlib, sys
from schulcrawler.runner.recheck import check_again
result = asyncio.run(check_again(pathlib.Path(sys.argv[1]), sys.argv[2:], lambda done, total: None))
assert not result.unread, result
"""


def next_audit(name):
    """The routes and the options of the audit that follows a store of 0.2.0. It needs neither OCR nor a browser."""
    routes = poster_school(png("Aushang")) if name.startswith("pictures") else wordpress_school(2)
    return routes, {"ocr": "never", "keep_days": 0}


def outcome(report):
    """What an audit says of each finding, apart from ratings and wording that later releases may improve."""
    entries = sorted(report["findings"] + report["gone"], key=lambda entry: entry["value"])
    findings = {entry["value"]: [entry["id"], entry["change"], entry.get("accept_reason")] for entry in entries}
    return {"verdict": list(report.verdict), "findings": findings}


class Release:
    """Runs the commands of a checkout against one server, on the Monday of a week."""

    def __init__(self, checkout):
        # A store keeps the absolute paths of its options, so the folder's name is fixed.
        self.folder = Path(tempfile.gettempdir()) / "schule"
        self.folder.mkdir()
        self.product, self.site, self.week = Product(self.folder), Website({}, etags=True), 1
        self.product.env |= {"PYTHONPATH": f"{_GUARD}:{checkout}", "GUARD_HTTP_PORT": str(self.site.port)}

    def start(self, *command):
        return self.product.start("faketime", f"{MONDAYS[self.week - 1]} 05:00:00", *command, cwd=self.folder)

    def run(self, *arguments, program=SCHULCRAWLER, status=0):
        process = self.start(*program, *arguments)
        stdout, stderr = process.communicate()
        assert status in (None, process.returncode), (arguments, stderr)
        return stdout

    def crawl(self, out, *flags):
        self.run("crawl", START, "--out", out, "--delay", "0", *flags, status=None)

    def crawl_until(self, out, path, signal_number):
        """Sends the signal while the audit waits for this path."""
        self.site.routes, self.site.log[:] = self.site.routes | {path: Answer(seconds=600)}, []
        faketime = self.start(*SCHULCRAWLER, "crawl", START, "--out", out, "--delay", "0")
        wait_until(lambda: path in self.site.paths)
        os.kill(int(Path(f"/proc/{faketime.pid}/task/{faketime.pid}/children").read_text()), signal_number)
        faketime.communicate()

    def check_again(self, out, path):
        self.run(self.folder / out / "schule.test", START + path, program=(sys.executable, "-c", _CHECK_AGAIN))

    def copy(self, source, target):
        shutil.copytree(self.folder / source, self.folder / target)

    def save(self, name, data):
        (self.folder / name).write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n")

    def move_to(self, target):
        self.site.close()
        assert not self.product.guard_log.exists()
        left_out = shutil.ignore_patterns("state", "*.lock", "rules.toml", "*-shm", "scratch")
        shutil.copytree(self.folder, target, ignore=left_out)
        shutil.rmtree(self.folder)


def write_0_1_0(release):
    release.site.routes = school(1)
    release.crawl("complete")
    release.crawl("page_limit", "--max-pages", "3")
    (release.folder / "sites.toml").write_text(CONFIG)
    release.run("run", "sites.toml", "--out", "fleet")
    for name, rules, flags in (("masked", RULES, ("--mask", "--language", "de")), ("rules", RULES + UNUSED_RULE, ())):
        (release.folder / "rules.toml").write_text(rules)
        release.crawl(name, "--config", "rules.toml", *flags)
    release.crawl_until("interrupted", "/brief.pdf", signal.SIGTERM)
    release.crawl_until("killed", "/brief.pdf", signal.SIGKILL)
    for release.week in range(1, LAST_WEEK + 1):
        release.site.routes = school(release.week)
        release.crawl("weeks")
    release.save("searches.json", {text: release.run("search", text, "--out", "weeks") for text in SEARCHES})


def write_0_2_0(release):
    _write_first_week(release)
    _write_later_weeks(release)
    _write_pictures(release)
    searches, next_audits = {}, {}
    for name, texts in STORES.items():
        out = f"scratch/{name}"
        release.copy(name, out)
        searches[name] = {
            text: json.loads(release.run("search", text, "--out", out, "--format", "json")) for text in texts
        }
        release.site.routes, options = next_audit(name)
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
        release.crawl(out, *flags, *["--watch=watch.txt"] * (name == "watched"))
        next_audits[name] = outcome(Report.at(release.folder / out / "schule.test/report.json"))
    release.save("searches.json", searches)
    release.save("next_audits.json", next_audits)


def _write_first_week(release):
    release.site.routes = wordpress_school(1)
    config = CONFIG.replace("verein.test/", "verein.test/verein/")
    (release.folder / "sites.toml").write_text(config)
    release.run("run", "sites.toml", "--out", "fleet")
    (release.folder / "watch.txt").write_text("Tilda Probe\nEmil Beispiel\n")
    release.crawl("watched", "--watch", "watch.txt", "--mask", "--language", "de")
    release.crawl("complete")
    for decision in (
        ("t.probe@example.org", "--reason", "Einwilligung liegt vor", "--until", "2099-07-31"),
        ("--page", "/impressum", "--reason", "Pflichtangabe"),
    ):
        release.run("accept", *decision, "--out", "complete")


def _write_later_weeks(release):
    for name in ("weeks", "wall", "interrupted", "killed", "checked_again"):
        release.copy("complete", name)
    release.week, release.site.routes = 2, wordpress_school(2)
    release.check_again("checked_again", "kollegium")
    release.crawl_until("interrupted", "/seite/2", signal.SIGTERM)
    release.crawl_until("killed", "/seite/2", signal.SIGKILL)
    release.site.routes = {"/robots.txt": school(1)["/robots.txt"], "*": page("Wartungsarbeiten. Bitte warten.")}
    release.crawl("wall")
    for release.week in range(2, LAST_WEEK + 1):
        release.site.routes = wordpress_school(release.week)
        release.crawl("weeks")


def _write_pictures(release):
    release.site.routes = poster_school(png("Fundsachen bei\nhausmeister@example.org"))
    release.crawl("pictures", "--images", "--render", "always")
    release.copy("pictures", "pictures_checked_again")
    # Without the extra `ocr`, "Check again" keeps the picture's hit and leaves it with audit 0.
    without_ocr = release.folder / "scratch/without_ocr"
    without_ocr.mkdir(parents=True)
    guard = (_GUARD / "sitecustomize.py").read_text()
    (without_ocr / "sitecustomize.py").write_text(f"{guard}sys.modules['rapidocr'] = None\n")
    release.product.env["PYTHONPATH"] = f"{without_ocr}:{release.product.env['PYTHONPATH']}"
    release.check_again("pictures_checked_again", "aushang.png")


if __name__ == "__main__":
    checkout, version = sys.argv[1:]
    release = Release(Path(checkout).resolve())
    {"0.1.0": write_0_1_0, "0.2.0": write_0_2_0}[version](release)
    release.move_to(Path(__file__).with_name(version))
