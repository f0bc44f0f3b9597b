"""The commands on Windows give what they give on Linux, and keep the same promises."""

import html
import json
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from schulcrawler.system.files import newest
from tests.review.test_server import ask
from tests.support.product import ROOT
from tests.support.server import Answer, demo_routes, page, prose, wait_until
from tests.windows.conftest import on_drive

pytestmark = pytest.mark.windows

HOLD = "import sys; file = open(sys.argv[1]); print(flush=True); input()"  # as Excel does, with no leave to delete it
ACCESS = """
import pathlib, sys, win32api, win32security as security
own = security.GetTokenInformation(security.OpenProcessToken(win32api.GetCurrentProcess(), 8), security.TokenUser)[0]
pathlib.Path(sys.argv[1], "other.txt").touch()
for path in (pathlib.Path(sys.argv[1]), *pathlib.Path(sys.argv[1]).rglob("*")):
    entries = security.GetFileSecurity(str(path), security.DACL_SECURITY_INFORMATION).GetSecurityDescriptorDacl()
    readers = {str(entries.GetAce(number)[2]) for number in range(entries.GetAceCount())}
    print(path.name, readers - {str(own), "PySID:S-1-5-18"} or "private", sep="|")
"""


def as_utf_8(output):
    """Data is written as UTF-8, whatever the code page."""
    return output.encode("cp1252", "surrogateescape").decode()


def test_the_demo_audited_decided_and_audited_again_as_on_linux(serve, product, windows):
    site = serve(demo_routes(), etags=True)
    accept = ("accept", "--page", "/kollegium*", "--reason", "Einwilligung für alle", "--by", "Jörg")
    crawl = ("crawl", site.url, "--delay", "0", "--language", "de")
    on_linux = [product.cli(*command, "--out", product.out) for command in (crawl, accept, crawl)]
    on_windows = [windows.cli(*command) for command in (crawl, accept, crawl)]
    for linux, run in zip(on_linux, on_windows, strict=True):
        assert (run.status, run.stderr, run.report.verdict) == (0, "", ("complete", None))
        assert (run.report["counts"], run.report["skipped"]) == (linux.report["counts"], linux.report["skipped"])
        assert [{**found, "accepted": bool(found.get("accepted"))} for found in run.report.undated] == [
            {**found, "accepted": bool(found.get("accepted"))} for found in linux.report.undated
        ]
    assert (on_windows[2].report["counts"]["new"], on_windows[2].report["counts"]["accepted"] > 0) == (0, True)
    assert any(place.get("ocr") for found in on_windows[0].report["findings"] for place in found["occurrences"])

    # Each system opens the other's folder.
    windows.out, product.out = product.out, windows.out
    search = ("search", "example.org", "--format", "json")
    theirs, ours = windows.cli(*search), product.cli(*search, "--out", windows.out)
    (found,), (on_own_system,) = json.loads(as_utf_8(theirs.stdout))["sites"], json.loads(ours.stdout)["sites"]
    assert (found | {"folder": ""}, "/kollegium" in ours.stdout) == (on_own_system | {"folder": ""}, True)
    assert "Einwilligung" in windows.cli("record").stdout
    for run in (windows.cli(*crawl), product.cli(*crawl, "--out", product.out)):
        assert (run.status, run.report["counts"]) == (0, on_linux[2].report["counts"])


def test_run_under_a_long_path_with_private_files_and_a_sheet_that_is_open(serve, windows):
    site = serve(
        {"/": page("eltern@example.net", "/brief.pdf"), "/brief.pdf": demo_routes()["/dokumente/klassenliste.pdf"]}
    )
    windows.out = windows.out.joinpath(*["Datenschutz der Schulen im Landkreis"] * 6)
    sites = windows.folder / "Schulen Süd.csv"
    sites.write_text(f"Name;Website\r\nSzkoła Łódź;{site.url}\r\n", "utf-8-sig")
    first = windows.cli("run", sites, "--delay", "0")
    assert (first.status, first.stderr, "eltern@example.net" in first.report.contacts) == (0, "", True)
    (row,) = json.loads((windows.out / "overview.json").read_text())["sites"]
    sheet = windows.out / row["report"].replace("report.html", "findings.xlsx")
    assert (row["name"], sheet.exists(), len(str(sheet)) > 260) == ("Szkoła Łódź", True, True)

    excel = windows.python("-c", HOLD, f"\\\\?\\{on_drive(sheet)}", stdin=subprocess.PIPE)
    excel.stdout.readline()
    site.routes["/"] = page("neu@example.net", "/brief.pdf")
    second = windows.cli("run", sites, "--delay", "0")
    assert (second.status, "neu@example.net" in second.report.contacts, newest(sheet) != sheet) == (0, True, True)
    assert (
        f"findings.xlsx is open in another program and out of date. The new one is {newest(sheet).name}"
        in second.stdout
    )
    excel.communicate("\n")
    assert "another program" not in windows.cli("run", sites, "--delay", "0").stdout
    assert list(sheet.parent.glob("*.xlsx")) == [sheet]

    listed = windows.finish(windows.python("-c", ACCESS, f"\\\\?\\{on_drive(windows.out)}")).stdout.splitlines()
    access = dict(line.split("|") for line in listed)
    assert access.pop("other.txt") != "private"  # Wine hands nothing down from a folder.
    assert (set(access.values()), {"store.sqlite", "report.html", "history"} <= set(access)) == ({"private"}, True)


