"""A school's real MediaWiki. The answer stands in benchmarks/cms/mediawiki.py."""

from collections import Counter
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from benchmarks.cms.mediawiki import ON_PAGES, SECRET, UNINTENDED, contacts_by

pytestmark = pytest.mark.system


@pytest.fixture
def audit(mediawiki_audits):
    return mediawiki_audits[0]


def found_by(audit):
    return {finding["value"] for finding in audit.report["findings"] if finding["kind"] not in ("url", "domain")}


def test_every_leak_and_no_other_within_150_requests(audit):
    assert (audit.report.verdict, audit.report["crawl"]["platform"]) == (("complete", None), "MediaWiki")
    assert found_by(audit) == audit.report.contacts == {*ON_PAGES, *UNINTENDED}
    assert not any(secret in str(audit.report) for secret in SECRET)
    assert len(audit.requests) <= 150
    assert max(Counter(audit.requests).values()) == 1


def test_it_sends_no_command_and_reads_no_manual(mediawiki_audits):
    with_api, *others = (
        {action for path in audit.requests for action in parse_qs(urlsplit(path).query).get("action", ())}
        for audit in mediawiki_audits
    )
    assert with_api == {"query"}
    assert set().union(*others) <= {
        "query",
        "history",
        "edit",
        "info",
        "view",
        "feedrecentchanges",
        "feedcontributions",
    }
    assert not [path for audit in mediawiki_audits for path in audit.requests if "Api" in path or "Abmelden" in path]


def test_each_contact_names_one_page_and_the_place_to_edit(audit):
    pages = ON_PAGES | {value: leak.page for value, leak in UNINTENDED.items()}
    for value, page in pages.items():
        (named,) = {spot.get("copy_of", spot["url"]) for spot in audit.report.finding(value)["occurrences"]}
        assert unquote(named).endswith(page.replace(" ", "_")), value
    advice = ("hide this revision", "summary of this edit", "wiki's logs", "page's source", "this old version")
    assert [words for words in advice if words not in unescape(audit.html)] == []
    assert "Clear the excerpt" not in audit.html


def test_without_the_api_the_pages_give_what_they_can(mediawiki_audits):
    audit = mediawiki_audits[1]
    assert len(audit.report["crawl"]["unread_apis"]) == 3
    shown = {*ON_PAGES, *(value for way in ("old revision", "summary", "replaced file") for value in contacts_by(way))}
    assert shown <= audit.report.contacts <= {*ON_PAGES, *UNINTENDED}


def test_nothing_is_fixed_once_it_is_closed_to_visitors(mediawiki_audits):
    report = mediawiki_audits[2].report
    assert report.verdict == ("failed", "site_replaced")
    assert report.changes.keys() == {*ON_PAGES, *UNINTENDED}
    assert "fixed" not in report.changes.values()
