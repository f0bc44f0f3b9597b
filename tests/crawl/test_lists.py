"""Sampling never costs content."""

import re
from datetime import date, timedelta

import pytest

from tests.support.server import Answer, page, plain, prose

TILDA = "tilda.probe@example.org"
TAGS = [f"/tag/t{number}" for number in range(12)]


def teasers(*numbers):
    return "".join(f'<article><h2><a href="/beitrag-{n}">Titel</a></h2><p>{prose(n)}</p></article>' for n in numbers)


def tagged_site(description=lambda number: ""):
    routes = {"/": page(teasers(*range(13)), *TAGS), "*": lambda request: page(prose(request.path))}
    return routes | {path: page(description(n) + teasers(n, n + 1)) for n, path in enumerate(TAGS)}


def test_one_tag_may_be_the_only_way_to_a_post(weeks, serve):
    routes = tagged_site() | {TAGS[-1]: page(teasers(0, 99)), "/beitrag-99": page(TILDA)}
    report = weeks.audit(serve(routes)).report
    assert (report.verdict, report.contacts, report.skipped) == (("complete", None), {TILDA}, {})


def test_at_the_page_limit_only_lists_with_a_text_of_their_own_are_a_gap(weeks, serve):
    site = serve(tagged_site() | {"/sitemap.xml": plain("/beitrag-99")})
    report = weeks.audit(site, max_pages=20).report
    assert (report.verdict, set(report.skipped.values())) == (("complete", None), {"repeats"})
    assert not any(entry.get("unlinked") for entry in report["pages"])  # An unread list may link to it.
    site.routes |= tagged_site(lambda number: f"<p>Hier steht der eigene Text zum {prose(number)}</p>")
    assert weeks.audit(site, max_pages=20).report.verdict == ("partial", "page_limit")


@pytest.mark.system
def test_documents_vcards_and_the_entries_of_a_sitemap_are_never_left_out(weeks, serve):
    letters = [f"/downloads/category/3-briefe?download={number}:brief" for number in range(25)]
    people = [f"/kollegium/{number}" for number in range(25)]
    cards, listed = ([f"{path}?{query}" for path in people] for query in ("format=vcf", "print=1"))
    routes = {"/": page("", *letters, *people, *cards), "/sitemap.xml": plain("\n".join(listed)), "*": page("Leer")}
    report = weeks.audit(serve(routes)).report
    assert {*letters, *cards, *listed} <= report.read


def test_a_library_gives_no_links_but_a_themes_menu_does(weeks, serve):
    routes = {
        "/": page('<script src="/media/jui/js/jquery.js"></script><script src="/templates/a/menu.js"></script>'),
        "/media/jui/js/jquery.js": Answer("""d.innerHTML = "<a href='/a'>a</a>";""", type="text/javascript"),
        "/templates/a/menu.js": Answer("""document.write("<a href='/team'>Team</a>");""", type="text/javascript"),
    }
    site = serve(routes)
    weeks.audit(site)
    assert ("/a" in site.paths, "/team" in site.paths) == (False, True)


@pytest.mark.system
def test_a_calendar_of_twelve_events_takes_150_requests_at_most(weeks, serve):
    today = date(2027, 1, 15)
    events = {today + timedelta(30 * (number - 5)): f"/event/fest-{chr(97 + number)}/" for number in range(12)}

    def view(request):
        path, _, query = request.path.partition("?")
        if "ical" in query:
            return Answer("BEGIN:VCALENDAR\nEND:VCALENDAR\n", type="text/calendar")
        if path in events.values():
            return page(f"{prose(path)} {path[7:-1]}@example.org", f"{path}?ical=1", f"{path}?outlook-ical=1")
        if not path.startswith("/events/"):
            return Answer("Nicht gefunden", 404)
        named = re.search(r"\d{4}-\d\d(-\d\d)?", request.path)
        day = date.fromisoformat(named[0] + "-15" * (not named[1])) if named else today
        form, step = ("/events/{:%Y-%m-%d}/", 1) if named and named[1] else ("/events/month/{:%Y-%m}/", 30)
        form, step = ("/events/list/?tribe-bar-date={}", 7) if "list" in path else (form, step)
        shown = [url for when, url in events.items() if f"{when:%Y-%m}" in path]
        views = (f"/events/{day}/", f"/events/month/{day:%Y-%m}/", f"/events/list/?tribe-bar-date={day}")
        exports = (f"{request.path}{'&' if query else '?'}{name}=1" for name in ("ical", "outlook-ical"))
        near = (form.format(day + timedelta(days)) for days in (-step, step))
        return page(f"Es gibt keine weiteren Veranstaltungen am {day:%d. %B %Y}", *shown, *near, *views, *exports)

    site = serve({"/": page("Start", "/events/"), "*": view})
    report = weeks.audit(site).report
    assert (report.verdict, len(report.contacts)) == (("complete", None), 12)
    assert len(site.paths) <= 150
