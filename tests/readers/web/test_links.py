import pytest

from schulcrawler.readers.web.page import read_html
from tests.readers.web.audit import links, read


@pytest.mark.parametrize(
    ("markup", "role", "url"),
    [
        ('<a href="tilda.html#mathe">', "page", "/leute/tilda.html#mathe"),
        ('<a href=" ..\\über uns\n.html ">', "page", "/%C3%BCber%20uns.html"),
        ('<a href="?seite=2&amp;region=3">', "page", "/leute/index.html?seite=2&region=3"),
        ('<a href="#/kontakt">', "page", "/leute/index.html#/kontakt"),
        ('<a href="//BÜCHER.example.net">', "page", "https://xn--bcher-kva.example.net/"),
        ('<a href="webcal://example.net/a.ics">', "page", "https://example.net/a.ics"),
        ('<a href="http://[Adresse">x</a><a href="/kollegium">k</a>', "page", "/kollegium"),
        ('<div hidden><a href="/alt">', "page", "/alt"),
        ('<p><!-- <a href="/alt">alt</a> -->', "page", "/alt"),
        ('<template><a href="/alt">alt</a></template>', "page", "/alt"),
        ("<iframe srcdoc='<a href=/innen>i</a>'></iframe>", "page", "/innen"),
        ('<meta http-equiv="Refresh" content="0; URL=\'/neu\'">', "page", "/neu"),
        ('<select><option value="plan.html">Plan<option value="sonstiges">S</select>', "page", "/leute/plan.html"),
        ("<button onclick=\"location.href='/plan'\">", "page", "/plan"),
        ("<a href=\"javascript:window.open('/plan')\">", "page", "/plan"),
        ('<link rel="next" href="/2">', "page", "/2"),
        ('<script>show("/dateien/liste.pdf")</script>', "page", "/dateien/liste.pdf"),
        ('<div data-file="/dateien/liste.pdf"></div>', "page", "/dateien/liste.pdf"),
        ('<div data-href="/kollegium"></div>', "page", "/kollegium"),
        ("<frameset><frame src=/menu></frameset>", "frame", "/menu"),
        ('<iframe data-src="https://example.net/karte"></iframe>', "frame", "https://example.net/karte"),
        ('<object data="/plan.pdf"></object>', "frame", "/plan.pdf"),
        ('<script src="/a.js"></script>', "asset", "/a.js"),
        ('<script>import {a} from "./a.js"; require("./b.js")</script>', "asset", "/leute/a.js"),
        ("<script>s.src = 'https://example.net/t.js?id=' + id</script>", "asset", "https://example.net/t.js?id="),
        ('<link rel="Stylesheet" href="/a.css">', "asset", "/a.css"),
        ('<style>@import url("/a.css");</style>', "asset", "/a.css"),
        ('<img src="/plan.svg">', "asset", "/plan.svg"),
        ('<link rel="alternate" type="application/rss+xml" href="/feed">', "data", "/feed"),
        ('<script>fetch("team.json")</script>', "data", "/leute/team.json"),
        ('<img src="data:image/png;base64,AAAA" srcset="/a,b.png 2x">', "image", "/a,b.png"),
        ('<p style="background: url(/a.png)">', "image", "/a.png"),
        ('<video src="/fest.mp4"></video>', "media", "/fest.mp4"),
        ("<style>@font-face { src: url('/a.woff2') }</style>", "media", "/a.woff2"),
        ('<form action="/suche"></form>', "mention", "/suche"),
        ('<link rel="preconnect" href="https://example.net">', "mention", "https://example.net/"),
    ],
)
def test_link(markup, role, url):
    assert links(markup) == [(role, url)]


@pytest.mark.parametrize(
    "target",
    [
        "liste@example.org",
        "mailto:a@example.org",
        "javascript:void(0)",
        "file:///C:/plan.doc",
        "#oben",
        "",
        "{{ item.url }}",
        "/cdn-cgi/l/email-protection",
        "/cdn-cgi/l/email-protection#5a33343c351a3f223b372a363f7435283d",
    ],
)
def test_no_link(target):
    assert links(f'<a href="{target}">x</a>') == []


def test_a_late_base_counts_for_earlier_links():
    assert ("page", "/neu/a.html") in links('<a href="a.html">a</a><base href="/neu/"><base href="/egal/">')


def test_each_candidate_of_a_source_set_is_a_link():
    assert [url for _, url in links('<img srcset="/a.png, /b.png 2x,/c.png 3x">')] == ["/a.png", "/b.png", "/c.png"]


def test_repeats_are_dropped_and_a_short_text_is_kept():
    (link,) = read(f'<a href="/a"><img></a><a href="/a"> Unser\n Team {"x" * 500}</a><a href="/a">Mehr</a>').links
    assert link.text.startswith("Unser Team x")
    assert len(link.text) == 80


def test_without_a_url_only_absolute_links_are_kept():
    content = read_html('<a href="a.html">a</a><a href="#/b">b</a><a href="https://example.net/c">c</a>', "")
    assert [link.url for link in content.links] == ["https://example.net/c"]
