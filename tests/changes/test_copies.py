"""A page counts once, on a site of no known platform."""

from tests.support.product import path_of
from tests.support.server import Answer, page

ERIKA, TILDA, OFFICE = "erika.probe@example.org", "tilda.muster@example.net", "sekretariat@example.org"


def spots(report, value):
    return [
        (path_of(spot["url"]), path_of(spot.get("copy_of", "")), spot.get("only_in"))
        for spot in report.finding(value)["occurrences"]
    ]


def test_copies_belong_to_their_page_until_it_is_unpublished(product, serve):
    glued = f"Fragen an Erika Probe{ERIKA}"
    entry = f"<item><link>/fahrt</link><description>{glued}</description></item>"
    start = f"""<link rel="alternate" type="application/rss+xml" href="/feed.rss">
        <article><h2><a href="/fahrt">Fahrt</a></h2><p>{glued}</p></article>
        <article><h2><a href="/chor">Chor</a></h2><p>chor@example.org</p></article><footer>{OFFICE}</footer>"""
    post = page(f"Fragen an Erika Probe<br>{ERIKA}<br>{OFFICE}", "/fahrt?print=1", "/index.php?id=4", "/fahrt/print")
    routes = {
        "/": page(start),
        "/feed.rss": Answer(f"<rss><channel>{entry}</channel></rss>", type="application/rss+xml"),
        "/fahrt": post,
        "/fahrt?print=1": page(f"{ERIKA} {TILDA}"),
        "/fahrt/print": page(ERIKA),
        "/index.php?id=4": f'<html><head><link rel="canonical" href="/fahrt"></head><p>{ERIKA}',
        # A wrong canonical link makes no copy of what the other page lacks.
        "/chor": '<html><head><link rel="canonical" href="/fahrt"></head><p>probe@example.org',
    }
    site = serve(routes, etags=True)
    for _ in ("read", "unchanged"):
        report = product.audit(site).report
        assert report.changes.keys() == {ERIKA, TILDA, OFFICE, "chor@example.org", "probe@example.org"}
        copies = ("/", "/fahrt/print", "/fahrt?print=1", "/feed.rss", "/index.php?id=4")
        assert spots(report, ERIKA) == [("/fahrt", "", None), *((path, "/fahrt", None) for path in copies)]
        assert report.finding(ERIKA)["page_count"] == 1
        assert spots(report, TILDA) == [("/fahrt?print=1", "/fahrt", "copy")]
        assert spots(report, OFFICE) == [("/", "", None), ("/fahrt", "", None)]
        assert spots(report, "chor@example.org") == [("/", "", None)]
        assert spots(report, "probe@example.org") == [("/chor", "", None)]

    routes |= {"/": page(start.replace(glued, "")), "/feed.rss": Answer("<rss></rss>", type="application/rss+xml")}
    routes |= dict.fromkeys(("/fahrt?print=1", "/fahrt/print", "/index.php?id=4"), Answer("Gesperrt", 403))
    del routes["/fahrt"]
    report = product.audit(site).report
    assert (report.changes[ERIKA], report.changes[TILDA], report.verdict) == ("fixed", "fixed", ("complete", None))
