"""What real encoders write beside the address, and what is said when one is not understood."""

import base64
import hashlib
import json
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from schulcrawler.readers.web.disguises import cipher, joomla
from tests.readers.web.audit import contacts, read

ARTICLE = "<p>Unsere Schule liegt am Stadtpark und hat 600 Schülerinnen und Schüler.</p>" * 8
DECODED = '<span data-cfemail="5a33343c351a3f223b372a363f7435283d">[email&#160;protected]</span>'
WRITES = "<script>document.write('info' + '@' + 'example.org')</script>"
FALLBACK = "<noscript>Für die E-Mail-Adresse bitte JavaScript einschalten.</noscript>"
LABEL = "Frau Probe, Tel. 030 23125100"


def cryptx(target: str, rounds: int) -> str:
    salt = iv = hashlib.md5(target.encode()).digest()
    sealed = AESGCM(hashlib.pbkdf2_hmac("sha256", b"key", salt, rounds)).encrypt(iv, target.encode(), None)
    return f'<a href="#" data-cx="{base64.b64encode(salt + iv + sealed).decode()}" data-cxk="key">Frau Probe</a>'


def settings(rounds: int) -> str:
    return f"<script>var cryptxConfig = {json.dumps({'iterations': str(rounds)})};</script>"


@pytest.mark.parametrize(("rounds", "stated"), [(100_000, ""), (1234, settings(1234))])
def test_cryptx_with_other_rounds(rounds, stated):
    link = cryptx("mailto:a@example.org?cc=b@example.org", rounds)
    assert contacts(ARTICLE + link + stated) == {"a@example.org", "b@example.org"}
    assert read(ARTICLE + link + stated).needs_browser is None


def test_the_work_for_keys_is_bounded_and_the_rest_is_reported(monkeypatch):
    monkeypatch.setattr(cipher, "_ROUNDS_A_FILE", 3000)
    links = [cryptx(f"mailto:a{number}@example.org", 1000) for number in range(6)]
    page = ARTICLE + settings(1000) + "".join(links[:4]) + "".join(f"<!-- {link} -->" for link in links[4:])
    assert len(contacts(page)) == 3
    assert read(page).needs_browser == "click"


def test_a_page_cannot_ask_for_endless_rounds():
    assert read(ARTICLE + settings(999_999_999) + cryptx("mailto:a@example.org", 1)).needs_browser == "click"


def test_a_number_in_an_encoded_label():
    first, last, label = (base64.b64encode(part.encode()).decode() for part in ("info", "example.org", LABEL))
    element = f'<joomla-hidden-mail first="{first}" last="{last}" text="{label}">x</joomla-hidden-mail>'
    written = quote(f'<a href="mailto:info@example.org">{LABEL}</a>')
    alphabet = "".join(sorted(set(written)))
    positions = json.dumps("".join(chr(48 + alphabet.index(letter)) for letter in written))
    script = f'<script>var ml="{alphabet}",mi={positions},o="";o+=ml.charAt(mi.charCodeAt(0)-48)</script>'
    assert contacts(element) == contacts(script) == {"info@example.org", "+493023125100"}


def test_the_headers_of_spamspan():
    parts = '<span class="u">a</span> [at] <span class="d">example.org</span><span class="h"> (cc: b%40example.org) '
    assert contacts(f'<span class="spamspan">{parts}</span></span>') == {"a@example.org", "b@example.org"}


@pytest.mark.parametrize(
    ("markup", "need"),
    [
        (f"{DECODED}<p><span>Diese E-Mail-Adresse ist vor Spambots geschützt!</span>", "disguise"),
        (f"{WRITES}{FALLBACK}<script>secret(7)</script>{FALLBACK}", "disguise"),
        (f"<script>secret(7)</script>{FALLBACK}{WRITES}{FALLBACK}", "disguise"),
        (f"{WRITES}{FALLBACK}<p>{WRITES}{FALLBACK}{DECODED}", None),
        ("<p>".join(2 * list(joomla.EXAMPLES)), None),
        (f"""{DECODED}<a href="javascript:decodeMail('k7$Qw1-x9z:Lp')">Frau Probe</a>""", "click"),
        ("""<a href="#" onclick="return x7('9f8a7b6c5d4e3f2a')">E-Mail</a>""", "click"),
        ("""<a href="javascript:uncrypt([3,1,4,1,5,9,2,6,5,3])">Frau Probe</a>""", "click"),
        ('<a href="#" data-mail-token="9f8a7b6c5d4e3f2a">Frau Probe</a>', "click"),
        ("""<a href="javascript:decodeMail('k7$Qw1-x9z:Lp')">probe(at)example.org</a>""", None),
        ("""<a href="javascript:linkTo_UnCryptMailto('ocknvq,v0rtqdgBgzcorng0qti')">E-Mail</a>""", None),
        ("""<a href="#" onclick="openTab('kontakt-email')">E-Mail</a>""", None),
        ("""<a href="javascript:mailPage('https://example.org/a?b=1')">Per E-Mail senden</a>""", None),
        ("""<a href="#" class="share-mail" onclick="x7('9f8a7b6c5d4e3f2a')">E-Mail</a>""", None),
        ('<a href="#" data-id="9f8a7b6c5d4e3f2a" data-email-subject="Frage zur Anmeldung">E-Mail</a>', None),
    ],
)
def test_each_notice_and_link_is_judged_by_itself(markup, need):
    assert read(ARTICLE + markup).needs_browser == need
