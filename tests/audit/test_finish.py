import csv
import errno
import json
import os
import tracemalloc
from importlib.resources import files

import jsonschema
import msgspec
import pytest

from schulcrawler.config.options import AcceptRule
from schulcrawler.model import Doubt, Reason, Skip
from schulcrawler.report.json_report import Report, published, schema
from schulcrawler.report.summary import read_summary
from schulcrawler.system.errors import Exit
from tests.report.audits import DOWN, ORIGIN, hit

TILDA = "t.probe@example.org"
PUBLISHED_SCHEMA = json.loads(files("schulcrawler.report").joinpath("report.schema.json").read_bytes())


def csv_rows(school):
    with (school.folder / "findings.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def test_the_published_schema_is_that_of_the_records():
    assert json.loads(json.dumps(schema())) == PUBLISHED_SCHEMA


def test_full_empty_and_failed_reports_fit_the_schema(school):
    full = [TILDA, hit("+493023125100", doubt=Doubt.NO_LABEL, phone_type="fixed"), hit("example.net", loaded=True)]
    rules = [AcceptRule(value=TILDA, reason="Agreed"), AcceptRule(value="alt@*", reason="Old")]
    for pages in ({"/": []}, {"/": full, "/intern/": Skip(Reason.ROBOTS)}, {"/": DOWN}):
        school.audit(pages, rules=rules)
        jsonschema.validate(school.report, PUBLISHED_SCHEMA)
        assert list(school.report) == list(Report.__struct_fields__)
    assert school.report["skipped"] == [{"url": f"{ORIGIN}/", "reason": "http_error", "status": 503}]


def test_every_file_is_private(school):
    school.audit({"/": [TILDA]})
    school.audit({"/": [TILDA]})
    assert {path.stat().st_mode & 0o077 for path in school.folder.rglob("*")} == {0}


def test_history_holds_each_earlier_report(school):
    written = []
    for page in ([TILDA], [], []):
        school.audit({"/": page})
        written.append(school.text("report.json"))
    assert [path.read_text() for path in sorted(school.folder.glob("history/*.json"))] == written[:2]


@pytest.mark.parametrize("files_that_fit", range(4))
def test_a_full_disk_keeps_the_last_report_and_loses_no_news(school, monkeypatch, files_that_fit):
    school.audit({"/": []})
    names = ("report.json", "report.html", "findings.csv", "summary.json")
    before = list(map(school.text, names))
    room = iter(range(files_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match="No space"):
            school.audit({"/": [TILDA]})
    assert list(map(school.text, names)) == before
    assert not list(school.folder.glob(".*.part"))
    school.audit({"/": [TILDA]})
    assert school.changes == {TILDA: "new"}


@pytest.mark.system
def test_memory_does_not_grow_with_the_site(school):
    def peak(page_count):
        pages = {f"/{index}": ["info@example.org", f"p{index}@example.org"] for index in range(page_count)}
        tracemalloc.start()
        school.audit(pages)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1100)  # fills the caches, which are bounded
    assert peak(3000) < 1.2 * peak(1100)


def test_the_summary_can_be_read_back(school):
    assert read_summary(school.folder) is None
    summary = school.audit({"/": [TILDA], "/b": DOWN})
    assert read_summary(school.folder) == summary
    assert msgspec.to_builtins(published(summary.counts)) == school.report["counts"]
    (school.folder / "summary.json").write_text("{")
    assert read_summary(school.folder) is None


@pytest.mark.parametrize(
    ("pages", "never", "new", "any_open"),
    [
        ({"/": [TILDA]}, Exit.OK, Exit.OK, Exit.FINDINGS),
        ({"/": ["+493023125100"], "/b": DOWN}, Exit.OK, Exit.FINDINGS, Exit.FINDINGS),
        ({"/": [TILDA], "/b": DOWN}, Exit.OK, Exit.PARTIAL, Exit.FINDINGS),
        ({"/": ["example.net", hit("x@example.org", doubt=Doubt.IDENTIFIER)]}, Exit.OK, Exit.OK, Exit.OK),
        ({"/": DOWN}, Exit.NO_AUDIT, Exit.NO_AUDIT, Exit.NO_AUDIT),
    ],
)
def test_exit_status(school, pages, never, new, any_open):
    school.audit({"/": [TILDA]})
    summary = school.audit(pages)
    assert [summary.exit_status(fail_on) for fail_on in ("never", "new", "any")] == [never, new, any_open]


def test_csv_opens_in_german_excel(school):
    school.audit({"/": [hit("schülerrat@example.org", context='a; "b"\nc'), hit("+493023125100", raw="03023125100")]})
    assert (school.folder / "findings.csv").read_bytes().startswith(b"\xef\xbb\xbfid;kind;value;")
    address, number = csv_rows(school)
    assert (address["value"], address["context"]) == ("schülerrat@example.org", 'a; "b" c')
    assert (number["value"], number["raw"]) == ("'+493023125100", "'03023125100")


@pytest.mark.parametrize(
    "text", ["=1+1", "+1+A1", "-A1", "@SUM(A1)", " \t=1+1", "\x00=1+1", "＝1+1", "a,=1+1", "a;=1+1"]
)
def test_no_cell_is_a_formula(school, text):
    school.audit({"/": [hit(TILDA, raw=text, context=text, location=text)]})
    (row,) = csv_rows(school)
    cells = [*row.values(), *school.text("findings.csv").split(",")]
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@", "＝"))]
