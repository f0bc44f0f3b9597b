"""Headings, the parts of a page and contact links, as places in its text."""

import pytest

from schulcrawler.readers.web.page import read_html


def read(html):
    content = read_html(html, "https://schule.test/")
    return content.visible_text.split("\n"), content.outline


def test_headings_and_parts():
    lines, outline = read(
        "<nav><p>Menü</p></nav><p>Vorwort</p><h1>Über uns</h1><div hidden><h2>Alt</h2></div>"
        "<table><tr><td>ä<td><h3>Team</h3></table><p>Text</p><article><footer>Autorin</footer></article>"
        '<div id="footer">Impressum</div>'
    )
    assert {lines[row]: level for row, level in outline.headings.items()} == {
        "Menü": 0,
        "Vorwort": 0,
        "Über uns": 1,
        "ä\tTeam": 3,
        "Impressum": 0,
    }


@pytest.mark.parametrize(
    ("link", "contact"),
    [
        ('<a href="mailto:tp@example.org"><i class="icon"></i></a>', "tp@example.org"),
        ('<a href="tel:03023125100"></a>', "03023125100"),
        ('<a href="mailto:%74p@example.org"></a>', "tp@example.org"),
    ],
)
def test_a_link_with_no_text_has_its_place(link, contact):
    lines, outline = read(f"<p>Grüße</p><p>Herr Öz, Frau Probeß {link} und andere</p>")
    row, column = outline.links[contact]
    assert lines[row][:column] == "Herr Öz, Frau Probeß"


def test_a_signpost_parts_no_address_and_a_page_cannot_forge_one():
    lines, outline = read(
        '<p><a href="mailto:t.probe@example.org">t.probe</a>@example.org \x15@7\x15 &#21;@9&#21;&#21;</p>'
    )
    assert lines[0].startswith("t.probe@example.org")
    assert list(outline.links) == ["t.probe@example.org"]
