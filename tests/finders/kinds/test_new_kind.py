"""Adds a made-up kind to a copy of the package, by one module, its line in the registry and its wording."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.support.product import ROOT, SCHULCRAWLER, SCRAPY

MADE_UP = Path(__file__).with_name("made_up")
HOME = '<p>Spind Rabe gehört zu t.probe@example.org</p><a href="Spind-Dachs.html">weiter</a>'


@pytest.fixture
def run(product):
    """Runs a command on the copy, in a folder that holds a small site, and returns what it printed."""
    package = product.folder / "schulcrawler"
    shutil.copytree(ROOT / "schulcrawler", package)
    shutil.copy(MADE_UP / "locker.py", package / "finders/kinds")
    registry = package / "finders/kinds/__init__.py"
    source = registry.read_text().replace("\n_MODULES", "\nfrom schulcrawler.finders.kinds import locker\n_MODULES")
    registry.write_text(source.replace("url, domain,", "url, domain, locker,"))
    for language in ("en", "de"):
        shutil.copy(MADE_UP / f"{language}.toml", package / f"languages/{language}/locker.toml")
    (product.folder / "site").mkdir()
    (product.folder / "site/index.html").write_text(HOME, encoding="utf-8")
    (product.folder / "site/Spind-Dachs.html").write_text("<p hidden>Spind Dachs</p>")
    env = product.env | {"SCRAPY_SETTINGS_MODULE": "schulcrawler.settings"}

    def run(*command):
        stdout, stderr = product.start(*command, cwd=product.folder, env=env).communicate(timeout=120)
        assert "Traceback" not in stderr, stderr
        return stdout

    return run


def written(product, name):
    (path,) = product.out.glob(f"*/{name}")
    return path.read_text(encoding="utf-8-sig")


def lockers(entries):
    return [entry for entry in entries if entry["kind"] == "locker"]


def test_it_shows_in_every_output_and_is_fixed_when_removed(product, run):
    printed = run(*SCHULCRAWLER, "crawl", "site", "--out", "out", "--language", "de")
    assert "3 open findings: 1 email address, 2 lockers" in printed

    report = json.loads(written(product, "report.json"))
    assert [(found["value"], found["severity"], found["severity_code"]) for found in lockers(report["findings"])] == [
        ("Spind Dachs", "medium", "locker"),
        ("Spind Rabe", "medium", "locker"),
    ]
    assert (report["counts"]["open"], report["counts"]["open_by_kind"]) == (3, {"email": 1, "locker": 2})

    rows = lockers(csv.DictReader(written(product, "findings.csv").splitlines(), delimiter=";"))
    assert {(row["value"], row["severity_reason"]) for row in rows} == {
        ("Spind Dachs", "A pupil's locker"),
        ("Spind Rabe", "A pupil's locker"),
    }

    html = written(product, "report.html")
    assert html.count('data-kind="locker"') == 4  # under its task, and in the list by contact
    for text in ('<option value="locker">Schließfach<', "2 Schließfächer", "eines Kindes", "Tauschen Sie das Schloss."):
        assert text in html

    assert "Spind Rabe (locker)" in run(*SCHULCRAWLER, "search", "rabe", "--out", "out")

    (product.folder / "site/Spind-Dachs.html").write_text("<p>Leer</p>")
    assert "Fixed: 1" in run(*SCHULCRAWLER, "crawl", "site", "--out", "out")


def test_it_is_masked_in_its_own_findings_in_contexts_and_in_urls(product, run):
    options = ("-a", "start=site", "-a", "out=out", "-a", "mask=true")
    printed = run(*SCRAPY, "crawl", "site", *options, "-O", "items.json")
    items = (product.folder / "items.json").read_text()
    reports = [written(product, name) for name in ("report.json", "findings.csv", "report.html", "summary.json")]
    for text in (items, *reports):
        assert "Spind R***" in text
    for text in (printed, items, *reports):
        assert "Rabe" not in text
        assert "Dachs" not in text
    assert {hit["value"] for item in json.loads(items) for hit in item["lockers"]} == {"Spind R***", "Spind D***"}


def test_extract_offers_it(run):
    assert run(*SCHULCRAWLER, "extract", "lockers", "site/Spind-Dachs.html") == "Spind Dachs\n"