def test_one_audit_at_a_time_and_ctrl_c_leaves_a_partial_report(serve, windows):
    routes = {f"/{n}": page(prose(n)) for n in range(200)}
    site = serve({"/": page("eltern@example.net", *routes), **routes})
    process = windows.begin("crawl", site.url, "--delay", "0.5")
    wait_until(lambda: len(site.page_paths) > 2)
    second = windows.cli("crawl", site.url)
    assert (second.status, "already running" in second.stderr) == (3, True)
    process.send_signal(signal.SIGINT)
    run = windows.finish(process)
    assert (run.status, run.report.verdict, run.report.contacts) == (
        130,
        ("partial", "interrupted"),
        {"eltern@example.net"},
    )
    assert f'--out "{on_drive(windows.out)}" --resume' in run.stdout


def of_test(windows, *modules):
    """The processes that run these modules, and that this test has started."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_ours = str(windows.folder).encode() in (process / "environ").read_bytes()
            found += [module for module in modules if is_ours and module.encode() in (process / "cmdline").read_bytes()]
    return found


def test_all_children_end_with_a_parent_that_is_killed(serve, windows):
    documents = {path: answer for path, answer in demo_routes().items() if path.endswith(".pdf")}
    site = serve({"/": page("", *documents, "/zuletzt"), **documents, "/zuletzt": Answer(seconds=600)})
    (sites := windows.folder / "sites.csv").write_text(site.url)
    process = windows.begin("run", sites, "--delay", "0", "--timeout", "600", "--concurrency", "4")
    modules = ("runner.process", "workers.child")
    wait_until(lambda: len(of_test(windows, *modules)) >= 3)
    process.kill()
    wait_until(lambda: not of_test(windows, *modules))


def test_check_and_extract_expand_a_pattern_and_survive_the_code_page(product, windows):
    shutil.copy(ROOT / "site/dokumente/klassenliste.pdf", windows.folder / "Liste Łódź [1].pdf")
    pattern, file = windows.folder / "Liste*[1].pdf", windows.folder / "Liste Łódź [1].pdf"
    extracted = windows.finish(windows.python("-m", "schulcrawler", "extract", "all", pattern))
    assert (extracted.status, as_utf_8(extracted.stdout)) == (0, product.cli("extract", "all", file).stdout)
    checked = windows.finish(windows.python("-m", "schulcrawler", "check", pattern, "--language", "de"))
    assert (checked.status, "\\u0141ód\\u017a" in checked.stdout, "12 Kindern" in checked.stdout) == (1, True, True)


def test_scrapy_audits_a_folder_with_a_feed_and_names_a_closed_port(product, windows):
    arguments = ("-m", "scrapy", "crawl", "site", "-a", f"out={on_drive(windows.out)}", "-a", "ocr=never")
    run = windows.finish(windows.python(*arguments, "-O", windows.folder / "Seiten.json"))
    linux = product.audit(ROOT / "site", ocr="never").report
    assert (run.status, run.report.contacts, run.report.read) == (0, linux.contacts, linux.read)
    assert json.loads((windows.folder / "Seiten.json").read_bytes())
    assert "Connection refused" in windows.cli("crawl", "http://127.0.0.1:9/", "--delay", "0").stdout


def test_the_review_page_audits_a_site_and_shows_the_line_for_the_task_scheduler(serve, windows):
    site = serve({"/": page("eltern@example.net", "/5a"), "/5a": page("Elternvertreterin: 0171 3920012")})
    process = windows.begin("review", "--no-open")
    link = f"{process.stdout.readline().split()[-1]}de"
    assert ask(f"{link}/audits/add", site.url.encode())[0] == 200
    folder = f"127.0.0.1_{site.port}"
    assert ask(f"{link}/audits/start", {"sites": [folder], "is_own": True})[0] == 200
    wait_until(lambda: "<progress aria" not in (screen := ask(f"{link}/audits")[1]) and "<progress value" not in screen)
    assert "2 offene Funde" in ask(f"{link}/audits")[1].partition("<main")[2].partition("<form")[0]
    line = html.unescape(re.search(r'class="command">(.*?)<', ask(f"{link}/audits")[1])[1])
    assert re.fullmatch(r'schtasks /Create .* /TR ".*python.exe -P .* --out \\"Z:.*Prüfungen\\""', line)

    site.routes["/5a"] = page("Ohne Nummer")
    task = re.search(r'id="t-(\w+)"', ask(f"{link}/site/{folder}/")[1])[1]
    assert "Erledigt" in ask(f"{link}/site/{folder}/check", {"task": task})[1]
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
