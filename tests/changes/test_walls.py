import threading

import pytest

from tests.crawl.school_model import (
    ANUBIS,
    F5,
    HOST_ADDRESS,
    LOGIN,
    NOT_FOUND,
    NOTICE,
    SOFT_404,
    WALLS,
    School,
    below_start,
    only_at,
    php_error,
)
from tests.support.server import Answer, page, prose, redirect

COMPLETE = ("complete", None)
CARD = Answer("BEGIN:VCARD\nVERSION:3.0\nFN:Tilda Probe\nEMAIL:t.probe@example.org\nEND:VCARD\n", type="text/vcard")


@pytest.fixture
def school(serve, weeks):
    school = School(serve)
    assert weeks.audit(school).report.contacts == school.online
    return school


def all_are(change, contacts):
    return dict.fromkeys(contacts, change)


@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_fails_the_audit_and_leaves_no_trace(school, weeks, wall):
    school.trouble = WALLS[wall]
    run = weeks.audit(school, fail_on="any")
    assert (run.status, run.report.verdict) == (3, ("failed", "site_replaced"))
    assert (run.report.changes, run.report["findings"]) == (all_are("not_rechecked", school.online), [])
    assert run.report.skipped["/"] == "site_replaced"

    school.trouble = only_at(None)
    school.site.log.clear()
    report = weeks.audit(school).report
    assert (report.verdict, report.changes) == (COMPLETE, all_are("known", school.online))
    assert {asked.status for asked in school.site.log if asked.path in school.texts} == {304}
    assert HOST_ADDRESS.encode() not in (weeks.folder / "store.sqlite").read_bytes()


@pytest.mark.parametrize("wall", ["notice", "text with an id", "parked", "301 to a login"])
def test_a_wall_below_the_start_page_makes_the_audit_partial(school, weeks, wall):
    school.trouble = below_start(WALLS[wall])
    run = weeks.audit(school, fail_on="new")
    assert (run.status, run.report.verdict) == (4, ("partial", "site_replaced"))
    assert run.report.changes == all_are("not_rechecked", school.online) | all_are("known", school.contacts["/"])


def test_a_wall_before_a_section_holds_up_no_fix_elsewhere(school, weeks):
    one, two, fixed = school.below[:3]
    school.trouble = only_at(NOTICE, one, two)
    removed = school.contacts[fixed].pop()
    report = weeks.audit(school).report
    assert (report.verdict, report.skipped) == (("partial", "site_replaced"), all_are("site_replaced", [one, two]))
    held = all_are("not_rechecked", school.contacts[one] | school.contacts[two])
    assert report.changes == all_are("known", school.online) | held | {removed: "fixed"}


def test_a_wall_in_the_sites_own_theme_while_its_files_are_still_served(serve, weeks):
    menu = "".join(f"<a href='/{name}'>{prose(name)}</a> " for name in ("a", "b", "c", *(f"{n}.vcf" for n in range(6))))
    theme = f"<html><nav>{menu}</nav><p>{' '.join(map(prose, range(300)))}<main>{{}}</main></html>"
    routes = {f"/{name}": theme.format(f"{prose(name)} {name}x@example.org") for name in ("", "a", "b", "c")}
    site = serve(routes | {f"/{number}.vcf": CARD for number in range(6)})
    weeks.audit(site)
    site.routes |= all_are(theme.format("Der Inhalt kann gerade nicht geladen werden."), routes)
    report = weeks.audit(site).report
    assert (report.verdict, "fixed" in report.changes.values()) == (("failed", "site_replaced"), False)


def test_a_parked_page_before_a_site_with_contacts_on_its_start_page_only(serve, weeks):
    site = serve({"/": page(f"{prose(0)} a@example.org", "/1", "/2", "/3"), "*": lambda asked: page(prose(asked.path))})
    weeks.audit(site)
    site.routes = {"/": "<p>Diese Adresse gehört unserem Kunden."}
    report = weeks.audit(site).report
    assert (report.verdict, report.changes) == (("failed", "site_replaced"), {"a@example.org": "not_rechecked"})


def test_a_wall_with_another_text_on_every_page_of_a_site_that_has_a_menu(serve, weeks):
    paths = ["/", *(f"/{name}" for name in "abcde")]
    site = serve({path: page(f"{prose(path)} {path[1:]}x@example.org", *paths) for path in paths})
    weeks.audit(site)
    for walled, verdict in ((paths[1:3], "partial"), (paths, "failed")):
        site.routes |= {path: f"<p>Kennung {prose(path * 2)[8:]}" for path in walled}
        report = weeks.audit(site).report
        assert (report.verdict, "fixed" in report.changes.values()) == ((verdict, "site_replaced"), False)


