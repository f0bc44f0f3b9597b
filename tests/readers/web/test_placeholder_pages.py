"""Pages that need a browser, and bot checks."""

import pytest

from tests.readers.web.audit import read

SCRIPT = '<script src="/app.js"></script>'
ARTICLE = "<p>Unsere Schule liegt am Stadtpark und hat 600 Schülerinnen und Schüler.</p>" * 8


@pytest.mark.parametrize(
    ("markup", "need"),
    [
        (f'<title>Schule am Park</title><div id="root"></div>{SCRIPT}', "empty_shell"),
        (f'<nav><a href="/">Start</a></nav><app-root>Lädt…</app-root>{SCRIPT}', "empty_shell"),
        (f"<title>Schule</title><body><noscript>Bitte JavaScript einschalten.</noscript>{SCRIPT}", "empty_shell"),
        (f"{ARTICLE}<script>document.write('<a href=\"mailto:' + secret(7) + '\">Mail</a>')</script>", "disguise"),
        (f"{ARTICLE}<script>a = q('8f7a'); document.write('<a href=\"mailto:' + a + '\">')</script>", "disguise"),
        (f"{ARTICLE}<script>function hivelogic_enkoder() {{ eval(kode) }}</script>", "disguise"),
        (f"{ARTICLE}<span>Diese E-Mail-Adresse ist vor Spambots geschützt!</span>", "disguise"),
        (f"{ARTICLE}<noscript>Für die E-Mail-Adresse bitte JavaScript einschalten.</noscript>", "disguise"),
        (f'{ARTICLE}<span data-cfemail="">[email&#160;protected]</span>', "disguise"),
        (f"<h1>Mensa</h1><p>Heute zu.</p>{SCRIPT}", None),
        (f'<title>Foto</title><img src="fest.jpg">{SCRIPT}', None),
        (f'<div id="app"><p>Heute zu.</p></div>{SCRIPT}', None),
        ("<script>location.href = '/neu/'</script>", None),
        ('<div id="root"></div>', None),
        ('<script>var mail = "info@example.org"</script>', None),
        ('<script type="application/ld+json">{"text": "A document"}</script>', None),
        ('<div id="app"></div><script>app.innerHTML = page()</script>', "empty_shell"),
        ('<div id="app"></div><script type="module">import "/app.js"</script>', "empty_shell"),
        (f"{ARTICLE}<script>box.innerHTML = '<a href=\"mailto:?body=' + url + '\">Teilen</a>'</script>", None),
        (f"{ARTICLE}<script>box.innerHTML = x; if (link.href.startsWith('mailto:')) track()</script>", None),
        (
            f"{ARTICLE}<script>var u = 'a'; document.write('<a href=\"mailto:' + u + '@example.org\">x</a>')</script>",
            None,
        ),
        (f"{ARTICLE}<p>JavaScript-AG: Anmeldung per E-Mail</p>", None),
    ],
)
def test_needs_browser(markup, need):
    assert read(markup).needs_browser == need


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Nur einen Moment…</title><script>window._cf_chl_opt = {}</script>",
        "<title>Attention Required! | Cloudflare</title><h1>Sorry, you have been blocked</h1>",
        "<title>You are being redirected...</title><script>var sucuri_cloudproxy_js = ''</script>",
        '<h1>Moment</h1><script id="anubis_challenge" type="application/json">{}</script>',
        "<title>DDoS-Guard</title><p>Checking your browser</p>",
        '<iframe src="/_Incapsula_Resource?CWUDNSAI=1"></iframe>',
    ],
)
def test_challenge(markup):
    assert read(markup).is_challenge


@pytest.mark.parametrize(
    "markup",
    [
        '<h1>Kontakt</h1><div class="cf-turnstile g-recaptcha"></div>'
        '<script src="https://challenges.cloudflare.com/turnstile/v0/api.js"></script>',
        "<h1>Start</h1><script>a.src = '/cdn-cgi/challenge-platform/scripts/jsd/main.js'</script>",
        '<h1>Start</h1><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>',
        "<h1>Informatik</h1><code>window._cf_chl_opt</code>",
        "<title>Just a moment... of silence</title>",
    ],
)
def test_no_challenge(markup):
    assert not read(markup).is_challenge
