"""APIs as later versions, plug-ins and failing servers give them. tests/cms has the real ones."""

import json
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.product import path_of
from tests.support.server import Answer, page, redirect

API = '<link rel="https://api.w.org/" href="/wp-json/">'
MEDIA, USERS = (f"/wp-json/wp/v2/{name}?per_page=100&orderby=id" for name in ("media", "users"))
TILDA = "tilda.probe@example.org"
LIST = Answer(f"E-Mail\n{TILDA}\n", type="text/csv")


def as_json(data, **headers):
    return Answer(json.dumps(data), type="application/json", headers=headers)


def wordpress(routes):
    types = as_json({"attachment": {"rest_base": "media"}})
    return {"/": page(API), "/wp-json/wp/v2/types": types, "/wp-json/wp/v2/taxonomies": as_json([]), **routes}


def test_the_first_of_three_link_headers_advertises_an_api_with_a_language(weeks, serve):
    links = {"Link": '</wp-json/?lang=de>; rel="https://api.w.org/"', "link": "</?p=2>; rel=shortlink"}
    upload = {
        "id": 1,
        "source_url": "/uploads/liste.csv",
        "filename": "liste.csv",
        "media_details": {"file": "a/b.pdf"},
    }
    routes = {
        "/": Answer(page("Start"), headers=links),
        "/wp-json/wp/v2/types?lang=de": as_json({"attachment": {"rest_base": "media"}}),
        "/wp-json/wp/v2/taxonomies?lang=de": as_json([]),
        MEDIA.replace("?", "?lang=de&"): as_json([upload]),
        USERS.replace("?", "?lang=de&"): Answer("Verboten", 403),
        "/uploads/liste.csv": LIST,
    }
    site = serve(routes)
    report = weeks.audit(site).report
    assert (report.contacts, report.verdict, report["crawl"]["unread_apis"]) == ({TILDA}, ("complete", None), [])
    assert [path for path in site.paths if path.endswith((".csv", ".pdf"))] == ["/uploads/liste.csv"]


@pytest.mark.system
@pytest.mark.parametrize("bad", [(), (1,), (50, 51)])
def test_a_collection_of_101_pages_is_read_to_its_end_and_a_bad_page_costs_itself(weeks, serve, bad):
    def media(request):
        if not request.path.startswith(MEDIA):
            return Answer("Nicht gefunden", 404)
        number = int(parse_qs(urlsplit(request.path).query).get("page", ["1"])[0])
        items = [{"id": number, "source_url": "/liste.csv" if number == 101 else ""}]
        return Answer("Fehler", 500) if number in bad else as_json(items, **{"X-WP-TotalPages": 101})

    report = weeks.audit(serve(wordpress({"*": media, "/liste.csv": LIST}))).report
    assert (report.contacts, len(report["crawl"]["unread_apis"])) == ({TILDA}, len(bad))
    assert report.verdict == (("partial", "http_error") if bad else ("complete", None))


@pytest.mark.parametrize("body", [page("<script>var queue = [];</script>Wartung"), "Bitte [] ankreuzen"])
def test_a_page_with_brackets_is_no_empty_collection_and_fixes_nothing(weeks, serve, body):
    site = serve(wordpress({MEDIA: as_json([{"id": 1, "caption": {"rendered": TILDA}}])}))
    weeks.audit(site)
    site.routes[MEDIA] = body
    report = weeks.audit(site).report
    assert list(map(path_of, report["crawl"]["unread_apis"])) == [MEDIA]
    assert report.changes == {TILDA: "not_rechecked"}


def test_a_caption_is_edited_in_the_library_and_the_original_of_a_scaled_photo_is_fetched(weeks, serve):
    photo = {"id": 1, "link": "/fest/", "source_url": "/u/fest-scaled.jpg", "caption": {"rendered": f"Foto: {TILDA}"}}
    photo["media_details"] = {"original_image": "fest.jpg"}
    author = {"id": 1, "link": "/", "description": "Privat: emil.muster@example.org"}
    site = serve(
        wordpress({MEDIA: as_json([photo]), USERS: as_json([author]), "/fest/": redirect(photo["source_url"])})
    )
    weeks.audit(site, images=True, ocr="never")
    html = unescape((weeks.folder / "report.html").read_text())
    assert ("in the media library" in html, "user account" in html, "Clear the excerpt" in html) == (True, True, False)
    assert "/u/fest.jpg" in site.paths


def test_a_feed_is_read_whatever_its_tag_and_a_tag_that_apache_has_changed_matches(weeks, serve):
    def tagged(request):
        is_feed = request.path == "/feed/"
        if '"eins"' in request.headers.get("If-None-Match", ""):
            return Answer(status=304)
        body = f"<rss><channel><description>{entry}</description></channel></rss>" if is_feed else page("", "/feed/")
        return Answer(body, type="application/rss+xml" if is_feed else "text/html", headers={"ETag": '"eins-gzip"'})

    site, entry = serve({"/": tagged, "/feed/": tagged}), TILDA
    weeks.audit(site)
    entry = "Nichts"
    assert weeks.audit(site).report.changes == {TILDA: "fixed"}
    assert [asked.status for asked in site.log if asked.path == "/"] == [200, 304]


def wiki(texts, bad=None):
    """One page with these revisions, two on each page of the API."""

    def api(request):
        query = {name: values[0] for name, values in parse_qs(urlsplit(request.path).query).items()}
        if query.get("generator") != "allrevisions":
            return as_json({"batchcomplete": True}) if "action" in query else Answer("Nicht gefunden", 404)
        numbers = sorted(texts, reverse=query["garvdir"] == "older")
        rest = numbers[numbers.index(int(query["garvcontinue"])) :] if "garvcontinue" in query else numbers
        if bad in rest[:2]:
            return Answer("Fehler", 500)
        revisions = [{"revid": number, "slots": {"main": {"content": texts[number]}}} for number in rest[:2]]
        entry = {"title": "Start", "fullurl": "/", "lastrevid": max(texts), "revisions": revisions}
        end = {"continue": {"garvcontinue": rest[2]}} if rest[2:] else {"batchcomplete": True}
        return as_json({"query": {"pages": [entry]}, **end})

    return {"/": page('<link rel="EditURI" href="/api.php?action=rsd">Start'), "*": api}


def test_a_deleted_revision_is_fixed_and_the_shifted_pages_are_read_once(weeks, serve):
    texts = {1: TILDA, 2: "", 3: "[mailto:emil@example.org Emil]", 4: "", 5: "{{Box|mail=ida@example.org}}", 6: ""}
    site = serve(wiki(texts))
    weeks.audit(site)
    del texts[1], site.log[:]
    report = weeks.audit(site).report
    assert report.changes == {TILDA: "fixed", "emil@example.org": "known", "ida@example.org": "known"}
    assert (report.verdict, sum("allrevisions" in path for path in site.paths)) == (("complete", None), 3)


def test_what_follows_a_bad_page_of_a_wiki_is_read_from_the_other_end(weeks, serve):
    report = weeks.audit(serve(wiki({1: "", 2: "", 3: "", 4: "", 5: TILDA, 6: ""}, bad=3))).report
    assert (report.contacts, report.verdict) == ({TILDA}, ("partial", "http_error"))