def test_saying_on_every_page_that_the_addresses_are_not_found_there_is_a_fix(school, weeks):
    before = school.online
    for path in school.texts:
        school.texts[path] += " Adressen nicht gefunden?"
        school.contacts[path].clear()
    report = weeks.audit(school).report
    assert (report.verdict, report.changes) == (COMPLETE, all_are("fixed", before))


def test_a_wall_behind_a_start_url_that_has_always_redirected(serve, weeks):
    site = serve({"/": redirect("/de/"), "/de/": page(f"{prose(0)} a@example.org", "/1", "/2", "/3")})
    site.routes["*"] = lambda asked: page(prose(asked.path))
    weeks.audit(site)
    site.routes = {"/": redirect("/pause"), "/pause": NOTICE}
    report = weeks.audit(site).report
    assert (report.verdict, report.changes) == (("failed", "site_replaced"), {"a@example.org": "not_rechecked"})


def test_one_page_that_crashes_or_breaks_off_is_not_read(school, weeks):
    crashed, cut = school.below[:2]
    answers = {crashed: page(school.texts[crashed]) + php_error(crashed), cut: school.markup(cut)[:120]}
    school.trouble = answers.get
    report = weeks.audit(school).report
    assert (report.skipped, "fixed" in report.changes.values()) == (all_are("site_replaced", answers), False)


def test_a_crash_needs_no_earlier_audit_to_be_told(serve, weeks):
    assert weeks.audit(serve({"/": php_error("/")})).report.verdict == ("failed", "site_replaced")


@pytest.mark.parametrize(("answer", "change"), [(LOGIN, "not_rechecked"), (SOFT_404, "fixed")], ids=["login", "404"])
def test_a_document_that_has_become_html(serve, weeks, answer, change):
    site = serve({"/": page("Start", "/karte.vcf"), "/karte.vcf": CARD})
    weeks.audit(site)
    site.routes["/karte.vcf"] = answer
    report = weeks.audit(site).report
    assert report.changes == {"t.probe@example.org": change}
    assert report.verdict == (COMPLETE if change == "fixed" else ("partial", "site_replaced"))


@pytest.mark.parametrize("wall", ["notice", "parked", "302 to a login"])
def test_a_wall_that_stands_for_three_audits_and_two_weeks_is_the_new_state(school, weeks, wall):
    school.trouble = WALLS[wall]
    for days in (7, 1, 1):
        assert weeks.audit(school, days=days).report.verdict == ("failed", "site_replaced")
    report = weeks.audit(school, days=12).report
    assert (report.verdict, report.changes) == (COMPLETE, all_are("fixed", school.online) | {HOST_ADDRESS: "new"})
    assert weeks.audit(school).report.verdict == COMPLETE


def test_walls_with_a_good_week_between_them_do_not_add_up(school, weeks):
    for trouble in (WALLS["notice"], WALLS["notice"], only_at(None), WALLS["notice"]):
        school.trouble = trouble
        report = weeks.audit(school).report
    assert report.verdict == ("failed", "site_replaced")


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("wall", [NOTICE, NOT_FOUND, redirect("/", 301)], ids=["notice", "404", "301"])
def test_an_audit_that_is_interrupted_at_a_wall_fixes_nothing(school, weeks, wall, resume):
    asked, is_waiting = [], threading.Event()

    def trouble(path):
        if path in school.below:
            asked.append(path)
            return wall if len(asked) == 1 else is_waiting.set() or Answer(seconds=600)
        return None

    school.trouble = trouble
    weeks.begin(school)
    assert is_waiting.wait(60)
    weeks.interrupt()
    assert "fixed" not in weeks.finish().report.changes.values()
    school.trouble = only_at(None)
    report = weeks.audit(school, days=0, resume=resume).report
    assert report.changes.items() >= all_are("known", school.online).items()
    assert report.verdict == COMPLETE


@pytest.mark.parametrize("wall", ["302 to a login", "301 to a login", "consent"])
def test_resuming_after_a_wall_at_the_start_reads_the_real_start_page(school, weeks, wall):
    school.contacts["/"].clear()
    weeks.audit(school)
    school.add_page()
    is_waiting = threading.Event()
    school.trouble = lambda path: (
        WALLS[wall](path) if path in ("/", "/zugang") else is_waiting.set() or Answer(seconds=600)
    )
    weeks.begin(school)
    assert is_waiting.wait(60)
    weeks.interrupt()
    weeks.finish()
    school.trouble = only_at(None)
    report = weeks.audit(school, days=0, resume=True).report
    assert (report.verdict, report.contacts) == (COMPLETE, school.online)


