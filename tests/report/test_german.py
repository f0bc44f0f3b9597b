"""With language=de, the report, the overview and notifications are German, and they use the site's name."""

import json

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan
from schulcrawler.report.overview import write_overview
from schulcrawler.runner import notify
from schulcrawler.runner.results import NOT_STARTED, failure, success
from tests.report.audits import ORIGIN

TILDA = "t.probe@example.org"
GERMAN = {"language": "de", "name": "Grundschule am Weiher"}


def test_the_name_in_the_report_the_overview_and_the_notification(school, tmp_path, monkeypatch):
    options = {"language": "de", "notify": ("json://127.0.0.1/",)}
    plan = Plan(Options(start=ORIGIN, name=GERMAN["name"], **options))
    other = Plan(Options(start="https://example.net/", name="Gymnasium", **options))
    outcomes = [(plan, success(plan, school.audit({"/": [TILDA]}, **GERMAN))), (other, failure(other, NOT_STARTED))]
    assert "<h1>Grundschule am Weiher " in school.text("report.html")
    assert plan.folder.name == school.folder.name

    overview = write_overview(tmp_path, [result for _, result in outcomes], "de").read_text()
    assert ">Grundschule am Weiher</a>" in overview
    assert "bevor diese Website an der Reihe war" in overview
    assert "interrupted" not in overview
    rows = json.loads((tmp_path / "overview.json").read_text())["sites"]
    assert [(row["name"], row["error"]) for row in rows] == [("Gymnasium", str(NOT_STARTED)), (GERMAN["name"], None)]

    sent = []
    monkeypatch.setattr("apprise.Apprise.notify", lambda self, **message: sent.append(message) or True)
    notify.send(outcomes)
    assert sent[0]["title"] == "schulcrawler: Handlungsbedarf bei 2 Websites"
    assert sent[0]["body"].split("\n\n") == [
        f"Grundschule am Weiher ({ORIGIN}/): Neue Funde: 1. Offen: 1, davon dringend: 0"
        f" (vollständige Prüfung, 1 Seite). Bericht: {school.folder}/report.html",
        "Gymnasium (https://example.net/): Die Prüfung ist fehlgeschlagen, und es gibt keinen neuen Bericht.",
    ]
