import json
import shlex
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest

from schulcrawler.audit.decide import choose, decide, decision_about, undo, write_again
from schulcrawler.config.options import AcceptRule
from schulcrawler.finders.full_names.name import FullName
from schulcrawler.findings.decisions import add_decision, load_decisions, remove_decision
from schulcrawler.report.overview import SiteResult, write_overview
from schulcrawler.store.database import Audit, Store
from schulcrawler.system.errors import Exit
from tests.report.audits import DOWN, AuditedSite
from tests.support.in_process import invoke
from tests.support.server import page

TILDA, KOLJA, INFO, NUMBER = "t.probe@example.org", "k.müller@example.org", "info@example.org", "+493023125100"
PAGES = {"/": [INFO], "/kollegium/": [TILDA, KOLJA, INFO], "/impressum": [NUMBER, "example.net"]}


@pytest.fixture
def school(tmp_path):
    school = AuditedSite(tmp_path)
    school.audit(PAGES)
    return school


def accept(school, *arguments):
    return invoke("accept", "--out", school.folder.parent, "--reason", "Einwilligung", *arguments)


def accepted(school):
    return {finding["value"] for finding in school.report["findings"] if finding["accepted"]}


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        (["T.Probe [at] example.org", "030 / 23125-100"], {TILDA, NUMBER}),
        (["Tel. 030 23125100"], {NUMBER}),
        (["K. Müller <k.mu\u0308ller@example.org>"], {KOLJA}),
        (["*@example.org"], {TILDA, KOLJA, INFO}),
    ],
)
def test_values_are_accepted_at_once_with_no_history_and_in_later_audits(school, typed, values):
    changes = school.changes
    run = accept(school, *typed)
    assert (run.exit_code, accepted(school), school.changes) == (0, values, changes)
    assert all(value in run.stdout for value in values)
    assert not (school.folder / "history").exists()
    assert stat.S_IMODE((school.folder / "accepted.toml").stat().st_mode) == 0o600
    school.audit(PAGES | {"/neu": ["neu@example.org"]}, rules=[AcceptRule(value=NUMBER, reason="Zentrale")])
    assert accepted(school) == values | {NUMBER}


def test_a_page_is_accepted_as_it_is_now_and_what_stands_elsewhere_too_names_that_page(school):
    run = accept(school, "--page", "/kollegium")
    info = school.finding(INFO)
    assert (accepted(school), info["kept_open_by"]) == ({TILDA, KOLJA}, school.origin + "/")
    assert [spot.get("accepted", False) for spot in info["occurrences"]] == [False, True]
    assert f"{INFO}  (stays open, as it is also on /)" in run.stdout
    school.audit({"/": [], "/kollegium": [], "/kollegium/": [TILDA, INFO, "neu@example.org"], "/liste.pdf": [KOLJA]})
    assert accepted(school) == {TILDA, INFO}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_the_contacts_of_a_file_are_accepted_as_far_as_the_site_shows_them(school, tmp_path, encoding):
    rows = ("Kollegium 2026", "Name;Mail;Durchwahl", f"Müller;{KOLJA};030 23125100", "Neu;neu@example.org;")
    (staff := tmp_path / "kollegium.csv").write_bytes("\r\n".join(rows).encode(encoding))
    run = accept(school, "--from", staff)
    assert (accepted(school), "not recorded: 1 contact" in run.stdout) == ({KOLJA, NUMBER}, True)
    assert "neu@" not in school.text("accepted.toml")


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        ([TILDA, "fehlt@example.org"], 2, "'fehlt@example.org'"),
        (["example.net"], 2, "'example.net'"),
        ([NUMBER, "--page", "/kollegium"], 2, "on /kollegium"),
        (["--page", "/kollegium", "--page", "/fehlt"], 2, "'/fehlt'"),
        (["--from", "Makefile"], 2, "no contact"),
        (["--from", "fehlt.csv"], 3, "fehlt.csv"),
        ([TILDA, "--until", "01/02/2099"], 2, "2027-07-31"),
        ([TILDA, "--until", "2020-01-01"], 2, "past"),
        ([TILDA, "--reason", " "], 2, "reason"),
        ([TILDA, "--site", "example.com"], 2, "example.org"),
        (["--undo", "abc"], 2, "'abc'"),
        ([], 2, "--page"),
    ],
)
def test_a_mistake_changes_nothing(school, arguments, status, named):
    run = accept(school, *arguments)
    assert (run.exit_code, named in run.stderr, load_decisions(school.folder)) == (status, True, [])


def test_it_says_how_to_take_it_back_and_keeps_the_owners_comments(school):
    accept(school, INFO, "--until", "31.07.2099")
    path = school.folder / "accepted.toml"
    path.write_bytes((path.read_text() + "# Rücksprache mit der Schulleitung\n").replace("\n", "\r\n").encode("cp1252"))
    command = accept(school, TILDA).stdout.rpartition("To take it back: ")[2]
    assert (invoke(*shlex.split(command)[1:]).exit_code, accepted(school)) == (0, {INFO})
    (kept,) = load_decisions(school.folder)
    assert (kept.date, kept.until, "# Rücksprache" in path.read_text()) == (date.today(), date(2099, 7, 31), True)


