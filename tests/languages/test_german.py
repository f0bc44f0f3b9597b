"""With language=de, the report, the overview and notifications are German, and they use the site's name."""

import json

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan
from schulcrawler.languages.wording import Message
from schulcrawler.model import Crawl, Reason, Skip
from schulcrawler.report.overview import write_overview
from schulcrawler.runner import notify
from schulcrawler.runner.results import not_started, success
from tests.report.audits import ORIGIN

TILDA = "t.probe@example.org"
GERMAN = {"language": "de", "name": "Grundschule am Weiher"}


def test_details_are_german_in_the_html_and_english_in_the_json_and_masked_in_both(school):
    away = Message("redirect_to", url=f"https://example.net/?von={TILDA}")
    crawl = Crawl(status="failed", reason=Reason.OFF_SITE, detail=Message("start_leaves_site", cause=away))
    school.audit({"/": Skip(Reason.OFF_SITE, away)}, crawl=crawl, mask=True, **GERMAN)
    html = school.text("report.html")
    assert "Die Startseite verlässt die Website. Leitet weiter zu https://example.net/" in html
    assert (html.count("Leitet weiter zu"), html.count("Redirects")) == (2, 0)
    assert school.report["crawl"]["detail"].startswith("The start page leaves the site. Redirects to https://")
    assert school.report["skipped"][0]["detail"].startswith("Redirects to https://")
    assert not [name for name in ("report.html", "report.json", "summary.json") if "probe" in school.text(name)]


def test_the_name_in_the_report_the_overview_and_the_notification(school, tmp_path, monkeypatch):
    options = {"language": "de", "notify": ("json://127.0.0.1/",)}
    plan = Plan(Options(start=ORIGIN, name=GERMAN["name"], **options))
    other = Plan(Options(start="https://example.net/", name="Gymnasium", **options))
    outcomes = [(plan, success(plan, school.audit({"/": [TILDA]}, **GERMAN))), (other, not_started(other))]
    assert "<h1>Grundschule am Weiher " in school.text("report.html")
    assert plan.folder.name == school.folder.name

    overview = write_overview(tmp_path, [result for _, result in outcomes], "de").read_text()
    assert ">Grundschule am Weiher</a>" in overview
    assert "bevor diese Website an der Reihe war" in overview
    assert "interrupted" not in overview
    rows = json.loads((tmp_path / "overview.json").read_text())["sites"]
    assert [(row["name"], row["error"]) for row in rows] == [
        ("Gymnasium", not_started(other).error),
        (GERMAN["name"], None),
    ]

    sent = []
    monkeypatch.setattr("apprise.Apprise.notify", lambda self, **message: sent.append(message) or True)
    notify.send(outcomes)
    assert sent[0]["title"] == "schulcrawler: Handlungsbedarf bei 2 Websites"
    assert sent[0]["body"].split("\n\n") == [
        f"Grundschule am Weiher ({ORIGIN}/): Neue Funde: 1. Offen: 1, davon dringend: 0"
        f" (vollständige Prüfung, 1 Seite). Bericht: {school.folder}/report.html",
        "Gymnasium (https://example.net/): Die Prüfung ist fehlgeschlagen, und es gibt keinen neuen Bericht.",
    ]
