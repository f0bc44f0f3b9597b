"""The report as Chromium shows it."""

import re

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

from schulcrawler.config.options import AcceptRule
from schulcrawler.model import Crawl, Doubt, Hit, PersonList, Reason, Skip
from tests.report.audits import DOWN, hit
from tests.support.clock import clock_ahead
from tests.support.product import first_is_quick

TILDA, MOBILE, INFO = "t.probe@example.org", "+491713920001", "info@example.org"
MOBILES = [hit(f"+4917139200{number:02}", phone_type="mobile", source="document") for number in range(24)]
PAGES = {
    "/": [INFO, hit("example.net", loaded=True)],
    "/kollegium": [
        hit(TILDA, raw="t.probe [at] example.org", disguise="bracketed"),
        hit(MOBILE, raw="0171 39200-01", phone_type="mobile"),
        hit("name@example.org", doubt=Doubt.PLACEHOLDER),
    ],
    "/intern/": Skip(Reason.ROBOTS),
}


@pytest.fixture
def show(chromium, school):
    """Opens the school's report. The test fails if the page loads anything, or its policy refuses anything."""
    requests, complaints = [], []
    report = (school.folder / "report.html").as_uri()
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=offline)

        def open_report(width=1280, height=720, **options):
            page = browser.new_page(viewport={"width": width, "height": height}, **options)
            page.on("request", lambda request: requests.append(request.url))
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", complaints.append)
            page.goto(report)
            return page

        yield open_report
        browser.close()
    assert (set(requests), complaints) == ({report}, [])


def sheets(page, paper="A4"):
    printed = pypdfium2.PdfDocument(page.pdf(format=paper))
    return [" ".join(sheet.get_textpage().get_text_bounded().split()) for sheet in printed]


def visible_tasks(page):
    return page.locator(".task:visible .gist .page").all_text_contents()


def visible_findings(page):
    return page.locator(".finding:visible h3").all_text_contents()


@pytest.mark.parametrize(("width", "height"), first_is_quick([(1280, 720), (375, 900)]))
def test_the_first_screen_answers_four_questions(school, show, width, height):
    school.audit({"/": [INFO, "alt@example.org"]})
    school.audit(PAGES)
    page = show(width, height)
    assert page.inner_text(".verdict h2") == "3 open findings, 1 of them urgent"
    assert page.locator(".figure").all_text_contents() == ["3", "1", "2", "2 of 3"]
    assert page.evaluate("document.querySelector('.tiles').getBoundingClientRect().bottom") <= height
    assert page.locator("#trend svg g").count() == 2
    assert "alt@example.org" in page.inner_text("#gone .fixed")


