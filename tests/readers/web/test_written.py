"""A disguised address stands where visitors see it."""

import pytest

from schulcrawler.findings.records import is_out_of_sight
from schulcrawler.readers.web.disguises import joomla
from tests.readers.web.audit import contacts, hits, read

ADDRESS = "'t.probe' + '@' + 'example.org'"
_, CLOAKED = joomla.EXAMPLES


def emails(markup):
    return [hit for hit in hits(read(markup)) if hit.kind == "email"]


@pytest.mark.parametrize(
    ("placeholder", "script"),
    [
        (CLOAKED, ""),
        (f"<script>document.write({ADDRESS})</script>", ""),
        ("<script>document.write(atob('dC5wcm9iZUBleGFtcGxlLm9yZw=='))</script>", ""),
        ('<span id="m"></span>', f"document.getElementById('m').textContent = {ADDRESS}"),
        ('<span id="m"></span>', f"$('#m').html({ADDRESS})"),
        ('<a id="m">Mail</a>', f"var a = document.querySelector('#m'); a.href = 'mailto:' + {ADDRESS}"),
        ("""<a href="#" onclick="location.href=mc_lancerlien('t.probe','example.org')">Mail</a>""", ""),
        ('<a href="#" data-mailto-token="jxfiql7q+molybXbuxjmib+lod">Mail</a>', ""),
    ],
)
def test_it_is_rated_by_its_neighbours_and_is_in_sight(placeholder, script):
    markup = f"<p>Tilda Probe (privat): {placeholder}</p><footer>Sekretariat</footer><script>{script}</script>"
    (hit,) = emails(markup)
    assert (hit.holder, is_out_of_sight(hit), bool(hit.disguise)) == ("private", False, True)


def test_a_hidden_placeholder_and_a_script_that_writes_nothing_stay_out_of_sight():
    hidden = f"<p hidden><span id='m'></span></p><script>document.getElementById('m').innerHTML = {ADDRESS}</script>"
    for markup in (hidden, f"<p>Text<script>var to = {ADDRESS}</script></p>"):
        assert list(map(is_out_of_sight, emails(markup))) == [True]


def test_the_rest_of_the_script_and_of_the_placeholder_is_kept():
    script = f"// früher alt@example.org\ndocument.getElementById('m').innerHTML += {ADDRESS}"
    found = contacts(f"<p id='m'>Handy 0171 3920011 oder </p><script>{script}</script>")
    assert found == {"t.probe@example.org", "alt@example.org", "+491713920011"}
