"""Nothing that the owner should hear of is lost: not to a failed audit, to retention, or to a damaged store."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.server import Answer, page

ADDRESS = "t.probe@example.org"


@pytest.fixture
def inbox(serve):
    inbox = serve({"*": Answer("")})
    inbox.endpoint = f"json://127.0.0.1:{inbox.port}/"
    return inbox


def messages(inbox):
    return [json.loads(asked.body)["message"] for asked in inbox.log]


def test_a_contact_first_seen_in_a_failed_audit_is_still_new_afterwards(serve, weeks, inbox):
    site = serve({"/": page(ADDRESS, *(f"/{number}" for number in range(12))), "*": Answer(status=500)})
    site.routes["/robots.txt"] = Answer(status=404)
    assert weeks.audit(site).report.verdict == ("failed", "gave_up")
    del site.routes["*"]
    run = weeks.audit(site, fail_on="new", notify=inbox.endpoint)
    assert (run.status, run.report.changes) == (1, {ADDRESS: "new"})
    assert "1 new" in messages(inbox)[0]


@pytest.mark.parametrize("why", ["spread", "expired"])
def test_an_accepted_contact_that_is_open_again_is_told_of_once(serve, weeks, inbox, tmp_path, why):
    config = tmp_path / "audit.toml"
    rule = f'[[accept]]\nvalue = "{ADDRESS}"\npages = ["/impressum"]\nreason = "Pflicht"\n'
    config.write_text(rule)
    site = serve({"/": page("Start", "/impressum"), "/impressum": page(ADDRESS)})
    options = {"config": config, "notify": inbox.endpoint, "fail_on": "new"}
    started_at = weeks.audit(site, **options).report["started_at"]
    if why == "spread":
        site.routes["/"] = page(f"Start {ADDRESS}", "/impressum")
    else:
        config.write_text(f"{rule}until = {started_at[:10]}")
    run = weeks.audit(site, **options)
    found = run.report.finding(ADDRESS)
    assert (run.status, found["change"], found["reopened"], run.report["counts"]["reopened"]) == (0, "known", why, 1)
    assert "reopened" not in weeks.audit(site, **options).report.finding(ADDRESS)
    (message,) = messages(inbox)
    assert ("had been accepted" in message, ADDRESS in message) == (True, False)


def test_a_rule_that_never_covered_a_contact_reopens_nothing(serve, weeks, tmp_path):
    (config := tmp_path / "audit.toml").write_text(
        f'[[accept]]\nvalue = "{ADDRESS}"\npages = ["/a"]\nreason = "Pflicht"'
    )
    site = serve({"/": page(ADDRESS, "/a"), "/a": page(f"Impressum {ADDRESS}")})
    weeks.audit(site)
    assert weeks.audit(site, config=config).report["counts"]["reopened"] == 0


@pytest.fixture
def site(serve, weeks):
    """Audited twice. Only the store still knows of the page with the address."""
    site = serve({"/": page("Start", "/alt"), "/alt": page(ADDRESS)})
    weeks.audit(site)
    site.routes["/"] = page("Start")
    weeks.audit(site)
    return site


def history(weeks):
    return sorted(int(path.stem.rpartition("-")[2]) for path in weeks.folder.glob("history/*.json"))


@pytest.mark.parametrize("path", ["/", "/alt"])
def test_an_outage_forgets_no_contact_and_a_good_audit_keeps_the_good_one_before_it(site, weeks, path):
    working, site.routes[path] = site.routes[path], Answer(status=500)
    weeks.audit(site, keep_days=1)
    assert history(weeks) == ([1, 2] if path == "/" else [2])
    site.routes[path] = working
    assert weeks.audit(site, keep_days=1).report.changes == {ADDRESS: "known"}
    assert history(weeks) == ([2, 3] if path == "/" else [3])


def test_one_run_with_the_clock_a_year_ahead_purges_nothing(site, weeks):
    weeks.audit(site, days=400)
    assert weeks.audit(site, days=-393).report.changes == {ADDRESS: "known"}
    assert history(weeks) == [1, 2, 3]


def empty(path):
    path.write_bytes(b"")


def overwrite_a_table(path):
    with closing(sqlite3.connect(path)) as db:
        start, size = db.execute(
            "SELECT rootpage - 1, page_size FROM sqlite_master, pragma_page_size WHERE name = 'hits'"
        ).fetchone()
    with path.open("r+b") as file:
        file.seek(start * size)
        file.write(b"\xff" * size)


def garble_a_row(path):
    path.write_bytes(path.read_bytes().replace(b'{"kind":"email"', b'\x07"kind"?"email"'))


@pytest.mark.parametrize("damage", [empty, overwrite_a_table, garble_a_row])
def test_a_damaged_store_is_named_with_what_to_do(serve, weeks, damage):
    site = serve({"/": page(ADDRESS)}, etags=True)
    weeks.audit(site)
    store, before = weeks.folder / "store.sqlite", (weeks.folder / "report.json").read_bytes()
    damage(store)
    run = weeks.audit(site)
    assert (run.status, (weeks.folder / "report.json").read_bytes()) == (3, before)
    assert f"{store}: it is" in run.stderr
    assert "move it away" in run.stderr
    store.rename(weeks.out.parent / "damaged")
    assert weeks.audit(site).report.changes == {ADDRESS: "new"}
