import json

from schulcrawler.languages.wording import Message
from schulcrawler.report.overview import SiteResult, write_overview
from schulcrawler.system.errors import Exit
from tests.report.audits import DOWN, AuditedSite


def result(out, origin, pages):
    site = AuditedSite(out, origin)
    summary = site.audit(pages)
    return SiteResult(summary.site, summary, None, summary.exit_status("any"))


def test_failed_sites_come_first_and_no_contact_is_named(tmp_path):
    results = [
        result(tmp_path, "https://a.example.org", {"/": []}),
        result(tmp_path, "https://b.example.org", {"/": ["t.probe@example.org"], "/x": DOWN}),
        result(tmp_path, "https://c.example.org", {"/": DOWN}),
        SiteResult("https://d.example.org/", None, Message.of("it <b>hung</b>").as_stored(), Exit.NO_AUDIT),
    ]
    page = write_overview(tmp_path, results, "de").read_text(encoding="utf-8")
    data = (tmp_path / "overview.json").read_text(encoding="utf-8")
    overview = json.loads(data)
    assert [(site["status"], site["report"]) for site in overview["sites"]] == [
        ("failed", "c.example.org/report.html"),
        ("failed", None),
        ("partial", "b.example.org/report.html"),
        ("complete", "a.example.org/report.html"),
    ]
    assert overview["totals"] == {"sites": 4, "complete": 1, "partial": 1, "failed": 2, "open": 1, "high": 0, "new": 1}
    assert (overview["schema_version"], overview["exit_status"]) == (1, 3)
    assert "2 Websites konnten nicht geprüft werden" in page
    assert "it &lt;b&gt;hung" in page
    assert "probe" not in page + data
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("overview.*")} == {0}
