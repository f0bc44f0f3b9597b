import pytest

from tests.support.server import Answer, page, plain, redirect

ADDRESS = "t.probe@example.org"
COMPLETE, PARTIAL = ("complete", None), ("partial", "not_rechecked")
DENIALS = {
    "302 to a login": redirect("/zugang"),
    "403": Answer(status=403),
    "empty": Answer(""),
    "302 to a 404": redirect("/fehlt"),
    "to another site": redirect("https://sso.example.net/"),
}


@pytest.fixture
def site(serve, weeks):
    site = serve({"/": page("Start", "/team"), "/team": page(ADDRESS), "/zugang": page("Bitte melden Sie sich an")})
    weeks.audit(site)
    return site


@pytest.mark.parametrize("denial", DENIALS)
def test_a_denial_makes_the_audit_partial_until_it_has_stood_for_three_audits_and_two_weeks(site, weeks, denial):
    site.routes["/team"] = DENIALS[denial]
    for _ in range(2):
        run = weeks.audit(site, fail_on="any")
        assert (run.status, run.report.verdict, run.report.changes) == (4, PARTIAL, {ADDRESS: "not_rechecked"})
    run = weeks.audit(site, fail_on="any")
    assert (run.status, run.report.verdict, run.report.changes) == (0, COMPLETE, {ADDRESS: "fixed"})


def test_two_audits_are_too_few_however_far_apart_and_an_outage_is_no_denial(site, weeks):
    for status in (500, 500, 500, 403, 403):
        site.routes["/team"] = Answer(status=status)
        report = weeks.audit(site, days=20).report
        assert (report.verdict[0], report.changes) == ("partial", {ADDRESS: "not_rechecked"})


def test_what_robots_txt_has_come_to_forbid_is_never_fixed_and_never_green(site, weeks):
    site.routes["/robots.txt"] = plain("User-agent: *\nDisallow: /team")
    reports = [weeks.audit(site).report for _ in range(4)]
    assert [report.verdict for report in reports] == [PARTIAL] * 4
    assert all(report.changes == {ADDRESS: "not_rechecked"} for report in reports)


@pytest.mark.parametrize("option", [{"exclude": "/team"}, {"kinds": "phone"}], ids=str)
def test_what_the_users_own_options_leave_out_does_not_make_the_audit_partial(site, weeks, option):
    run = weeks.audit(site, fail_on="any", **option)
    assert (run.status, run.report.verdict, run.report.changes) == (0, COMPLETE, {ADDRESS: "not_rechecked"})
    assert "incomplete" not in (weeks.folder / "report.html").read_text()


def test_neither_does_an_accepted_contact_but_one_that_was_seen_elsewhere_does(site, weeks, tmp_path):
    (config := tmp_path / "audit.toml").write_text(f'[[accept]]\nvalue = "{ADDRESS}"\nreason = "Pflicht"')
    site.routes["/team"] = Answer(status=403)
    assert weeks.audit(site, config=config).report.verdict == COMPLETE
    site.routes["/"] = page(f"Start {ADDRESS}", "/team")
    assert weeks.audit(site, days=1).report.verdict == PARTIAL


def test_a_page_that_has_moved_with_a_302_is_fixed_at_its_new_address(site, weeks):
    site.routes |= {"/team": redirect("/wir"), "/wir": page(f"Wir {ADDRESS}")}
    weeks.audit(site)
    site.routes["/wir"] = page("Wir")
    report = weeks.audit(site).report
    assert (report.verdict, report.changes) == (COMPLETE, {ADDRESS: "fixed"})
