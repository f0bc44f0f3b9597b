import pytest

from tests.support.server import Answer, page

ADDRESS, NUMBER = "t.probe@example.org", "+493023125100"
TEAM = page(f"Unser Team: {ADDRESS}")
HALF_ANSWERS = {
    "206": Answer(TEAM[:70], 206, headers={"Content-Range": f"bytes 0-69/{len(TEAM)}", "ETag": '"eins"'}),
    "202": Answer(page("Die Seite wird erzeugt"), 202, headers={"ETag": '"eins"'}),
    "304": Answer(status=304),
}


def with_one_etag(markup):
    def answer(request):
        is_known = request.headers.get("If-None-Match") == '"eins"'
        return Answer(status=304) if is_known else Answer(markup, headers={"ETag": '"eins"'})

    return answer


@pytest.mark.parametrize("name", HALF_ANSWERS)
def test_a_half_answer_is_not_the_page(serve, weeks, name):
    site = serve({"/": page("Start", "/team"), "/team": TEAM})
    weeks.audit(site)
    site.routes["/team"] = HALF_ANSWERS[name]
    report = weeks.audit(site).report
    assert (report.verdict, report.changes) == (("partial", "http_error"), {ADDRESS: "not_rechecked"})
    site.routes["/team"] = with_one_etag(TEAM)
    assert weeks.audit(site).report.changes == {ADDRESS: "known"}


def test_a_range_that_is_the_whole_page_is_the_page(serve, weeks):
    site = serve({"/": Answer(TEAM, 206, headers={"Content-Range": f"bytes 0-{len(TEAM) - 1}/{len(TEAM)}"})})
    assert weeks.audit(site).report.contacts == {ADDRESS}


def test_an_etag_that_never_changes_hides_an_address_for_four_weeks_at_most(serve, weeks):
    site = serve({"/": with_one_etag(page("Unser Team"))})
    weeks.audit(site)
    site.routes["/"] = with_one_etag(TEAM)
    assert [weeks.audit(site).report.changes for _ in range(4)] == [{}, {}, {}, {ADDRESS: "new"}]


@pytest.mark.parametrize(("days", "found"), [(1, set()), (7, {ADDRESS}), (30, {ADDRESS})])
def test_resume_goes_on_only_with_a_recent_audit(serve, weeks, days, found):
    site = serve({"/": page("Start", "/a"), "/a": page("A")})
    weeks.audit(site, max_pages=1)
    site.routes["/"] = page(f"Start {ADDRESS}", "/a")
    assert weeks.audit(site, days=days, resume=True).report.contacts == found


def test_a_site_keeps_its_region_and_another_region_fixes_nothing(serve, weeks):
    site = serve({"/": page("Tel. 030 23125100")})
    weeks.audit(site)
    site.routes["/"] = site.routes["/"].replace('lang="de"', 'lang="en-US"')
    report = weeks.audit(site).report
    assert (report["crawl"]["region"], report.changes) == ("DE", {NUMBER: "known"})
    for week in ("Eins", "Zwei"):
        site.routes["/"] += week
        report = weeks.audit(site, region="US").report
        assert (report.verdict, report.changes[NUMBER]) == (("complete", None), "not_rechecked")
    assert weeks.audit(site).report.changes[NUMBER] == "known"


def test_a_parked_page_does_not_settle_the_region(serve, weeks):
    site = serve({"/": '<html lang="en-US"><p>Soon'})
    weeks.audit(site)
    site.routes["/"] = page("Tel. 030 23125100")
    assert weeks.audit(site).report.contacts == {NUMBER}
