"""What release 0.1.0 wrote, opened by today's code."""

import json
import shutil
from pathlib import Path

import pytest

from schulcrawler.audit.decide import choose, decide, decision_about, undo
from schulcrawler.report.write import rewrite
from schulcrawler.system.errors import AuditError
from tests.released.school import LAST_WEEK, START, school
from tests.store.folders import released_folder, state_of
from tests.support.product import Report

STORED = Path(__file__).with_name("0.1.0")
SEARCHES = json.loads((STORED / "searches.json").read_text())


@pytest.fixture
def site(serve, product):
    shutil.copytree(STORED, product.folder, dirs_exist_ok=True)
    site = serve(school(1), etags=True)
    product.env["GUARD_HTTP_PORT"] = str(site.port)
    return site


def stored_report(name):
    return Report.at(STORED / name / "schule.test/report.json")


def ids(report):
    return {(entry["kind"], entry["value"]): entry["id"] for entry in report["findings"]}


def audit(product, name, **options):
    return product.audit(START, out=product.folder / name, keep_days=0, **options)


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*/report.json")) + sorted(STORED.glob("*/*/history/*.json")))
def test_its_reports_fit_todays_schema(path):
    assert Report.at(path)["tool_version"] == "0.1.0"


@pytest.mark.usefixtures("site")
def test_after_a_complete_audit_everything_is_known_under_the_same_id(product):
    run = audit(product, "complete", fail_on="new")
    assert (run.status, run.report.verdict, run.report["gone"]) == (4, ("complete", None), [])
    assert [one["reason"] for one in run.report["unchecked"]] == ["robots", "unreadable"]
    assert ids(run.report) == ids(stored_report("complete"))
    assert {finding["change"] for finding in run.report["findings"]} == {"known"}


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("name", ["page_limit", "interrupted", "killed"])
def test_an_audit_that_was_cut_off_is_finished(product, name):
    run = audit(product, name, resume=True)
    assert (run.status, run.report.verdict) == (0, ("complete", None))
    assert ids(run.report) == ids(stored_report("complete"))


def test_weeks_of_history_go_on(site, product):
    before, folder = stored_report("weeks"), product.folder / "weeks/schule.test"
    site.routes = school(LAST_WEEK) | {"/eltern": school(1)["/eltern"], "/impressum": "<p>Tel. 030 23125100"}
    report = audit(product, "weeks").report
    assert report.changes == dict.fromkeys(before.changes, "known") | {"sekretariat@example.org": "fixed"}
    assert report.finding("elternrat@example.net")["id"] == before["gone"][0]["id"]
    kept = {path.name: Report.at(path).changes for path in folder.glob("history/*.json")}
    earlier = {path.name: Report.at(path).changes for path in STORED.glob("weeks/schule.test/history/*.json")}
    assert earlier.items() < kept.items()
    assert [kept[name] for name in kept.keys() - earlier.keys()] == [before.changes]
    assert all(f"{day} Nov" in (folder / "report.html").read_text() for day in (2, 9, 16, 23))


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("text", SEARCHES)
def test_search_gives_the_same_results(product, text):
    run = product.cli("search", text, "--out", "weeks")
    lines = iter(run.stdout.splitlines())
    assert run.status == 0
    # It did not look into history/.
    found = (
        SEARCHES[text].replace("Not found in the stored pages of 1 site.\n", "")
        if text == "ehemalig"
        else SEARCHES[text]
    )
    assert all(line in lines for line in found.splitlines()), run.stdout
    assert ("only in history/" in run.stdout) >= (text == "ehemalig")


@pytest.mark.usefixtures("site")
def test_its_config_file_gives_the_same_overview(product):
    def figures(overview):
        return {row["site"]: (row["status"], row["pages_read"], row["counts"]["accepted"]) for row in overview["sites"]}

    assert product.cli("run", "sites.toml", "--out", "fleet").status == 0
    before, after = (json.loads((root / "fleet/overview.json").read_text()) for root in (STORED, product.folder))
    assert (after["schema_version"], figures(after), after["totals"]["new"]) == (1, figures(before), 0)
    assert before.keys() <= after.keys()
    assert before["sites"][0].keys() <= after["sites"][0].keys()


def told(report):
    """What a report says, apart from the ratings, counts of pages and wording that later releases may improve."""
    fields = ("id", "value", "change", "confidence", "confidence_reason", "accepted", "accept_reason")
    entries = report["findings"] + report["gone"]
    if report["masked"]:  # The path of another site may hold a name, which that release left standing.
        entries = [entry | {"value": entry["value"].split("/")[:3]} for entry in entries]
    return {
        "findings": [[entry.get(field) for field in fields] for entry in entries],
        "crawl": [report["crawl"][field] for field in ("status", "reason", "detail", "pages_read", "pages_not_read")],
        "urls": [
            [entry["url"], entry.get("reason"), entry.get("detail")] for entry in report["pages"] + report["skipped"]
        ],
    } | {field: report[field] for field in ("site", "started_at", "finished_at", "masked", "rule_warnings")}


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*/report.json")), ids=lambda path: "/".join(path.parts[-3:-1]))
def test_its_reports_are_written_again_with_the_same_ids_and_changes(tmp_path, path):
    folder = shutil.copytree(path.parent, tmp_path / "site")
    (folder / "history").mkdir(exist_ok=True)
    history, before = state_of(folder / "history").keys(), Report.at(path)
    language = (folder / "report.html").read_text().splitlines()[1]
    for _ in range(2):
        summary = rewrite(folder)
        assert told(Report.at(folder / "report.json")) == told(before)
        (folder / "report.json").unlink()
    assert language in (folder / "report.html").read_text()
    assert summary.compared_with == json.loads(path.with_name("summary.json").read_text())["compared_with"]
    assert state_of(folder / "history").keys() == history


@pytest.mark.parametrize("lost", ["report.json", "summary.json"])
def test_either_of_its_json_files_is_enough_to_write_the_report_again(tmp_path, lost):
    folder = released_folder("weeks", tmp_path)
    (folder / lost).write_text("{")
    assert rewrite(folder).compared_with.startswith("2026-11-16")
    assert told(Report.at(folder / "report.json")) == told(stored_report("weeks"))


def test_a_decision_does_not_pass_for_one_of_its_own(tmp_path):
    folder = released_folder("complete", tmp_path)
    decision = decision_about({one.value: () for one in choose(folder, ["t.probe@example.org"])}, "Agreed")
    summary = decide(folder, [decision]).summary
    assert summary.counts.accepted == 1
    assert undo(folder, [decision.id])[1].summary.counts.accepted == 0


def test_the_report_of_another_audit_lends_no_verdict(tmp_path):
    folder = released_folder("weeks", tmp_path)
    for name in ("report.json", "summary.json"):
        shutil.copy(STORED / "complete/schule.test" / name, folder)
    with pytest.raises(AuditError, match="no finished audit"):
        rewrite(folder)