def test_removing_every_contact_counts_at_once_though_the_pages_are_then_alike(serve, weeks):
    names = {"/5": "anna", "/6": "bernd", "/7": "clara", "/8": "doris"}
    site = serve({"/": page("Start", *names)})
    site.routes |= {path: page(f"Klasse {path[1:]} {name}@example.org") for path, name in names.items()}
    weeks.audit(site)
    site.routes |= {path: page(f"Klasse {path[1:]} Bitte über das Sekretariat") for path in names}
    report = weeks.audit(site).report
    assert (report.verdict, list(report.changes.values())) == (COMPLETE, ["fixed"] * 4)


@pytest.mark.parametrize(
    ("answer", "is_still_linked"),
    [(NOT_FOUND, True), (SOFT_404, True), (redirect("/", 301), True), (page("Hoppla, hier ist nichts."), False)],
    ids=["404", "soft 404", "301 to the start", "any text, once unlinked"],
)
def test_deleting_two_pages_counts_at_once(school, weeks, answer, is_still_linked):
    deleted = school.below[:2]
    school.trouble = only_at(answer, *deleted)
    school.unlinked = set() if is_still_linked else set(deleted)
    report = weeks.audit(school).report
    fixed = all_are("fixed", set().union(*map(school.contacts.get, deleted)))
    assert (report.verdict, report.changes) == (COMPLETE, all_are("known", school.online) | fixed)


def test_deleting_most_documents_counts_at_once(serve, weeks):
    cards = all_are(CARD, (f"/{number}.vcf" for number in range(5)))
    site = serve({"/": page("Start", *cards), **cards})
    weeks.audit(site)
    site.routes = {"/": page("Start")}
    report = weeks.audit(site).report
    assert (report.verdict, report.changes) == (COMPLETE, {"t.probe@example.org": "fixed"})


@pytest.mark.parametrize(
    "old_pages", [NOT_FOUND, SOFT_404, redirect("/", 301), redirect("/")], ids=["404", "soft 404", "301", "302"]
)
def test_a_relaunch_counts_at_once(school, weeks, old_pages):
    before = school.online
    for path in school.below:
        school.remove_page(path, old_pages)
    for path in ("/", None, None, None):
        school.add_page(path)
    report = weeks.audit(school).report
    assert (report.verdict, report.changes) == (COMPLETE, all_are("fixed", before) | all_are("new", school.online))


def test_a_relaunch_under_the_same_urls_counts_at_once(school, weeks):
    before = school.online
    for path in list(school.texts):
        school.add_page(path)
    report = weeks.audit(school).report
    assert (report.verdict, report.changes) == (COMPLETE, all_are("fixed", before) | all_are("new", school.online))


@pytest.mark.parametrize("block_page", [ANUBIS, F5], ids=["Anubis", "F5"])
def test_one_challenged_url_costs_that_url_and_a_run_of_them_fails_the_audit(school, weeks, block_page):
    path = school.below[0]
    school.trouble = only_at(block_page, path)
    report = weeks.audit(school).report
    assert (report.verdict, report.skipped) == (("partial", "bot_challenge"), {path: "bot_challenge"})
    assert report.changes == all_are("known", school.online) | all_are("not_rechecked", school.contacts[path])
    for paths in (["/"], school.below):
        school.trouble = only_at(block_page, *paths)
        assert weeks.audit(school).report.verdict == ("failed", "bot_challenge")


@pytest.mark.system
def test_a_wall_that_only_the_browser_shows_fixes_nothing(serve, product, chromium):
    addresses = {"/": "info@example.org", "/a": "post@example.org", "/b": "mail@example.org", "/c": "amt@example.org"}
    menu = "".join(f"<a href={path}>Seite</a> " for path in addresses)
    script = (
        "fetch('/text' + location.pathname).then(r => r.text()).then(t => app.innerHTML = [...t].reverse().join(''))"
    )
    shell = '<!doctype html><div id="app"></div><script src="/app.js"></script>'
    site = serve({**dict.fromkeys(addresses, shell), "/app.js": Answer(script, type="text/javascript")})

    def changes_when_showing(text_at):
        site.routes |= {f"/text{path}": Answer(text_at(path)[::-1], type="text/plain") for path in addresses}
        report = product.audit(site, render="auto").report
        return report.verdict, report.changes

    def own_text(path):
        return " ".join([*(prose(f"{path}{number}") for number in range(12)), addresses[path], menu])

    assert changes_when_showing(own_text) == (COMPLETE, all_are("new", addresses.values()))
    walled = changes_when_showing(lambda _: "Wartungsarbeiten. Wir sind gleich wieder da")
    assert walled == (("failed", "site_replaced"), all_are("not_rechecked", addresses.values()))
