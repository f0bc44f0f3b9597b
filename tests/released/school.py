"""The sites behind the stored fixtures, week by week. They must stay as they are, or the fixtures no longer match."""

import json
from pathlib import Path

from tests.support.server import Answer, page, plain, redirect

START = "http://schule.test/"
LAST_WEEK = 4
_LETTER = Path(__file__).parents[1] / "readers/documents/samples/letter.pdf"

CONFIG = """\
version = 1

[defaults]
delay = 0
keep_days = 0
exclude = ["/archiv/*"]

[[accept]]
value = "Sekretariat [at] example.org"
pages = ["/impressum*"]
reason = "Pflichtangabe"
until = 2099-07-31

[[site]]
start = "http://schule.test/"
out = "fleet"

[[site.accept]]
value = "030 23125100"
reason = "Die Zentrale"

[[site]]
start = "http://verein.test/"
out = "fleet"
max_pages = 2
"""

RULES = """\
[[accept]]
value = "https://plan:*"
reason = "Nur ein Gastzugang"

[[accept]]
value = "t.probe@example.org"
reason = "Einwilligung liegt vor"

[[accept]]
value = "elternrat@*"
reason = "Bis zur Wahl"
until = 2020-07-31
"""
UNUSED_RULE = """
[[accept]]
value = "sek@example.org"
reason = "Die alte Adresse"
"""


def school(week):
    """One contact is fixed in week 2, one goes unchecked from week 3 on, and one is new in week 4."""
    staff = ["Tilda Probe: t.probe@example.org, Mobil 0171 3920012", "j.müller [at] example.org", "rektor@schule.local"]
    staff += ["ehemalig@example.org"] * (week < 2) + ["neu@example.org"] * (week >= 4)
    links = ("/impressum", "/lehrer", "/plan", "/brief.pdf", "/kaputt.pdf", "/intern/", "/weg", "/eltern")
    script = '<script>var db = "mysql://root:Kennwort1@db.example.org/plan";</script>'
    return {
        "/robots.txt": plain("User-agent: *\nDisallow: /intern/"),
        "/": page("Willkommen", *links, "https://www.example.com/verein"),
        "/impressum": page("sekretariat@example.org, Tel. 030 23125100"),
        "/lehrer": redirect("/kollegium", 301),
        "/kollegium": page("<br>".join(staff)) + "<!-- k.lehmann@example.org -->",
        "/plan": page("https://plan:Kennwort2@vertretung.example.org/heute") + script,
        "/brief.pdf": Answer(_LETTER.read_bytes(), type="application/pdf"),
        "/kaputt.pdf": Answer(b"%PDF-1.4 kaputt", type="application/pdf"),
        "/eltern": page("elternrat@example.net") if week < 3 else Answer(status=500),
    }


def wordpress_school(week):
    """The school with an API, a feed, an archive, a print view and a listing. It has no PDF, which is slow to read."""
    routes = school(week)
    del routes["/brief.pdf"], routes["/kaputt.pdf"]
    links = ("/impressum", "/lehrer", "/plan", "/intern/", "/eltern", "/feed/", "/seite/2", "/dateien/plan.pdf")
    links += ("/kollegium?print=1&cHash=1f", "/termine/1", "/termine/2", "/termine/3", "https://www.example.com/verein")
    api = {"Link": f'<{START}wp-json/>; rel="https://api.w.org/"'}
    news = "Das Sommerfest plant fest@example.org."
    post = {"id": 7, "type": "post", "link": f"{START}fest", "content": {"rendered": f"{news} entwurf@example.org"}}
    entry = f"<item><link>{START}fest</link><description>{news}</description></item>"
    excerpts = f'<h2><a href="/fest">Fest</a></h2><p>{news}</p><h2><a href="/plan">Plan</a></h2><p>Neu.</p>'
    return routes | {
        "/": Answer(page(f"Willkommen in der Woche {'abcd'[week - 1]}", *links), headers=api),
        "/wp-json/wp/v2/types": _json({"post": {"rest_base": "posts"}}),
        "/wp-json/wp/v2/taxonomies": _json({}),
        "/wp-json/wp/v2/posts?per_page=100&orderby=id": _json([post]),
        "/fest": page(news),
        "/feed/": Answer(f"<rss><channel>{entry}</channel></rss>", type="application/rss+xml"),
        "/seite/2": page("Archiv") + excerpts,
        "/kollegium?print=1&cHash=1f": routes["/kollegium"] + "<p>nur.gedruckt@example.org</p>",
        "/dateien/": '<title>Index of /dateien</title><a href="liste.html">liste.html</a>',
        "/dateien/liste.html": page("Telefonkette: 0171 3920013"),
        **{f"/termine/{number}": page("Keine Termine") for number in (1, 2, 3)},
        "/verein/": '<meta http-equiv="refresh" content="0; url=/verein/start">',
        "/verein/start": page("vorstand@example.net"),
    }


def poster_school(picture=b""):
    """One page whose script and picture each hold a contact, and which loads a script from another host."""
    script = "document.body.append(['aula', 'example.org'].reverse().reduce((host, name) => name + '\\x40' + host))"
    markup = f'<img src="/aushang.png"><script src="http://cdn.test/a.js"></script><script>{script}</script>'
    return {
        "/": page("Willkommen", "/impressum", "/aushang.png") + markup,
        "/impressum": school(1)["/impressum"],
        "/aushang.png": Answer(picture, type="image/png"),
    }


def _json(data):
    return Answer(json.dumps(data), type="application/json")
