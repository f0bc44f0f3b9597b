import sys

import pytest

from schulcrawler.finders.kinds import selectable_kinds
from schulcrawler.model import Crawl, Reason, Skip
from schulcrawler.report.terminal import print_summary
from schulcrawler.system.printable import printable
from tests.report.audits import DOWN, ORIGIN

TILDA = "t.probe@example.org"


@pytest.fixture
def on_terminal(capsys, monkeypatch):
    def show(summary):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("TERM", "dumb")
        print_summary(summary)
        return capsys.readouterr().out

    return show


def test_a_log_gets_counts_and_no_values(school, capsys):
    crawl = Crawl(
        status="partial",
        reason=Reason.PAGE_LIMIT,
        kinds=selectable_kinds(),
        pages_read=1,
        pages_not_read=2,
        urls_left=1,
        needs_browser=[f"{ORIGIN}/?to={TILDA}"],
    )
    pages = {"/": [TILDA, "+493023125100"], "/a": Skip(Reason.ROBOTS), "/b": Skip(Reason.PAGE_LIMIT)}
    print_summary(school.audit(pages, crawl=crawl), next_step="schulcrawler crawl example.org --resume")
    assert capsys.readouterr().out.splitlines() == [
        "The audit of https://www.example.org/ is partial. The page limit was reached.",
        "2 open findings: 1 email address, 1 phone number",
        "Severity: 0 high, 1 medium, 1 low. New: 2",
        "1 page or file could not be checked. The report says what to do.",
        "Pages: 1 read, 2 not read, 1 of them still waiting",
        "Not looked for: text in pictures, faces in photos, passwords outside links and remarks on fewer than "
        "five people.",
        "URLs not read:",
        "  1  Forbidden by robots.txt",
        "  1  The page limit was reached",
        "Pages that need a browser (render=auto): 1",
        f"  {ORIGIN}/?to=***@***",
        f"Report: {school.folder}/report.html (with findings.xlsx, report.json and findings.csv)",
        "Next: schulcrawler crawl example.org --resume",
    ]


def test_a_terminal_gets_values_as_text(school, on_terminal):
    output = on_terminal(school.audit({"/[red]x\x1b[2J": [TILDA]}))
    assert f"medium {TILDA}  /[red]x\n" in output
    assert "\x1b" not in output


def test_a_masked_audit_is_masked_on_the_terminal(school, on_terminal):
    output = on_terminal(school.audit({"/": [TILDA]}, mask=True))
    assert "t***@e***.org" in output
    assert "Not masked: the store." in output


def test_a_failed_audit_never_looks_clean(school, on_terminal):
    output = on_terminal(school.audit({"/": DOWN}))
    assert "failed. The server answered with an error." in output
    assert "unknown" in output
    assert "findings:" not in output
    assert "No open" not in output


@pytest.mark.parametrize(
    "text", ["a\x1b[31mb", "a\x1b]8;;https://example.net\x07b", "a\x9b2Jb", "a\u202eb", "a\x00\x7fb", "a\udc80b"]
)
def test_printable(text):
    assert printable(f"{text}\r\nä") == "ab ä"
