"""No way of writing a login lets its password into anything that is kept."""

import json
from base64 import b64encode
from html import escape
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.passwords import Passwords
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from schulcrawler.readers.web.headers import read_headers
from tests.support.in_process import invoke
from tests.support.server import Answer, page, redirect

CORE = "Qzx7Wk"  # in every password, at both ends


def base64(text):
    return b64encode(text.encode()).decode()


def in_pieces(text, size=9):
    return " + ".join(json.dumps(text[start : start + size]) for start in range(0, len(text), size))


NESTINGS = {
    "plain": lambda url: url,
    "among contacts": lambda url: f"Tel. 030 23125100 {url} oder info@example.org",
    "in a query": lambda url: f"https://example.net/go?to={url}",
    "escaped in a query": lambda url: f"https://example.net/go?to={quote(url, safe='')}&m=info%40example.org",
    "escaped twice": lambda url: f"/go?to={quote(quote(url, safe=''), safe='')}",
    "in a fragment": lambda url: f"https://example.net/#{quote(url, safe='')}",
    "in a path": lambda url: f"https://example.net/2020/{url}",
    "in a mail": lambda url: f"mailto:info@example.org?body={quote(url)}",
    "in markup": lambda url: f'<a href="{escape(url)}">{escape(url)}</a> info@example.org',
}
PLACES = {
    "text": lambda text: f"<p>{escape(text)}</p>",
    "entities": lambda text: "<p>" + "".join(f"&#{ord(sign)};" for sign in text) + "</p>",
    "split": lambda text: "<p>" + escape(text).replace("@", "<span>@</span>") + "</p>",
    "hidden": lambda text: f"<p hidden>{escape(text)}</p>",
    "comment": lambda text: f"<!-- {text} -->",
    "link": lambda text: f'<a href="{escape(text)}">{escape(text)}</a>',
    "image": lambda text: f'<img src="{escape(text)}" alt="{escape(text)}">',
    "attribute": lambda text: f'<p data-source="{escape(text)}">',
    "base64 attribute": lambda text: f'<p data-source="{base64(text)}">',
    "field": lambda text: f'<input type="hidden" value="{escape(text)}">',
    "refresh": lambda text: f'<meta http-equiv="refresh" content="0; url={escape(text)}">',
    "style": lambda text: f"<style>p {{ background: url('{text}') }}</style>",
    "script": lambda text: f"<script>var db = {json.dumps(text)}</script>",
    "json in json": lambda text: f"<script>x({json.dumps(json.dumps({'a': text, 'b': 'a@example.org'}))})</script>",
    "escapes": lambda text: "<script>x('" + "".join(f"\\x{ord(sign):02x}" for sign in text) + "')</script>",
    "concatenated": lambda text: f"<script>var db = {in_pieces(text)}</script>",
    "base64": lambda text: f"<script>var db = atob('{base64(text)}')</script>",
    "character codes": lambda text: f"<script>x(String.fromCharCode({','.join(str(ord(s)) for s in text)}))</script>",
    "percent": lambda text: f"<script>x(unescape('{quote(text, safe='')}'))</script>",
}
LOGINS = st.builds(
    "{}://{}:{}@{}".format,
    st.sampled_from(["https", "ftp", "mysql", "jdbc:postgresql", "mongodb+srv", "redis"]),
    st.sampled_from(["root", "", "t.probe", "plan%40example.org"]),
    (st.text("ab19.-_!$*+~=", max_size=6) | st.sampled_from(["%20", "%2F", "%40", "x" * 300])).map(
        lambda middle: f"{CORE}{middle}{CORE}"
    ),
    st.sampled_from(["db.example.org", "db.example.org:3306/plan?ssl=1", "localhost/plan", "192.0.2.1"]),
)


def kept_of(*contents):
    passwords = Passwords(contents)
    hits = passwords.mask_hits([hit for one in contents for kind in KINDS for hit in scan(one, kind, ScanOptions())])
    return hits, [passwords.mask(segment.text) for one in contents for segment in one.segments]


def html(markup):
    return read(File(markup.encode(), "https://schule.example/", "text/html"))


def assert_clean(hits, texts):
    assert CORE.lower() not in repr((hits, texts)).lower()
    # A disguised spelling would hide the password from the line above.
    assert all(hit.raw == hit.value or hit.raw in hit.context for hit in hits)


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=20, derandomize=True, deadline=None)
@given(login=LOGINS, nesting=st.sampled_from(list(NESTINGS)))
def test_no_hit_and_no_text_keeps_a_password(place, login, nesting):
    assert_clean(*kept_of(html(PLACES[place](NESTINGS[nesting](login)))))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(LOGINS, st.sampled_from(list(NESTINGS)), st.sampled_from(["Link", "Refresh", "X-Backend", "Location"]))
