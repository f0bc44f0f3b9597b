"""What release 0.2.0 wrote, opened by today's code."""

import json
import shutil
from pathlib import Path

import pytest

from schulcrawler.audit.decide import undo
from schulcrawler.findings.decisions import load_decisions
from schulcrawler.report.record import record_of
from schulcrawler.report.write import rewrite
from tests.released.make_fixtures import STORES, next_audit, outcome
from tests.released.school import START, wordpress_school
from tests.store.folders import state_of
from tests.support.product import Report

STORED = Path(__file__).with_name("0.2.0")
SEARCHES = json.loads((STORED / "searches.json").read_text())
NEXT_AUDITS = json.loads((STORED / "next_audits.json").read_text())


def copy_of(name, target):
    return shutil.copytree(STORED / name, target / "scratch" / name) / "schule.test"


def stored_report(name):
    return Report.at(STORED / name / "schule.test/report.json")


def restricted_to(old, new):
    """`new` without the fields that `old` lacks, since later releases may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: restricted_to(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(restricted_to, old, new))
    return new


@pytest.fixture
def site(serve, product):
    site = serve(wordpress_school(1), etags=True)
    product.env["GUARD_HTTP_PORT"] = str(site.port)
    return site


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*/report.json")) + sorted(STORED.glob("*/*/history/*.json")))
def test_its_reports_fit_todays_schema(path):
    assert Report.at(path)["tool_version"] == "0.2.0"


@pytest.mark.parametrize("name", STORES)
def test_its_reports_are_written_again_as_they_were(tmp_path, name):
    folder, before = copy_of(name, tmp_path), stored_report(name)
    (folder / "report.json").unlink()
    rewrite(folder)
    after = Report.at(folder / "report.json") | {"tool_version": "0.2.0"}
    for report in (before, after):
        for finding in report["findings"]:
            # Today's report also lists the places that the audit did not see, and has no context if it is masked.
            seen = (place for place in finding["occurrences"] if "last_seen" not in place)
            finding["occurrences"] = [place | {"context": ""} if report["masked"] else place for place in seen]
            finding["page_count"] = min(finding["page_count"], len(finding["occurrences"]))
    assert restricted_to(before, after) == before


@pytest.mark.parametrize("name", STORES)
def test_search_gives_the_same_results_and_changes_nothing(product, name):
    before = state_of(folder := copy_of(name, product.folder))
    for text, expected in SEARCHES[name].items():
        answer = json.loads(product.cli("search", text, "--out", f"scratch/{name}", "--format", "json").stdout)
        assert restricted_to(expected, answer) == expected
    assert state_of(folder) == before


@pytest.mark.parametrize("name", STORES)
def test_the_next_audit_gives_the_ids_changes_and_decisions_that_the_release_gave(site, product, name):
    folder = copy_of(name, product.folder)
    history = {path.name: path.read_bytes() for path in folder.glob("history/*")}
    site.routes, options = next_audit(name)
    watch = STORED / "watch.txt" if name == "watched" else None
    assert outcome(product.audit(START, out=folder.parent, watch=watch, **options).report) == NEXT_AUDITS[name]
    assert history.items() < {path.name: path.read_bytes() for path in folder.glob("history/*")}.items()


@pytest.mark.parametrize("name", ["interrupted", "killed"])
def test_an_audit_that_was_cut_off_is_finished(site, product, name):
    site.routes, options = next_audit(name)
    report = product.audit(START, out=copy_of(name, product.folder).parent, resume=True, **options).report
    assert outcome(report) == NEXT_AUDITS["complete"]


def test_its_decisions_can_be_taken_back(tmp_path):
    folder = copy_of("complete", tmp_path)
    assert [undo(folder, [one.id])[1].summary.counts.accepted for one in load_decisions(folder)] == [2, 0]


@pytest.mark.usefixtures("site")
def test_its_config_file_gives_the_same_overview(product):
    def figures(overview):
        return {row["site"]: (row["status"], row["pages_read"], row["counts"]["open"]) for row in overview["sites"]}

    shutil.copytree(STORED / "fleet", product.folder / "fleet")
    assert product.cli("run", STORED / "sites.toml", "--out", "fleet").status == 0
    before, after = (json.loads((root / "fleet/overview.json").read_text()) for root in (STORED, product.folder))
    assert (after["schema_version"], figures(after), after["totals"]["new"]) == (1, figures(before), 0)
    assert before["sites"][0].keys() <= after["sites"][0].keys()


def test_an_upgrade_recovers_the_dates_from_its_reports(tmp_path):
    folder = copy_of("complete", tmp_path)
    (folder / "history").mkdir(exist_ok=True)
    oldest = folder / "history/2025-01-06T050000Z-0.json"
    oldest.write_text(json.dumps(stored_report("complete") | {"started_at": "2025-01-06T05:00:00Z"}))
    known = {finding["id"] for finding in json.loads(oldest.read_text())["findings"]}
    (site,) = record_of([folder]).sites
    assert "2025-01-06T05:00:00Z" in {task.first_seen for task in site.tasks if task.state == "open"}
    assert rewrite(folder).overdue
    findings = Report.at(folder / "report.json")["findings"]
    assert {finding["first_seen"] for finding in findings if finding["id"] in known} == {"2025-01-06T05:00:00Z"}
