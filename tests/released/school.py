"""The site behind the stored fixtures, week by week. It must stay as it is, or they no longer match it."""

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
