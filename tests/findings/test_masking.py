import re
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schulcrawler.config.options import AcceptRule
from schulcrawler.findings.masking import mask_foreign, mask_hit, mask_text
from schulcrawler.model import Content, Crawl, Reason, Scope, Segment, Skip
from tests.report.audits import hit
from tests.support.scans import scan_domains, scan_emails, scan_phones, scan_urls
from tests.support.server import page, plain, redirect

SECRETS = re.compile(r"probe|eborp|cebor|3\D{0,3}9\D{0,3}2\D{0,3}0\D{0,3}0|23\D{0,3}125", re.IGNORECASE)
CLOUDFLARE = "5a" + bytes(byte ^ 0x5A for byte in b"t.probe@example.org").hex()
BASE64 = b64encode(b"t.probe@example.org").decode()


@pytest.mark.parametrize(
    "tail",
    [
        "?to=t.probe@example.org",
        "?to=t.probe%40example.org",
        "?next=%2F%3Fto%3Dt.probe%2540example.org",
        "?to=%74%2E%70%72%6F%62%65%40example.org",
        "?to=t.probe+%5Bat%5D+example.org",
        "?to=probe(dot)t(at)example(dot)org",
        "?to=t.probe&#64;example.org",
        "?to=t.probe\\u0040example.org",
        "t.probe-at-example.org",
        "t.probe%EF%BC%A0example.org",
        "491713920001",
        "?phone=%2B49%20171%2039%2020%2001",
        "tel/030-23125-100",
    ],
)
def test_contacts_in_urls(tail):
    masked = mask_text(f"https://example.net/{tail}")
    assert masked.startswith("https://example.net/")
    assert "%" not in masked
    assert not SECRETS.search(masked)


def test_an_address_with_a_number_sign_for_its_at():
    assert mask_text("Schreibt an tilda.probe # example.org bitte") == "Schreibt an ***@*** bitte"


def test_a_local_number_is_masked_after_its_label():
    assert mask_text("Tel. 23125, Telefon: 2 31 25, /?p=23125") == "Tel. ***, Telefon: ***, /?p=23125"


@pytest.mark.parametrize("token", [CLOUDFLARE, BASE64, f"u-{BASE64}", b"t.probe@example.org".hex()])
def test_encoded_addresses_in_urls(token):
    assert mask_text(f"https://example.net/x#{token}").rstrip("=") == "https://example.net/x#***"


@pytest.mark.parametrize(
    "text",
    [
        "http://127.0.0.1:43211/1.html",
        "http://localhost:43211/12",
        "http://[::1]:43211/12",
        "https://example.org/%C3%BCber-uns/2025/06/03/fest?id=12345",
        "https://example.org/~tiere/elternbrief-03.06.2025.pdf",
        "https://plan:***@vertretung.example.org/heute",
        "The start page answers with HTTP 503",
    ],
)
def test_other_text_is_untouched(text):
    assert mask_text(text) == text


@given(st.text() | st.text("ab@%[]()at dot._-019\\u&#;x\n"))
def test_any_text_gives_one_that_can_be_written(text):
    masked = mask_text(text)
    assert masked == text or masked.isprintable()


@pytest.mark.parametrize(
    "neighbour",
    [
        "t.probe@example.org",
        "probe [at] example [dot] org",
        "probe (a) example.org",
        "probe @ example.org",
        "probe at example dot org",
        "probe ät example punkt org",
        "tilda.probe # example.org",
        "t.pro\u00adbe@exam",
        "gro.elpmaxe@eborp.t",
        "g.cebor@rknzcyr.bet",
        "0171 / 39 200 01",
        "(030) 23 125 - 100",
        "https://wa.me/491713920001",
    ],
)
def test_no_hit_gives_away_its_neighbour(neighbour):
    content = Content("html", [Segment(f"Fragen an info@example.org oder {neighbour} oder Tel. 030 23125199")])
    hits = scan_emails(content) + scan_phones(content, "DE")
    hits += scan_urls(content, Scope()) + scan_domains(content, Scope())
    masked = [mask_hit(found) for found in hits]
    assert (masked[0].raw, {found.context for found in masked}) == ("i***@e***.org", {""})
    assert not SECRETS.search(repr(masked))


