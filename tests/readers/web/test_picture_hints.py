"""What a page's markup suggests about its pictures."""

import pytest

from schulcrawler.readers.web.page import read_html
from schulcrawler.readers.web.picture_hints import name_suggests_contact

SITE = "https://example.org/"


def hints(markup):
    return {url.removeprefix(SITE): hint for url, hint in read_html(markup, SITE).picture_hints.items()}


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="a.png" alt="E-Mail-Adresse">',
        '<img src="a.png" title="Telefonnummer des Hausmeisters">',
        '<a href="mailto:"><img src="a.png"></a>',
        '<p>Frau Probe, E-Mail: <img src="a.png"></p>',
        '<p><b>Tel.:</b> <span><img src="a.png"></span></p>',
        '<p>E-Mail:<br>\n<img data-src="a.png" src="data:image/gif;base64,R0lGOD"></p>',
        '<h3>Kontakt</h3>\n<p><img src="a.png"></p>',
        '<dl><dt>Mail</dt><dd><img src="a.png"></dd></dl>',
        '<table><tr><td>E-Mail<td><img src="a.png"></table>',
        '<table><tr><th>Name<th>E-Mail<tr><td>Frau Probe<td><img src="a.png"></table>',
        '<figure><img src="a.png"><figcaption>Unsere Visitenkarte</figcaption></figure>',
        '<a href="a.png">Klassenliste 3a</a>',
        '<p>Hier die Einteilung der neuen ersten Klassen:</p><figure><img src="a.png" alt=""></figure>',
        '<h2>Vertretungsplan</h2><img src="a.png">',
        '<img src="a.png" alt="Teilnehmerliste">',
        '<div class="wp-caption"><a href="a.png"><img src="k.png"></a><p class="wp-caption-text">Telefonkette</div>',
    ],
)
def test_a_likely_contact(markup):
    assert hints(markup) == {"a.png": "contact"}


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="a.png" alt="Klassenfahrt nach Mailand, vor dem Hotel">',
        '<p>E-Mail: <img src="a.png" width="16"></p>',
        '<a href="mailto:a@example.org"><img src="icon-brief.png"></a>',
        '<p>Schreiben Sie eine Mail. Hier der Hof: <img src="a.png"></p>',
        '<nav><a href="/kontakt">Kontakt</a></nav><img src="a.png">',
        '<table><tr><th>Foto<th>E-Mail<tr><td><img src="a.png"><td>a@example.org</table>',
        "<img><img src><img srcset=','>",
    ],
)
def test_no_likely_contact(markup):
    assert hints(markup) == {}


def test_of_several_sizes_only_the_largest_is_suggested():
    markup = '<picture><source srcset="l.webp 2x"><img alt="Kontakt" src="s.png" srcset="m.png 1.5x"></picture>'
    assert hints(markup) == {"l.webp": "contact", "m.png": "smaller_size", "s.png": "smaller_size"}


def test_names():
    likely = ("mail_probe.gif", "Telefonliste%203a.jpg", "bild.php?typ=email&id=4", "scan_0012.jpg")
    unlikely = ("kontakt/hof.jpg", "icons/mail.png", "mailand.jpg", "hotel.jpg", "header-kontakt.jpg")
    assert tuple(name for name in likely + unlikely if name_suggests_contact(SITE + name)) == likely