def test_an_expired_or_unused_decision_is_pointed_out_once(school):
    accept(school, "*@example.org", "--until", "2099-01-01")
    accept(school, NUMBER)
    path = school.folder / "accepted.toml"
    path.write_text(path.read_text().replace("2099", "2020"))
    summary = school.audit({"/": [INFO], "/impressum": [], "/kollegium/": []})
    assert [(warning.problem, warning.value) for warning in summary.rule_warnings] == [
        ("unused", NUMBER),
        ("expired", f"{INFO} (+2)"),
    ]
    assert summary.counts.open == 1


def test_a_contact_that_was_not_rechecked_can_be_accepted(school):
    school.audit(PAGES | {"/impressum": DOWN})
    assert accept(school, NUMBER).exit_code == 0
    school.audit(PAGES)
    assert accepted(school) == {NUMBER}


def test_a_masked_report_is_accepted_by_id_and_stays_masked(school):
    school.audit({"/": [TILDA], f"/{TILDA}": [TILDA]}, mask=True)
    run = accept(school, school.report["findings"][0]["id"], "--page", "/")
    assert (run.exit_code, "probe" in run.stdout + school.text("report.json")) == (0, False)


def test_a_masked_report_names_nobody_of_the_watch_list_in_a_path(school):
    school.audit({"/": [INFO], "/kolja-feld": [INFO], "/team/kolja-feld": [INFO]}, mask=True)
    with closing(Store(school.folder, school.origin)) as store:
        store.save_watch_list(Audit(store, 1, "", "", is_resumed=False), [FullName("Kolja", "Feld")])
    run = accept(school, "--page", "/", "--page", "/kolja-feld")
    assert ("stays open" in run.stdout, "feld" in run.stdout) == (True, False)


def test_with_several_sites_one_is_named_and_the_overview_follows(school, tmp_path):
    other = AuditedSite(tmp_path, "https://www.example.com")
    summaries = [school.audit(PAGES), other.audit(PAGES, name="Schule am Weiher")]
    write_overview(tmp_path, [SiteResult(summary.site, summary, None, Exit.OK) for summary in summaries], "en")
    assert "--site" in accept(school, INFO).stderr
    names = ("example.com", "http://www.example.com/kontakt", other.folder, "schule am weiher")
    for name, value in zip(names, (INFO, TILDA, KOLJA, NUMBER), strict=True):
        assert accept(school, value, "--site", name).exit_code == 0
    assert (accepted(school), len(accepted(other))) == (set(), 4)
    assert json.loads((tmp_path / "overview.json").read_text())["totals"]["open"] == 4


def test_decisions_at_the_same_time_are_all_kept_and_one_value_can_be_taken_back(school):
    with ThreadPoolExecutor() as pool:
        contacts = choose(school.folder, ["*"])
        list(pool.map(lambda contact: decide(school.folder, [decision_about({contact.value: ()}, "Grund")]), contacts))
    assert (len(accepted(school)), len(load_decisions(school.folder))) == (4, 4)
    for decision in load_decisions(school.folder):
        undo(school.folder, [decision.id])
    decision = decision_about({contact.value: () for contact in contacts}, "Kein Kontakt", no_contact=True)
    add_decision(school.folder, decision)
    remove_decision(school.folder, decision.id, [TILDA])
    write_again(school.folder)
    assert (accepted(school), school.finding(INFO)["no_contact"]) == ({KOLJA, INFO, NUMBER}, True)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("version = 3", "version 3"),
        ('version = "1"', "version '1' is unknown"),
        ("[[decision]]\nreason = ", "TOML"),
        ("[[decison]]", "decison"),
        ('[[decision]]\nreason = "x"\nvalues = []\nuntil = "31.07.2027"', "1: until is not valid; give a date"),
        ("[[decision]]\nvalues = []", "[[decision]] 1: reason is missing"),
        ("[[decision]]\npage = []", "[[decision]] 1: unknown key 'page'; did you mean 'pages'?"),
    ],
)
def test_a_broken_file_is_named_and_left_alone(school, text, named):
    (school.folder / "accepted.toml").write_text(text)
    run = accept(school, INFO)
    assert (run.exit_code, named in run.stderr, school.text("accepted.toml")) == (2, True, text)


def test_a_broken_file_stops_an_audit_before_any_request(serve, product):
    site = serve({"/": page(INFO)})
    (folder := product.out / f"127.0.0.1_{site.port}").mkdir(parents=True)
    (folder / "accepted.toml").write_text("[[decision]]")
    run = product.audit(site)
    assert (run.status, site.log, "accepted.toml" in run.stderr) == (2, [], True)
