"""Scripts, JSON, style sheets, SVG, feeds and headers."""

import pytest

from schulcrawler.readers.web.headers import read_headers
from tests.readers.web.audit import PAGE, SITE, contacts, hits, links, read, values

MAIL = "t.probe@example.org"
PHONE = "+493023125100"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (rf'x = "Zeile\n{MAIL}\tund"', {MAIL}),
        (rf'x = "\u003cb\u003e{MAIL}\u003c\/b\u003eRaum"', {MAIL}),
        (rf'x = "{{\"bio\":\"Zeile\\n{MAIL}\"}}"', {MAIL}),
        (f"""quote = /["']/g; x = '{MAIL}'""", {MAIL}),
        (f"""if (a) /"/.test(b); x = "{MAIL}";""", {MAIL}),
        ("// alt\rx = 't.probe' + '@example.org'", {MAIL}),
        ("x = 't.probe@exa\\\r\nmple.org'", {MAIL}),
        (f"x = `Mail\n{MAIL} ${{name}}`", {MAIL}),
        (f"x = 'Schreib uns' + '{MAIL}' + 'Danke'", {MAIL}),
        ("x = 'sekre' + 'tariat@example.org'", {"sekretariat@example.org"}),
        ("x = 't.probe [at] example.org'", {MAIL}),
        ("x = 't.probe&#64;example.org'", {MAIL}),
        ("var a = 't.probe'; a = next(); x = a + '@example.org'", set()),
        ("x = {contactTel: '03023125100', id: '03023125101'}", {PHONE}),
        ('x = {"telephone": ["030 23125100", "030 23125101"], "n": "030 23125102"}', {PHONE, "+493023125101"}),
        ('x = {"type": "phone", "value": "030 23125100"}', {PHONE}),
        ("x = 'Sie erreichen uns unter Tel. 030 23125100'", {PHONE}),
        ("link.href = 'tel:' + '030' + '23125100'", {PHONE}),
    ],
)
def test_script(code, expected):
    assert contacts(code, "text/javascript") == expected


def test_a_script_yields_the_hosts_of_its_urls_and_addresses_only():
    code = (
        f"// Doku: https://example.net/doc.\nvar e = window.top, u = '//stats.example.com/', m = '{MAIL}', s = 'a.top'"
    )
    assert values(code, "domain", content_type="text/javascript") == {"example.net", "stats.example.com", "example.org"}


def test_a_path_in_a_script_file_is_tried_from_the_home_page_too():
    content = read('fetch("daten/team.json")', "text/javascript", f"{SITE}js/app.js")
    assert [link.url for link in content.links] == [f"{SITE}js/daten/team.json", f"{SITE}daten/team.json"]


def test_style_sheet():
    css = f"""@namespace url(http://example.net/ns); @import "druck.css"; /* Autor: {MAIL} */
        a.top {{ background: url( bild@2x.png ) }} .tel::after {{ content: "Tel. " "030 23125100" }}"""
    assert values(css, content_type="text/css") == {MAIL, "example.org", PHONE}
    assert links(css, "text/css") == [("asset", "/leute/druck.css"), ("image", "/leute/bild@2x.png")]


def test_svg():
    svg = """<?xml version="1.0"?><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://example.net/svg11.dtd">
        <svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://example.net/ns"><path d="M030 23125101"/>
        <text><tspan y="1">Raum</tspan><tspan y="2">t.probe</tspan><tspan>@example.org</tspan></text>
        <a href="tel:03023125100"><text>Anruf</text></a></svg>"""
    assert values(svg, content_type="image/svg+xml") == {MAIL, "example.org", PHONE}


def test_feed_is_read_past_a_fault():
    feed = f"""<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Sport & Spiel < Mathe</title>
        <managingEditor>{MAIL} (Tilda)</managingEditor>
        <item><link>{SITE}fest</link><guid>03023125109</guid><enclosure url="/brief.pdf" type="application/pdf"/>
        <description>&lt;p>Tel. 030 23125100&lt;/p>&lt;p>a&amp;#64;example.org&lt;/p></description>
        <content:encoded><![CDATA[<a href="mailto:b@example.org">Mail</a>]]></content:encoded></item>"""
    assert contacts(feed, "") == {MAIL, PHONE, "a@example.org", "b@example.org"}
    assert links(feed, "") == [("page", "/fest"), ("page", "/brief.pdf")]


def test_xml_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("geheim@example.org")
    doubling = "".join(f'<!ENTITY e{level + 1} "&e{level};&e{level};">' for level in range(40))
    xml = f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "x">{doubling}<!ENTITY f SYSTEM "{secret.as_uri()}">]>
        <r><a>&e40; &f;</a><telefon>03023125100</telefon></r>"""
    assert contacts(xml, "text/xml") == {PHONE}


def test_headers():
    headers = [
        ("X-Admin", MAIL),
        ("Set-Cookie", "user=geheim@example.org; Domain=example.com"),
        ("ETag", '"03023125100"'),
        ("Server", "Apache/2.4 mod_perl.so"),
        ("Content-Security-Policy", "default-src 'self' *.example.net"),
        ("Refresh", "5; url=/neu"),
        ("Link", '<https://api.example.com/>; rel="https://api.w.org/"'),
    ]
    content = read_headers(headers, PAGE)

    assert {(hit.value, hit.place, hit.location) for hit in hits(content)} == {
        (MAIL, "header", "X-Admin"),
        ("example.org", "header", "X-Admin"),
        ("example.net", "header", "Content-Security-Policy"),
        ("https://api.example.com/", "header", "Link"),
        ("api.example.com", "header", "Link"),
    }
    assert [link.url for link in content.links if link.role == "page"] == [f"{SITE}neu"]
