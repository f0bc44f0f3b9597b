"""Whole audits with a watch list, and the search of what they stored."""

import json
import re
import zipfile
from pathlib import Path

from schulcrawler.report.write import rewrite
from schulcrawler.search.lookup import search
from tests.support.in_process import invoke
from tests.support.product import path_of
from tests.support.server import Answer, page

LIST = "Tilda Probe\nJördis Müller\nIşıl Öztürk\nBen Muster\nAnna Beispiel\n"
SHEET = Path(__file__).parents[1] / "config/lists/ohne-einwilligung.xlsx"
PAGES = {
    "/": page("Willkommen", "/chor", "/team/j%C3%B6rdis-m%C3%BCller", "/liste.xlsx", "/weg/TildaProbe", "/andere"),
    "/chor": page(
        "Es singt <b>Til</b>da <i>Probe</i>, Telefon 0171 3920012. Plan: https://chor:Streng-Geheim@example.org/plan"
        '<img src="/bilder/Isil_Oeztuerk.jpg" alt="Solo von B. Muster"><a href="https://tildaprobe.example.com/">Blog</a>'
    ),
    "/team/j%C3%B6rdis-m%C3%BCller": page("Sekretariat: info@example.org"),
    "/liste.xlsx": Answer(SHEET.read_bytes(), type="application/octet-stream"),
    "/andere": page("Anna und Frau Beispiel danken Ole Feld."),
}


def names(report):
    return {
        found["value"]: (found["confidence"], found["change"], {path_of(spot["url"]) for spot in found["occurrences"]})
        for found in report["findings"]
        if found["kind"] == "name"
    }


def test_a_list_and_its_change_on_unchanged_pages(serve, product):
    site, watch = serve(PAGES, etags=True), product.folder / "liste.txt"
    watch.write_text(LIST)
    (product.folder / "sites.toml").write_text('[defaults]\nwatch = "liste.txt"\n')
    run = product.audit(site, config=product.folder / "sites.toml", fail_on="any")
    assert names(run.report) == {
        "Tilda Probe": ("high", "new", {"/", "/chor", "/liste.xlsx"}),
        "Jördis Müller": ("high", "new", {"/", "/team/j%C3%B6rdis-m%C3%BCller"}),
        "Işıl Öztürk": ("high", "new", {"/chor", "/liste.xlsx"}),
        "Ben Muster": ("low", "new", {"/chor"}),
    }
    assert (run.status, run.report.finding("Tilda Probe")["severity"]) == (1, "high")

    watch.write_text("Tilda Probe\nOle Feld\n")
    report = product.audit(site, watch=watch).report
    assert {name: found[1] for name, found in names(report).items()} == {"Tilda Probe": "known", "Ole Feld": "new"}
    assert not report["gone"]

    site.log.clear()
    assert names(product.audit(site, watch=watch).report).keys() == {"Tilda Probe", "Ole Feld"}
    assert 200 not in {asked.status for asked in site.log}
    (found,) = search(product.out.iterdir(), "Probe, Tilda").sites
    places = {(path_of(each.url), each.location, each.last_seen) for each in found.mentions}
    assert places == {("/", None, None), ("/chor", None, None), ("/liste.xlsx", "ohne-einwilligung!A5", None)}
    shown = invoke("search", "chor", "--out", product.out, "--format", "json").stdout
    assert "chor:***@" in json.dumps(json.loads(shown)["sites"][0]["mentions"])
    assert "Geheim" not in shown


def test_with_mask_a_watched_name_appears_nowhere(serve, product):
    def leaks(*texts):
        for path in (*folder.glob("report.*"), *folder.glob("findings.csv"), folder / "summary.json"):
            texts += (path.read_text(),)
        with zipfile.ZipFile(folder / "findings.xlsx") as sheet:
            texts += tuple(sheet.read(name).decode() for name in sheet.namelist())
        return re.findall(
            r"(?i).{0,30}(?:tilda|probe|rdis|m(?:ü|%C3%BC)ller|isil|zt(?:ü|ue)rk|muster)", "\n".join(texts)
        )

    watch, feed = product.folder / "liste.txt", product.folder / "items.json"
    watch.write_text(LIST)
    run = product.audit(serve(PAGES), "-O", feed, "-L", "DEBUG", watch=watch, mask=True, name="Seite von Tilda Probe")
    (folder,) = product.out.iterdir()
    assert set(names(run.report)) == {"T*** P***", "J*** M***", "I*** Ö***", "B*** M***"}
    assert "/team/***-***" in run.stderr
    assert "/team/***-***" in feed.read_text()
    assert not leaks(run.stdout, run.stderr, feed.read_text())
    watch.unlink()
    (folder / "report.json").unlink()
    rewrite(folder)
    assert "T*** P***" in (folder / "report.json").read_text()
    assert not leaks()


def test_an_ambiguous_list_stops_the_audit_before_any_request(serve, product):
    site, watch = serve(PAGES), product.folder / "liste.csv"
    watch.write_text("Xa;Probe\nYb;Muster\n")
    run = product.audit(site, watch=watch)
    assert (run.status, site.log) == (2, [])
    assert "ambiguous" in run.stderr