@pytest.mark.system
def test_search_and_filters_by_keyboard(school, show):
    school.audit(PAGES)
    page = show()
    for _ in range(page.locator(".first a, .verdict a, .tiles a, nav a").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type("0171 392")
    assert (visible_findings(page), page.inner_text("#shown")) == ([MOBILE], "1 of 4 shown")
    page.fill("[name=text]", "name@")
    assert visible_findings(page) == ["name@example.org"]
    page.fill("[name=text]", "")
    page.keyboard.press("Tab")
    page.keyboard.type("Medium")
    assert visible_findings(page) == [TILDA]
    page.check("#by-task")
    assert (visible_tasks(page), page.inner_text("#shown")) == (["/kollegium"], "1 of 3 shown")
    page.fill("[name=text]", "probe")
    assert page.locator(".entry:visible h4").all_text_contents() == [TILDA]


@pytest.mark.system
def test_without_scripts_and_in_print(school, show):
    school.audit(PAGES, rules=[AcceptRule(value=INFO, reason="Pflichtangabe")], language="de")
    page = show(java_script_enabled=False)
    assert (visible_tasks(page), visible_findings(page)) == (["/kollegium", "/intern/"], [])
    page.check("#by-contact")
    assert (visible_tasks(page), visible_findings(page)) == ([], [MOBILE, TILDA])
    assert page.locator("mark:visible").all_inner_texts() == ["0171 39200-01", "t.probe [at] example.org"]
    assert "Verschleiert, aber lesbar" in page.inner_text("#findings")
    assert not page.is_visible("#filters")
    page.emulate_media(media="print")
    assert "Pflichtangabe" in page.inner_text("#accepted")
    assert not page.is_visible("nav")


def test_page_content_stays_text_and_fits_a_phone(school, show):
    markup = '"><img src=x><script>document.title="x"</script>{{ 7 * 7 }}'
    long = "w" * 300
    pages = {
        f"/{markup}{long}": [hit(f"{long}@example.org", raw=markup, context=f"\u202e{markup}", location=markup)],
        "/b": [f"https://example.net/{markup}{long}"],
        f"/c{long}": Skip(Reason.OFF_SITE, markup),
    }
    crawl = Crawl(status="partial", reason=Reason.TRAP, detail=markup, traps=[markup], refused_hosts=[long])
    school.audit(pages, crawl=crawl)
    page = show(width=320)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.inner_text(".context") == markup
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_failed_audit_shows_what_was_last_known_and_else_no_zero(school, show):
    school.audit({"/": DOWN})
    assert show().locator(".figure").all_inner_texts() == ["?", "?", "?", "0"]
    school.audit(PAGES)
    school.audit({"/": DOWN})
    page = show()
    assert page.inner_text(".verdict h2") == "The site could not be audited"
    assert page.locator(".figure").all_inner_texts() == ["3", "1", "0", "0"]
    assert "Not checked again; last seen on" in page.inner_text(".task")
    assert "No open findings" not in page.inner_text("body")
    assert TILDA in page.inner_text("#gone .not_rechecked")


@pytest.mark.system
def test_a_large_site_shows_its_most_severe_findings(school, show):
    pages = {f"/{index:04}": ["z.probe@example.org", f"p{index}@example.org"] for index in range(1100)}
    pages["/letzte"] = [hit("z.probe@example.org", place="comment")]
    school.audit(pages | {f"/later/{index}": Skip(Reason.PAGE_LIMIT) for index in range(500)})
    page = show()
    assert page.locator(".task").count() == 200
    assert "200 gravest of 1,102 tasks" in page.inner_text("#tasks .notice")
    page.check("#by-contact")
    assert page.locator(".finding").count() == 1000
    assert "1,000 most severe of 1,101" in page.inner_text("#findings .notice")
    assert page.locator(".finding .where").first.inner_text().split()[:2] == ["/letzte", "Comment"]
    assert page.locator("#unread li").count() == 50
    assert "450 more" in page.text_content("#unread")
    page.fill("[name=text]", "p777@")
    assert visible_findings(page) == ["p777@example.org"]


@pytest.mark.system
def test_the_sheet_holds_the_verdict_the_changes_and_the_tasks(school, show):
    school.audit({"/": [INFO, "alt@example.org"]}, language="de")
    staff = {f"/fach/{number}": [f"{letter}.probe@example.org"] for number, letter in enumerate("abcdefghijklmn")}
    school.audit({"/": [INFO], "/liste.pdf": MOBILES, **staff}, language="de")
    page = show()
    (sheet,) = sheets(page)
    for words in ("39 offene Funde", "1 behoben", "sind 38 Funde neu", "24 Mobilnummern", "Dazu 2 weitere Aufgaben"):
        assert words in sheet
    assert "@" not in sheet
    page.check("#print-all")
    assert "alt@example.org" in " ".join(sheets(page)[1:])


def later_audit(school):
    """Three weeks on, with long paths, a fixed contact, an outage, a new password and more tasks than fit a sheet."""
    folder = "/wp-content/uploads/2026/09/Elternbrief-zur-Klassenfahrt-der-Jahrgangsstufe-5-nach-Norderney"
    listed = PersonList(tuple(range(12)), ("home_address", "birth_date", "health"), 4, are_children=True)
    files = {f"{folder}-{number}.pdf": [mobile] for number, mobile in enumerate(MOBILES)}
    files[f"{folder}-Liste.pdf"] = [Hit("person_list", "/liste", "document", "text", "", "", listed=listed)]
    options = {"language": "de", "name": "Städtisches Geschwister-Scholl-Gymnasium am Großen See"}
    school.audit({"/": [INFO, "alt@example.org"], "/weg": [TILDA], **files}, **options)
    with clock_ahead(21):
        password = hit("https://gast:***@example.net/", has_password=True)
        school.audit({"/": [INFO, password], "/weg": DOWN, "/intern.pdf": Skip(Reason.ROBOTS), **files}, **options)


def test_a_phone_opens_with_the_worst_task_and_the_one_thing_to_do(school, show):
    later_audit(school)
    page = show(390, 720)
    first = " ".join(page.inner_text(".first").split())
    for words in ("Eine Liste von 12 Kindern", "offen seit 3 Wochen Überfällig", "Datei vom Server löschen"):
        assert words in first
    task, verdict, tiles = (page.locator(part).bounding_box() for part in (".first", ".verdict h2", ".tiles"))
    assert task["y"] + task["height"] <= verdict["y"] + verdict["height"] <= min(720, tiles["y"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("paper", first_is_quick(["A4", "Letter"]))
def test_a_later_audit_with_long_paths_prints_one_sheet_with_no_contact(school, show, paper):
    later_audit(school)
    (sheet,) = sheets(show(), paper)
    for words in ("Eine Liste von 12 Kindern", "Norderney-Liste.pdf", "Dazu 14 weitere Aufgaben, 12 davon dringend"):
        assert words in sheet
    assert not re.search(r"@|171", sheet)


@pytest.mark.system
def test_a_filter_says_why_it_shows_a_graver_task(school, show):
    school.audit({"/": [INFO, MOBILES[0]]})
    page = show()
    page.select_option("[name=severity]", "low")
    assert "Shown because 1 of its findings match the filter" in page.inner_text(".task.high")
