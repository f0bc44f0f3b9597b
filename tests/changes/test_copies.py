"""A page counts once, on a site of no known platform."""

from tests.support.product import path_of
from tests.support.server import Answer, page, plain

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


def pages_named(report, value):
    return {path_of(spot.get("copy_of", spot["url"])) for spot in report.finding(value)["occurrences"]}


def test_joomlas_urls_for_one_article_are_one_page(weeks, serve):
    def joomla(body, *links):
        return page(f'<meta name="generator" content="Joomla!">{body}', *links)

    def cloaked(address):
        user, host = address.split("@")
        script = f"var addy1 = '{user}' + '&#64;'; addy1 = addy1 + '{host}';"
        return (
            f"<span id='{user}'></span><script>{script} document.getElementById('{user}').innerHTML += addy1</script>"
        )

    def article(text, *links):
        return joomla(f'<div><h2 itemprop="headline">Fahrt</h2><div itemprop="articleBody">{text}</div></div>', *links)

    intro, later, mobile = "intro@example.org", "seite.zwei@example.org", "+491713920011"
    teaser = f'<div itemprop="blogPost"><h2><a href="/neues/46-fahrt">Fahrt</a></h2>{cloaked(intro)}</div>'
    first = article(f"Fragen zur Fahrt an {cloaked(ERIKA)}", "/neues/46-fahrt?start=1")
    routes = {
        "/": joomla("Start", "/neues", "/eltern/11-reisen/46-fahrt", "/kollegium/27-probe"),
        "/sitemap.xml": plain("/fahrt-im-menue"),
        "/neues": joomla(f"Beiträge an {OFFICE}", "/neues?start=0", "/neues?start=5"),
        "/neues?start=0": joomla(f"Beiträge an {OFFICE}"),
        "/neues?start=5": joomla(f"Beiträge an {OFFICE}{teaser}"),
        **dict.fromkeys(("/neues/46-fahrt", "/eltern/11-reisen/46-fahrt", "/fahrt-im-menue"), first),
        "/neues/46-fahrt?start=1": article(f"Die zweite Seite nennt {later}"),
        "/kollegium/27-probe": joomla(TILDA, "/kollegium/27?format=vcf"),
        "/kollegium/27?format=vcf": Answer(
            f"BEGIN:VCARD\nEMAIL:{TILDA}\nTEL;TYPE=CELL:0171 3920011\nEND:VCARD\n", type="text/vcard"
        ),
    }
    site = serve(routes, etags=True)
    for _ in ("read", "unchanged"):
        report = weeks.audit(site).report
        assert {value: pages_named(report, value) for value in report.contacts} == {
            OFFICE: {"/neues"},
            **{value: {"/neues/46-fahrt"} for value in (ERIKA, intro, later)},
            **{value: {"/kollegium/27-probe"} for value in (TILDA, mobile)},
        }
        assert not report.finding(intro).get("out_of_sight")
        assert not any(entry.get("unlinked") for entry in report["pages"])


def test_drupals_comment_permalinks_are_one_sample_and_belong_to_their_post(weeks, serve):
    comments = "".join(f'<h3><a href="/comment/{n}#comment-{n}">Danke</a></h3><p>Schön</p>' for n in range(30))
    head = '<head><meta name="Generator" content="Drupal 7"><link rel="canonical" href="/fahrt"></head>'
    post = f"<html>{head}{comments}<p>{TILDA}</p>"
    routes = {"/": head.replace("/fahrt", "/") + page("Start", "/node/5"), "/sitemap.xml": plain("/fahrt"), "*": post}
    site = serve(routes)
    report = weeks.audit(site).report
    assert (pages_named(report, TILDA), report.verdict) == ({"/fahrt"}, ("complete", None))
    assert sum("/comment/" in path for path in site.paths) == 5
    assert not any(entry.get("unlinked") for entry in report["pages"])


def test_a_canonical_link_outranks_what_a_url_suggests(weeks, serve):
    printed = f'<html><head><link rel="canonical" href="/fahrt"></head><p>{TILDA}'
    routes = {"/": page("", "/fahrt", "/seite", "/seite?print=4"), "/fahrt": page(TILDA), "/seite?print=4": printed}
    report = weeks.audit(serve(routes | {"/seite": page("Eine andere")})).report
    assert pages_named(report, TILDA) == {"/fahrt"}


def test_a_teaser_with_a_footer_before_its_text_belongs_to_its_post(weeks, serve):
    teaser = f'<article><h2><a href="/fahrt">Fahrt</a></h2><footer>Von der Redaktion</footer><p>{TILDA}</p></article>'
    report = weeks.audit(serve({"/": page(f"{teaser}<footer>{OFFICE}</footer>"), "/fahrt": page(TILDA)})).report
    assert (pages_named(report, TILDA), pages_named(report, OFFICE)) == ({"/fahrt"}, {"/"})
