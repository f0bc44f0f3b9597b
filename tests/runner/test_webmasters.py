"""Mails to a site's webmasters, through a real SMTP server."""

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan
from schulcrawler.runner import notify
from schulcrawler.runner.results import success
from tests.report.audits import GONE, AuditedSite, hit
from tests.support.clock import clock_ahead
from tests.support.server import page

WEB, DEPUTY, OFFICER = "web@example.org", "deputy@example.org", "dsb@example.org"
TILDA, INFO, MOBILE = "t.probe@example.org", "info@example.org", hit("+491713920001", phone_type="mobile")


def run(tmp_path, smtp, day, pages, **options):
    school = AuditedSite(tmp_path)
    options = {"out": str(tmp_path), "mail": smtp.url, "webmaster": (WEB,), **options}
    with clock_ahead(day):
        plan = Plan(Options(start=school.origin, **options))
        notify.send([(plan, success(plan, school.audit(pages, **options)))])
    return smtp.take()


def test_daily_runs_remind_once_a_week(tmp_path, smtp):
    days, options = (0, 1, 13, 14, 15, 20, 21), {"notify": (f"{smtp.url}&to={OFFICER}",)}
    heard = [set(run(tmp_path, smtp, day, {"/a": [MOBILE]}, **options)) for day in days]
    assert heard == [{WEB, OFFICER} if day in (0, 14, 21) else set() for day in days]


def test_only_whoever_missed_a_message_gets_it_in_the_next_run(tmp_path, smtp):
    options = {"webmaster": (WEB, DEPUTY), "notify": (f"{smtp.url}&to={OFFICER}",)}
    smtp.refused = {DEPUTY, OFFICER}
    assert run(tmp_path, smtp, 0, {"/a": [TILDA]}, **options).keys() == {WEB}
    smtp.refused = set()
    mails = run(tmp_path, smtp, 1, {"/a": [TILDA]}, **options)
    assert (mails.keys(), "1 new of 1 open findings" in mails[OFFICER].body) == ({DEPUTY, OFFICER}, True)
    assert run(tmp_path, smtp, 2, {"/a": [TILDA]}, **options) == {}


def test_a_footer_is_neither_new_nor_fixed_when_pages_come_and_go(tmp_path, smtp):
    assert "and 3 more pages" in run(tmp_path, smtp, 0, {f"/{n}": [INFO] for n in range(6)})[WEB].body
    assert run(tmp_path, smtp, 7, {"/0": GONE} | {f"/{n}": [INFO] for n in range(1, 9)}) == {}


def test_a_fix_is_confirmed_though_a_lesser_finding_stays_and_a_newcomer_is_news(tmp_path, smtp):
    run(tmp_path, smtp, 0, {"/a": [MOBILE, INFO]})
    assert run(tmp_path, smtp, 1, {"/a": [INFO]})[WEB].subject.endswith(": 1 task done")
    assert run(tmp_path, smtp, 2, {"/a": [INFO, TILDA]})[WEB].subject.endswith(": 1 new task")


def test_links_work_unless_they_hold_a_contact_or_a_watched_name(tmp_path, serve, weeks, smtp):
    (tmp_path / "watch.txt").write_text("Tilda Probe")
    paths = ("/20260912_100000", "/tilda-probe", "/ruf-01713920001")
    texts = (f"Fragen an {INFO}", "Ein Bild von Tilda Probe", "Privat: 0171 3920001")
    site = serve({"/": page("Start", *paths)} | dict(zip(paths, map(page, texts), strict=True)))
    weeks.audit(site, watch=tmp_path / "watch.txt", mail=smtp.url, webmaster=WEB, mask=True)
    body = smtp.take()[WEB].body
    assert f"{site.origin}{paths[0]}\n   Where: in the visible text" in body
    assert not [word for word in ("tilda", "probe", "3920001", INFO) if word in body.lower()]