def test_no_field_of_any_report_holds_a_contact(school):
    path = "/profil?mail=t.probe%40example.org"
    school.audit({"/": ["gone.probe@example.org", "+493023125177"]})
    disguised = hit("t.probe@example.org", raw=CLOUDFLARE, context="Tilda Probe: t.probe@example.org", place="link")
    pages = {
        "/": [disguised, hit("+491713920001", raw="0171 3920001", location="sheet t.probe@example.org")],
        path: [hit("t.probe@example.org"), "https://wa.me/491713920001"],
        "/tel/03023125100": Skip(Reason.OFF_SITE, "Redirects to https://example.net/?u=t.probe@example.org"),
    }
    rules = [
        AcceptRule(value="0171 3920001", reason="t.probe@example.org agreed"),
        AcceptRule(value="x.probe [at] *", reason="unused"),
    ]
    crawl = Crawl(status="complete", pages_read=2, detail=path, traps=[path], needs_browser=[school.origin + path])
    summary = school.audit(pages, rules=rules, crawl=crawl, mask=True)
    assert len(school.report["gone"]) == 2
    for name in ("report.json", "report.html", "findings.csv", "summary.json"):
        without_ids = re.sub(r"\b[0-9a-f]{16}\b", "", school.text(name))
        assert not SECRETS.search(without_ids), name
        assert CLOUDFLARE not in without_ids
    assert summary.unmasked_history == 1


def test_secrets_and_halves_of_addresses_in_a_query_are_masked():
    url = "https://example.org/mail.php?to=t.probe&dom=example.org&Password=geheim&seite=2"
    assert mask_text(url) == "https://example.org/mail.php?to=***&dom=example.org&Password=***&seite=2"


def test_an_address_with_an_encoded_local_part_loses_its_host_too():
    assert mask_text(f"mailto:{b't.probe@example.org'.hex()}@example.net") == "mailto:***@***"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("https://example.net/", "https://example.net/"),
        ("https://example.net:8443/tilda_probe?x#y", "https://example.net:8443/***"),
        ("https://example.net/?tilda", "https://example.net/***"),
        ("https://plan:***@example.net/tilda", "https://plan:***@example.net/***"),
        ("Redirects to whatsapp://send?text=tilda, twice", "Redirects to whatsapp://send/***, twice"),
        ("See www.example.net/tilda and/or Nr. 3/4", "See www.example.net/*** and/or Nr. 3/4"),
    ],
)
def test_another_sites_url_keeps_only_its_host(text, masked):
    assert mask_foreign(text) == masked


def test_a_masked_report_shows_no_path_or_query_of_another_site(serve, product):
    tails = ("/personal/tilda_probe_example_org/", "/v2/url?u=mailto-3Atilda-40example.org", "/#tilda")
    urls = [f"https://example.net{tail}" for tail in tails]
    routes = {"/robots.txt": plain(f"Sitemap: {urls[0]}karte.xml"), "/weg": redirect(urls[1] + "&weg")}
    routes["/"] = page(f"info@example.org {urls[0]}text example.com/tilda", *urls, "/weg", "/team/kontakt")
    site = serve(routes | {"/team/kontakt": page("a@example.org") + f'<img src="{urls[0]}bild.png">'})
    product.audit(site, mask=True)
    site.routes["/team/kontakt"] = page("a@example.org")
    run = product.audit(site, "-O", product.out / "items.json", mask=True)
    assert ("/team/kontakt" in run.report.read, run.report.skipped["/weg"]) == (True, "off_site")
    assert [entry["value"] for entry in run.report["gone"]] == ["https://example.net/***"]
    files = [path for path in product.out.rglob("*.*") if path.suffix in (".json", ".html", ".csv")]
    assert [path.name for path in files if "tilda" in path.read_text()] == []
