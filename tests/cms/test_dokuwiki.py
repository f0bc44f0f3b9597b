"""A school's real DokuWiki. The answer stands in benchmarks/cms/dokuwiki.py."""

import pytest

from benchmarks.cms.dokuwiki import IN_OLD_REVISIONS, IN_UNLINKED_UPLOADS, ON_ORPHAN, ON_PAGES
from tests.support.product import path_of

pytestmark = pytest.mark.system


def test_34_pages_are_complete_within_200_requests(wiki):
    assert (wiki.report.verdict, wiki.report["crawl"]["platform"]) == (("complete", None), "DokuWiki")
    assert sum(path.startswith("/doku.php?id=") and "&" not in path for path in wiki.report.read) == 34
    assert len(wiki.requests) <= 200
    assert sum("do=login" in path for path in wiki.requests) == 1
    found = {finding["value"] for finding in wiki.report["findings"] if finding["kind"] in ("email", "phone")}
    assert found == {*ON_PAGES, *ON_ORPHAN, *IN_OLD_REVISIONS, *IN_UNLINKED_UPLOADS}


def test_revisions_exports_and_feeds_count_as_their_page(wiki):
    for value, name in (ON_PAGES | IN_OLD_REVISIONS).items():
        finding = wiki.report.finding(value)
        spots = finding["occurrences"]
        assert finding["page_count"] == 1
        assert {path_of(spot.get("copy_of", spot["url"])) for spot in spots} == {f"/doku.php?id={name}"}
        assert {spot.get("only_in") for spot in spots} == {"revision" if value in IN_OLD_REVISIONS else None}


def test_the_orphan_and_the_upload_are_unlinked(wiki):
    (orphan,), (upload,) = ON_ORPHAN.values(), IN_UNLINKED_UPLOADS.values()
    unlinked = {path_of(page["url"]) for page in wiki.report["pages"] if page.get("unlinked")}
    assert unlinked == {f"/doku.php?id={orphan}", f"/lib/exe/fetch.php?media={upload}"}
