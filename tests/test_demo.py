"""The demo school against its written-down answer."""

import re
import tomllib
from collections import defaultdict

import pytest

from tests.support.product import ROOT, SCRAPY, path_of
from tests.support.server import demo_routes

CONTACTS = (("email", "high"), ("phone", "high"))
ANSWERS = [tomllib.loads(path.read_text()) for path in sorted((ROOT / "tests").glob("demo*_answer.toml"))]


def expected(**switches):
    pages = defaultdict(set)
    for found in (found for answer in ANSWERS for found in answer["finding"]):
        if all(switches.get(name) for name in ("images", "rendered") if found.get(name)):
            pages[found["kind"], found["value"], found["confidence"]].update(found["pages"])
    return pages


def assert_matches(report, answer):
    findings = {(found["kind"], found["value"], found["confidence"]): found for found in report["findings"]}
    assert set(findings) == set(answer)
    for key, found in findings.items():
        listed = {path_of(occurrence["url"]) for occurrence in found["occurrences"]}
        assert (found["page_count"], listed - answer[key]) == (len(answer[key]), set()), key
        assert listed == answer[key] or found["severity"] == "info" or key[0] == "url"


def test_without_start_it_audits_the_demo_and_says_so(product):
    run = product.finish(product.start(*SCRAPY, "crawl", "site", "-a", f"out={product.out}"))
    assert (run.status, run.stderr, run.report.verdict) == (0, "", ("complete", None))
    assert "demo" in run.stdout
    assert "Not looked for: text in 1 picture that was not fetched, faces in photos, passwords" in run.stdout
    assert_matches(run.report, expected())
    unread = {entry["path"]: entry["reason"] for answer in ANSWERS for entry in answer["skipped"]}
    assert {path: reason for path, reason in run.report.skipped.items() if reason != "image"} == unread
    for found in (found for answer in ANSWERS for found in answer["finding"] if "disguises" in found):
        occurrences = run.report.finding(found["value"])["occurrences"]
        assert {occurrence.get("disguise") for occurrence in occurrences} - {None} == set(found["disguises"])


def test_the_class_list_comes_first_and_a_masked_report_hides_every_kind(product):
    run = product.audit(ROOT / "site")
    assert run.report.finding("Am Mühlgraben 4a, 01234 Musterstadt")["severity"] == "high"
    assert run.report.finding("Teichweg 12, 01234 Musterstadt")["severity"] == "info"
    (report,) = product.out.glob("*/report.html")
    title = re.search(r'<article class="task.*?<h3>(.*?)<', report.read_text(), re.DOTALL)[1]
    assert title == "A list of 12\xa0children, with phone numbers and email addresses"
    product.audit(ROOT / "site", mask=True)
    for name in ("report.json", "report.html", "findings.csv"):
        (path,) = product.out.glob(f"*/{name}")
        assert not [text for text in ("Mühlgraben", "14.03.2001", "2001-03-14", "52.516") if text in path.read_text()]


def test_served_over_http_its_links_and_sitemap_lead_to_the_same(serve, product):
    site = serve(demo_routes())
    assert product.audit(site).report.contacts == {key[1] for key in expected() if key[::2] in CONTACTS}


@pytest.mark.usefixtures("chromium")
@pytest.mark.system
def test_with_a_browser_and_images_nothing_is_left(product):
    report = product.audit(ROOT / "site", render="always", images=True).report
    assert report.verdict == ("complete", None)
    assert_matches(report, expected(images=True, rendered=True))
