"""A school on a real WordPress. The answer stands in benchmarks/cms/school.py."""

import re
from collections import Counter

import pytest

from benchmarks.cms.school import CLASS_LIST, FORGOTTEN, OFFICE, SECRET, UNINTENDED, contact_by
from tests.support.product import path_of

pytestmark = pytest.mark.system


@pytest.fixture(params=["classic", "block"])
def audit(request):
    return request.getfixturevalue(request.param)


def test_it_finds_every_public_contact_and_no_other(audit):
    assert audit.report.verdict == ("complete", None)
    found = {finding["value"] for finding in audit.report["findings"] if finding["kind"] in ("email", "phone")}
    assert found == audit.report.contacts == {OFFICE, *audit.work_contacts, *UNINTENDED}
    assert not any(secret in str(audit.report) for secret in SECRET)
    assert (audit.report["crawl"]["platform"], audit.report["crawl"]["unread_apis"]) == ("WordPress", [])


def test_164_posts_and_pages_with_51_uploads_take_369_requests_at_most(classic):
    assert sum(bool(re.fullmatch(r"/\d+/\d+/[a-z-]+/", path)) for path in classic.report.read) == 140
    assert len(classic.requests) <= 369


def test_no_request_is_spent_twice_or_on_a_copy_that_the_api_gave(audit):
    assert max(Counter(audit.requests).values()) == 1
    assert sum("wp-login.php" in path for path in audit.requests) == 1
    assert audit.report.skipped["/wp-content/uploads/2024/09/fest.jpg"] == "image"
    copies = r"/wp/v2/\w+/\d+|oembed|/\d+/[a-z-]+/feed/|/tag/.*feed|feed=.*&(p|tag)="
    assert [path for path in audit.requests if re.search(copies, path)] == []
    assert "repeats" in {reason for path, reason in audit.report.skipped.items() if re.search(copies, path)}


def test_a_work_contact_is_on_one_page_which_comes_first_and_is_not_high(audit):
    for value in audit.work_contacts:
        finding = audit.report.finding(value)
        page, *copies = finding["occurrences"]
        assert (finding["page_count"], "copy_of" in page) == (1, False), finding
        assert {spot.get("copy_of", spot["url"]) for spot in copies} == {page["url"]}
        assert finding["severity"] != "high"
    # The posts' archives glue the name to the address, and are copies all the same.
    spots = [spot for value in audit.work_contacts for spot in audit.report.finding(value)["occurrences"]]
    assert any(spot["source"] == "html" and "copy_of" in spot for spot in spots)


def test_what_only_the_api_shows_is_said_to_be_only_there(audit):
    (spot,) = audit.report.finding(contact_by("field that only the API shows"))["occurrences"]
    assert spot["only_in"] == "copy"
    assert path_of(spot["copy_of"]) in audit.report.read
    assert "Clear the excerpt, the feed or the cache that still holds it." in audit.html
    # The API gives a comment under its post, which shows it on a later page.
    comment = audit.report.finding(contact_by("comment"))
    assert (comment["page_count"], {spot.get("only_in") for spot in comment["occurrences"]}) == (1, {None})


def test_the_report_names_unlinked_files_and_open_folders(audit, request):
    unlinked = {path_of(page["url"]) for page in audit.report["pages"] if page.get("unlinked")}
    # The block theme's menu lists every page.
    assert ("/alte-fahrt/" in unlinked) == (request.node.callspec.id == "classic")
    uploads = {CLASS_LIST, FORGOTTEN, "/wp-content/uploads/2024/09/intern.csv"}
    captioned = audit.report.finding(contact_by("caption of an unlinked picture"))["occurrences"][0]
    assert unlinked - {"/alte-fahrt/"} == {*uploads, path_of(captioned.get("copy_of", captioned["url"]))}
    listings = list(map(path_of, audit.report["crawl"]["open_listings"]))
    assert listings == ["/wp-content/uploads/", "/wp-content/uploads/alt/"]
    assert not any("?C=" in path for path in (*audit.requests, *audit.report.skipped))
    section = audit.html.partition('<section id="discovery">')[2].partition("</section>")[0]
    assert all(words in section for words in (CLASS_LIST, "Folders that list their files", "runs on WordPress"))


def test_it_changes_nothing(audit):
    actions = {path for path, reason in audit.report.skipped.items() if reason == "action"}
    assert actions == {"/?action=delete&id=7", "/?add-to-cart=3"}
    assert actions.isdisjoint(audit.requests)


def test_articles_named_like_actions_are_read(classic):
    assert {"/abmeldung/", "/2022/04/loeschen/"} <= classic.report.read


def test_there_is_little_noise(classic):
    report = classic.report
    assert [value for value in report.values_of("url") if "gravatar" in value] == ["https://gravatar.com/avatar/"]
    assert "holds a hash of an author" in classic.html
    assert report.finding("css-tricks.com")["in_library"]
    assert "in_library" not in report.finding("wordpress.org")
    assert "css-tricks.com" in classic.html.partition("Hosts that only a theme")[2]
    assert "robots" in report.skipped.values()
    assert report["crawl"]["robots_lines"] == []


def test_a_week_later_an_unpublished_page_is_fixed_and_rules_go_by_page(block, block_a_week_later):
    report = block_a_week_later.report
    unpublished, *subjects = block.work_contacts[:20]
    assert report.verdict == ("complete", None)
    assert {value: change for value, change in report.changes.items() if change != "known"} == {unpublished: "fixed"}
    assert {finding["value"] for finding in report["findings"] if finding["accepted"]} == set(subjects)
    assert len(block_a_week_later.requests) <= len(block.requests) + 10
    assert "Ordner, die ihre Dateien auflisten" in block_a_week_later.html


def test_a_closed_api_is_named_and_fixes_only_what_no_page_shows(block_without_api):
    report = block_without_api.report
    assert report.verdict == ("complete", None)
    assert [report.skipped[path_of(url)] for url in report["crawl"]["unread_apis"]] == ["http_error"] * 2
    assert "API could not be read" in block_without_api.html
    # This theme shows no author's biography, tag's description or upload's caption.
    ways = ("biography of an author", "description of a tag", "caption of an unlinked picture")
    fixed = {value for value, change in report.changes.items() if change != "known"}
    assert fixed == set(map(contact_by, (*ways, "field that only the API shows", "type of post that no page shows")))
    assert CLASS_LIST in report.read


def test_the_class_list_is_urgent(audit):
    emails = (found for found in audit.report["findings"] if found["kind"] == "email")
    assert {found["severity"] for found in emails if found["occurrences"][0]["url"].endswith(CLASS_LIST)} == {"high"}