def test_nor_from_a_header(login, nesting, name):
    text = NESTINGS[nesting](login)
    value = {"Link": f"<{text}>", "Refresh": f"0; url={text}"}.get(name, text)
    assert_clean(*kept_of(read_headers([(name, value)], "https://schule.example/")))


CLOUDFLARE = "5a" + bytes(byte ^ 0x5A for byte in f"{CORE}@db.example.org".encode()).hex()


@pytest.mark.parametrize(
    "markup",
    [
        f'ftp://plan:<a class="__cf_email__" data-cfemail="{CLOUDFLARE}">[email protected]</a>/heute',
        f'ftp://plan:<a href="mailto:{CORE}@db.example.org">{CORE}@db.example.org</a>/heute',
        f'<a href="ftp://plan:{CORE}@db.example.org">{CORE}@db.example.org</a>',
        f'<script>var u = "root", p = "{CORE}", db = "mysql://" + u + ":" + p + "@db.example.org"</script>',
        f'<script>db = "mysql://" + user() + ":{CORE}@db.example.org/plan"</script>',
        f"<script>db = `mysql://${{config.user}}:{CORE}@db.example.org/plan`</script>",
        f"<script>db = /mysql:\\/\\/root:{CORE}@db.example.org/</script>",
        f"ftp://plan:{CORE}[at]db.example.org",
        f"https://example.net/?to=mysql://root:{CORE}\\{CORE}@db.example.org",
        f"https://example.net/?to=ftp%25253A%25252F%25252Fplan%25253A{CORE}%252540db.example.org",
        f"https://example.net/?to=ftp%3A%2F%2Fplan%3A1234%2F{CORE}%40db.example.org",
    ],
)
def test_nor_from_a_login_that_is_parted_or_oddly_written(markup):
    assert_clean(*kept_of(html(markup)))


def test_an_address_after_a_url_and_a_colon_stays_a_finding():
    markup = "http://www.example.org:<a>ab@example.org</a><br>http://intranet:80<a>cd@example.org</a>"
    hits, _ = kept_of(html(markup))
    assert {hit.value for hit in hits if hit.kind == "email"} == {"ab@example.org", "cd@example.org"}


def test_a_mailbox_stays_a_finding_though_its_name_is_a_password():
    logins = "ftp://a:sekretariat@example.org ftp://probe:probe@example.org"
    hits, _ = kept_of(html(f"{logins} sekretariat@example.org probe@example.org"))
    assert {hit.value for hit in hits if hit.kind == "email"} == {"sekretariat@example.org", "probe@example.org"}


def test_a_password_is_masked_where_the_page_repeats_it_but_no_contact_is_altered():
    hits, _ = kept_of(html("<script>x('mysql://a:schule@db.example.org')</script>Kennwort schule, info@schule.de"))
    found = {hit.value: hit.context for hit in hits}
    assert found["info@schule.de"] == "Kennwort ***, info@schule.de"
    assert found["db.example.org"] == "mysql://a:***@db.example.org"


def test_extract_shows_no_password_in_a_disguise(tmp_path):
    text = f"mysql://root:{CORE}@db.example.org info@example.org"
    (tmp_path / "a.html").write_text(PLACES["concatenated"](text) + PLACES["base64"](text))
    shown = invoke("extract", "domains", "--format", "json", tmp_path / "a.html").stdout
    assert "db.example.org" in shown
    assert "atob" not in shown
    assert "root:" not in shown


def test_no_file_of_an_audit_holds_a_password(serve, product):
    logins = [f"{scheme}://root:{CORE}@db.example.org/plan" for scheme in ("mysql", "https")]
    texts = [nest(login) for nest in NESTINGS.values() for login in logins]
    routes = {f"/{number}": "".join(map(place, texts)) for number, place in enumerate(PLACES.values())}
    routes |= {f"/weg{number}": redirect(login) for number, login in enumerate(logins)}
    routes["/kopf"] = Answer(page("Kopf"), type=f"text/html, {logins[0]}", headers={"X-Backend": logins[0]})
    run = product.audit(serve({**routes, "/": page("Start", *routes)}), "-O", product.out / "items.jsonl")
    assert "db.example.org" in run.report.values_of("domain")
    files = [path for path in product.out.rglob("*") if path.is_file()]
    assert [path.name for path in files if CORE.lower().encode() in path.read_bytes().lower()] == []
